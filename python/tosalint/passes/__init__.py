"""Passes for the bindings' own PassManager: `pm.add(passes.Verify())`.

A pass that finds an error emits it to the context and fails, so `pm.run` raises MLIRError. After
a run, the pass's `report` holds the diagnostics with their codes, notes and help.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from tosalint.diagnostics.report import Report
from tosalint.mlir.bindings import Mlir, ir_of
from tosalint.passes import functions
from tosalint.rules.users.rule import Rule
from tosalint.transforms.resize.readings import Choices
from tosalint.transforms.strides import check_padding

__all__ = ["FixStrides", "InferShapes", "Resize", "Specialize", "Verify"]


class _Pass(ABC):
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


class InferShapes(_Pass):
    """See `tosalint.infer_shapes`."""

    def __init__(
        self, convert_function_boundaries: bool = False, *, rules: Iterable[Rule] = ()
    ) -> None:
        super().__init__("tosalint-infer-shapes", rules)
        self._convert = convert_function_boundaries

    def _run(self, op: Mlir) -> Report:
        return functions.infer_shapes(op, self._convert, rules=self._rules)


class Verify(_Pass):
    """See `tosalint.verify`."""

    def __init__(
        self, *, target: str | None = None, ignore: Iterable[str] = (), rules: Iterable[Rule] = ()
    ) -> None:
        super().__init__("tosalint-verify", rules)
        # A wrong name is an error here, not in the run.
        self._target, self._ignore = target, functions.checked_settings(target, ignore).ignored

    def _run(self, op: Mlir) -> Report:
        return functions.verify(op, target=self._target, ignore=self._ignore, rules=self._rules)


class Specialize(_Pass):
    """See `tosalint.specialize`."""

    def __init__(
        self,
        input_shapes: functions.InputShapes,
        function: str | None = None,
        *,
        rules: Iterable[Rule] = (),
    ) -> None:
        super().__init__("tosalint-specialize", rules)
        self._shapes, self._function = functions.checked_shapes(input_shapes), function

    def _run(self, op: Mlir) -> Report:
        return functions.specialize(op, self._shapes, self._function, rules=self._rules)


class Resize(_Pass):
    """See `tosalint.resize`."""

    def __init__(
        self,
        input_shapes: functions.InputShapes,
        function: str | None = None,
        *,
        padding: str | None = None,
        pooling: str | None = None,
        assume: str | None = None,
        rules: Iterable[Rule] = (),
    ) -> None:
        super().__init__("tosalint-resize", rules)
        Choices.parse(padding, pooling, assume)  # a wrong word is an error here, not in the run
        self._shapes, self._function = functions.checked_shapes(input_shapes), function
        self._choices = {"padding": padding, "pooling": pooling, "assume": assume}

    def _run(self, op: Mlir) -> Report:
        return functions.resize(
            op, self._shapes, self._function, rules=self._rules, **self._choices
        )


class FixStrides(_Pass):
    """See `tosalint.fix_strides`."""

    def __init__(self, *, padding: str | None = None, rules: Iterable[Rule] = ()) -> None:
        super().__init__("tosalint-fix-strides", rules)
        self._padding = check_padding(padding)

    def _run(self, op: Mlir) -> Report:
        return functions.fix_strides(op, padding=self._padding, rules=self._rules)
