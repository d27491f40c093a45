"""Builds a window op: checks it as a plain graph first, and only then touches the IR."""

import math
import operator
import re
from collections.abc import Iterable, Mapping
from typing import SupportsIndex

from tosalint.analysis.walker import analyse
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import DiagnosticError
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic
from tosalint.graph.attributes import Elements
from tosalint.graph.locations import Location
from tosalint.graph.ops import Block, Op, Template, Value
from tosalint.graph.types import Element, ShapeType, TensorType, element_named
from tosalint.mlir.bindings import Mlir, create, ir_of
from tosalint.mlir.convert import Converter
from tosalint.mlir.locations import first_position, plain_location
from tosalint.rules.core.elements import zero_point_element
from tosalint.rules.core.facts import static_part
from tosalint.rules.core.registry import Registry
from tosalint.rules.core.type_tables import entry
from tosalint.rules.core.well_formed import MAX_I64
from tosalint.syntax.spelling import entry_value

_QUANT_PARAMETERS = re.compile(r"!quant\.uniform<.*?:[a-z]\w*(?::\d+|:\{[^}]*\})?, (.*)>")
_SCALE_AND_ZERO_POINT = re.compile(r"[^\s,{}:]+(?::(-?\d+))?")


class _Constant:
    """A constant that is made only once the op is known to be valid."""

    def __init__(self, ir: Mlir, name: str, values: str, result: str) -> None:
        self.name = name
        self.attributes = {"values": ir.Attribute.parse(values)}
        self.type = ir.Type.parse(result)


class _Sketch:
    """The op and the constants and shape ops that feed it, as plain records."""

    def __init__(self, location: Mlir) -> None:
        self.convert, self.registry = Converter(location.context), Registry()
        self.root = Op(Template("builtin.module", {}, ()), (), 0)
        self._block = Block(self.root)
        self.root.regions = [[self._block]]
        self._locations = [location]
        self._values: dict[Mlir, Value] = {}

    def add(self, name: str, attributes: Mlir, operands: list[Value], types: Mlir, at: Mlir) -> Op:
        plain = {key: self.convert.attribute(value) for key, value in attributes.items()}
        template = Template(name, plain, [self.convert.type(written) for written in types])
        op = Op(template, operands, len(self._locations))
        op.results = [Value(written, op, n) for n, written in enumerate(template.result_types)]
        self._block.ops.append(op)
        self._locations.append(at)
        return op

    def value(self, given: Mlir) -> Value:
        if isinstance(given, _Constant):
            op = self.add(given.name, given.attributes, [], [given.type], self._locations[0])
            return op.results[0]
        if given not in self._values:
            value = Value(self.convert.type(given.type), None, 0)
            maker = getattr(given.owner, "operation", None)
            rule = None if maker is None else self.registry.descriptions.get(maker.name)
            if maker is not None and rule and (rule.role == "constant" or rule.makes_shape):
                operands = [self.value(operand) for operand in maker.operands]
                op = self.add(maker.name, maker.attributes, operands, [given.type], maker.location)
                value = op.results[0]
            self._values[given] = value
        return self._values[given]

    def position(self, op: Op) -> Position:
        return first_position(self._locations[op.number])

    def location(self, op: Op) -> Location:
        return plain_location(self._locations[op.number])


def _integers(name: str, values: Iterable[SupportsIndex]) -> list[int]:
    try:
        numbers = [operator.index(value) for value in values]
    except TypeError:
        raise TypeError(f"{name} is {values!r}, but must be a sequence of integers") from None
    if any(abs(number) > MAX_I64 for number in numbers):
        raise ValueError(f"{name} is {numbers}, but each entry must fit in 64 bits")
    return numbers


class WindowBuilder:
    def __init__(self, name: str, operands: Mapping[str, Mlir], loc: Mlir, ip: Mlir) -> None:
        self._name, self._ip = name, ip
        self._ir = ir = ir_of(next(iter(operands.values())))
        self._operands = {key: self._value(key, value) for key, value in operands.items()}
        self._attributes: dict[str, Mlir] = {}
        self.context = next(iter(self._operands.values())).context
        self._location = loc or ir.Location.current or ir.Location.unknown(self.context)
        self._sketch = _Sketch(self._location)
        self._rule = self._sketch.registry.descriptions[f"tosa.{name}"]

    def _value(self, name: str, given: Mlir) -> Mlir:
        value = given if isinstance(given, self._ir.Value) else getattr(given, "result", None)
        if value is None:
            raise TypeError(f"{name} is a {type(given).__name__}, but must be an MLIR value")
        return value

    def _is_mlir(self, given: object) -> bool:
        return isinstance(given, self._ir.Value | self._ir.Operation | self._ir.OpView)

    def _tensor(self, name: str) -> TensorType:
        found = self._sketch.convert.type(self._operands[name].type)
        if not isinstance(found, TensorType):
            message = f"'tosa.{self._name}' op {name} is {found}, but must be a tensor"
            position = self._sketch.position(self._sketch.root)
            raise DiagnosticError(Diagnostic(message, position, Code.MALFORMED_OP))
        return found

    def zero_point(self, name: str, given: Mlir, tensor: str) -> None:
        if self._is_mlir(given):
            self._operands[name] = self._value(name, given)
            return
        element = self._tensor(tensor).element
        if given is None:
            given = _own_zero_point(tensor, str(self._operands[tensor].type.element_type))
        number = operator.index(given) if element.is_integer else float(given)
        if not _fits(number, element):
            raise ValueError(f"{name} is {number}, but must fit in {element}")
        written = f"tensor<1x{zero_point_element(element)}>"
        literal = number if element.is_integer else f"{number:e}"
        self._operands[name] = _Constant(
            self._ir, "tosa.const", f"dense<{literal}> : {written}", written
        )

    def _sizes(self, name: str, given: Mlir) -> None:
        """A list such as pad: an attribute or a shape operand, whichever the op has."""
        if all(slot.name != name for slot in self._rule.schema.operands):
            self._attributes[name] = self._ir.DenseI64ArrayAttr.get(_integers(name, given))
        elif self._is_mlir(given):
            self._operands[name] = self._value(name, given)
        else:
            numbers = _integers(name, given)
            values = entry_value(Template("", {name: Elements.listing(numbers)}, ()), name)
            shape = str(ShapeType(len(numbers)))
            self._operands[name] = _Constant(self._ir, "tosa.const_shape", values, shape)

    def enumerator(self, name: str, case: str, cases: tuple[str, ...]) -> None:
        if case not in cases:
            raise ValueError(f"{name} is {case!r}, but must be {' or '.join(cases)}")
        self._attributes[name] = self._ir.Attribute.parse(f"#tosa.{name}<{case}>")

    def flag(self, name: str, value: bool) -> None:
        if value:
            self._attributes[name] = self._ir.BoolAttr.get(True)

    def accumulator(self, given: Mlir) -> None:
        if given is None:
            names = [name for name in ("input", "weight") if name in self._operands]
            inputs = [entry(self._tensor(name).element) for name in names]
            rows = self._rule.types.starting_with(inputs) if self._rule.types else []
            exact = [row for row in rows if row[-2] == entry(self._tensor(self._model()).element)]
            usual = "i32" if self._tensor("input").element.is_integer else "f32"
            given = (exact or rows)[0][-1] if rows else usual
        try:
            written = self._ir.Type.parse(given) if isinstance(given, str) else given
        except self._ir.MLIRError:
            raise ValueError(f"acc_type is {given!r}, but must be a type such as 'f32'") from None
        self._attributes["acc_type"] = self._ir.TypeAttr.get(written)

    def _model(self) -> str:
        """The operand whose element type the result has."""
        return "bias" if "bias" in self._operands else "input"

    def finish(self, lists: Mapping[str, Mlir]) -> Mlir:
        for key, sizes in lists.items():
            self._sizes(key, sizes)
        name, sketch, location = f"tosa.{self._name}", self._sketch, self._location
        model = self._tensor(self._model())
        if model.element.quantized and self._model() == "bias":
            model = TensorType(None, element_named(model.element.name))
        unranked = sketch.convert.type_handle(model.with_dims(None))
        given = [self._operands[slot.name] for slot in self._rule.schema.operands]
        op = sketch.add(name, self._attributes, [*map(sketch.value, given)], [unranked], location)
        analysis = analyse(sketch.root, sketch.registry)
        if analysis.errors:
            raise DiagnosticError(*(finding.diagnostic(sketch) for finding in analysis.errors))

        place = {"loc": location, "ip": self._ip}
        operands = [
            create(v.name, [v.type], [], attributes=v.attributes, **place).result
            if isinstance(v, _Constant)
            else v
            for v in given
        ]
        dims = static_part(analysis.roots[0].facts[op.results[0]])
        result = sketch.convert.type_handle(TensorType(dims, model.element))
        return create(name, [result], operands, attributes=self._attributes, **place).result


def _own_zero_point(tensor: str, element: str) -> int:
    quantized = _QUANT_PARAMETERS.fullmatch(element)
    found = {int(n or 0) for n in _SCALE_AND_ZERO_POINT.findall(quantized[1])} if quantized else {0}
    if len(found) > 1:
        raise ValueError(
            f"{tensor} has zero points from {min(found)} to {max(found)}, "
            "but TOSA takes one for the whole tensor; quantize it with one zero point"
        )
    return found.pop()


def _fits(number: float, element: Element) -> bool:
    if not element.is_integer:
        return math.isfinite(number)
    least = 0 if element.name.startswith("u") else -(1 << element.bits - 1)
    return least <= number < least + (1 << element.bits)
