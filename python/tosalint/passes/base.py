"""What makes a function of tosalint's a pass for the bindings' PassManager."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from tosalint.diagnostics.report import Report
from tosalint.mlir.bindings import Mlir, ir_of
from tosalint.rules.users.rule import Rule


class Pass(ABC):
    def __init__(self, name: str, rules: Iterable[Rule]) -> None:
        self.__name__, self._rules = name, tuple(rules)
        self.report = Report()

    @abstractmethod
    def _run(self, op: Mlir) -> Report: ...

    def __call__(self, op: Mlir, pass_: Mlir) -> None:
        make = ir_of(op).Location
        try:
            self.report = self._run(op)
        except Exception as error:  # an exception must not unwind through the pass manager
            self.report = Report()
            op.location.emit_error(f"{self.__name__}: {error}")
            pass_.signal_pass_failure()
        for found in self.report.diagnostics:
            if found.severity == "error":
                place = (found.path, found.line, found.column)
                location = make.file(*place, context=op.context) if found.line else op.location
                extra = [*found.details, *(f"note: {note.message}" for note in found.notes)]
                extra += [f"help: {found.help}"] if found.help else []
                location.emit_error("\n".join([f"{found.message} [{found.code}]", *extra]))
        if not self.report.ok:
            pass_.signal_pass_failure()
