"""Turns the arguments of a builder into an op's operands, attributes and result types."""

import math
import operator
import re
from collections.abc import Mapping, Sequence
from typing import Any

from tosalint.build.literals import element_of, elements_of, integers_of, is_array, scalar_of
from tosalint.build.signatures import WINDOW_LISTS, has_default
from tosalint.build.sketch import Sketch
from tosalint.graph.attributes import Attribute, Elements, Integers, Number
from tosalint.graph.numbers import FLOATS, Scalar, from_bits, integer_range
from tosalint.graph.ops import Value
from tosalint.graph.schema import ARRAY_BITS, ENUMS
from tosalint.graph.types import (
    Element,
    OtherType,
    ShapeType,
    TensorType,
    Type,
    dims_of,
    element_named,
)
from tosalint.rewrite.new_ops import Wanted, attribute_for, rule_operands, tabled_types
from tosalint.rules.core.description import Description
from tosalint.rules.core.elements import zero_point_element
from tosalint.rules.core.type_tables import entry

_QUANT_PARAMETERS = re.compile(r"!quant\.uniform<.*?:[a-z]\w*(?::\d+|:\{[^}]*\})?, (.*)>")
_SCALE_AND_ZERO_POINT = re.compile(r"[^\s,{}:]+(?::(-?\d+))?")
_F32, _I32 = element_named("f32"), element_named("i32")
_NUMBER_TYPES = {
    "shift": "i8", "condition": "i1",
    **dict.fromkeys(["multiplier", "indices", "row_count", "start", "size"], "i32"),
}  # fmt: skip
"""For Python numbers. In other operands they have the type of the op's data."""
_USUAL_RESULTS = {"tosa.apply_scale": _I32, "tosa.cast_from_block_scaled": _F32}


def wanted_of(sketch: Sketch, name: str, given: Any) -> Element | Type:
    """From an `ir.Type` or its spelling."""
    try:
        handle = sketch.ir.Type.parse(given) if isinstance(given, str) else given
    except sketch.ir.MLIRError:
        raise ValueError(f"{name} is {given!r}, but must be a type such as 'f32'") from None
    if not isinstance(handle, sketch.ir.Type):
        raise TypeError(f"{name} is {given!r}, but must be an MLIR type or its spelling")
    found = sketch.convert.type(handle)
    return element_named(found.text) if isinstance(found, OtherType) else found


def _element(written: Wanted) -> Element | None:
    if isinstance(written, TensorType):
        return written.element
    return written if isinstance(written, Element) else None


def constant(values: Elements, element: Element | None = None) -> Value:
    written = values.type._replace(element=element or values.type.element)
    return Sketch.new("tosa.const", {"values": values}, written)


class Arguments:
    """Raises TypeError or ValueError for what no op can hold. The rule judges the rest."""

    def __init__(
        self,
        sketch: Sketch,
        rule: Description,
        operands: Sequence[Any],
        attributes: Mapping[str, Any],
        out_type: Any,
    ) -> None:
        self._sketch, self._rule, self._given = sketch, rule, attributes
        self._shapes = {slot.name for slot in rule.schema.operands if slot.kind == "shape"}
        self._names = rule_operands(rule, len(operands))
        if len(self._names) != len(operands):
            slots = ", ".join(slot.name for slot in rule.schema.operands)
            raise TypeError(f"{rule.name} takes the operands ({slots}), but got {len(operands)}")
        pairs = list(zip(self._names, operands, strict=True))
        # An operand with no type of its own takes one from the others, so those come first.
        typed = [self._typed(*pair) for pair in pairs]
        self._tensors = {
            name: value.type
            for name, value in reversed([*zip(self._names, typed, strict=True)])
            if value and isinstance(value.type, TensorType)
        }
        listed = out_type if isinstance(out_type, list | tuple) else [out_type]
        self.wanted: list[Wanted] = [
            None if found is None else wanted_of(sketch, "out_type", found) for found in listed
        ]
        slots_out = rule.schema.results
        if out_type is None:
            self.wanted = self._usual_results(typed)
        elif len(listed) > len(slots_out) and not any(slot.variadic for slot in slots_out):
            raise ValueError(f"out_type has {len(listed)} types, but {rule.name} has fewer results")
        self.operands = [v or self._untyped(*pair) for v, pair in zip(typed, pairs, strict=True)]
        found = {name: self._attribute(name, given) for name, given in sorted(attributes.items())}
        self.attributes = {name: value for name, value in found.items() if value is not None}

    def _typed(self, name: str, given: Any) -> Value | None:
        if self._sketch.is_live(given):
            return self._sketch.value(given)
        if name in self._shapes:
            return self._shape(name, given)
        if not (is_array(given) and given.shape) or name == "pad_const":
            return None
        # NumPy's default for integers says nothing about a parameter, whose type is fixed.
        if given.dtype.name == "int64" and name in self._rule.parameters.split():
            return None
        return constant(elements_of(name, given, element_of(name, given)))

    def _element(self, name: str) -> Element:
        """That of an operand or the result. With a malformed op the rule has the better message."""
        found = _element(self.wanted[0]) if name == "output" and self.wanted else None
        for other in (name, f"{name}_data", *self._data_names()):
            found = found or _element(self._tensors.get(other))
        return found or _F32

    def _data_names(self) -> list[str]:
        names = [*(self._rule.types.columns if self._rule.types else ()), *self._names]
        skipped = ["input1"] if self._rule.name == "tosa.select" else _NUMBER_TYPES
        return [name for name in names if name not in skipped]

    def _tabled(self, column: str, *known: str) -> Sequence[str]:
        cells = tuple((name, entry(self._element(name.removesuffix("_data")))) for name in known)
        return tabled_types(self._rule.types, column, cells)

    def _usual_results(self, operands: Sequence[Value | None]) -> list[Wanted]:
        rule, self.wanted = self._rule, []
        if "bias" in self._tensors:
            return [element_named(self._element("bias").name)]
        if "bias" in self._names and rule.types:
            outputs = self._tabled("output", *rule.types.columns[:2])
            usual = _I32 if self._element("input").is_integer else self._element("input")
            return [element_named(outputs[0]) if outputs else usual]
        if rule.name == "tosa.table":  # the table decides the scale, so the input's does not hold
            return [element_named(name) for name in self._tabled("output", "input")[:1]]
        if rule.schema.is_foreign or not rule.types:
            return [_USUAL_RESULTS.get(rule.name)]
        if rule.schema.results and rule.schema.results[0].variadic:
            parts = operands[: self._names.count(self._names[0])]
            return [_element(part.type) if part else None for part in parts]
        return [_USUAL_RESULTS.get(rule.name)]

    def _list(self, name: str, given: Any) -> Any:
        """One number serves for each axis of a window."""
        if name in WINDOW_LISTS and hasattr(given, "__index__") and not getattr(given, "shape", ()):
            axes = 3 if self._rule.name.endswith("3d") else 2
            return [given] * axes * WINDOW_LISTS[name]
        return given

    def _shape(self, name: str, given: Any) -> Value:
        """A list may hold shapes, such as the results of `dim`, among its numbers."""
        given = self._list(name, given)
        if isinstance(given, list | tuple) and any(map(self._sketch.is_live, given)):
            parts = [
                self._sketch.value(part)
                if self._sketch.is_live(part)
                else self._shape(name, [part])
                for part in given
            ]
            length = sum(part.type.length for part in parts if isinstance(part.type, ShapeType))
            return Sketch.new("tosa.concat_shape", {}, ShapeType(length), parts)
        sizes = integers_of(name, given)
        values = {"values": Elements.listing(sizes)}
        return Sketch.new("tosa.const_shape", values, ShapeType(len(sizes)))

    def _untyped(self, name: str, given: Any) -> Value:
        if has_default(self._rule, name) and name != "shift":
            return self._zero_point(name, given)
        if given is None and (name == "bias" or has_default(self._rule, name)):
            given = 0
        element = self._element("output" if name == "bias" else name)
        if name in _NUMBER_TYPES:
            is_narrow = name == "multiplier" and self._is_16_bit_scale()
            element = element_named("i16" if is_narrow else _NUMBER_TYPES[name])
        elif is_array(given):
            element = element_of(name, given)
        elif element.quantized and name not in ("bias", "table"):
            raise TypeError(
                f"{name} is a plain number beside a !quant tensor; "
                "make its stored value with const(..., out_type=...)"
            )
        ranks = [len(dims) for other in self._tensors.values() if (dims := other.dims) is not None]
        is_data = self._rule.broadcasts and name != "shift"
        rank = max(ranks, default=0) if is_data else int(name not in ("input", "condition"))
        return constant(elements_of(name, given, element, rank))

    def _is_16_bit_scale(self) -> bool:
        if (given := self._given.get("scale32")) is not None:
            return not given
        is_wide = self._element("input").is_int(48)
        return self._element("multiplier").bits == 16 if "multiplier" in self._tensors else is_wide

    def _zero_point(self, name: str, given: Any) -> Value:
        """A pad's constant is one too: by default it pads with the stored value of 0."""
        tensor = name.removesuffix("_zp") if name.endswith("_zp") else "input"
        element = self._element(tensor)
        given = _own_zero_point(tensor, element) if given is None else given
        stored = element_named(zero_point_element(element).name)
        if self._given.get(f"{tensor}_unsigned") and stored.is_integer:
            unsigned = scalar_of(name, given, element_named(f"ui{stored.bits}"))
            given = from_bits(int(unsigned), stored)
        # Upstream wants a pad's constant in the !quant type itself, and a zero point plain.
        return constant(
            elements_of(name, given, stored, 1), element if name == "pad_const" else None
        )

    def _attribute(self, name: str, given: Any) -> Attribute | None:
        if isinstance(given, self._sketch.ir.Attribute):
            return self._sketch.convert.attribute(given)
        field = self._rule.schema.fields.get(name)
        given = self._usual(name) if given is None else given
        if given is None:
            return None
        if field is None:
            return self._unlisted(name, given)
        match field.kind:
            case "flag":
                return bool(given) or (None if field.optional else False)
            case "i32":
                given = scalar_of(name, given, _I32)
            case "number":
                stored = element_named(self._element("input").name)
                return Number(scalar_of(name, _bounded(name, given, stored), stored), stored)
            case "type":
                given = wanted_of(self._sketch, name, given)
            case "elements":
                return self._elements(name, given)
            case kind if kind in ARRAY_BITS:
                given = integers_of(name, self._list(name, given), ARRAY_BITS[kind])
            case kind if kind in ENUMS:
                given = f"BLOCK_SIZE_{given}" if hasattr(given, "__index__") else given
                if given not in ENUMS[kind]:
                    raise ValueError(f"{name} is {given!r}, but must be {' or '.join(ENUMS[kind])}")
        return attribute_for(field, given)

    def _usual(self, name: str) -> object:
        """The attributes whose defaults depend on the operands."""
        match name:
            case "acc_type":
                known = [other for other in ("input", "weight") if other in self._tensors]
                options = self._tabled(name, *known, "output") or self._tabled(name, *known)
                usual = "i32" if self._element("input").is_integer else "f32"
                # bf16 is legal for some f16 results, but has fewer digits than those.
                return next((option for option in options if option != "bf16"), usual)
            case "block_size":
                is_data_alone = self._rule.schema.operands[0].variadic and len(self.wanted) == 1
                return 1 if is_data_alone and self._names.count(self._names[0]) == 1 else 32
            case "scale32":
                return not self._is_16_bit_scale()
            case "per_channel":
                return dims_of(self.operands[self._names.index("multiplier")].type) != (1,)
            case "input_unsigned" | "output_unsigned":
                is_rescale = "multiplier" in self._names
                return is_rescale and self._element(name.partition("_")[0]).is_unsigned
        return None

    def _elements(self, name: str, given: Any) -> Elements:
        if self._rule.makes_shape or name == "var_shape":
            return Elements.listing(integers_of(name, given))
        chosen = self._attribute("type", self._given.get("type"))
        element = element_named(chosen.text) if isinstance(chosen, OtherType) else None
        element = element or _element(self.wanted[0] if self.wanted else None)
        if element is None and not is_array(given):
            raise TypeError(f"{name} is no NumPy array, so it needs an out_type")
        return elements_of(name, given, element or element_of(name, given))

    def _unlisted(self, name: str, given: Any) -> Attribute:
        """An attribute of a user's op. Numbers have the types that MLIR gives a literal."""
        if isinstance(given, bool | str):
            return given
        if isinstance(given, self._sketch.ir.Type):
            return self._sketch.convert.type(given)
        if isinstance(given, float):
            return Number(float(given), element_named("f64"))
        if is_array(given) and given.shape:
            return elements_of(name, given, element_of(name, given))
        if hasattr(given, "__index__"):
            return Number(operator.index(given), element_named("i64"))
        return Integers(tuple(integers_of(name, given)), 64)


def _bounded(name: str, given: Any, element: Element) -> Any:
    """A clamp's bound that lies beyond all values of the type is the type's last value."""
    low: Scalar
    high: Scalar
    if element.is_integer:
        low, high = integer_range(element)[0], integer_range(element)[-1]
    elif form := FLOATS.get(element.name):
        low, high = -form.largest, form.largest
        if form.specials == "ieee" and given in (math.inf, -math.inf):
            return given
    else:
        return given
    if not hasattr(given, "__float__"):
        return given
    return max(given, low) if name == "min_val" else min(given, high)


def _own_zero_point(tensor: str, element: Element) -> int:
    quantized = _QUANT_PARAMETERS.fullmatch(element.text)
    found = {int(n or 0) for n in _SCALE_AND_ZERO_POINT.findall(quantized[1])} if quantized else {0}
    if len(found) > 1:
        raise ValueError(
            f"{tensor} has zero points from {min(found)} to {max(found)}, "
            "but TOSA takes one for the whole tensor; quantize it with one zero point"
        )
    return found.pop()
