"""Runs other programs, and has every child process end when its parent does."""

import os
import signal
import sys
from functools import partial

from tosalint.mlir.upstream.wording import first_error

_PR_SET_PDEATHSIG = 1


def end_with_parent(parent: int) -> None:
    """Call it in the child. Only Linux has the means."""
    if sys.platform == "linux":
        from ctypes import CDLL

        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        if os.getppid() != parent:
            os._exit(1)


def complaint_of(command: list[str], folder: str) -> str | None:
    """Run a program in a folder; None if it succeeds."""
    import subprocess

    tie = partial(end_with_parent, os.getpid()) if sys.platform == "linux" else None
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, cwd=folder, preexec_fn=tie
    )
    if done.returncode == 0:
        return None
    return first_error(done.stderr.decode(errors="replace")) or "the program stopped"
