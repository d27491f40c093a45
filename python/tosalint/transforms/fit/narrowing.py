"""f64 to f32, and i64 to i32."""

from collections.abc import Sequence
from math import isfinite

from tosalint.diagnostics.codes import Code
from tosalint.graph import numbers
from tosalint.graph.attributes import Elements, Number
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import CAST, Op
from tosalint.graph.types import Element, element_named
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.core.data import Constant
from tosalint.transforms.retyping import retype_elements


def _changes(value: Scalar, element: Element) -> bool:
    """A float is rounded, as all of the arithmetic around it will be."""
    if element.is_integer:
        return int(value) not in numbers.integer_range(element)
    rounded = numbers.nearest_float(value, element)
    return isfinite(value) and (not isfinite(rounded) or (rounded == 0) != (value == 0))


def narrow(rewriter: Rewriter, wide: str, narrower: str) -> str:
    """Refuses the ops that cannot change. Gives the text of its note."""
    what = f"narrowed {wide} to {narrower}"
    element = element_named(narrower)

    def refuse(op: Op, why: str) -> None:
        help = "choose a target with the extension int64" if element.is_integer else None
        message = f"keeps {wide} from being narrowed to {narrower}: {why}"
        rewriter.refuse(op, Code.CANNOT_FIT, message, help)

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
        rewriter.note(what, op)
        rule = rewriter.registry.of(op)
        if op.is_function or (rule and rule.role in ("call", "terminator")) or op.name == CAST:
            continue
        if rule is None or not rule.is_tosa or rule.role == "external":
            refuse(op, "tosalint does not know what it computes")
        elif rule.counts_bits:
            refuse(op, "its result depends on the width")
    return what
