"""Reads the attributes of an old op, which becomes an op of today."""

import re
from collections.abc import Sequence
from contextlib import suppress

from tosalint.diagnostics.codes import Code
from tosalint.graph import attributes as plain
from tosalint.graph.attributes import Attribute
from tosalint.graph.constants import constant_of
from tosalint.graph.numbers import Scalar, integer_range
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import Element, TensorType, element_named
from tosalint.rewrite.rewriter import Rewriter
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


class OldOp:
    """The op as it will be. Each method that takes an attribute removes it, or raises Violation."""

    def __init__(self, rewriter: Rewriter, op: Op) -> None:
        self._rewriter, self.op, self.new = rewriter, op, rewriter.before(op)
        self.name = op.name
        self.operands = list(op.operands)
        self.attributes = dict(op.attributes)

    def finish(self) -> None:
        self._rewriter.respell(self.op, self.name, self.operands, self.attributes)

    def arity(self, *counts: int) -> None:
        if len(self.op.operands) not in counts or len(self.op.results) != 1:
            raise _malformed(f"needs {counts[0]} operands and 1 result in its form before TOSA 1.0")

    @property
    def result(self) -> Value:
        return self.op.results[0]

    def rename(self, old: str, new: str) -> None:
        if old in self.attributes:
            self.attributes[new] = self.attributes.pop(old)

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
        text = self.op.template.spelled.get("quantization_info", "")
        entries = re.findall(r"(\w+)\s*=\s*(-?\w+)", text)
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

    def constant(self, name: str, values: Sequence[Scalar], element: Element) -> Value:
        for value in values if element.is_integer else ():
            if value not in integer_range(element):
                raise no_equivalent(f"{name} is {value}, which does not fit in {element}")
        return self.new.numbers(values, element)

    def zero_points(self, **tensors: Value) -> list[Value]:
        pairs = zip(tensors.items(), self.offsets(*tensors), strict=True)
        return [self.constant(name, [zp], storage_of(tensor)) for (name, tensor), zp in pairs]
