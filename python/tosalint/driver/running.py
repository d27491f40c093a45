"""Runs a pipeline on a text document, and gives its output."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import Diagnostic, DiagnosticError, Report
from tosalint.driver.opening import in_order
from tosalint.driver.parsed import ParsedDocument
from tosalint.driver.pipeline import Step
from tosalint.driver.stages import Driver
from tosalint.driver.text import TextDocument
from tosalint.graph.ops import Syntax
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.printing import as_bytecode
from tosalint.mlir.upstream.passes import run_passes


class Output(NamedTuple):
    syntax: Syntax | None = None
    """By default that of the input."""
    with_locations: bool = False
    is_bytecode: bool = False


class Outcome(NamedTuple):
    diagnostics: list[Diagnostic]
    chunks: Iterable[bytes] | None
    """None if there is an error."""


class _Findings:
    def __init__(self) -> None:
        self.found: dict[Diagnostic, None] = {}

    def pass_(self, diagnostics: list[Diagnostic]) -> bool:
        self.found.update(dict.fromkeys(in_order(diagnostics)))
        return Report(tuple(diagnostics)).ok

    def errors_pass(self, diagnostics: list[Diagnostic]) -> bool:
        """Upstream itself is asked about its mistakes later."""
        return self.pass_([found for found in diagnostics if found.code != Code.UPSTREAM_REJECTS])


def run_pipeline(
    text: TextDocument, driver: Driver, steps: Sequence[Step], context: Mlir, output: Output
) -> Outcome:
    """Our passes work on the text's graph until the first of upstream's needs a module."""
    early = list(takewhile(callable, steps))
    later, findings = steps[len(early) :], _Findings()
    actions = [*(step for step in early if not isinstance(step, str)), Driver.verify]
    if not all(findings.errors_pass(action(driver)) for action in actions):
        return Outcome(list(findings.found), None)
    is_foreign = any(found.op.template.is_unread for found in text.unknown_ops())
    if is_foreign and context.allow_unregistered_dialects and not later and output == Output():
        # Upstream cannot parse the custom syntax of a dialect that it lacks.
        source, start, end, _ = text.piece
        return Outcome(list(findings.found), source.written(text.edits(), start, end))
    with_locations = output.with_locations or output.is_bytecode
    diagnostics, live = _run_live(text, driver, later, context, with_locations)
    if diagnostics and with_locations:  # the user's locations hide where an op was written
        diagnostics, _ = _run_live(text, driver, later, context, with_locations=False)
    if not findings.pass_(diagnostics) or live is None:
        return Outcome(list(findings.found), None)
    if output.is_bytecode:
        return Outcome(list(findings.found), [as_bytecode(live.module)])
    return Outcome(
        list(findings.found), live.as_text(output.syntax, enable_debug_info=with_locations)
    )


def _run_live(
    text: TextDocument, first: Driver, steps: Sequence[Step], context: Mlir, with_locations: bool
) -> tuple[list[Diagnostic], ParsedDocument | None]:
    try:
        live = ParsedDocument(text, context, with_locations)
    except DiagnosticError as error:
        return list(error.diagnostics), None
    findings, driver = _Findings(), Driver(live, first.settings)
    ok = findings.pass_(
        driver.verify() if first.result.failed else driver.shown(live.objections(()))
    )
    for step in steps:
        if not ok:
            break
        if not isinstance(step, str):
            ok = findings.pass_(step(driver)) and findings.pass_(driver.verify())
        elif live.unaccepted:
            op = live.unaccepted[0]
            message = f"cannot run '{step}', as upstream MLIR does not accept this '{op.name}'"
            ok = findings.pass_([Diagnostic(message, live.position(op), Code.PASS_FAILED)])
        else:
            live.changed()
            ok, driver = (
                findings.pass_(run_passes(live.module, step, live.place)),
                Driver(live, first.settings),
            )
    return list(findings.found), live
