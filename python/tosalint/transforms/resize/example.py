"""What the framework computed at the new size. This loads NumPy."""

from collections.abc import Mapping
from typing import NamedTuple

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Result
from tosalint.diagnostics.errors import RequestError
from tosalint.evaluate.inputs import Inputs
from tosalint.evaluate.leniency import past_requires
from tosalint.evaluate.operation import fits
from tosalint.evaluate.program import Program
from tosalint.evaluate.results import checked_expectations
from tosalint.evaluate.tolerance import Difference, Tolerance
from tosalint.graph.arrays import Array, dtype_of, element_of
from tosalint.graph.ops import Op
from tosalint.graph.types import dims_of, element_named


class Example(NamedTuple):
    inputs: Mapping[int, Array]
    results: Mapping[int, Array]
    tolerance: Tolerance

    def check_for(self, function: Op) -> None:
        """Raises RequestError."""
        for value in next(function.blocks()).arguments:
            if value.index not in self.inputs:
                raise RequestError(f"the example has no input for argument {value.index}")
        if not self.results:
            raise RequestError("the example has no expected result")

    def mismatch(self, analysis: Result, function: Op) -> Finding | None:
        """Or what keeps the model from running. Raises RequestError."""
        # The framework has a value where TOSA has none, as for the cube of a negative number.
        program = Program(past_requires(analysis, lambda _: True), function, Inputs(self.inputs))
        expected, last = checked_expectations(program, self.results), program.entry.ops[-1]
        for number, wanted in expected.items():
            if (dims := dims_of(program.returned[number].type)) and not fits(wanted.shape, dims):
                summary = f"has the shape {list(dims)}, not {list(wanted.shape)}"
                return Difference(summary).finding(last, f"result {number}")
        if (outcome := program.run()).results is None:
            return outcome.errors[0]
        for number, wanted in expected.items():
            element = element_of(program.returned[number].type)
            assert element is not None
            # Frameworks round quantized values in their own ways.
            if dtype_of(element).kind in "iu" and self.tolerance != Tolerance():
                element = element_named("f64")
            if found := self.tolerance.difference(outcome.results[number], wanted, element):
                return found.finding(last, f"result {number}")
        return None
