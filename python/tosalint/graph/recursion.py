"""Deep recursion that leaves the interpreter's limit alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Outcome = TypeVar("Outcome")

_LEVELS_PER_THREAD = 40


def descend(
    depth: int, function: Callable[[*Arguments], Outcome], *arguments: *Arguments
) -> Outcome:
    """Make a recursive call. The limit counts for each thread, so a deep one moves to a new one."""
    if depth % _LEVELS_PER_THREAD or not depth:
        return function(*arguments)
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()
