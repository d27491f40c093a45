"""Runs a pipeline on a text document, and gives its output."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import DiagnosticError, errors_in, raise_for_errors
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.documents.upstream_module import UpstreamModule
from tosalint.driver.driver import Driver
from tosalint.driver.opening import in_order
from tosalint.driver.pipeline.instrumentation import Instrumentation
from tosalint.driver.pipeline.steps import Action, Step, UserWork, leading
from tosalint.driver.pipeline.user_run import run_user_pass
from tosalint.driver.settings.values import Settings
from tosalint.graph.ops import Syntax
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.bundled import context_like
from tosalint.mlir.guard import suspecting
from tosalint.mlir.upstream.passes import run_passes
from tosalint.syntax.pieces import Piece
from tosalint.syntax.streaming import read_text

if TYPE_CHECKING:
    from tosalint.driver.pipeline.value_check import ValueCheck


class Output(NamedTuple):
    syntax: Syntax | None = None
    """By default that of the input."""
    with_locations: bool = False
    is_bytecode: bool = False
    in_local_scope: bool = False
    most_elements: int | None = None
    """A constant with more is elided."""
    most_resource_characters: int | None = None
    is_bare: bool = False
    """Whether a lone op stays without a module around it."""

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
    values: "Callable[[Driver], ValueCheck] | None" = None
    """Starts the check of values, from the module before the first pass."""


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
    """Our passes work on the text's graph until the first other pass needs a module."""
    run = _Run(text, driver, context, output, instruments or Instrumentation(), checks or Checks())
    chunks = run.all(steps)
    return Outcome(list(run.found), chunks)


class _Run:
    def __init__(
        self,
        text: TextDocument,
        driver: Driver,
        context: Mlir,
        output: Output,
        instruments: Instrumentation,
        checks: Checks,
    ) -> None:
        self.found: dict[Diagnostic, None] = {}
        self._text, self._context, self._output = text, context, output
        self._instruments, self._checks = instruments, checks
        self._text_driver = self._driver = driver
        """The second is for the module as it is now, be that the text or live."""
        self._values = checks.values(driver) if checks.values else None

    def _passes(self, diagnostics: list[Diagnostic]) -> bool:
        self.found.update(dict.fromkeys(in_order(diagnostics)))
        return not errors_in(diagnostics)

    def _passes_early(self, diagnostics: list[Diagnostic]) -> bool:
        """Upstream itself is asked about its mistakes later."""
        return self._passes([found for found in diagnostics if found.code != Code.UPSTREAM_REJECTS])

    def all(self, steps: Sequence[Step]) -> Iterable[bytes] | None:
        output, text, driver = self._output, self._text, self._driver
        early, later = steps[: leading(steps)], steps[leading(steps) :]
        if not all(map(self._step, early)):
            return None
        with self._instruments.timing("Verifier"):
            if not self._passes_early(driver.verify()):
                return None
        is_foreign = any(found.op.template.is_unread for found in text.unknown_ops())
        is_plain = not later and output._replace(in_local_scope=False, is_bare=False) == Output()
        if is_foreign and is_plain and self._context.allow_unregistered_dialects:
            # Upstream cannot parse the custom syntax of a dialect that it lacks.
            return self._edited_text()
        live = self._placed_run(later)
        if live is None or (self._checks.round_trip and not self._passes(_round_trip(live))):
            return None
        if output.is_bare and text.reader.is_wrapped:
            try:
                live.unwrap()
            except DiagnosticError as error:
                self._passes(list(error.diagnostics))
                return None
        return live.as_bytecode() if output.is_bytecode else output.text_of(live)

    def _step(self, step: Step) -> bool:
        """Every pass runs here: ours, a plugin's or upstream's. False if the run must stop."""
        if not self._run(*step):
            return False
        if self._values is None:
            return True
        with self._instruments.timing("Values"):
            return self._passes(self._values.after(step.name, self._driver))

    def _run(self, name: str, work: Action | UserWork | str) -> bool:
        if isinstance(work, str):
            return self._theirs(name, work)
        if isinstance(work, UserWork):
            return self._instruments.around(name, partial(self._users, name, work), self._dump)
        ok = self._instruments.around(name, partial(self._ours, work), self._dump)
        return ok and (self._live is None or self._passes(self._driver.verify()))

    @property
    def _live(self) -> UpstreamModule | None:
        document = self._driver.document
        return document if isinstance(document, UpstreamModule) else None

    def _ours(self, action: Action) -> bool:
        return (self._passes if self._live else self._passes_early)(action(self._driver))

    def _users(self, name: str, work: UserWork) -> bool:
        messages = self._instruments.messages
        with suspecting(f"in the pass '{name}'; replace an op's uses before you erase it"):
            self._driver, found = run_user_pass(name, work.function, self._driver, messages)
        return self._passes(found)

    def _edited_text(self) -> Iterable[bytes]:
        source, start, end = self._text.piece[:3]
        return source.written(self._text.edits(), start, end)

    def _dump(self) -> Iterable[bytes]:
        try:
            live = self._live or UpstreamModule(
                self._text, context_like(self._context), self._output.with_locations
            )
        except DiagnosticError:
            return self._edited_text()
        if self._driver.errors():
            return self._output._replace(syntax="generic").text_of(live)
        live.objections(())
        return self._output.text_of(live)

    def _placed_run(self, steps: Sequence[Step]) -> UpstreamModule | None:
        """The user's locations hide where an op was written, so a run without them finds that."""
        driver = self._text_driver
        if not (self._output.with_locations or self._output.is_bytecode):
            return self._live_run(driver.settings, steps, with_locations=False)
        earlier, messages, settings = dict(self.found), self._instruments.messages, driver.settings
        count, has_waivers = len(messages), self._text.waivers is not None
        # Only the second run can tell which op a waiver is for.
        lenient = settings._replace(ignored=frozenset(Code)) if has_waivers else settings
        live = self._live_run(lenient, steps, with_locations=True)
        if has_waivers or len(self.found) > len(earlier) or len(messages) > count:
            context = context_like(self._context)
            again = _Run(self._text, driver, context, self._output, Instrumentation(), self._checks)
            ok = again._live_run(settings, steps, with_locations=False) is not None
            if live is not None or not ok:
                self.found, messages[count:] = earlier | again.found, again._instruments.messages
                return live if ok else None
        return live

    def _live_run(
        self, settings: Settings, steps: Sequence[Step], with_locations: bool
    ) -> UpstreamModule | None:
        try:
            with self._instruments.timing("Parser"):
                live = UpstreamModule(self._text, self._context, with_locations)
        except DiagnosticError as error:
            self._passes(list(error.diagnostics))
            return None
        driver, live.risks_waived = Driver(live, settings), True
        self._driver, has_failed = driver, self._text_driver.result.failed
        with self._instruments.timing("Verifier"):
            found = driver.verify() if has_failed else driver.shown(live.objections(()))
        ok = self._passes(found) and all(map(self._step, steps))
        if ok and not self._checks.each_pass:
            live.objections(())  # so that a module which a pass broke is printed safely
        return live if ok else None

    def _theirs(self, name: str, pipeline: str) -> bool:
        live = self._live
        assert live is not None
        for op, why in live.unaccepted.items():
            message = f"cannot run '{name}', as upstream MLIR does not accept this '{op.name}'"
            return self._passes([Diagnostic(message, live.position(op), Code.PASS_FAILED, (why,))])
        live.changed()
        is_generic = (self._output.syntax or self._text.syntax) == "generic"
        printing = {**self._output.printing(), "print_generic_op_form": is_generic}
        dumps = self._instruments.upstream_dumps(name, printing)
        with self._instruments.timing(name), suspecting(f"in the pass '{name}'"):
            ok, said = run_passes(live.module, pipeline, live.place, self._checks.each_pass, dumps)
        self._driver = Driver(live, self._driver.settings)
        self._instruments.messages += [m for m in said if ok or m.severity != "error"]
        if ok:
            return True
        errors = [m.as_failure() for m in said if m.severity == "error"]
        message, whole = f"the passes `{pipeline}` failed", live.place(live.module.location)
        return self._passes(errors or [Diagnostic(message, whole, Code.PASS_FAILED)])


def _round_trip(live: UpstreamModule) -> list[Diagnostic]:
    """An error unless the printed module reads back as the same module."""
    problem = "it is another module"
    with read_text("", live.as_text(None)) as source:
        text = TextDocument(Piece(source, 0, len(source.text)), live.registry)
        try:
            raise_for_errors(text.faults())
            again = UpstreamModule(
                text,
                context_like(live.module.context, allow_unregistered=True),
                with_locations=False,
            )
            if b"".join(again.as_text("generic")) == b"".join(live.as_text("generic")):
                return []
        except DiagnosticError as error:
            problem = error.diagnostic.message
    place = Position(live.text.piece.source.name)
    return [
        Diagnostic(f"the printed module does not read back: {problem}", place, Code.PASS_FAILED)
    ]
