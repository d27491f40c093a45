"""`tosalint`: the arguments of each subcommand. Each is carried out by the module of its name."""

import argparse
import sys
from importlib import import_module
from typing import NoReturn

from tosalint import __version__
from tosalint.cli.output import complain, say
from tosalint.cli.process import launch
from tosalint.diagnostics.codes import UNREADABLE
from tosalint.diagnostics.record import DiagnosticError, RequestError

_FILE = "a model, or - for standard input"
_STATUS = "exit status: 0 no error, 1 the graph has errors, 2 bad usage or unreadable input"


def _parser() -> argparse.ArgumentParser:
    about = "Infers and verifies the shapes of TOSA graphs in MLIR."
    parser = argparse.ArgumentParser("tosalint", description=about, epilog=_STATUS)
    parser.add_argument("--version", action="version", version=f"tosalint {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *formats: str) -> argparse.ArgumentParser:
        # An abbreviation that works today would break when a flag is added.
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name not in ("check", "explain"):
            sub.add_argument("file", metavar="FILE", help=_FILE)
        if formats:
            sub.add_argument("--format", choices=formats, default=formats[0])
        if name in ("sizes", "specialize", "resize", "shapes"):
            sub.add_argument("--function", metavar="NAME", help="the entry point")
        if name in ("specialize", "resize", "shapes"):
            example = "an argument's shape, as in 0=1x224x224x3; repeat it for others"
            sub.add_argument("--input-shape", metavar="ARG=SHAPE", action="append", help=example)
        return sub

    formats = ("full", "concise", "json", "github", "sarif")
    check = command("check", "report everything that is wrong in models", *formats)
    check.add_argument("paths", metavar="PATH", nargs="+", help=f"a folder, {_FILE}")
    check.add_argument("--ignore", metavar="CODE", action="append", help="do not report a code")
    check.add_argument("--error-on-warning", action="store_true", help="fail on a warning too")
    check.add_argument("-j", "--jobs", metavar="N", type=int, help="default: one for each core")
    target = check.add_argument_group("target", "also check that this target allows the model")
    target.add_argument("--target", metavar="NAME", help="such as TOSA-1.0+INT+int16")
    target.add_argument("--spec-version", metavar="VERSION", help="1.0 or 1.1.draft")
    target.add_argument("--level", help="8k or none")
    target.add_argument("--profiles", metavar="LIST", help="such as pro_int,pro_fp")
    target.add_argument("--extensions", metavar="LIST", help="such as int16,doubleround")

    explain = command("explain", "give the rule behind a code, with examples")
    explain.add_argument("code", metavar="CODE", nargs="?", help="leave it out to list all codes")

    command("sizes", "say which input sizes are legal", "text", "json")

    specialize = command("specialize", "make a model static for given input shapes")
    specialize.add_argument("-o", "--output", metavar="OUT", default="-")
    specialize.add_argument("--syntax", choices=("dictionary", "keyword", "generic"))

    resize = command("resize", "move a static model to other input sizes")
    resize.add_argument("-o", "--output", metavar="OUT", default="-")
    padding = "how the framework pads, where the model does not show it"
    resize.add_argument("--padding", choices=("symmetric", "same"), help=padding)

    fix = command("fix", "make windows round down where a stride leaves a remainder")
    upgrade = command("upgrade", "rewrite a model from before TOSA 1.0 in today's form")
    for editing in (fix, upgrade):
        where = editing.add_mutually_exclusive_group(required=True)
        where.add_argument("-o", "--output", metavar="OUT")
        where.add_argument("--in-place", action="store_true", help="replace FILE")
        where.add_argument("--diff", action="store_true", help="print the changes as a patch")

    shapes = command("shapes", "list each op's shapes and cost", "text", "json", "csv")
    shapes.add_argument("--windows", action="store_true", help="only convolutions and pools")
    shapes.add_argument("--gemm", action="store_true", help="add each convolution's M, N and K")
    shapes.add_argument("--tile", metavar="M,N,K0,K1", help="say which this tile cannot run")

    command("target", "find the least version, level, profiles and extensions", "text", "json")
    return parser


def run(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    try:
        return int(import_module(f"tosalint.cli.{options.command}").run(options))
    except DiagnosticError as error:
        complain(error.diagnostics)
        return 2 if error.diagnostic.code in UNREADABLE else 1
    except RequestError as error:
        say(f"tosalint {options.command}: error: {error}", sys.stderr)
        return 2


def main() -> NoReturn:
    launch("tosalint", run, failure=2)
