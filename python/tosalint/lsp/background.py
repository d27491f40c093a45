"""Work that may take long or crash, and that an edit makes worthless."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from threading import Thread
from typing import Generic, TypeVar

from tosalint.mlir import guard

T = TypeVar("T")


class Background(Generic[T]):
    """Keeps the latest of the ever better answers that `work` gives. They must be plain data."""

    def __init__(self, work: Callable[[], Iterator[T]], patience: float) -> None:
        """For `patience` seconds from now, `latest` waits for the last answer."""
        self._latest: T | None = None
        self._deadline, self._child, self._is_stopped = time.monotonic() + patience, 0, False
        # A thread cannot be stopped within a step, and shares the interpreter with the next check.
        answers = self._in_child(work) if sys.platform == "linux" else work()
        self._thread = Thread(target=self._follow, args=[answers], daemon=True)
        self._thread.start()

    def _in_child(self, work: Callable[[], Iterator[T]]) -> Iterator[T]:
        from multiprocessing import Pipe

        reading, writing = Pipe(duplex=False)
        if not (child := guard.fork()):
            try:
                for answer in work():
                    writing.send(answer)
            finally:
                os._exit(0)
        writing.close()
        self._child = child

        def answers() -> Iterator[T]:
            with reading, suppress(EOFError, OSError):
                while True:
                    yield reading.recv()
            self._child = 0
            guard.wait(child)

        return answers()

    def _follow(self, answers: Iterator[T]) -> None:
        with suppress(Exception):  # a failure leaves the answers so far, or none
            for self._latest in answers:
                if self._is_stopped and not self._child:
                    return

    def latest(self) -> tuple[T | None, bool]:
        """And whether a better one may come."""
        self._thread.join(max(self._deadline - time.monotonic(), 0))
        is_working = self._thread.is_alive()
        return self._latest, is_working

    def stop(self) -> None:
        self._is_stopped = True
        if child := self._child:
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)
