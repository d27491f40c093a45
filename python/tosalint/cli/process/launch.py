"""Runs a command so that it ends in a message and an exit status, whatever happens."""

from __future__ import annotations

import errno
import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import NoReturn, TextIO

from tosalint.mlir.process import Process


def describe_failure(error: Exception) -> str:
    if os.environ.get("TOSALINT_TRACEBACK"):
        raise error
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, ImportError):
        return f"cannot load a package ({error}); run `pip install .` in tosalint's folder again"
    from tosalint.mlir.guard import EndedError

    if isinstance(error, EndedError):
        return str(error)
    return f"internal error ({error!r:.200}); set TOSALINT_TRACEBACK=1 for the details to report"


def launch(
    name: str,
    run: Callable[[list[str]], int],
    failure: int,
    is_server: bool = False,
    is_light: bool = False,
) -> NoReturn:
    """A light command seldom needs a library that can crash, so its guard waits until it does."""
    # Ctrl-C ends the process at once, also inside a long call into MLIR.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout, sys.stderr = (
        _stream(sys.stdout, 1, os.O_RDONLY),
        _stream(sys.stderr, 2, os.O_WRONLY),
    )
    shows_progress = not is_server and sys.platform != "win32" and sys.stderr.isatty()
    if sys.platform == "linux":
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if it is ignored, no status is kept
        Process.guard = cache(partial(_guard, name, failure))
        if shows_progress or not is_light:  # a timer would not pass to the child
            Process.guard()
    if not shows_progress:
        os._exit(_run(name, run, failure))
    from tosalint.cli.process.status_line import StatusLine

    line = StatusLine(name)
    sys.stdout, sys.stderr = line.around(sys.stdout), line.around(sys.stderr)
    status = _run(name, run, failure)
    line.close()
    os._exit(status)


def _guard(name: str, failure: int) -> None:
    from tosalint.cli.process.supervisor import go_on_in_a_child

    go_on_in_a_child(name, failure)


def _stream(given: TextIO | None, descriptor: int, if_closed: int) -> TextIO:
    """A buffered stream writes all or fails. A closed one gets a stand-in, opened as asked."""
    if given is None:
        os.dup2(os.open(os.devnull, if_closed), descriptor)
    encoding, by_line = given.encoding if given else None, descriptor == 2 or os.isatty(descriptor)
    return open(descriptor, "w", 1 if by_line else -1, encoding, "backslashreplace", closefd=False)


def _system_failure(error: OSError) -> str | None:
    if error.errno == errno.EBADF:
        return "standard output is closed"
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror


def _run(name: str, run: Callable[[list[str]], int], failure: int) -> int:
    gc.disable()  # a graph is millions of objects that all live until its file is done
    Process.is_ours = True
    try:
        try:
            status = run(sys.argv[1:])
        except SystemExit as stop:
            status = stop.code if isinstance(stop.code, int) else failure
        sys.stdout.flush()
    except BrokenPipeError:
        status = failure
    except Exception as error:
        cause = _system_failure(error) if isinstance(error, OSError) else None
        with suppress(OSError):
            print(f"{name}: error: {cause or describe_failure(error)}", file=sys.stderr)
        status = failure
    with suppress(OSError):
        sys.stderr.flush()
    return status
