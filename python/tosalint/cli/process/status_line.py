"""A line on the terminal that says how far a long run is, and makes way for all output."""

import io
import os
import signal
import time
from contextlib import suppress
from typing import Any, TextIO

from tosalint.diagnostics.progress import Progress
from tosalint.diagnostics.text import printable

QUIET_SECONDS = 1.5
_TICK_SECONDS = 0.25
_USUAL_WIDTH = 80


class StatusLine:
    def __init__(self, name: str) -> None:
        self._name, self._start, self._process = name, time.monotonic(), os.getpid()
        self._width = 0
        self.is_held = False
        """While output is written, or has left the cursor inside a line."""
        Progress.show = self.show
        signal.signal(signal.SIGALRM, lambda *_: self.show())
        signal.setitimer(signal.ITIMER_REAL, QUIET_SECONDS, _TICK_SECONDS)

    def show(self) -> None:
        with suppress(OSError):
            # A worker or a job in the background has no claim on the terminal.
            if self.is_held or os.getpid() != self._process or _is_in_background():
                return
            doing = ", ".join(say() for say in Progress.stages) or "working"
            text = f"{self._name}: {time.monotonic() - self._start:.0f} s, {printable(doing)}"
            text = text[: (os.get_terminal_size(2).columns or _USUAL_WIDTH) - 1]
            line, self._width = text.ljust(self._width), len(text)
            os.write(2, f"\r{line}\r".encode(errors="replace"))

    def clear(self) -> None:
        width, self._width = self._width, 0
        with suppress(OSError):
            os.write(2, b"\r%*s\r" % (width, b"") if width else b"")

    def close(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        self.clear()

    def around(self, stream: TextIO) -> TextIO:
        buffered = io.BufferedWriter(_Output(self, stream.fileno()))
        return io.TextIOWrapper(buffered, stream.encoding, stream.errors, None, stream.isatty())


def _is_in_background() -> bool:
    with suppress(OSError):  # it is not this process's own terminal
        return os.tcgetpgrp(2) != os.getpgrp()
    return False


class _Output(io.FileIO):
    def __init__(self, line: StatusLine, descriptor: int) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self._line = line

    def write(self, data: Any) -> int:
        self._line.is_held = True
        self._line.clear()
        count = super().write(data)
        self._line.is_held = self.isatty() and data[count - 1 : count] != b"\n"
        return count
