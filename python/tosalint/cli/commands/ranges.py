"""`tosalint ranges`."""

import os
from argparse import Namespace
from collections.abc import Iterator

from tosalint.analysis.entry import entry_function
from tosalint.cli.output import complain, print_json, say, write_output
from tosalint.cli.settings import settings_for
from tosalint.cli.value_flags import inputs_of
from tosalint.diagnostics.errors import RequestError, raise_for_errors
from tosalint.diagnostics.machine import Json, diagnostic_json
from tosalint.driver.opening import open_module
from tosalint.evaluate.results import archived
from tosalint.ranges.check import RangeCheck
from tosalint.ranges.report import OpRange, RangesReport, report_of, spell_end

_FIELDS = ("line", "op", "min", "max", "may_be_nan", "verdict", "reason")
_CONSTANTS = ("tosa.const", "tosa.const_shape", "arith.constant")


def _as_json(report: RangesReport) -> Json:
    return {
        "function": report.function,
        "ops": [{name: getattr(row, name) for name in _FIELDS} for row in report.ops],
        "totals": report.totals,
        "safe_ranges": {str(number): list(ends) for number, ends in report.safe_ranges.items()},
        "diagnostics": [diagnostic_json(diagnostic) for diagnostic in report.diagnostics],
    }


def _cells(row: OpRange) -> list[str]:
    remarks = [row.verdict and ": ".join(filter(None, (row.verdict, row.reason)))]
    remarks.append("may be NaN" * row.may_be_nan)
    ends = ("-" if end is None else spell_end(end) for end in (row.min, row.max))
    return [str(row.line or "-"), row.op, *ends, "; ".join(filter(None, remarks))]


def _table(report: RangesReport) -> Iterator[str]:
    rows = [["line", "op", "min", "max", "verdict"]]
    rows += [_cells(row) for row in report.ops if row.op not in _CONSTANTS]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (f"{c:{side}{n}}" for c, side, n in zip(row, "><>><", widths, strict=True))
        yield "  ".join(cells).rstrip()
    totals = ", ".join(f"{count} {verdict}" for verdict, count in report.totals.items())
    yield f"@{report.function}: {totals}"


def _write_witnesses(report: RangesReport, folder: str) -> None:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise RequestError(f"cannot make the folder '{folder}': {error.strerror}") from None
    names: set[str] = set()
    for number, row in enumerate(report.ops):
        if row.witness is not None:
            # Bytecode has no lines, and a line may hold several ops.
            name = f"{row.line}" if row.line and f"{row.line}" not in names else f"op{number}"
            names.add(name)
            arrays = {str(n): array for n, array in enumerate(row.witness)}
            write_output(os.path.join(folder, f"{name}.npz"), [archived(arrays)])


def run(options: Namespace) -> int:
    inputs, settings = inputs_of(options), settings_for(options, options.file)
    with open_module(options.file, settings) as (document, driver):
        raise_for_errors(driver.errors())
        complain(driver.age())
        function = entry_function(document.root, settings.function)
        check = RangeCheck(driver.result, function, inputs)
        raise_for_errors(driver.shown(check.analysis.errors))
        report = report_of(check, document)
    if options.witness is not None:
        _write_witnesses(report, options.witness)
    if options.format == "json":
        print_json(_as_json(report))
    else:
        for line in _table(report):
            say(line)
        complain(report.diagnostics)
    return int(not report.ok or (settings.error_on_warning and bool(report.diagnostics)))
