"""`tosalint cut`."""

from argparse import Namespace

from tosalint.cli.output import write_output
from tosalint.cli.rewriting import binary_kind
from tosalint.cli.settings import settings_for
from tosalint.driver.opening import open_module
from tosalint.driver.parts import Whole, part_as


def run(options: Namespace) -> int:
    settings = settings_for(options, options.file)
    with open_module(options.file, settings) as (document, driver):
        whole, source = Whole(document, driver), document.piece.source
        part = whole.text_of(whole.between(*whole.named(options.inputs, options.outputs)))
        kind = binary_kind(options.output, source)
        write_output(options.output, part_as(part, kind, settings), source.name)
    return 0
