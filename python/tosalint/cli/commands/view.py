"""`tosalint view`."""

import os
import sys
from argparse import Namespace

from tosalint.cli.output import complain, say, write_output
from tosalint.cli.settings import settings_for
from tosalint.cli.value_flags import inputs_of
from tosalint.diagnostics.codes import UNREADABLE
from tosalint.diagnostics.errors import RequestError
from tosalint.driver.documents.files import read_source
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.driver import Driver
from tosalint.driver.opening import filled_pieces, in_order
from tosalint.driver.settings.registries import registry_for
from tosalint.syntax.pieces import Piece
from tosalint.syntax.source import Source
from tosalint.view.dot import as_dot, as_svg
from tosalint.view.page import as_page
from tosalint.view.picture import Picture

_WRITERS = {".html": as_page, ".svg": as_svg, ".dot": as_dot}


def _piece(source: Source, line: int | None) -> Piece:
    filled = filled_pieces(source)
    if len(filled) > 1 and line is None:
        count = f"{len(filled)} modules or IR dumps"
        raise RequestError(f"{source.name} holds {count}; choose one with --line=N")
    return next((p for p in filled[::-1] if source.line_of(p.start) <= (line or 0)), filled[0])


def run(options: Namespace) -> int:
    suffix = ".dot" if options.output == "-" else os.path.splitext(options.output)[1].lower()
    if suffix not in _WRITERS:
        raise RequestError(f"the output is '{options.output}', but must end in .html, .svg or .dot")
    if options.input or options.input_range or options.seed or options.fill_elided:
        options.ranges = True  # nothing else reads these flags
    inputs = inputs_of(options) if options.ranges else None
    settings = settings_for(options, options.file)
    with read_source(options.file) as source:
        document = TextDocument(_piece(source, options.line), registry_for(settings))
        driver = Driver(document, settings)
        diagnostics = in_order(driver.check(inputs))
        complain(diagnostics)
        lacks_ranges = options.ranges and driver.range_checks is None
        picture = Picture(document, driver, diagnostics, options.line)
        is_unreadable = any(found.code in UNREADABLE for found in diagnostics)
        if is_unreadable and not any(node.op.name for node in picture.scene.nodes):
            return 2
        write_output(options.output, [_WRITERS[suffix](picture).encode()])
    if lacks_ranges:
        say("no ranges are drawn, since the model has errors", sys.stderr)
    if picture.extent:
        say(picture.extent, sys.stderr)
    failing = (found.severity == "error" or settings.error_on_warning for found in diagnostics)
    return 2 if is_unreadable else int(any(failing))
