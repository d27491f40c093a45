"""The functions that compute values. They load NumPy."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from tosalint.analysis.entry import entry_function
from tosalint.diagnostics.report import Report
from tosalint.driver.comparing import Comparison, compare_documents
from tosalint.evaluate.inputs import Arrays, Inputs, Range, by_number
from tosalint.evaluate.program import Program
from tosalint.evaluate.results import NamedValues
from tosalint.evaluate.tolerance import Tolerance
from tosalint.graph.arrays import Array
from tosalint.mlir.bindings import Mlir
from tosalint.passes.functions import InputShapes, checked_shapes, driver_for
from tosalint.rules.users.rule import Rule


@dataclass(frozen=True, eq=False)
class RunReport(Report):
    arguments: tuple[Array, ...] = ()
    """As they were run, the random ones too."""
    results: tuple[Array, ...] = ()
    """Empty if there is an error."""
    values: Mapping[str, Array] = field(default_factory=dict)
    """With `all_values`, each tensor of the function that was computed."""


def given_inputs(
    inputs: Arrays,
    ranges: Mapping[int, Range] | None,
    shapes: InputShapes | None,
    seed: int,
    fill_elided: bool,
) -> Inputs:
    arrays = by_number("inputs", inputs)
    return Inputs(arrays, ranges or {}, checked_shapes(shapes or {}), seed, fill_elided)


def run(
    module: Mlir,
    inputs: Arrays = (),
    function: str | None = None,
    *,
    input_ranges: Mapping[int, Range] | None = None,
    input_shapes: InputShapes | None = None,
    seed: int = 0,
    fill_elided: bool = False,
    all_values: bool = False,
    ignore: Iterable[str] = (),
    rules: Iterable[Rule] = (),
) -> RunReport:
    """Compute a function by the specification. An argument that is not given is random."""
    given = given_inputs(inputs, input_ranges, input_shapes, seed, fill_elided)
    driver = driver_for(module, rules, ignore)
    if errors := driver.errors():
        return RunReport(tuple(errors))
    program = Program(driver.result, entry_function(driver.document.root, function), given)
    named = NamedValues(program)
    outcome = program.run(observer=named.observe if all_values else None)
    values = named.with_arguments(outcome.arguments) if all_values else {}
    # A result may be a view of an input, or of a constant in the module.
    return RunReport(
        tuple(outcome.diagnostics(driver.document)),
        tuple(outcome.arguments),
        tuple(array.copy() for array in outcome.results or ()),
        {name: array.copy() for name, array in values.items()},
    )


def compare(
    original: Mlir,
    changed: Mlir,
    inputs: Arrays = (),
    function: str | None = None,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    input_ranges: Mapping[int, Range] | None = None,
    input_shapes: InputShapes | None = None,
    seed: int = 0,
    fill_elided: bool = False,
    ignore: Iterable[str] = (),
    rules: Iterable[Rule] = (),
) -> Comparison:
    """Run two modules on the same inputs, and report the first op of `changed` that goes wrong."""
    given = given_inputs(inputs, input_ranges, input_shapes, seed, fill_elided)
    rules, ignore = list(rules), ignore if isinstance(ignore, str) else list(ignore)
    theirs, ours = (driver_for(module, rules, ignore) for module in (original, changed))
    return compare_documents(theirs, ours, function, given, Tolerance(rtol, atol).checked())
