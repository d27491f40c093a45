"""Runs upstream's passes."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Note
from tosalint.mlir.bindings import Mlir, ir_of, pass_managers
from tosalint.mlir.upstream.wording import first_error, message_of, notes_of

Placer = Callable[[Mlir], Position]
"""Gives the position of a location."""


class Message(NamedTuple):
    """What a pass says. It has no code, and may be a remark."""

    severity: str
    text: str
    position: Position
    notes: tuple[Note, ...]


def pass_manager(pipeline: str, context: Mlir) -> Mlir:
    """Raises ValueError, with a short message, if the pipeline is not valid."""
    try:
        return pass_managers(ir_of(context)).parse(f"builtin.module({pipeline})", context=context)
    except ValueError as error:
        raise ValueError(first_error(str(error)) or str(error).strip().partition("\n")[0]) from None


def run_passes(
    module: Mlir, pipeline: str, place: Placer, verify: bool, dumps: Mapping[str, object] | None
) -> tuple[bool, list[Message]]:
    """Whether the passes succeed, and what they say. Only for IR that upstream's verifier accepts.

    `dumps` are the arguments of `enable_ir_printing`.
    """
    context, messages = module.context, []
    manager = pass_manager(pipeline, context)
    manager.enable_verifier(verify)
    if dumps:
        manager.enable_ir_printing(**dumps)

    def keep(said: Mlir) -> bool:
        notes = tuple(Note(text, place(location)) for location, text in notes_of(said))
        messages.append(
            Message(said.severity.name.lower(), message_of(said), place(said.location), notes)
        )
        return True

    context.emit_error_diagnostics = True
    try:
        with context.attach_diagnostic_handler(keep):
            manager.run(module)
    except ir_of(module).MLIRError:
        return False, messages
    finally:
        context.emit_error_diagnostics = False
    return True, messages
