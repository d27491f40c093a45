"""Runs a pipeline on a text document, and gives its output."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import DiagnosticError, errors_in, raise_for_errors
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.documents.upstream_module import UpstreamModule
from tosalint.driver.driver import Driver
from tosalint.driver.opening import in_order
from tosalint.driver.pipeline.instrumentation import Instrumentation
from tosalint.driver.pipeline.steps import Step
from tosalint.driver.settings.values import Settings
from tosalint.graph.ops import Syntax
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.bundled import new_context
from tosalint.mlir.upstream.passes import run_passes
from tosalint.syntax.pieces import Piece
from tosalint.syntax.streaming import read_text


class Output(NamedTuple):
    syntax: Syntax | None = None
    """By default that of the input."""
    with_locations: bool = False
    is_bytecode: bool = False
    in_local_scope: bool = False
    most_elements: int | None = None
    """A constant with more is elided."""
    most_resource_characters: int | None = None

    def printing(self) -> dict[str, object]:
        """The options that upstream's printer and its dumps have in common."""
        return {
            "enable_debug_info": self.with_locations,
            "large_elements_limit": self.most_elements,
            "large_resource_limit": self.most_resource_characters,
        }

    def text_of(self, live: UpstreamModule) -> Iterable[bytes]:
        return live.as_text(self.syntax, use_local_scope=self.in_local_scope, **self.printing())


class Checks(NamedTuple):
    each_pass: bool = True
    """Whether upstream verifies what its passes make."""
    round_trip: bool = False


class Outcome(NamedTuple):
    diagnostics: list[Diagnostic]
    chunks: Iterable[bytes] | None
    """None if there is an error."""


def run_pipeline(
    text: TextDocument,
    driver: Driver,
    steps: Sequence[Step],
    context: Mlir,
    output: Output,
    instruments: Instrumentation | None = None,
    checks: Checks | None = None,
) -> Outcome:
    """Our passes work on the text's graph until the first of upstream's needs a module."""
    run = _Run(text, context, output, instruments or Instrumentation(), checks or Checks())
    chunks = run.all(driver, steps)
    return Outcome(list(run.found), chunks)


class _Run:
    def __init__(
        self,
        text: TextDocument,
        context: Mlir,
        output: Output,
        instruments: Instrumentation,
        checks: Checks,
    ) -> None:
        self.found: dict[Diagnostic, None] = {}
        self._text, self._context, self._output = text, context, output
        self._instruments, self._checks = instruments, checks

    def _passes(self, diagnostics: list[Diagnostic]) -> bool:
        self.found.update(dict.fromkeys(in_order(diagnostics)))
        return not errors_in(diagnostics)

    def _passes_early(self, diagnostics: list[Diagnostic]) -> bool:
        """Upstream itself is asked about its mistakes later."""
        return self._passes([found for found in diagnostics if found.code != Code.UPSTREAM_REJECTS])

    def all(self, driver: Driver, steps: Sequence[Step]) -> Iterable[bytes] | None:
        output, text = self._output, self._text
        early = list(takewhile(lambda step: callable(step.work), steps))
        later = steps[len(early) :]
        for step in early:
            if not self._ours(step, driver, self._passes_early, lambda: self._text_dump(driver)):
                return None
        with self._instruments.timing("Verifier"):
            if not self._passes_early(driver.verify()):
                return None
        is_foreign = any(found.op.template.is_unread for found in text.unknown_ops())
        is_plain = not later and output._replace(in_local_scope=False) == Output()
        if is_foreign and is_plain and self._context.allow_unregistered_dialects:
            # Upstream cannot parse the custom syntax of a dialect that it lacks.
            return self._edited_text()
        live = self._placed_run(driver, later)
        if live is None or (self._checks.round_trip and not self._passes(_round_trip(live))):
            return None
        return live.as_bytecode() if output.is_bytecode else output.text_of(live)

    def _ours(
        self,
        step: Step,
        driver: Driver,
        passes: Callable[[list[Diagnostic]], bool],
        printed: Callable[[], Iterable[bytes]],
    ) -> bool:
        action = step.work
        assert callable(action)
        return self._instruments.around(step.name, lambda: passes(action(driver)), printed)

    def _edited_text(self) -> Iterable[bytes]:
        source, start, end = self._text.piece[:3]
        return source.written(self._text.edits(), start, end)

    def _text_dump(self, driver: Driver) -> Iterable[bytes]:
        context = new_context(self._context.allow_unregistered_dialects)
        try:
            live = UpstreamModule(self._text, context, self._output.with_locations)
        except DiagnosticError:
            return self._edited_text()
        return self._dump(live, driver)

    def _dump(self, live: UpstreamModule, driver: Driver) -> Iterable[bytes]:
        if driver.errors():
            return self._output._replace(syntax="generic").text_of(live)
        live.objections(())
        return self._output.text_of(live)

    def _placed_run(self, driver: Driver, steps: Sequence[Step]) -> UpstreamModule | None:
        """The user's locations hide where an op was written, so a run without them finds that."""
        if not (self._output.with_locations or self._output.is_bytecode):
            return self._live_run(driver, driver.settings, steps, with_locations=False)
        earlier, messages, settings = dict(self.found), self._instruments.messages, driver.settings
        count, has_waivers = len(messages), self._text.waivers is not None
        # Only the second run can tell which op a waiver is for.
        lenient = settings._replace(ignored=frozenset(Code)) if has_waivers else settings
        live = self._live_run(driver, lenient, steps, with_locations=True)
        if has_waivers or len(self.found) > len(earlier) or len(messages) > count:
            context = new_context(self._context.allow_unregistered_dialects)
            again = _Run(self._text, context, self._output, Instrumentation(), self._checks)
            ok = again._live_run(driver, settings, steps, with_locations=False) is not None
            if live is not None or not ok:
                self.found, messages[count:] = earlier | again.found, again._instruments.messages
                return live if ok else None
        return live

    def _live_run(
        self, first: Driver, settings: Settings, steps: Sequence[Step], with_locations: bool
    ) -> UpstreamModule | None:
        try:
            with self._instruments.timing("Parser"):
                live = UpstreamModule(self._text, self._context, with_locations)
        except DiagnosticError as error:
            self._passes(list(error.diagnostics))
            return None
        driver, live.risks_waived = Driver(live, settings), True
        with self._instruments.timing("Verifier"):
            found = driver.verify() if first.result.failed else driver.shown(live.objections(()))
        ok = self._passes(found)
        for step in steps:
            if not ok:
                break
            if isinstance(step.work, str):
                ok, driver = self._theirs(step.name, step.work, live), Driver(live, settings)
            else:
                ok = self._ours(step, driver, self._passes, partial(self._dump, live, driver))
                ok = ok and self._passes(driver.verify())
        if ok and not self._checks.each_pass:
            live.objections(())  # so that a module which a pass broke is printed safely
        return live if ok else None

    def _theirs(self, name: str, pipeline: str, live: UpstreamModule) -> bool:
        for op, why in live.unaccepted.items():
            message = f"cannot run '{name}', as upstream MLIR does not accept this '{op.name}'"
            return self._passes([Diagnostic(message, live.position(op), Code.PASS_FAILED, (why,))])
        live.changed()
        is_generic = (self._output.syntax or self._text.syntax) == "generic"
        printing = {**self._output.printing(), "print_generic_op_form": is_generic}
        dumps = self._instruments.upstream_dumps(name, printing)
        with self._instruments.timing(name):
            ok, said = run_passes(live.module, pipeline, live.place, self._checks.each_pass, dumps)
        self._instruments.messages += [m for m in said if ok or m.severity != "error"]
        if ok:
            return True
        errors = [
            Diagnostic(m.text, m.position, Code.PASS_FAILED, notes=m.notes)
            for m in said
            if m.severity == "error"
        ]
        message, whole = f"the passes `{pipeline}` failed", live.place(live.module.location)
        return self._passes(errors or [Diagnostic(message, whole, Code.PASS_FAILED)])


def _round_trip(live: UpstreamModule) -> list[Diagnostic]:
    """An error unless the printed module reads back as the same module."""
    problem = "it is another module"
    with read_text("", live.as_text(None)) as source:
        text = TextDocument(Piece(source, 0, len(source.text)), live.registry)
        try:
            raise_for_errors(text.faults())
            again = UpstreamModule(text, new_context(allow_unregistered=True), with_locations=False)
            if b"".join(again.as_text("generic")) == b"".join(live.as_text("generic")):
                return []
        except DiagnosticError as error:
            problem = error.diagnostic.message
    place = Position(live.text.piece.source.name)
    return [
        Diagnostic(f"the printed module does not read back: {problem}", place, Code.PASS_FAILED)
    ]
