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


def _add_target(command: argparse.ArgumentParser, purpose: str) -> None:
    target = command.add_argument_group("target", purpose)
    target.add_argument("--target", metavar="NAME", help="such as TOSA-1.0+INT+int16")
    target.add_argument("--spec-version", metavar="VERSION", help="1.0 or 1.1.draft")
    target.add_argument("--level", help="8k or none")
    target.add_argument("--profiles", metavar="LIST", help="such as pro_int,pro_fp")
    target.add_argument("--extensions", metavar="LIST", help="such as int16,doubleround")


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
        if name not in ("explain", "upgrade"):
            sub.add_argument("--function", metavar="NAME", help="the entry point")
        if name not in ("explain", "upgrade", "sizes"):
            example = "an argument's shape, as in 0=1x224x224x3; repeat it for others"
            # These commands take the shapes as their request; the others read the model with them.
            to = "input_shape" if name in ("specialize", "resize", "shapes") else "assumed_shape"
            sub.add_argument(
                "--input-shape", dest=to, metavar="ARG=SHAPE", action="append", help=example
            )
        if name != "explain":
            ignore, plugin = "do not report a code", "a Python file or module that defines rules"
            sub.add_argument("--ignore", metavar="CODE", action="append", help=ignore)
            sub.add_argument("--config", metavar="FILE", help="instead of the nearest settings")
            sub.add_argument("--plugin", metavar="PLUGIN", action="append", help=plugin)
        return sub

    formats = ("full", "concise", "json", "github", "sarif")
    check = command("check", "report everything that is wrong in models", *formats)
    check.add_argument("paths", metavar="PATH", nargs="+", help=f"a folder, {_FILE}")
    strict = "fail on a warning too"
    check.add_argument("--error-on-warning", action=argparse.BooleanOptionalAction, help=strict)
    check.add_argument("-j", "--jobs", metavar="N", type=int, help="default: one for each core")
    _add_target(check, "also check that this target allows the model")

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
    pooling = "what pools mean, where the model does not show it: global or fixed, floor or ceil"
    resize.add_argument("--pooling", metavar="LIST", help=pooling)

    fix = command("fix", "repair stride remainders, and make a model fit a target")
    _add_target(fix, "also rewrite what this target does not allow")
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
    most = "fail if the activations need more, as in 512K"
    shapes.add_argument("--max-memory", metavar="BYTES", help=most)

    view = command("view", "draw the graph, with its shapes and diagnostics")
    view.add_argument("-o", "--output", metavar="OUT", required=True, help=".html, .svg or .dot")
    near = "draw only the surroundings of the op on this line"
    view.add_argument("--line", metavar="N", type=int, help=near)
    _add_target(view, "also show what this target does not allow")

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
