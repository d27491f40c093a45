"""`tosalint-lsp`."""

import argparse
import sys
from importlib.util import find_spec
from typing import NoReturn

from tosalint.cli.output import say
from tosalint.cli.process.launch import launch
from tosalint.version import __version__

_MISSING = (
    "the language server needs pygls, which is tosalint's extra `lsp`: "
    "run `pip install '.[lsp]'` in a clone, or `pip install pygls`"
)


def run(arguments: list[str]) -> int:
    about = "A language server for TOSA graphs in MLIR. An editor starts it, with no arguments."
    parser = argparse.ArgumentParser("tosalint-lsp", description=about, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"tosalint {__version__}")
    parser.add_argument("--stdio", action="store_true", help="the default, which some editors name")
    parser.add_argument("--config", metavar="FILE", help="instead of the nearest settings")
    plugin = "a Python file or module that defines rules"
    parser.add_argument("--plugin", metavar="PLUGIN", action="append", help=plugin)
    options = parser.parse_args(arguments)
    if find_spec("pygls") is None:
        say(f"tosalint-lsp: error: {_MISSING}", sys.stderr)
        return 2
    from tosalint.lsp.server import serve

    return serve(options)


def main() -> NoReturn:
    launch("tosalint-lsp", run, failure=2, is_server=True)
