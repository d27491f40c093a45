"""`tosalint specialize`."""

from argparse import Namespace

from tosalint.analysis.entry import parse_input_shapes
from tosalint.cli.output import complain
from tosalint.cli.rewriting import write_module
from tosalint.cli.settings import settings_for
from tosalint.diagnostics.errors import errors_in
from tosalint.driver.opening import open_module
from tosalint.transforms.specialize import specialize


def run(options: Namespace) -> int:
    shapes = parse_input_shapes(options.input_shape or [])
    with open_module(options.file, settings_for(options, options.file)) as (document, driver):
        found = specialize(driver, shapes, options.function, options.stride_padding)
        complain(found)
        if errors_in(found):
            return 1
        write_module(options.output, document, driver, options.syntax)
    return 0
