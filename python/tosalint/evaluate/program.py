"""A function that has been checked with the shapes of its inputs, and can run."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice, repeat
from typing import NamedTuple

import numpy as np

from tosalint.analysis.findings import Finding, Locator
from tosalint.analysis.frames import reachable
from tosalint.analysis.result import Result
from tosalint.analysis.walker import analyse
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.progress import stage
from tosalint.diagnostics.record import Diagnostic, as_error
from tosalint.evaluate.call import StoppedError
from tosalint.evaluate.inputs import Inputs, checked_inputs
from tosalint.evaluate.interpreter import Interpreter, Observer
from tosalint.evaluate.limits import require_room
from tosalint.evaluate.seeded import Seeded
from tosalint.graph.arrays import Array
from tosalint.graph.ops import Op
from tosalint.graph.types import Dims, TensorType, dims_of
from tosalint.rules.core.facts import Fact, Tensor, declared, sizes_in, static_part
from tosalint.solver.forms import Size, resolve
from tosalint.solver.solver import Solver

_SIZES_TO_TRY = (*range(2, 4097), 1)
"""A size of 1 comes last, as it hides a wrong broadcast or layout."""
_EXTREME_RANKS = (3, 4, 5)
"""At its least size a window is placed only once, whatever its stride."""


class Outcome(NamedTuple):
    arguments: Sequence[Array]
    results: Sequence[Array] | None
    """None if an error has stopped the run."""
    errors: Sequence[Finding]
    warnings: Sequence[Finding]

    def diagnostics(self, locator: Locator) -> list[Diagnostic]:
        errors = (as_error(finding.diagnostic(locator)) for finding in self.errors)
        return [*(finding.diagnostic(locator) for finding in self.warnings), *errors]


class Program:
    def __init__(self, analysis: Result, function: Op, inputs: Inputs | None = None) -> None:
        """`analysis` is of the whole graph, and has no error. Raises RequestError."""
        self.function = function
        self.inputs = checked_inputs(function, inputs or Inputs())
        self.entry = next(function.blocks())
        self.returned = self.entry.ops[-1].operands if self.entry.ops else ()
        shapes = [
            self.inputs.shapes.get(value.index, dims_of(value.type))
            for value in self.entry.arguments
        ]
        self.analysis = self._analysed(analysis, shapes)
        """Of the function alone, with the shapes of its arguments."""
        frame = next(found for found in self.analysis.roots if found.owner is function)
        if not self.analysis.errors and any(None in (dims or ()) for dims in shapes):
            ranks = cycle(_EXTREME_RANKS) if self.inputs.is_extreme else repeat(1)
            shapes = [self._settled(n, fact, ranks) for n, fact in enumerate(frame.arguments)]
            self.analysis = self._analysed(analysis, shapes)
        self._shapes = [tuple(dim or 0 for dim in dims or ()) for dims in shapes]
        self._seeded = Seeded(self.analysis)
        self._interpreter = Interpreter(self.analysis, self._filled)

    def _analysed(self, analysis: Result, shapes: Sequence[Dims | None]) -> Result:
        facts = [
            declared(
                value.type.with_dims(dims) if isinstance(value.type, TensorType) else value.type
            )
            for value, dims in zip(self.entry.arguments, shapes, strict=True)
        ]
        options = analysis.options._replace(entries={self.function: facts}, memo=None)
        return analyse(analysis.root, analysis.registry, options)

    def _settled(self, number: int, fact: Fact, ranks: Iterator[int]) -> Dims:
        """The dims of an argument, with a small legal size for each that is still open."""
        solver, sizes = self.analysis.solver, sizes_in(fact) if isinstance(fact, Tensor) else ()
        solver.begin(self.function)
        dims = tuple(_small_size(solver, size, ranks) for size in sizes)
        if None in dims:
            raise RequestError(f"argument {number} has a dynamic size; give it an input or a shape")
        return dims

    def _filled(self, op: Op) -> Array | None:
        return self._seeded.weight(op, self.inputs.seed) if self.inputs.fill_elided else None

    def arguments(self, seed: int | None = None) -> list[Array]:
        """The given ones, and random ones for the rest. Raises StoppedError if one is too large."""
        inputs, made = self.inputs, []
        for value, dims in zip(self.entry.arguments, self._shapes, strict=True):
            array = inputs.arrays.get(value.index)
            if array is None:
                require_room(self.function, f"argument {value.index} of the shape", dims)
                chosen = inputs.seed if seed is None else seed
                ends = inputs.ranges.get(value.index)
                array = self._seeded.argument(value, dims, ends, chosen, inputs.is_extreme)
            made.append(np.asarray(array))
        return made

    def run(
        self, arguments: Sequence[Array] | None = None, observer: Observer | None = None
    ) -> Outcome:
        """`arguments` must have the shapes and dtypes that `arguments()` gives."""
        if self.analysis.errors:
            return Outcome((), None, self.analysis.errors, ())
        interpreter = self._interpreter
        try:
            self._require_room()
            arguments = self.arguments() if arguments is None else arguments
            with stage(lambda: f"running op {interpreter.latest.number:,}"):
                results = interpreter.run(self.function, arguments, observer)
        except StoppedError as stop:
            return Outcome(arguments or (), None, [stop.finding], interpreter.warnings)
        return Outcome(arguments, results, (), interpreter.warnings)

    def _require_room(self) -> None:
        """Before any work is done. Sizes that only the run shows are tested when they arise."""
        for frame in reachable(self.analysis.roots):
            for value, fact in frame.facts.items():
                if isinstance(value.owner, Op) and isinstance(fact, Tensor):
                    require_room(value.owner, "result", [d or 1 for d in static_part(fact) or ()])


def _small_size(solver: Solver, size: Size, ranks: Iterator[int]) -> int | None:
    """If it is open, the next rank says which of the legal sizes it gets; 1 is the first."""
    if isinstance(size := resolve(size), int):
        return size

    def is_legal(candidate: int) -> bool:
        mark, holds = solver.trail.mark(), solver.equal(size, candidate)
        solver.trail.rollback(mark)
        return holds

    if not (legal := list(islice(filter(is_legal, _SIZES_TO_TRY), next(ranks)))):
        return None
    solver.equal(size, max(legal))
    return max(legal)
