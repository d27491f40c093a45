"""`tosalint upgrade`."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterator

from tosalint.analysis.entry import entry_points, parse_input_shapes
from tosalint.cli.output import complain, say
from tosalint.cli.rewriting import Rewritten, check_destination
from tosalint.cli.settings import settings_for
from tosalint.diagnostics.errors import raise_for_errors
from tosalint.driver.documents.files import read_source
from tosalint.driver.driver import Driver
from tosalint.driver.opening import in_order, open_pieces, require_one
from tosalint.driver.upgrading import upgrade
from tosalint.graph.types import TensorType
from tosalint.reports.sizes import legal_sizes
from tosalint.transforms.specialize import specialize

_ROUNDING = re.compile(r"'tosa\.\w*(conv|pool|resize)")


def _lost_sizes(driver: Driver) -> Iterator[str]:
    """An old compiler rounded a dynamic size down; today a stride must divide it."""
    functions = entry_points(driver.document.root) if driver.document.is_old else []
    types = (type for f in functions if f.signature for type in f.signature.inputs)
    if all(type.is_static for type in types if isinstance(type, TensorType)):
        return
    for function in legal_sizes(driver.result, None, driver.document):
        for dim in function.dims:
            if any(_ROUNDING.search(reason.message) for reason in dim.reasons) and dim.step > 1:
                yield f"@{function.name}, argument {dim.arg}, dim {dim.axis}, {dim}"
        yield from (f"@{function.name}: {c}" for c in function.conditions if _ROUNDING.search(c))


def run(options: Namespace) -> int:
    shapes = parse_input_shapes(options.input_shape or [])
    settings = settings_for(options, options.file)
    with read_source(options.file) as source:
        check_destination(options)
        opened = open_pieces(source, settings)
        if shapes:
            require_one(source, len(opened), "an input shape is for one")
        drivers = [driver for _, driver in opened]
        raise_for_errors(e for d in drivers for e in in_order(upgrade(d) or d.errors()))
        if shapes:
            raise_for_errors(specialize(drivers[0], shapes, options.function, settings.padding))
        limits = [line for driver in drivers for line in _lost_sizes(driver)]
        rewritten = Rewritten(source, opened)
        rewritten.deliver(options)
        complain(found for text, driver in opened for found in driver.shown(text.outdated_ops()))
    done = "would be upgraded to" if options.diff else "is upgraded to"
    say(f"{source.name} {done if rewritten.edits else 'is already'} TOSA 1.0", sys.stderr)
    if limits and rewritten.edits:
        say("a stride must now divide its span, so the model takes only these sizes:", sys.stderr)
        for line in limits:
            say(f"  {line}", sys.stderr)
        say("to write it for another size, upgrade the old file with --input-shape", sys.stderr)
    return 0
