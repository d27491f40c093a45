"""What a command is busy with, for whoever waits at a terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    show: Callable[[], None] | None = None
    """Set by a command that has a terminal. Without it, nothing is noted."""
    stages: tuple[Callable[[], str], ...] = ()


@contextmanager
def stage(doing: str | Callable[[], str], *, is_long_call: bool = False) -> Iterator[None]:
    """No timer gets through a long call into a library, so that is announced beforehand."""
    if Progress.show is None:
        yield
        return
    outer = Progress.stages
    Progress.stages = (*outer, doing if callable(doing) else doing.__str__)
    try:
        if is_long_call:
            Progress.show()
        yield
    finally:
        Progress.stages = outer
