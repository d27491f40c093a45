"""The rules that the builders know, beside those that a call names."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from tosalint.driver.settings.registries import registry_for
from tosalint.driver.settings.values import Settings
from tosalint.rules.core.registry import Registry
from tosalint.rules.users.rule import Rule

_active: ContextVar[Registry | None] = ContextVar("registry", default=None)


@contextmanager
def building_with(registry: Registry) -> Iterator[None]:
    """For a user's pass, which builds with the rules of the run that it is part of."""
    token = _active.set(registry)
    try:
        yield
    finally:
        _active.reset(token)


def active_registry(rules: Iterable[Rule] = ()) -> Registry:
    registry = _active.get() or _installed()
    if more := list(rules):
        return Registry([*registry.added.values(), *registry_for(Settings(), more).added.values()])
    return registry


@cache
def _installed() -> Registry:
    return registry_for(Settings())
