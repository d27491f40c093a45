"""What comes out of a run: the tensors by name, and the results against what was expected."""

from collections.abc import Iterator, Mapping, Sequence
from io import BytesIO

import numpy as np

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import counted
from tosalint.evaluate.conversion import as_numbers
from tosalint.evaluate.program import Program
from tosalint.evaluate.tolerance import Tolerance
from tosalint.graph.arrays import Array, element_of
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import TensorType


class NamedValues:
    """Keeps the tensors of the entry function, but for those in its regions."""

    def __init__(self, program: Program) -> None:
        self._entry = program.entry
        self._arrays: dict[Value, Array] = {}

    def observe(self, op: Op, _operands: Sequence[Array], results: Sequence[Array]) -> None:
        self._arrays.update(zip(op.results, results, strict=True))

    def with_arguments(self, arguments: Sequence[Array]) -> dict[str, Array]:
        arrays = self._arrays | dict(zip(self._entry.arguments, arguments, strict=False))
        return {
            name: arrays[value]
            for name, value in self._names()
            if isinstance(value.type, TensorType) and value in arrays
        }

    def _names(self) -> Iterator[tuple[str, Value]]:
        """A value of a live module has no name, and gets that of MLIR's generic print."""
        for value in self._entry.arguments:
            yield value.name or f"%arg{value.index}", value
        for number, op in enumerate(op for op in self._entry.ops if op.results):
            for value in op.results:
                member = f"#{value.index}" if len(op.results) > 1 else ""
                yield value.name or f"%{number}{member}", value


def archived(arrays: Mapping[str, Array]) -> bytes:
    """As an .npz file."""
    np.savez(file := BytesIO(), **{key: np.asarray(a, order="C") for key, a in arrays.items()})
    return file.getvalue()


def checked_expectations(program: Program, expected: Mapping[int, Array]) -> dict[int, Array]:
    """Raises RequestError."""
    for number in expected:
        if number >= len(program.returned):
            count = counted(len(program.returned), "result")
            raise RequestError(
                f"there is no result {number}: @{program.function.symbol} has {count}"
            )
    return {n: as_numbers(array, f"the expected result {n}") for n, array in expected.items()}


def mismatches(
    program: Program, results: Sequence[Array], expected: Mapping[int, Array], tolerance: Tolerance
) -> Iterator[Finding]:
    for number, wanted in sorted(expected.items()):
        element = element_of(program.returned[number].type)
        assert element is not None
        if difference := tolerance.difference(results[number], wanted, element):
            yield difference.finding(program.entry.ops[-1], f"result {number}")
