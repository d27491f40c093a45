"""Makes two functions ready to run on the same inputs."""

from typing import NamedTuple

import numpy as np

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Result
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import counted
from tosalint.evaluate.call import StoppedError
from tosalint.evaluate.inputs import Inputs
from tosalint.evaluate.program import Program
from tosalint.graph.arrays import Array, dtype_of, element_of, held
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import Dims, dims_of


class Model(NamedTuple):
    analysis: Result
    """Of the whole graph, without an error."""
    function: Op

    @property
    def arguments(self) -> list[Value]:
        return list(next(self.function.blocks()).arguments)


def _refusal(function: Op, why: str) -> StoppedError:
    message = f"cannot run on the inputs of the original: {why}"
    return StoppedError(Finding(function, Code.CANNOT_RUN, message))


def _common_dims(function: Op, ours: Value, theirs: Value) -> Dims | None:
    elements = [element_of(value.type) for value in (ours, theirs)]
    kinds = {element and dtype_of(element).kind == "f" for element in elements}
    ranked = [dims for value in (ours, theirs) if (dims := dims_of(value.type)) is not None]
    sizes = [set(pair) - {None} for pair in zip(*ranked, strict=False)]
    if len(kinds) > 1 or len(set(map(len, ranked))) > 1 or any(len(size) > 1 for size in sizes):
        raise _refusal(function, f"argument {ours.index} is {ours.type}, not {theirs.type}")
    return tuple(next(iter(size), None) for size in sizes) if ranked else None


class SharedInputs:
    """An argument may be dynamic in one function only, and its types may differ in width.

    Raises StoppedError if the arguments do not correspond, and RequestError for bad inputs.
    """

    def __init__(self, original: Model, changed: Model, inputs: Inputs) -> None:
        self._changed = changed
        ours, theirs = changed.arguments, original.arguments
        if len(ours) != len(theirs):
            why = f"it has {counted(len(ours), 'argument')}, not {len(theirs)}"
            raise _refusal(changed.function, why)
        shapes = {}
        for number, pair in enumerate(zip(ours, theirs, strict=True)):
            if (dims := _common_dims(changed.function, *pair)) is not None:
                shapes[number] = dims
        self.original = Program(*original, inputs._replace(shapes={**shapes, **inputs.shapes}))
        self.are_all_given = len(inputs.arrays) == len(ours)

    def changed(self, arguments: list[Array]) -> Program:
        shapes = {number: array.shape for number, array in enumerate(arguments)}
        return Program(
            *self._changed, self.original.inputs._replace(arrays={}, ranges={}, shapes=shapes)
        )

    def for_both(self, arguments: list[Array]) -> tuple[list[Array], list[Array]]:
        """The original's arguments, rounded or wrapped to the narrower type, for each function."""
        both: tuple[list[Array], list[Array]] = [], []
        values = zip(self.original.entry.arguments, self._changed.arguments, strict=True)
        for (theirs, ours), array in zip(values, map(np.asarray, arguments), strict=True):
            wide, narrow = element_of(theirs.type), element_of(ours.type)
            assert wide and narrow
            with np.errstate(all="ignore"):
                converted = held(array, narrow)
                back = held(converted, wide)
            is_kept = np.isfinite(converted) == np.isfinite(array)
            if array.dtype.kind != "f" and ours.index in self.original.inputs.arrays:
                is_kept = back == array
            if not is_kept.all():
                why = f"argument {ours.index} has {array[~is_kept][0]}, which {narrow} cannot hold"
                raise _refusal(self._changed.function, why)
            both[0].append(np.asarray(back))
            both[1].append(np.asarray(converted))
        return both
