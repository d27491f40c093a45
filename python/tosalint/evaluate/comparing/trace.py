"""What a run leaves behind: how each tensor was made, and its fingerprint."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple
from weakref import ReferenceType, ref

from tosalint.evaluate.comparing.fingerprint import Fingerprint, fingerprint
from tosalint.evaluate.program import Program
from tosalint.graph.arrays import Array, element_of
from tosalint.graph.attributes import SymbolName
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import Element

_MOST_RUNS = 100
"""Of one op. What goes wrong later is blamed on the loop or call around it."""
_MOST_KEPT = 1 << 26
"""Bytes of whole tensors."""


@dataclass(eq=False, slots=True)
class Tensor:
    """An argument, or a result of one run of an op."""

    number: int
    op: Op | None
    """None for an argument."""
    operands: Sequence["Tensor"]
    element: Element
    shape: tuple[int, ...]
    is_view: bool
    varies: bool
    """Whether it depends on an argument."""
    fingerprint: Fingerprint
    array: Array | None = None

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def is_float(self) -> bool:
        return self.fingerprint.ascending.samples.dtype.kind == "f"

    @property
    def name(self) -> str | None:
        return self.op.name if self.op else None

    @property
    def unmoved(self) -> "Tensor":
        """The tensor that this is a view of."""
        found = self
        while found.is_view:
            found = found.operands[0]
        return found


class Output(NamedTuple):
    op: Op
    """The return, or the last write of a variable."""
    tensor: Tensor | None
    element: Element
    array: Array


def _element(value: Value) -> Element:
    element = element_of(value.type)
    assert element is not None
    return element


class Trace:
    """Tensors are followed through calls, regions and variables."""

    def __init__(self, program: Program, arguments: Sequence[Array]) -> None:
        self.program, self._arguments = program, arguments
        self.tensors: list[Tensor] = []
        """In the order in which they were made."""
        self.outputs: dict[str, Output] = {}
        """By names such as "result 0"."""
        self._runs = Counter[Op]()
        self._made: dict[tuple[Value, int], Tensor] = {}
        self._of_array: dict[int, tuple[ReferenceType[Array], Tensor]] = {}
        for value, array in zip(program.entry.arguments, arguments, strict=True):
            self._add(None, value, array, ())
        self.outcome = program.run(arguments, self._observe)
        for number, array in enumerate(self.outcome.results or ()):
            self._output(f"result {number}", program.entry.ops[-1], program.returned[number], array)

    def _output(self, name: str, op: Op, value: Value, array: Array) -> None:
        self.outputs[name] = Output(op, self.tensor_of(value, array), _element(value), array)

    def tensor_of(self, value: Value | None, array: Array | None = None) -> Tensor | None:
        """The last that a value has held. That of a block's argument is known by its array."""
        if value and isinstance(value.owner, Op):
            return self._made.get((value, self._runs[value.owner]))
        known = self._of_array.get(id(array))
        return known[1] if known and known[0]() is array else None

    def _observe(self, op: Op, operands: Sequence[Array], results: Sequence[Array]) -> None:
        if op.name == "tosa.variable_write":
            written = op.attributes["name"]
            name = written.name if isinstance(written, SymbolName) else written
            self._output(f"the variable @{name}", op, op.operands[0], operands[0])
        role = self.program.analysis.registry.role(op)
        if role == "constant" and self._runs[op]:
            return
        known = [*filter(None, map(self.tensor_of, op.operands, operands))]
        self._runs[op] += 1
        if self._runs[op] > _MOST_RUNS:
            return
        hands_on = bool(op.regions) or role == "call" or op.name == "tosa.variable_read"
        is_view = role == "view" and len(known) == len(operands)
        for value, array in zip(op.results, results, strict=True):
            inner = self.tensor_of(None, array) if hands_on else None
            self._add(op, value, array, [inner, *known] if inner else known, is_view)

    def _add(
        self,
        op: Op | None,
        value: Value,
        array: Array,
        operands: Sequence[Tensor],
        is_view: bool = False,
    ) -> None:
        tensor = Tensor(
            len(self.tensors),
            op,
            operands,
            _element(value),
            array.shape,
            is_view,
            op is None or any(operand.varies for operand in operands),
            fingerprint(array, operands[0].fingerprint if is_view else None),
        )
        self.tensors.append(tensor)
        self._made[value, self._runs[op] if op else 0] = tensor
        self._of_array[id(array)] = ref(array), tensor

    def keep_up_to(self, last: Tensor) -> None:
        """Run again, and keep this tensor whole, with as many before it as there is room for."""
        room, first = _MOST_KEPT, last.number
        while first and (room := room - self.tensors[first - 1].size * last.element.bytes) > 0:
            first -= 1
        runs = Counter[Op]()

        def keep(op: Op, _operands: Sequence[Array], results: Sequence[Array]) -> None:
            runs[op] += 1
            for value, array in zip(op.results, results, strict=True):
                tensor = self._made.get((value, runs[op]))
                if tensor and first <= tensor.number <= last.number:
                    tensor.array = array

        self.program.run(self._arguments, keep)
