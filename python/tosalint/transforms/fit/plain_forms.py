"""Ops that have a plainer spelling in TOSA, or do nothing."""

from collections.abc import Mapping
from typing import TypeVar

from tosalint.graph.attributes import Elements, Number
from tosalint.graph.numbers import is_float
from tosalint.graph.ops import Op, Template
from tosalint.graph.patch import Patch
from tosalint.graph.types import TensorType, dims_of, element_named
from tosalint.rules.core.registry import Registry
from tosalint.transforms.casts import CAST

Item = TypeVar("Item")
_FLAG, _BYTE = element_named("i1"), element_named("i8")


def is_plain_constant(op: Op) -> bool:
    value = op.attributes.get("value") if op.name == "arith.constant" else None
    return isinstance(value, Elements) and value.type.element.name != "index"


def _renamed(entries: Mapping[str, Item]) -> dict[str, Item]:
    return {"values" if name == "value" else name: item for name, item in entries.items()}


def tosa_constants(root: Op) -> tuple[Patch, list[Op]]:
    patch = Patch(root)
    ops = [op for op in root.walk() if is_plain_constant(op)]
    for op in ops:
        old = op.template
        attributes, spelled = _renamed(old.attributes), _renamed(old.spelled)
        patch.set_template(
            op, Template("tosa.const", attributes, old.result_types, old.form, spelled)
        )
    return patch, ops


def without_idle_casts(root: Op, registry: Registry) -> tuple[Patch, list[Op]]:
    patch, changed = Patch(root), []
    for op in root.walk():
        if not (registry.role(op) == "conversion" or (op.name == CAST and registry.of(op))):
            continue
        source, result = op.operands[0].type, op.results[0].type
        if source == result:
            patch.bypass(op)
        elif (
            isinstance(source, TensorType)
            and isinstance(result, TensorType)
            and source[1:] == result[1:]
        ):
            patch.set_template(op, Template("tosa.identity", {}, [result], op.template.form))
        else:
            continue
        changed.append(op)
    return patch, changed


def without_wide_clamps(root: Op) -> tuple[Patch, list[Op]]:
    """No target clamps an integer of more than 16 bits."""
    patch, changed = Patch(root), []
    for op in (op for op in root.walk() if op.name == "tosa.clamp"):
        source, low, high = op.operands[0], op.attributes["min_val"], op.attributes["max_val"]
        assert isinstance(source.type, TensorType)
        assert isinstance(low, Number)
        assert isinstance(high, Number)
        dims, element = source.type.dims, source.type.element
        dims = dims_of(op.results[0].type) if dims is None else dims
        if element.text in ("i32", "i64") and dims is not None:
            ones = (1,) * len(dims)
            least, most = (patch.constant(op, [end.value], element, ones) for end in (low, high))
            raised = patch.insert(op, "tosa.maximum", [source, least], source.type)
            types, form = op.template.result_types, op.template.form
            patch.set_template(op, Template("tosa.minimum", {}, types, form))
            patch.set_operands(op, [raised, most])
            changed.append(op)
    return patch, changed


def flags_through_bytes(root: Op, registry: Registry) -> tuple[Patch, list[Op]]:
    """TOSA 1.0 has no cast from i1 to a float, which every attention mask needs."""
    patch, changed = Patch(root), []
    for op in (op for op in root.walk() if registry.role(op) == "conversion"):
        source, result = op.operands[0].type, op.results[0].type
        is_real = isinstance(result, TensorType) and is_float(result.element)
        if is_real and isinstance(source, TensorType) and source.element == _FLAG:
            byte = patch.insert(op, op.name, op.operands, source._replace(element=_BYTE))
            patch.set_operand(op, 0, byte)
            changed.append(op)
    return patch, changed
