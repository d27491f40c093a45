"""`tosalint ranges` as a function. It loads NumPy."""

from collections.abc import Iterable, Mapping

from tosalint.analysis.entry import entry_function
from tosalint.evaluate.inputs import Arrays, Range
from tosalint.mlir.bindings import Mlir
from tosalint.passes.functions import InputShapes, driver_for
from tosalint.passes.values import given_inputs
from tosalint.ranges.check import RangeCheck
from tosalint.ranges.report import RangesReport, report_of
from tosalint.rules.users.rule import Rule


def value_ranges(
    module: Mlir,
    inputs: Arrays = (),
    function: str | None = None,
    *,
    input_ranges: Mapping[int, Range] | None = None,
    input_shapes: InputShapes | None = None,
    seed: int = 0,
    fill_elided: bool = False,
    ignore: Iterable[str] = (),
    rules: Iterable[Rule] = (),
) -> RangesReport:
    """Bound each op's result over all inputs, and prove or refute what the op requires."""
    given = given_inputs(inputs, input_ranges, input_shapes, seed, fill_elided)
    driver = driver_for(module, rules, ignore)
    if errors := driver.errors():
        return RangesReport(tuple(errors))
    check = RangeCheck(driver.result, entry_function(driver.document.root, function), given)
    return report_of(check, driver.document)
