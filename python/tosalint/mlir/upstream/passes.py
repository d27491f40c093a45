"""Runs upstream's passes."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic, Note
from tosalint.mlir.bindings import Mlir, ir_of, pass_managers
from tosalint.mlir.bundled import register_torch_passes
from tosalint.mlir.upstream.wording import UNSCHEDULED, first_error, message_of, notes_of

Placer = Callable[[Mlir], Position]
"""Gives the position of a location."""


class Message(NamedTuple):
    """What a pass says. It has no code, and may be a remark."""

    severity: str
    text: str
    position: Position
    notes: tuple[Note, ...]

    def as_failure(self) -> Diagnostic:
        return Diagnostic(self.text, self.position, Code.PASS_FAILED, notes=self.notes)


@cache
def pass_names() -> list[str]:
    """The bindings cannot list their passes, so `--update-snapshots` writes this file."""
    return Path(__file__).with_name("pass_names.txt").read_text().split()


@contextmanager
def hearing(context: Mlir, place: Placer, only_errors: bool = False) -> Iterator[list[Message]]:
    """Collects what is emitted in a context."""
    messages: list[Message] = []

    def keep(said: Mlir) -> bool:
        severity = said.severity.name.lower()
        if only_errors and severity != "error":
            return False
        notes = tuple(Note(text, place(location)) for location, text in notes_of(said))
        messages.append(Message(severity, message_of(said), place(said.location), notes))
        return True

    with context.attach_diagnostic_handler(keep):
        yield messages


def pass_manager(pipeline: str, context: Mlir) -> Mlir:
    """Raises ValueError, with a short message, if the pipeline is not valid."""
    register_torch_passes(ir_of(context))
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
    context = module.context
    manager = pass_manager(pipeline, context)
    manager.enable_verifier(verify)
    if dumps:
        manager.enable_ir_printing(**dumps)
    context.emit_error_diagnostics = True
    try:
        with hearing(context, place) as messages:
            manager.run(module)
    except ir_of(module).MLIRError:
        # A pass for any kind of function says so only now, before it has done anything.
        is_misplaced = any(UNSCHEDULED.match(message.text) for message in messages)
        if is_misplaced and "(" not in pipeline.partition("{")[0]:
            return run_passes(module, f"func.func({pipeline})", place, verify, dumps)
        return False, messages
    finally:
        context.emit_error_diagnostics = False
    return True, messages
