"""f64 to f32, and i64 to i32."""

from collections.abc import Collection, Sequence
from math import isfinite
from typing import NamedTuple

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.graph import numbers
from tosalint.graph.attributes import Elements, Number
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import CAST, Op, Value
from tosalint.graph.types import Element, OtherType, TensorType, Type, element_named
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.core.data import Constant
from tosalint.transforms.retyping import retype_elements

USE_INT64 = "choose a target with the extension int64"


class Narrowing(NamedTuple):
    wide: str
    narrow: str

    @property
    def what(self) -> str:
        """The text of its note."""
        return f"narrowed {self.wide} to {self.narrow}"

    def applies_to(self, root: Op) -> bool:
        ops = root.walk()
        declared = (op.attributes.get("type") for op in ops if op.name == "tosa.variable")
        signatures = (side for op in ops for side in op.signature or ())
        return (
            any(has_element(value, [self.wide]) for op in ops for value in op.defined())
            or OtherType(self.wide) in declared
            or any(_is_of(written, [self.wide]) for side in signatures for written in side)
        )

    def refusal(self, op: Op, why: str, help: str | None) -> Finding:
        message = f"keeps {self.wide} from being narrowed to {self.narrow}: {why}"
        return Finding(op, Code.CANNOT_FIT, message, help=help)


F64, I64 = Narrowing("f64", "f32"), Narrowing("i64", "i32")


def _is_of(written: Type, names: Collection[str]) -> bool:
    return isinstance(written, TensorType) and written.element.text in names


def has_element(value: Value, names: Collection[str]) -> bool:
    return _is_of(value.type, names)


def _changes(value: Scalar, element: Element) -> bool:
    """A float is rounded, as all of the arithmetic around it will be."""
    if element.is_integer:
        return int(value) not in numbers.integer_range(element)
    rounded = numbers.nearest_float(value, element)
    return isfinite(value) and (not isfinite(rounded) or (rounded == 0) != (value == 0))


def narrow(rewriter: Rewriter, narrowing: Narrowing) -> None:
    """Refuses the constants and ops that cannot change. Values at run time are not its concern."""
    wide, element = narrowing.wide, element_named(narrowing.narrow)

    def refuse(op: Op, why: str) -> None:
        help = USE_INT64 if element.is_integer else None
        rewriter.refusals.append(narrowing.refusal(op, why, help))

    def convert(op: Op, found: Number | Elements, new: Element) -> Sequence[Scalar] | None:
        if isinstance(found, Number):  # a bound beyond the narrow type bounds nothing
            return [numbers.saturated(found.value, new)]
        constant = Constant(found, tuple(dim or 0 for dim in found.type.dims or ()))
        if found.stored is None:
            if "__elided__" not in "".join(op.template.spelled.values()):
                refuse(op, "its data is in another file")
        elif misfit := constant.first(lambda value: _changes(value, new)):
            refuse(op, f"{constant.spell('values', misfit[0])} is {misfit[1]}")
        elif new.is_integer:
            return found.stored
        else:
            return [numbers.nearest_float(value, new) for value in found.stored]
        return None

    for op in retype_elements(rewriter, lambda old: element if old.text == wide else old, convert):
        rewriter.note(narrowing.what, op)
        rule = rewriter.registry.of(op)
        if op.is_function or (rule and rule.role in ("call", "terminator")) or op.name == CAST:
            continue
        if rule is None or not rule.is_tosa or rule.role == "external":
            refuse(op, "tosalint does not know what it computes")
        elif rule.counts_bits:
            refuse(op, "its result depends on the width")
