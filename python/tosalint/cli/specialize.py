"""`tosalint specialize`."""

from argparse import Namespace

from tosalint.analysis.input_shapes import parse_input_shapes
from tosalint.cli.inputs import open_module
from tosalint.cli.output import complain, write_output
from tosalint.diagnostics.record import Report
from tosalint.mlir.printing import as_text
from tosalint.mlir.specialize import specialize
from tosalint.source.prepared import without_locations


def run(options: Namespace) -> int:
    shapes = parse_input_shapes(options.input_shape or [])
    unit = open_module(options.file, with_weights=True)
    report = Report(tuple(specialize(unit, shapes, options.function)))
    complain(report.diagnostics)
    if not report.ok:
        return 1
    has_locations = bool(without_locations(unit.piece))
    write_output(options.output, as_text(unit, options.syntax, has_locations))
    return 0
