"""Runs other programs, and has every child process end when its parent does."""

import os
import signal
import sys

from tosalint.diagnostics.progress import stage


def end_with_me(child: int, lifeline: int) -> None:
    """The child holds this reading end of a pipe. Linux signals it when the other end closes."""
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, child)
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGTERM)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def complaint_of(command: list[str], folder: str) -> str | None:
    """Run a program in a folder; None if it succeeds."""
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
    return (first_error(said) or "the program stopped") if run.returncode else None
