"""The arguments of each subcommand of `tosalint`."""

from __future__ import annotations

import argparse
from argparse import ArgumentParser as Parser
from collections.abc import Callable
from functools import partial

from tosalint.version import __version__

_HELP_WIDTH = 80
_FILE = "a model, or - for standard input"
_STATUS = "exit status: 0 no error, 1 the graph has errors, 2 bad usage or unreadable input"


def _output(command: Parser) -> None:
    command.add_argument("-o", "--output", metavar="OUT", default="-")


def _destination(command: Parser) -> None:
    where = command.add_mutually_exclusive_group(required=True)
    where.add_argument("-o", "--output", metavar="OUT")
    where.add_argument("--in-place", action="store_true", help="replace FILE")
    where.add_argument("--diff", action="store_true", help="print the changes as a patch")


def _target(command: Parser, purpose: str) -> None:
    target = command.add_argument_group("target", purpose)
    target.add_argument("--target", metavar="NAME", help="such as TOSA-1.0+INT+int16")
    target.add_argument("--spec-version", metavar="VERSION", help="1.0 or 1.1.draft")
    target.add_argument("--level", help="8k or none")
    target.add_argument("--profiles", metavar="LIST", help="such as pro_int,pro_fp")
    target.add_argument("--extensions", metavar="LIST", help="such as int16,doubleround")


def _self_check(command: Parser, has_inputs: bool = True) -> None:
    from tosalint.cli.value_flags import add_input_flags, add_verify_flag

    add_verify_flag(command)
    if has_inputs:
        add_input_flags(command)


def _device(command: Parser, purpose: str) -> None:
    device = command.add_argument_group("device", purpose)
    device.add_argument("--device", metavar="NAME", help="such as ethos-u55-128")
    more = "a flag for Vela, as in --vela-flag=--optimise=Performance; repeat it for others"
    device.add_argument("--vela-flag", metavar="FLAG", action="append", help=more)


def _check(command: Parser) -> None:
    command.add_argument("paths", metavar="PATH", nargs="+", help=f"a folder, {_FILE}")
    strict = "fail on a warning too"
    command.add_argument("--error-on-warning", action=argparse.BooleanOptionalAction, help=strict)
    # Two flags, as an optional value would swallow the path behind it.
    expect = partial(command.add_argument, dest="expectations", action="store_const")
    expect("--verify-diagnostics", const="all", help="compare with the expected-* comments")
    lenient = "the same, but allow other diagnostics"
    expect("--verify-diagnostics=only-expected", const="only-expected", help=lenient)
    command.add_argument("-j", "--jobs", metavar="N", type=int, help="default: one for each core")
    ranges = "also look for inputs that overflow, dead values and wrong zero points"
    command.add_argument("--ranges", action="store_true", help=ranges)
    ends = "the values that an argument can take, both ends included; it implies --ranges"
    command.add_argument(
        "--input-range", dest="checked_range", metavar="ARG=LO:HI", action="append", help=ends
    )
    _target(command, "also check that this target allows the model")
    _device(command, "also ask Arm's compiler Vela whether this device runs each op")


def _explain(command: Parser) -> None:
    command.add_argument("code", metavar="CODE", nargs="?", help="leave it out to list all codes")


def _specialize(command: Parser) -> None:
    _output(command)
    command.add_argument("--syntax", choices=("dictionary", "keyword", "generic"))


def _resize(command: Parser) -> None:
    from tosalint.cli.value_flags import add_tolerance_flags

    _output(command)
    padding = "how the framework pads, where the model does not show it"
    command.add_argument("--padding", choices=("symmetric", "same", "fixed"), help=padding)
    pooling = "what pools do: global, adaptive or fixed, and floor or ceil"
    command.add_argument("--pooling", metavar="LIST", action="append", help=pooling)
    assume = "answer resize's questions with the words that they offer, or all with 'usual'"
    command.add_argument("--assume", metavar="LIST", action="append", help=assume)
    about = "what the framework computes at the new size; it answers the questions"
    example = command.add_argument_group("example", about)
    given = "by its number; or FILE.npz, with the keys 0, 1, ..."
    for flag, item in (("--input", "ARG"), ("--expect", "RESULT")):
        example.add_argument(flag, metavar=f"{item}=FILE.npy", action="append", help=given)
    add_tolerance_flags(command, "a value may be off by A + R * abs(wanted)")
    _self_check(command, has_inputs=False)


def _fix(command: Parser) -> None:
    _destination(command)
    _target(command, "also rewrite what this target does not allow")
    _self_check(command)


def _simplify(command: Parser) -> None:
    _destination(command)
    exact = "fold no scale or shift into a convolution"
    command.add_argument("--exact", action="store_true", help=exact)
    _self_check(command)


def _shapes(command: Parser) -> None:
    command.add_argument("--windows", action="store_true", help="only convolutions and pools")
    command.add_argument("--gemm", action="store_true", help="add each convolution's M, N and K")
    command.add_argument("--tile", metavar="M,N,K0,K1", help="say which this tile cannot run")
    most = "fail if the activations need more, as in 512K"
    command.add_argument("--max-memory", metavar="BYTES", help=most)
    _device(command, "add the SRAM that Arm's compiler Vela needs on this device")


def _view(command: Parser) -> None:
    from tosalint.cli.value_flags import add_input_flags

    command.add_argument("-o", "--output", metavar="OUT", required=True, help=".html, .svg or .dot")
    near = "draw only the surroundings of the op on this line"
    command.add_argument("--line", metavar="N", type=int, help=near)
    ranges = "also show each value's range and each op's verdict; the input flags imply it"
    command.add_argument("--ranges", action="store_true", help=ranges)
    add_input_flags(command)
    _target(command, "also show what this target does not allow")


def _run(command: Parser) -> None:
    from tosalint.cli.value_flags import add_input_flags, add_tolerance_flags

    command.add_argument("-o", "--output", metavar="OUT.npz", help="store the results as 0, 1, ...")
    every = "also store each tensor of the function under its name"
    command.add_argument("--all-values", action="store_true", help=every)
    wanted = "fail if a result differs; or FILE.npz, with the keys 0, 1, ..."
    command.add_argument("--expect", metavar="RESULT=FILE.npy", action="append", help=wanted)
    add_input_flags(command)
    add_tolerance_flags(command)


def _compare(command: Parser) -> None:
    from tosalint.cli.value_flags import add_input_flags, add_tolerance_flags

    command.add_argument("file", metavar="A", help="the original model, or a log of IR dumps")
    command.add_argument("changed", metavar="B", nargs="?", help="the changed model")
    add_input_flags(command)
    add_tolerance_flags(command)


def _ranges(command: Parser) -> None:
    from tosalint.cli.value_flags import add_input_flags

    witness = "for each op that fails, write the input that breaks it as LINE.npz"
    command.add_argument("--witness", metavar="DIR", help=witness)
    add_input_flags(command, otherwise="can have any value")


def _cut(command: Parser) -> None:
    _output(command)
    start = "a value such as %%a, or its line, that becomes an argument; repeat it for others"
    end = "a value or line that becomes a result; by default the function's results"
    for flag, to, about in (("--from", "inputs", start), ("--to", "outputs", end)):
        command.add_argument(
            flag, dest=to, metavar="VALUE", action="append", default=[], help=about
        )


def _reduce(command: Parser) -> None:
    command.add_argument("-o", "--output", metavar="OUT", required=True)
    same = "a failure counts only if the command prints this"
    command.add_argument("--match", metavar="REGEX", help=same)
    limit = "the limit for each run; if FILE passes it, the hang is the failure"
    command.add_argument("--timeout", metavar="SECONDS", type=float, help=limit)
    words = "after --, the command that fails; {} is the model's path, which else comes last"
    command.add_argument("words", metavar="COMMAND", nargs="+", help=words)


_COMMANDS: dict[str, tuple[str, Callable[[Parser], None] | None, str]] = {
    "check": (
        "report everything that is wrong in models",
        _check,
        "full concise json github sarif",
    ),
    "explain": ("give the rule behind a code, with examples", _explain, ""),
    "sizes": ("say which input sizes are legal", None, "text json"),
    "specialize": ("make a model static for given input shapes", _specialize, ""),
    "resize": ("move a static model to other input sizes", _resize, ""),
    "fix": ("repair stride remainders, and make a model fit a target", _fix, ""),
    "simplify": ("compute the same values with fewer ops", _simplify, ""),
    "upgrade": ("rewrite a model from before TOSA 1.0 in today's form", _destination, ""),
    "shapes": ("list each op's shapes and cost", _shapes, "text json csv"),
    "run": ("compute a model's results by the specification", _run, ""),
    "ranges": ("prove that no input overflows, or find one that does", _ranges, "text json"),
    "compare": ("name the first op or pass that changes the values", _compare, "text json"),
    "cut": ("write the part between some values as a model of its own", _cut, ""),
    "reduce": ("find a small model on which a command still fails", _reduce, ""),
    "view": ("draw the graph, with its shapes and diagnostics", _view, ""),
    "target": ("find the least version, level, profiles and extensions", None, "text json"),
}
"""The summary of each, what adds its own arguments, and its formats."""


def _shared(command: Parser, name: str, formats: list[str]) -> None:
    if name not in ("check", "compare"):
        command.add_argument("file", metavar="FILE", help=_FILE)
    if formats:
        command.add_argument("--format", choices=formats, default=formats[0])
    command.add_argument("--function", metavar="NAME", help="the entry point")
    if name != "sizes":
        example = "an argument's shape, as in 0=1x224x224x3; repeat it for others"
        # These commands take the shapes as their request; the others read the model with them.
        is_request = name in ("specialize", "resize", "simplify", "shapes", "upgrade", "compare")
        to = "input_shape" if is_request else "assumed_shape"
        command.add_argument(
            "--input-shape", dest=to, metavar="ARG=SHAPE", action="append", help=example
        )
    if name not in ("sizes", "resize", "shapes", "compare"):
        padding = "how a dynamic TensorFlow model pads, where it does not show it"
        command.add_argument(
            "--padding", dest="stride_padding", choices=("same", "fixed"), help=padding
        )
    plugin = "a Python file or module that defines rules"
    command.add_argument("--ignore", metavar="CODE", action="append", help="do not report a code")
    command.add_argument("--config", metavar="FILE", help="instead of the nearest settings")
    command.add_argument("--plugin", metavar="PLUGIN", action="append", help=plugin)


def _parser(first_word: str) -> Parser:
    """It has only the command that is asked for, as a short run would feel the others."""
    about = "Infers and verifies the shapes of TOSA graphs in MLIR."
    layout = partial(argparse.HelpFormatter, width=_HELP_WIDTH)
    parser = Parser("tosalint", description=about, epilog=_STATUS, formatter_class=layout)
    parser.add_argument("--version", action="version", version=f"tosalint {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in [first_word] if first_word in _COMMANDS else _COMMANDS:
        summary, own_arguments, formats = _COMMANDS[name]
        # An abbreviation that works today would break when a flag is added.
        command = commands.add_parser(
            name, help=summary, description=summary, allow_abbrev=False, formatter_class=layout
        )
        if name != "explain":
            _shared(command, name, formats.split())
        if own_arguments:
            own_arguments(command)
    return parser


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    return _parser("".join(arguments[:1])).parse_args(arguments)
