"""`tosalint resize`."""

import sys
from argparse import Namespace

from tosalint.analysis.entry import entry_function, parse_input_shapes
from tosalint.cli.output import complain, say
from tosalint.cli.rewriting import write_module
from tosalint.cli.settings import settings_for
from tosalint.driver.opening import open_module
from tosalint.transforms.resize.readings import Choices
from tosalint.transforms.resize.steps import resize


def run(options: Namespace) -> int:
    shapes = parse_input_shapes(options.input_shape or [])
    pooling, assume = (",".join(words or ()) for words in (options.pooling, options.assume))
    choices = Choices.parse(options.padding, pooling, assume)
    with open_module(options.file, settings_for(options, options.file)) as (document, driver):
        report = resize(driver, shapes, options.function, choices)
        complain(report.diagnostics)
        if not report.ok:
            return 1
        write_module(options.output, document, driver, None)
        function = entry_function(document.root, options.function)
    inputs, results = (", ".join(map(str, side)) for side in function.signature or ((), ()))
    for line in (*report.note_lines(), f"@{function.symbol} is now ({inputs}) -> ({results})"):
        say(line, sys.stderr)
    return 0
