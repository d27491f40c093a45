"""Passes for the bindings' own PassManager: `pm.add(passes.Verify())`.

A pass that finds an error emits it to the context and fails, so `pm.run` raises MLIRError. After
a run, the pass's `report` holds the diagnostics with their codes, notes and help.
"""

from collections.abc import Iterable

from tosalint.diagnostics.report import Report
from tosalint.mlir.bindings import Mlir
from tosalint.passes import functions
from tosalint.passes.base import Pass
from tosalint.passes.pipelines import pipeline
from tosalint.rules.users.rule import Rule
from tosalint.transforms.resize.readings import Choices
from tosalint.transforms.strides import check_padding

__all__ = ["FixStrides", "InferShapes", "Resize", "Simplify", "Specialize", "Verify", "pipeline"]


class InferShapes(Pass):
    """See `tosalint.infer_shapes`."""

    def __init__(
        self, convert_function_boundaries: bool = False, *, rules: Iterable[Rule] = ()
    ) -> None:
        super().__init__("tosalint-infer-shapes", rules)
        self._convert = convert_function_boundaries

    def _run(self, op: Mlir) -> Report:
        return functions.infer_shapes(op, self._convert, rules=self._rules)


class Verify(Pass):
    """See `tosalint.verify`."""

    def __init__(
        self, *, target: str | None = None, ignore: Iterable[str] = (), rules: Iterable[Rule] = ()
    ) -> None:
        super().__init__("tosalint-verify", rules)
        # A wrong name is an error here, not in the run.
        self._target, self._ignore = target, functions.checked_settings(target, ignore).ignored

    def _run(self, op: Mlir) -> Report:
        return functions.verify(op, target=self._target, ignore=self._ignore, rules=self._rules)


class Specialize(Pass):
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


class Resize(Pass):
    """See `tosalint.resize`."""

    def __init__(
        self,
        input_shapes: functions.InputShapes,
        function: str | None = None,
        *,
        padding: str | None = None,
        pooling: str | None = None,
        assume: str | None = None,
        verify: bool = True,
        rules: Iterable[Rule] = (),
    ) -> None:
        super().__init__("tosalint-resize", rules)
        Choices.parse(padding, pooling, assume)  # a wrong word is an error here, not in the run
        self._shapes, self._function = functions.checked_shapes(input_shapes), function
        self._padding, self._pooling, self._assume = padding, pooling, assume
        self._verify = verify

    def _run(self, op: Mlir) -> Report:
        return functions.resize(
            op,
            self._shapes,
            self._function,
            padding=self._padding,
            pooling=self._pooling,
            assume=self._assume,
            verify=self._verify,
            rules=self._rules,
        )


class Simplify(Pass):
    """See `tosalint.simplify`."""

    def __init__(
        self, *, exact: bool = False, verify: bool = True, rules: Iterable[Rule] = ()
    ) -> None:
        super().__init__("tosalint-simplify", rules)
        self._exact, self._verify = exact, verify

    def _run(self, op: Mlir) -> Report:
        return functions.simplify(op, exact=self._exact, verify=self._verify, rules=self._rules)


class FixStrides(Pass):
    """See `tosalint.fix_strides`."""

    def __init__(self, *, padding: str | None = None, rules: Iterable[Rule] = ()) -> None:
        super().__init__("tosalint-fix-strides", rules)
        self._padding = check_padding(padding)

    def _run(self, op: Mlir) -> Report:
        return functions.fix_strides(op, padding=self._padding, rules=self._rules)
