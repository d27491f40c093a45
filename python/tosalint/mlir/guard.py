"""Keeps a crash of the MLIR library from ending a command, and tells it from other endings."""

from __future__ import annotations

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from mmap import mmap
from typing import TypeVar

from tosalint.mlir.process import Process
from tosalint.mlir.programs import end_with_me

T = TypeVar("T")
_CRASHES = ("SIGABRT", "SIGBUS", "SIGFPE", "SIGILL", "SIGSEGV", "SIGTRAP")
_CPU_SLACK = 0.9
"""The kernel counts towards the limit in ticks, and reports the time more exactly."""
_SUSPECT_BYTES = 512
_lifelines: dict[int, tuple[int, int]] = {}


class EndedError(Exception):
    """A signal has ended a child process."""

    def __init__(self, number: int, cpu_seconds: float) -> None:
        super().__init__(number, cpu_seconds)
        name = {known.value: known.name for known in signal.Signals}.get(number, f"signal {number}")
        self.number, self.is_crash = number, name in _CRASHES
        self._cause = f"{_cause(name, cpu_seconds)} ({name})"
        if self.is_crash and (suspect := _suspect()[:].rstrip(b"\0")):
            self._cause += f" {suspect.decode(errors='ignore')}"

    def __str__(self) -> str:
        return self._cause


@cache
def _suspect() -> mmap:
    """Shared with the children, so it outlasts their crash."""
    return mmap(-1, _SUSPECT_BYTES)


@contextmanager
def suspecting(text: str) -> Iterator[None]:
    """The message about a crash in this block ends in the text."""
    _suspect()[:] = text.encode(errors="replace")[:_SUSPECT_BYTES].ljust(_SUSPECT_BYTES, b"\0")
    try:
        yield
    finally:
        _suspect()[:] = bytes(_SUSPECT_BYTES)


def _limit(name: str) -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    soft = resource.getrlimit(getattr(resource, name))[0]
    return None if soft == resource.RLIM_INFINITY else soft


def _cause(name: str, cpu_seconds: float) -> str:
    if name in _CRASHES:
        memory = _limit("RLIMIT_AS") or _limit("RLIMIT_DATA")
        limited = f", which is limited to {memory >> 20} MB" if memory else ""
        return f"the MLIR library crashed or ran out of memory{limited}"
    seconds = _limit("RLIMIT_CPU")
    is_spent = seconds and name == "SIGKILL" and cpu_seconds >= seconds * _CPU_SLACK
    if seconds and (is_spent or name == "SIGXCPU"):
        return f"stopped at the limit of {seconds} s of CPU time"
    return "stopped from outside" + ", perhaps for lack of memory" * (name == "SIGKILL")


def fork() -> int:
    """As `os.fork`, for a child that ends with its parent. `wait` lets go of it."""
    lifeline, held = os.pipe()
    _suspect()
    if child := os.fork():
        end_with_me(child, lifeline)
        _lifelines[child] = lifeline, held
    else:
        os.close(held)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
    return child


def wait(child: int) -> int:
    """The child's exit status. Raises EndedError."""
    os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
    ticked = 0.0
    with suppress(OSError):
        # The id of the clock that Linux holds to the limit. It can run ahead of the usage.
        ticked = time.clock_gettime(~child << 3)
    _, status, usage = os.wait4(child, 0)
    for end in _lifelines.pop(child):
        os.close(end)
    if os.WIFSIGNALED(status):
        raise EndedError(os.WTERMSIG(status), max(ticked, usage.ru_utime + usage.ru_stime))
    return os.WEXITSTATUS(status)


def guarded(work: Callable[[], T]) -> T:
    """A command does the work in a child, so its result must be plain data. Raises EndedError."""
    if not (Process.is_ours and sys.platform == "linux"):
        return work()
    import pickle
    import resource

    reading, writing = os.pipe()
    if not (child := fork()):
        try:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # a failed assertion would print there
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            try:
                answer = pickle.dumps(work())
            except Exception as error:
                answer = pickle.dumps(error)
            with open(writing, "wb") as pipe:
                pipe.write(answer)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as answers:
        answer = answers.read()
    wait(child)
    result: T | Exception = pickle.loads(answer)
    if isinstance(result, Exception):
        raise result
    return result
