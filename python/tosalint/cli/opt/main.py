"""`tosalint-opt`: runs passes as `mlir-opt` does."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple, NoReturn, get_args

from tosalint.cli.opt.flags import FLAGS, HELP, Flags, parse_flags
from tosalint.cli.opt.values import value_check
from tosalint.cli.output import complain, say, write_output
from tosalint.cli.process.launch import launch
from tosalint.cli.rewriting import binary_kind, require_one_module
from tosalint.cli.settings import settings_for
from tosalint.diagnostics.errors import DiagnosticError, RequestError
from tosalint.diagnostics.record import Diagnostic, position_of
from tosalint.diagnostics.text import headline, listed, quoted, suggestion
from tosalint.driver.documents.files import read_source
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.driver import Driver
from tosalint.driver.pass_logs import blame_pass
from tosalint.driver.pipeline.instrumentation import ALL, Dumps, Instrumentation
from tosalint.driver.pipeline.runner import Checks, Output, run_pipeline
from tosalint.driver.pipeline.steps import Passes, Step
from tosalint.driver.saving import as_flatbuffer, has_locations
from tosalint.driver.settings.registries import load_plugin, passes_for, registry_for
from tosalint.driver.settings.values import Settings
from tosalint.formats.detection import BYTECODE, FLATBUFFER
from tosalint.graph.ops import Syntax
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.bundled import context_like, load_torch_dialects, new_context, use_whole_bindings
from tosalint.mlir.upstream.passes import Message
from tosalint.syntax.pieces import Piece, split
from tosalint.syntax.source import Source
from tosalint.version import __version__

_MARKER = "// -----"


class _Part(NamedTuple):
    piece: Piece
    diagnostics: list[Diagnostic]
    messages: list[Message]
    chunks: Iterable[bytes] | None


def _threaded(context: Mlir, flags: Flags) -> Mlir:
    if flags.has("mlir-disable-threading") or flags.has("mlir-print-ir-module-scope"):
        context.enable_multithreading(False)
    return context


def _steps(flags: Flags, passes: Passes) -> list[Step]:
    steps: list[Step] = []
    for name, options in flags.passes:
        if (step := passes.flag(name, options)) is None:
            known = (f"--{other}" for other in (*FLAGS, *passes.names()))
            hint = suggestion(f"--{name}", known, 0.65)
            raise RequestError(f"unknown flag or pass '--{name}'; {hint or 'see --help'}")
        steps.append(step)
    if (pipeline := flags.last("pass-pipeline")) is None:
        return steps
    if steps:
        raise RequestError(f"'--pass-pipeline' cannot be combined with '--{steps[0].name}'")
    return passes.pipeline(pipeline)


def _needs_torch(source: Source, steps: list[Step], context: Mlir) -> bool:
    """Ops that may stay unregistered do, as they may be of another release of torch-mlir."""
    is_lowered = any("torch" in step.name for step in steps)
    return "torch" in source.text and (is_lowered or not context.allow_unregistered_dialects)


def _syntax(flags: Flags) -> Syntax | None:
    generic = "generic" if flags.has("mlir-print-op-generic") else None
    name = generic if flags.last("syntax") is None else flags.last("syntax")
    choices: tuple[Syntax, ...] = get_args(Syntax)
    if name is not None and name not in choices:
        raise RequestError(f"'--syntax' is '{name}', but must be {listed(list(choices), 'or')}")
    if generic and name != generic:
        raise RequestError(f"'--mlir-print-op-generic' contradicts '--syntax={name}'")
    return next((choice for choice in choices if choice == name), None)


def _output(flags: Flags) -> Output:
    return Output(
        _syntax(flags),
        flags.has("mlir-print-debuginfo"),
        flags.has("emit-bytecode"),
        flags.has("mlir-print-local-scope"),
        flags.count("mlir-elide-elementsattrs-if-larger"),
        flags.count("mlir-elide-resource-strings-if-larger"),
        flags.has("no-implicit-module"),
    )


def _binary_kind(flags: Flags, source: Source) -> str | None:
    """The format that the output has for no other reason than its name."""
    target = flags.last("o") or "-"
    if flags.has("emit-bytecode") and target.lower().endswith(".tosa"):
        raise RequestError(f"'--emit-bytecode' contradicts the output '{target}'")
    return None if flags.has("emit-bytecode") else binary_kind(target, source)


def _dumps(flags: Flags, known: Passes) -> Dumps:
    def passes(flag: str) -> frozenset[str]:
        names = [name for given in flags.values[flag] for name in given.split(",")]
        for name in names:
            if not known.has(name):
                raise RequestError(f"'--{flag}' names '{name}', which is no pass")
        return frozenset(names + [ALL] * flags.has(f"{flag}-all"))

    switches = ("after-change", "after-failure", "module-scope")
    return Dumps(
        passes("mlir-print-ir-before"),
        passes("mlir-print-ir-after"),
        *(flags.has(f"mlir-print-ir-{switch}") for switch in switches),
    )


def _settings(flags: Flags) -> Settings:
    options = Namespace(
        ignore=flags.values["ignore"],
        plugin=flags.values["plugin"],
        config=flags.last("config"),
        target=flags.last("target"),
        error_on_warning=flags.switches.get("error-on-warning"),
    )
    return settings_for(options, flags.input)


def _pieces(source: Source, flags: Flags) -> list[Piece]:
    marker = flags.last("split-input-file")
    if marker is None:
        return split(source, "all" if flags.has("split-input-file") else "none")
    pattern = rf"(?m)^[ \t]*(?://[ \t]*)?{re.escape(marker.strip())}[ \t\r]*$"
    lines = list(re.finditer(pattern, source.text))
    starts = [0, *(line.end() for line in lines)]
    ends = [*(line.start() for line in lines), len(source.text)]
    return [Piece(source, *stretch) for stretch in zip(starts, ends, strict=True)]


def _write_dump(data: bytes) -> None:
    sys.stderr.buffer.write(data)
    sys.stderr.buffer.flush()  # upstream's passes write their dumps themselves


def _run(flags: Flags) -> int:
    values = value_check(flags)  # first, as a plugin may load NumPy
    output, settings = _output(flags), _settings(flags)
    if plugged := passes_for(map(load_plugin, settings.plugins)):
        use_whole_bindings()
    context = _threaded(new_context(flags.has("allow-unregistered-dialect")), flags)
    passes = Passes(context, plugged)
    if flags.has("list-passes"):
        print("\n".join(passes.listing()))
        return 0
    steps, registry = _steps(flags, passes), registry_for(settings)
    instruments, parts = Instrumentation(_dumps(flags, passes), _write_dump), []
    each_pass = flags.switches.get("verify-each", True)
    checks = Checks(each_pass, flags.has("verify-roundtrip"), values)
    with read_source(flags.input) as source:
        pieces, kind = _pieces(source, flags), _binary_kind(flags, source)
        if _needs_torch(source, steps, context):
            load_torch_dialects(context)
        if kind:
            require_one_module(source, len(pieces))
        for piece in pieces:
            with instruments.timing("Parser"):
                document = TextDocument(piece, registry)
            driver, instruments.messages = Driver(document, settings), []
            if kind == FLATBUFFER:
                output = output._replace(syntax="generic", with_locations=has_locations(document))
            elif kind == BYTECODE:
                output = output._replace(is_bytecode=True)
            found, chunks = run_pipeline(
                document, driver, steps, context, output, instruments, checks
            )
            if kind == FLATBUFFER and chunks is not None:
                chunks = as_flatbuffer(source.name, chunks, settings)
            if piece is not pieces[-1]:
                with instruments.timing("Output"):
                    chunks = None if chunks is None else [b"".join(chunks)]
                # A context renames a resource whose name it has seen before.
                if "_resource" in document.reader.text:
                    context = _threaded(context_like(context), flags)
            parts.append(_Part(piece, found, instruments.messages, chunks))
        blame_pass(pieces, [part.diagnostics for part in parts])
        if flags.has("verify-diagnostics"):
            failed = _compare(parts, flags.last("verify-diagnostics") == "only-expected")
        else:
            failed = _report(parts, settings)
        with instruments.timing("Output"):
            _write(parts, flags, failed)
    for line in instruments.time_report() if flags.has("mlir-timing") else ():
        say(line, sys.stderr)
    return int(failed)


def _compare(parts: list[_Part], only_expected: bool) -> bool:
    from tosalint.driver.expectations import mismatches

    problems = [
        problem
        for piece, diagnostics, messages, _ in parts
        for problem in mismatches(piece, diagnostics, messages, only_expected)
    ]
    for problem in problems:
        say(problem, sys.stderr)
    return bool(problems)


def _lines(message: Message) -> Iterator[str]:
    notes = (("note", note.message, position_of(note)) for note in message.notes)
    for kind, text, position in (message[:3], *notes):
        yield headline(position, kind, text, colour=False)
        yield from quoted(position.excerpt, kind, colour=False)


def _report(parts: list[_Part], settings: Settings) -> bool:
    diagnostics = [found for part in parts for found in part.diagnostics]
    messages = [message for part in parts for message in part.messages]
    for line in chain.from_iterable(map(_lines, messages)):
        print(line, file=sys.stderr)
    complain(diagnostics)
    has_warning = bool(diagnostics) or any(message.severity != "remark" for message in messages)
    return any(part.chunks is None for part in parts) or (settings.error_on_warning and has_warning)


def _write(parts: list[_Part], flags: Flags, failed: bool) -> None:
    target, marker = flags.last("o"), flags.last("output-split-marker")
    if target in (None, "-") or not failed:
        between = f"{_MARKER if marker is None else marker}\n".encode(errors="surrogateescape")
        stretches = (stretch for part in parts for stretch in ([between], part.chunks or ()))
        chunks = chain.from_iterable(islice(stretches, 1, None))
        write_output("-" if target is None else target, chunks, flags.input)


def run(arguments: list[str]) -> int:
    try:
        flags = parse_flags(arguments)
        if flags.has("help") or flags.has("version"):
            print(f"tosalint-opt {__version__}" if flags.has("version") else HELP.rstrip())
            return 0
        return _run(flags)
    except DiagnosticError as error:
        complain(error.diagnostics)
    except RequestError as error:
        say(f"tosalint-opt: error: {error}", sys.stderr)
    return 1


def main() -> NoReturn:
    launch("tosalint-opt", run, failure=1)
