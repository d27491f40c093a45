"""What the rewrite of one old op works with."""

import re
from collections.abc import Sequence
from contextlib import suppress

from tosalint.diagnostics.codes import Code
from tosalint.graph import attributes as plain
from tosalint.graph.attributes import Attribute
from tosalint.graph.constants import constant_of
from tosalint.graph.numbers import Scalar, integer_range
from tosalint.graph.ops import Op, Template, Value
from tosalint.graph.patch import Patch
from tosalint.graph.types import Element, TensorType, element_named
from tosalint.rules.core.violation import Violation


def no_equivalent(why: str, help: str | None = None) -> Violation:
    return Violation(Code.CANNOT_UPGRADE, f"has no exact equivalent in TOSA 1.0: {why}", help=help)


def _malformed(message: str) -> Violation:
    return Violation(Code.MALFORMED_OP, message)


def tensor_of(value: Value) -> TensorType:
    if not isinstance(value.type, TensorType):
        raise _malformed(f"has a value of type {value.type} where it needs a tensor")
    return value.type


def storage_of(value: Value) -> Element:
    return element_named(tensor_of(value).element.name)


class Rewrite:
    """The op as it will be. Each method that takes an attribute removes it, or raises Violation."""

    def __init__(self, patch: Patch, op: Op, shared: dict[object, Value]) -> None:
        self.patch, self.op = patch, op
        self.name = op.name
        self.operands = list(op.operands)
        self.attributes = dict(op.attributes)
        self.spelled = dict(op.template.spelled)
        self._shared = shared
        """The constants that were added earlier in the op's block."""

    def finish(self) -> None:
        old = self.op.attributes
        spelled = {
            name: text
            for name, text in self.spelled.items()
            if name in self.attributes and (name not in old or old[name] is self.attributes[name])
        }
        types, form = self.op.template.result_types, self.op.template.form
        self.patch.set_template(self.op, Template(self.name, self.attributes, types, form, spelled))
        self.patch.set_operands(self.op, self.operands)

    def arity(self, *counts: int) -> None:
        if len(self.op.operands) not in counts or len(self.op.results) != 1:
            raise _malformed(f"needs {counts[0]} operands and 1 result in its form before TOSA 1.0")

    @property
    def result(self) -> Value:
        return self.op.results[0]

    def rename(self, old: str, new: str) -> None:
        if old in self.attributes:
            self.attributes[new] = self.attributes.pop(old)
            if old in self.spelled:
                self.spelled[new] = self.spelled.pop(old)

    def _take(self, name: str) -> Attribute:
        if name not in self.attributes:
            raise _malformed(f"needs the attribute '{name}' in its form before TOSA 1.0")
        return self.attributes.pop(name)

    def numbers(self, name: str, length: int | None = None) -> Sequence[Scalar]:
        found = self._take(name)
        if not isinstance(found, plain.Integers | plain.Numbers):
            raise _malformed(f"attribute '{name}' must be a list of numbers")
        if length not in (None, len(found[0])):
            message = f"{name} has length {len(found[0])}, but needs length {length}"
            raise Violation(Code.LIST_LENGTH, message)
        return found[0]

    def integers(self, name: str, length: int | None = None) -> list[int]:
        found = self.numbers(name, length)
        if not all(isinstance(value, int) for value in found):
            raise _malformed(f"attribute '{name}' must be a list of integers")
        return [int(value) for value in found]

    def number(self, name: str) -> Scalar:
        found = self._take(name)
        if not isinstance(found, plain.Number):
            raise _malformed(f"attribute '{name}' must be a number")
        return found.value

    def integer(self, name: str) -> int:
        if not isinstance(found := self.number(name), int):
            raise _malformed(f"attribute '{name}' must be an integer")
        return found

    def flag(self, name: str) -> bool:
        if not isinstance(found := self._take(name), bool):
            raise _malformed(f"attribute '{name}' must be true or false")
        return found

    def offsets(self, *names: str) -> list[int]:
        """The zero points in `quantization_info`."""
        if (found := self.attributes.pop("quantization_info", None)) is None:
            return [0] * len(names)
        # Before LLVM 15 it is a plain dictionary.
        entries = re.findall(r"(\w+)\s*=\s*(-?\w+)", self.spelled.get("quantization_info", ""))
        fields = found.fields if isinstance(found, plain.Record) else dict(entries)
        with suppress(KeyError, ValueError):
            return [int(fields[name], 0) for name in names]
        raise no_equivalent(f"its quantization_info does not give {' and '.join(names)} as numbers")

    def constant_operand(self, position: int, name: str) -> list[int]:
        elements = constant_of(self.op.operands[position])
        values = elements.integers() if elements and elements.type.element.is_integer else None
        if values is None:
            raise no_equivalent(
                f"its {name} must now be known, but is not a constant with data in the file",
                f"make {name} a tosa.const",
            )
        return values

    def shape(self, entries: Sequence[int]) -> Value:
        key = "shape", *entries
        if key not in self._shared:
            self._shared[key] = self.patch.shape(self.op, entries)
        return self._shared[key]

    def constant(self, name: str, values: Sequence[Scalar], element: Element) -> Value:
        for value in values if element.is_integer else ():
            if value not in integer_range(element):
                raise no_equivalent(f"{name} is {value}, which does not fit in {element}")
        key = element, *map(repr, values)
        if key not in self._shared:
            self._shared[key] = self.patch.constant(self.op, values, element)
        return self._shared[key]

    def zero_points(self, **tensors: Value) -> list[Value]:
        pairs = zip(tensors.items(), self.offsets(*tensors), strict=True)
        return [self.constant(name, [zp], storage_of(tensor)) for (name, tensor), zp in pairs]
