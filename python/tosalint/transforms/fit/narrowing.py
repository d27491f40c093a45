"""f64 to f32, and i64 to i32."""

from collections.abc import Sequence
from math import isfinite

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.graph import numbers
from tosalint.graph.attributes import Elements, Number
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import Op
from tosalint.graph.patch import Patch
from tosalint.graph.types import Element, element_named
from tosalint.rules.core.data import Constant
from tosalint.rules.core.registry import Registry
from tosalint.transforms.casts import CAST
from tosalint.transforms.retyping import retyped


def _changes(value: Scalar, element: Element) -> bool:
    """A float is rounded, as all of the arithmetic around it will be."""
    if element.is_integer:
        return int(value) not in numbers.integer_range(element)
    rounded = numbers.nearest_float(value, element)
    return isfinite(value) and (not isfinite(rounded) or (rounded == 0) != (value == 0))


def narrowed(
    root: Op, registry: Registry, wide: str, narrow: str
) -> tuple[Patch, list[Op], list[Finding]]:
    """Also gives the ops that change, and those that cannot."""
    refusals: list[Finding] = []
    element = element_named(narrow)

    def refuse(op: Op, why: str) -> None:
        help = "choose a target with the extension int64" if element.is_integer else None
        message = f"keeps {wide} from being narrowed to {narrow}: {why}"
        refusals.append(Finding(op, Code.CANNOT_FIT, message, help=help))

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

    patch, touched = retyped(root, lambda old: element if old.text == wide else old, convert)
    for op in touched:
        rule = registry.of(op)
        if op.is_function or (rule and rule.role in ("call", "terminator")) or op.name == CAST:
            continue
        if rule is None or not rule.is_tosa or rule.role == "external":
            refuse(op, "tosalint does not know what it computes")
        elif rule.counts_bits:
            refuse(op, "its result depends on the width")
    return patch, touched, refusals
