"""`tosalint-opt`: runs passes as `mlir-opt` does."""

import sys
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NoReturn, get_args

from tosalint import __version__
from tosalint.cli.output import complain, say, write_output
from tosalint.cli.process import launch
from tosalint.diagnostics.record import DiagnosticError, RequestError
from tosalint.diagnostics.text import listed
from tosalint.driver.dumps import blame_pass
from tosalint.driver.files import read_source
from tosalint.driver.pipeline import (
    PASSES,
    Step,
    our_pass,
    parse_flag_value,
    parse_pipeline,
    upstream_pass,
)
from tosalint.driver.running import Output, run_pipeline
from tosalint.driver.stages import Driver
from tosalint.driver.text import TextDocument
from tosalint.graph.ops import Syntax
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.bundled import new_context
from tosalint.rules.registry import Registry
from tosalint.syntax.pieces import split
from tosalint.syntax.source import Source

_HELP = """\
usage: tosalint-opt [FILE] [-o OUT] [options] [passes]

Reads TOSA MLIR from FILE or standard input, runs passes in the order given, and prints the result.
A module with an error is reported and not printed. A flag takes one dash or two.

passes:
  --tosalint-infer-shapes[=convert-function-boundaries=true]
                            refine result types; the option refines function results too
  --tosalint-verify         report every error, and change nothing
  --tosalint-specialize="input-shape=ARG=SHAPE ... [function=NAME]"
                            make a function static for these argument shapes
  --tosalint-fix-strides    make windows round down where a stride leaves a remainder
  --canonicalize, --cse, ...
                            any pass of upstream MLIR
  --pass-pipeline=PIPELINE  such as 'builtin.module(tosalint-infer-shapes,func.func(cse))'

options:
  -o OUT                    write to OUT; a failed run leaves it as it was
  --syntax=dictionary|keyword|generic
                            how to spell TOSA ops; by default as in the input
  --mlir-print-op-generic   the same as --syntax=generic
  --mlir-print-debuginfo    print locations
  --emit-bytecode           write MLIR bytecode
  --allow-unregistered-dialect
                            accept ops of unknown dialects
  --split-input-file        treat the parts between `// -----` lines one by one
  --verify-diagnostics[=only-expected]
                            compare diagnostics with the `expected-*` comments in the input
  --version, --help
"""
_SWITCHES = (
    "split-input-file", "mlir-print-op-generic", "mlir-print-debuginfo", "emit-bytecode",
    "allow-unregistered-dialect", "version", "help", "h",
)  # fmt: skip
_VALUED = ("o", "syntax", "pass-pipeline")


@dataclass
class _Request:
    inputs: list[str] = field(default_factory=list)
    switches: set[str] = field(default_factory=set)
    values: dict[str, str] = field(default_factory=dict)
    passes: list[tuple[str, str]] = field(default_factory=list)


def _parse_arguments(arguments: list[str]) -> _Request:
    request, words = _Request(), iter(arguments)
    for word in words:
        name, has_value, value = word.removeprefix("-").removeprefix("-").partition("=")
        if word == "--":
            request.inputs += words
        elif word == "-" or not word.startswith("-"):
            request.inputs.append(word)
        elif name in _SWITCHES:
            request.switches |= {name} if parse_flag_value(word, value) else set()
        elif name == "verify-diagnostics":
            if value in ("all", "only-expected") or parse_flag_value(word, value):
                request.values[name] = value
        elif name in _VALUED:
            given = value if has_value else next(words, None)
            if given is None:
                raise RequestError(f"'{word}' needs a value")
            request.values[name] = given
        else:
            request.passes.append((name, value))
    if len(request.inputs) > 1:
        raise RequestError(f"takes one input file, but got {listed(request.inputs)}")
    return request


def _steps(request: _Request, context: Mlir) -> list[Step]:
    steps: list[Step] = []
    for name, options in request.passes:
        step = our_pass(name, options) if name in PASSES else upstream_pass(name, options, context)
        if step is None:
            from difflib import get_close_matches

            known = [*_SWITCHES, *_VALUED, *PASSES, "verify-diagnostics"]
            hint = "".join(f"; did you mean '--{n}'?" for n in get_close_matches(name, known, n=1))
            raise RequestError(f"unknown flag or pass '--{name}'{hint or '; see --help'}")
        steps.append(step)
    if "pass-pipeline" not in request.values:
        return steps
    if steps:
        raise RequestError(f"'--pass-pipeline' cannot be combined with '--{request.passes[0][0]}'")
    return parse_pipeline(request.values["pass-pipeline"], context)


def _syntax(request: _Request) -> Syntax | None:
    generic = "generic" if "mlir-print-op-generic" in request.switches else None
    name = request.values.get("syntax", generic)
    choices: tuple[Syntax, ...] = get_args(Syntax)
    if name is not None and name not in choices:
        raise RequestError(f"'--syntax' is '{name}', but must be {listed(list(choices), 'or')}")
    if generic and name != generic:
        raise RequestError(f"'--mlir-print-op-generic' contradicts '--syntax={name}'")
    return next((choice for choice in choices if choice == name), None)


def _run(request: _Request) -> int:
    context = new_context("allow-unregistered-dialect" in request.switches)
    switches = request.switches
    output = Output(
        _syntax(request), "mlir-print-debuginfo" in switches, "emit-bytecode" in switches
    )
    steps = _steps(request, context)
    with read_source((request.inputs or ["-"])[0]) as source:
        return _process(request, source, steps, context, output)


def _process(
    request: _Request, source: Source, steps: list[Step], context: Mlir, output: Output
) -> int:
    pieces = split(source, "all" if "split-input-file" in request.switches else "none")
    registry, found, outputs = Registry(), [], []
    for piece in pieces:
        document = TextDocument(piece, registry)
        diagnostics, chunks = run_pipeline(document, Driver(document), steps, context, output)
        found.append(diagnostics)
        outputs.append(chunks if chunks is None or piece is pieces[-1] else [b"".join(chunks)])
        # A context renames a resource whose name it has seen before.
        if piece is not pieces[-1] and "_resource" in document.reader.text:
            context = new_context(context.allow_unregistered_dialects)
    blame_pass(pieces, found)

    if "verify-diagnostics" in request.values:
        from tosalint.cli.expectations import mismatches

        only = request.values["verify-diagnostics"] == "only-expected"
        problems = [p for pair in zip(pieces, found, strict=True) for p in mismatches(*pair, only)]
        for problem in problems:
            say(problem, sys.stderr)
        failed = bool(problems)
    else:
        complain(diagnostic for diagnostics in found for diagnostic in diagnostics)
        failed = None in outputs
    target = request.values.get("o", "-")
    if target == "-" or not failed:
        parts = (part for chunks in outputs for part in ([b"// -----\n"], chunks or ()))
        write_output(target, chain.from_iterable(islice(parts, 1, None)))
    return int(failed)


def run(arguments: list[str]) -> int:
    try:
        request = _parse_arguments(arguments)
        if request.switches & {"help", "h", "version"}:
            print(
                f"tosalint-opt {__version__}" if "version" in request.switches else _HELP.rstrip()
            )
            return 0
        return _run(request)
    except DiagnosticError as error:
        complain(error.diagnostics)
    except RequestError as error:
        say(f"tosalint-opt: error: {error}", sys.stderr)
    return 1


def main() -> NoReturn:
    launch("tosalint-opt", run, failure=1)
