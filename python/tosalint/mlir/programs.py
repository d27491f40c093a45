"""Runs other programs, and has every child process end when its parent does."""

from __future__ import annotations

import errno
import os
import signal
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import IO

from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.progress import stage

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
OUTPUT = "output"


def no_room(error: OSError) -> str:
    from tempfile import gettempdir

    where = f"there is no room for a temporary file in {gettempdir()}"
    return f"{where} ({error.strerror}); set TMPDIR to another folder"


def end_with_me(child: int, lifeline: int, number: int = signal.SIGTERM) -> None:
    """The child holds this reading end of a pipe. Linux signals it when the other end closes.

    A negative `child` is a process group.
    """
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, child)
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, number)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def status_of(
    command: Sequence[str], seconds: float, out: IO[bytes] | int, err: IO[bytes] | int
) -> int | None:
    """Run a program; None if it passes the time limit. Raises OSError if it cannot start.

    All that it has started ends with it, or with this process.
    """
    from subprocess import DEVNULL, Popen, TimeoutExpired

    def tie_group() -> None:
        """In the child, as an interrupt may come before its parent has learnt its id."""
        end_with_me(-os.getpid(), lifeline, signal.SIGKILL)

    lifeline, held = os.pipe()
    kept = [lifeline] if sys.platform == "linux" else []
    with (
        open(lifeline, "rb"),
        open(held, "wb"),
        Popen(
            command,
            stdin=DEVNULL,
            stdout=out,
            stderr=err,
            pass_fds=kept,
            start_new_session=True,
            preexec_fn=tie_group if kept else None,
        ) as run,
    ):
        try:
            return run.wait(seconds)
        except TimeoutExpired:
            return None
        finally:
            run.kill()
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(run.pid, signal.SIGKILL)


def spell_status(status: int) -> str:
    """How a program has ended."""
    names = {known.value: known.name for known in signal.Signals}
    if status < 0:
        return f"ends with {names.get(-status, f'signal {-status}')}"
    return f"exits with {status}"


def complaint_of(command: list[str], folder: str) -> str | None:
    """Run a program in a folder; None if it succeeds. Raises OSError if the system stops it."""
    from subprocess import DEVNULL, PIPE, Popen

    from tosalint.mlir.upstream.wording import first_error

    lifeline, held = os.pipe()
    kept = [lifeline] if sys.platform == "linux" else []
    with (
        stage(f"running {os.path.basename(command[0])}"),
        open(lifeline, "rb"),
        open(held, "wb"),
        Popen(
            command, stdin=DEVNULL, stdout=DEVNULL, stderr=PIPE, pass_fds=kept, cwd=folder
        ) as run,
    ):
        end_with_me(run.pid, lifeline)
        said = run.communicate()[1].decode(errors="replace")
    if not run.returncode:
        return None
    for number in NO_ROOM:
        if os.strerror(number) in said:
            raise OSError(number, os.strerror(number))
    if sys.platform != "win32" and -run.returncode in (
        signal.SIGKILL,
        signal.SIGXCPU,
        signal.SIGXFSZ,
    ):
        number = errno.EFBIG if -run.returncode == signal.SIGXFSZ else errno.EINTR
        program = os.path.basename(command[0])
        raise OSError(number, f"the system stopped {program}: {signal.strsignal(-run.returncode)}")
    return first_error(said) or "the program stopped"


def converted(command: list[str], chunks: Iterable[bytes]) -> bytes | str:
    """What a command writes to OUTPUT, or its complaint. Raises RequestError for a full disk."""
    from pathlib import Path
    from tempfile import TemporaryDirectory

    try:
        with TemporaryDirectory() as folder:
            source, output = Path(folder, "input"), Path(folder, OUTPUT)
            with source.open("wb") as file:
                file.writelines(chunks)
            complaint = complaint_of([*command, source.name], folder)
            return complaint or output.read_bytes()
    except OSError as error:
        if error.errno in NO_ROOM:
            raise RequestError(no_room(error)) from None
        raise
