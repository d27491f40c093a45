"""What the adapter to the bindings knows about the process that it runs in."""

from collections.abc import Callable


class Process:
    is_ours = False
    """Whether a command of tosalint is running, and not a program that has imported it."""
    guard: Callable[[], None] = staticmethod(lambda: None)
    """Has a command survive a crash. Call it before the first library, thread or worker."""
