"""Runs upstream's passes."""

import re

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import Diagnostic, Note
from tosalint.mlir.bindings import Mlir, pass_managers
from tosalint.mlir.unit import Unit


def pass_manager(ir: Mlir, pipeline: str, context: Mlir) -> Mlir:
    """Raises ValueError, with a short message, if the pipeline is not valid."""
    try:
        return pass_managers(ir).parse(f"builtin.module({pipeline})", context=context)
    except ValueError as error:
        first = str(error).strip().partition("\n")[0]
        raise ValueError(re.sub(r"^.*?error: ", "", first)) from None


def run_passes(unit: Unit, pipeline: str) -> list[Diagnostic]:
    """Only for IR that upstream's verifier accepts."""
    manager = pass_manager(unit.ir, pipeline, unit.root.context)
    unit.changed()
    try:
        manager.run(unit.root)
    except unit.ir.MLIRError as error:
        found = [_diagnostic(unit, info) for info in error.error_diagnostics]
        position = unit.position_of_location(unit.root.location)
        return found or [Diagnostic(f"the passes `{pipeline}` failed", position, Code.PASS_FAILED)]
    return []


def _diagnostic(unit: Unit, info: Mlir) -> Diagnostic:
    notes = tuple(
        Note(note.message.strip(), unit.position_of_location(note.location))
        for note in info.notes
        if not note.message.startswith("see current operation")
    )
    position = unit.position_of_location(info.location)
    return Diagnostic(" ".join(info.message.split()), position, Code.PASS_FAILED, notes=notes)
