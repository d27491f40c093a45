"""`tosalint compare`."""

from argparse import Namespace
from math import isfinite

from tosalint.analysis.entry import parse_input_shapes
from tosalint.cli.output import complain, print_json, say
from tosalint.cli.settings import settings_for
from tosalint.cli.value_flags import inputs_of, tolerance_of
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.machine import Json, diagnostic_json, note_json
from tosalint.diagnostics.record import Diagnostic
from tosalint.driver.comparing import Comparison, Log, compare_documents
from tosalint.driver.documents.files import read_source
from tosalint.driver.opening import open_module


def _compared(options: Namespace) -> Comparison:
    inputs, tolerance = inputs_of(options), tolerance_of(options)
    inputs = inputs._replace(shapes=parse_input_shapes(options.input_shape or []))
    settings = settings_for(options, options.file)
    if options.changed is None:
        with read_source(options.file) as source:
            return Log(source, settings).compare(inputs, tolerance)
    if options.file == options.changed == "-":
        raise RequestError("only one model can come from standard input")
    with (
        open_module(options.file, settings) as (_, original),
        open_module(options.changed, settings_for(options, options.changed)) as (_, changed),
    ):
        return compare_documents(original, changed, settings.function, inputs, tolerance)


def _with_paths(diagnostic: Diagnostic) -> Json:
    """An error and its note may stand in different files."""
    notes = [note_json(note) | {"path": note.path} for note in diagnostic.notes]
    return diagnostic_json(diagnostic) | {"path": diagnostic.path, "notes": notes}


def _as_json(found: Comparison) -> Json:
    def number(value: float) -> float | None:
        return value if isfinite(value) else None

    return {
        "ok": found.ok,
        "results": [
            {"name": d.name, "largest_error": number(d.largest_error), "snr_db": number(d.snr_db)}
            for d in found.deviations
        ],
        "notes": list(found.notes),
        "diagnostics": [*map(_with_paths, found.diagnostics)],
    }


def run(options: Namespace) -> int:
    found = _compared(options)
    if options.format == "json":
        print_json(_as_json(found))
    else:
        complain(found.diagnostics)
        for line in (*map(str, found.deviations), *found.notes, *["the values agree"] * found.ok):
            say(line)
    return int(not found.ok)
