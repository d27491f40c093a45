"""A pipeline of `tosalint-opt`, as a PassManager of the bindings."""

from collections.abc import Iterable

from tosalint.diagnostics.report import Report
from tosalint.driver.driver import Driver
from tosalint.driver.pipeline.steps import Action, Passes, UserWork, leading
from tosalint.driver.pipeline.user_run import run_user_pass
from tosalint.driver.settings.registries import load_plugin, passes_for, registry_for
from tosalint.driver.settings.values import Settings
from tosalint.mlir.bindings import Mlir, current_context
from tosalint.mlir.upstream.passes import pass_manager
from tosalint.passes.base import Pass
from tosalint.passes.documents import ModuleDocument
from tosalint.passes.functions import checked_settings
from tosalint.rules.users.rule import Rule


class _Step(Pass):
    def __init__(
        self, name: str, work: Action | UserWork, settings: Settings, rules: Iterable[Rule]
    ) -> None:
        super().__init__(name, rules)
        self._work, self._settings = work, settings

    def _run(self, op: Mlir) -> Report:
        document = ModuleDocument(op, registry_for(self._settings, self._rules))
        driver, work = Driver(document, self._settings), self._work
        if isinstance(work, UserWork):
            return Report(tuple(run_user_pass(self.__name__, work.function, driver, None)[1]))
        return Report(tuple(work(driver)))


def pipeline(
    text: str,
    *,
    context: Mlir = None,
    plugins: Iterable[object] = (),
    target: str | None = None,
    ignore: Iterable[str] = (),
) -> Mlir:
    """The PassManager for what `tosalint-opt -p` takes. Raises ValueError for a bad pipeline.

    A plugin is a module, its name or its file, or one rule or pass. `target` and `ignore` are
    those of `tosalint.verify`.
    """
    context, settings = context or current_context(), checked_settings(target, ignore)
    loaded = [*map(load_plugin, [plugins] if isinstance(plugins, str) else plugins)]
    rules = [found for plugin in loaded for found in plugin.rules]
    steps, manager = Passes(context, passes_for(loaded)).pipeline(text), pass_manager("", context)
    works = [(step.name, step.work) for step in steps]
    works.insert(leading(steps), ("tosalint-verify", Driver.verify))
    for name, work in works:
        if isinstance(work, str):
            manager.add(work)
        else:
            manager.add(_Step(name, work, settings, rules), name, name)
    return manager
