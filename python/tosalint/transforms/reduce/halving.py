"""The search for the few items that matter among many."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def dispensable(items: Sequence[T], holds: Callable[[set[T]], bool]) -> set[T]:
    """As many items as can go. `holds` is asked whether all is well without some of them.

    Each item that must stay costs at most two questions for each halving of the list. The answer is
    empty, or the last set that held.
    """
    gone: set[T] = set()

    def drop(chunk: Sequence[T], is_needed: bool) -> bool:
        if not is_needed and holds(gone | set(chunk)):
            gone.update(chunk)
            return True
        if middle := len(chunk) // 2:
            # If one half can go, then what the chunk is needed for lies in the other.
            drop(chunk[:middle], is_needed=drop(chunk[middle:], is_needed=False))
        return False

    if items:
        drop(items, is_needed=False)
    return gone
