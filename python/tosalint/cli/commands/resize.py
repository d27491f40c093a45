"""`tosalint resize`."""

from __future__ import annotations

import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from tosalint.analysis.entry import entry_function, parse_input_shapes
from tosalint.cli.output import complain, say
from tosalint.cli.rewriting import write_module
from tosalint.cli.settings import settings_for
from tosalint.cli.value_flags import numbered_arrays, tolerance_of
from tosalint.driver.opening import open_module
from tosalint.transforms.resize.readings import Choices
from tosalint.transforms.resize.steps import resize

if TYPE_CHECKING:
    from tosalint.transforms.resize.example import Example


def _example(options: Namespace) -> Example | None:
    if all(given is None for given in (options.input, options.expect, options.rtol, options.atol)):
        return None
    from tosalint.transforms.resize.example import Example

    inputs = numbered_arrays("--input", options.input or ())
    return Example(inputs, numbered_arrays("--expect", options.expect or ()), tolerance_of(options))


def run(options: Namespace) -> int:
    shapes = parse_input_shapes(options.input_shape or [])
    pooling, assume = (",".join(words or ()) for words in (options.pooling, options.assume))
    choices = Choices.parse(options.padding, pooling, assume)
    example = _example(options)
    with open_module(options.file, settings_for(options, options.file)) as (document, driver):
        report = resize(
            driver, shapes, options.function, choices, verify=options.verify, example=example
        )
        complain(report.diagnostics)
        if not report.ok:
            return 1
        write_module(options.output, document, driver, None)
        function = entry_function(document.root, options.function)
    inputs, results = (", ".join(map(str, side)) for side in function.signature or ((), ()))
    for line in (*report.note_lines(), f"@{function.symbol} is now ({inputs}) -> ({results})"):
        say(line, sys.stderr)
    return 0
