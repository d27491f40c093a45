"""Runs upstream's passes."""

from collections.abc import Callable

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic, Note
from tosalint.mlir.bindings import Mlir, ir_of, pass_managers
from tosalint.mlir.upstream.wording import OP_DUMP, first_error, message_of

Placer = Callable[[Mlir], Position]
"""Gives the position of a location."""


def pass_manager(pipeline: str, context: Mlir) -> Mlir:
    """Raises ValueError, with a short message, if the pipeline is not valid."""
    try:
        return pass_managers(ir_of(context)).parse(f"builtin.module({pipeline})", context=context)
    except ValueError as error:
        raise ValueError(first_error(str(error)) or str(error).strip().partition("\n")[0]) from None


def run_passes(module: Mlir, pipeline: str, place: Placer) -> list[Diagnostic]:
    """Only for IR that upstream's verifier accepts."""
    manager = pass_manager(pipeline, module.context)
    try:
        manager.run(module)
    except ir_of(module).MLIRError as error:
        found = [_diagnostic(info, place) for info in error.error_diagnostics]
        message = f"the passes `{pipeline}` failed"
        return found or [Diagnostic(message, place(module.location), Code.PASS_FAILED)]
    return []


def _diagnostic(info: Mlir, place: Placer) -> Diagnostic:
    notes = [Note(message_of(note), place(note.location)) for note in info.notes]
    kept = tuple(note for note in notes if not OP_DUMP.match(note.message))
    return Diagnostic(message_of(info), place(info.location), Code.PASS_FAILED, notes=kept)
