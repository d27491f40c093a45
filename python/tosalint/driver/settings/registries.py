"""The rules and the passes that a run uses, and the plugins that they come from."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from tosalint.diagnostics.errors import RequestError
from tosalint.driver.settings.values import Settings
from tosalint.rules.core.description import Description
from tosalint.rules.core.registry import Registry
from tosalint.tuples import NamedTuple

if TYPE_CHECKING:
    from tosalint.driver.pipeline.module_pass import ModulePass
    from tosalint.rules.users.rule import Rule

_GROUP = "tosalint.plugins"


class Plugin(NamedTuple):
    rules: list[Rule]
    passes: list[ModulePass]


def registry_for(settings: Settings, rules: Iterable[Rule] = ()) -> Registry:
    """A later rule for an op replaces an earlier one. Raises RequestError for a bad plugin."""
    installed = [_given(found) for plugin in _installed() for found in plugin.rules]
    stated = [_signature(name, text) for name, text in settings.signatures]
    plugged = [_given(found) for name in settings.plugins for found in _plugin(name).rules]
    return Registry([*installed, *stated, *plugged, *map(_given, rules)])


def passes_for(plugins: Iterable[Plugin]) -> list[ModulePass]:
    """Those of the installed plugins, and then of these."""
    return [found for plugin in (*_installed(), *plugins) for found in plugin.passes]


def load_plugin(given: object) -> Plugin:
    """From a module, its name or its file, or from a rule or a pass. Raises RequestError."""
    if isinstance(given, str | os.PathLike):
        return _plugin(os.fspath(given))
    return _loaded(getattr(given, "__name__", None) or repr(given), lambda: given)


def _given(rule: Rule) -> Description:
    from tosalint.rules.users.rule import Rule, description_of

    if not isinstance(rule, Rule):
        raise TypeError(f"rules must come from tosalint.plugin's rule or signature, not {rule!r}")
    return description_of(rule)


@cache
def _signature(name: str, text: str) -> Description:
    from tosalint.rules.users.signatures import signature

    return _given(signature(name, text))


@cache
def _plugin(name: str) -> Plugin:
    if not name.endswith(".py") and os.sep not in name:
        return _loaded(name, lambda: import_module(name))
    if not os.path.isfile(name):
        raise RequestError(f"cannot load the plugin '{name}': there is no such file")
    return _loaded(name, lambda: _module_at(name))


def _module_at(path: str) -> object:
    from importlib.machinery import SourceFileLoader
    from importlib.util import module_from_spec, spec_from_loader

    loader = SourceFileLoader(f"<plugin {path}>", path)
    spec = spec_from_loader(loader.name, loader)
    assert spec is not None
    module = sys.modules[loader.name] = module_from_spec(spec)
    loader.exec_module(module)
    return module


def _loaded(name: str, load: Callable[[], object]) -> Plugin:
    from tosalint.driver.pipeline.module_pass import ModulePass
    from tosalint.rules.users.functions import describe_exception
    from tosalint.rules.users.rule import Rule

    try:
        plugin = load()
    except (Exception, SystemExit) as error:
        raise RequestError(
            f"cannot load the plugin '{name}': {describe_exception(error)}"
        ) from error
    members = [plugin, *getattr(plugin, "__dict__", {}).values()]
    members += [item for found in members if isinstance(found, list | tuple) for item in found]
    rules = [found for found in members if isinstance(found, Rule)]
    passes = [found for found in members if isinstance(found, ModulePass)]
    if not (rules or passes):
        raise RequestError(f"the plugin '{name}' has no rule or pass at its top level")
    return Plugin(rules, passes)


@cache
def _installed() -> list[Plugin]:
    # Importing importlib.metadata would add a third to the time of a small check.
    if not any(map(_mentions_group, sys.path)):
        return []
    from importlib.metadata import entry_points

    points = sorted(entry_points(group=_GROUP), key=lambda point: point.name)
    return [_loaded(point.value, point.load) for point in points]


def _mentions_group(folder: str) -> bool:
    with suppress(OSError):
        for name in os.listdir(folder or "."):
            if name.endswith((".dist-info", ".egg-info")):
                path = f"{folder or '.'}/{name}/entry_points.txt"
                with suppress(OSError), open(path, "rb", buffering=0) as file:
                    if _GROUP.encode() in file.read():
                        return True
    return False
