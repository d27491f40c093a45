"""An undo log."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

Key = TypeVar("Key")
Item = TypeVar("Item")


class Trail:
    """Makes changes, and takes back all those made since a mark."""

    def __init__(self) -> None:
        self._undo: list[Callable[[], object]] = []

    def mark(self) -> int:
        return len(self._undo)

    def rollback(self, mark: int) -> None:
        while len(self._undo) > mark:
            self._undo.pop()()

    def set(self, target: object, field: str, value: object) -> None:
        self._undo.append(partial(setattr, target, field, getattr(target, field)))
        setattr(target, field, value)

    def append(self, items: list[Item], item: Item) -> None:
        self._undo.append(items.pop)
        items.append(item)

    def store(self, table: dict[Key, Item], key: Key, item: Item) -> None:
        if key in table:
            self._undo.append(partial(table.__setitem__, key, table[key]))
        else:
            self._undo.append(partial(table.pop, key))
        table[key] = item
