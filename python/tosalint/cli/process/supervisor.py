"""The MLIR library can abort on odd input. A parent process can still say so."""

import os
import signal
import sys
from contextlib import suppress

from tosalint.mlir.guard import EndedError, fork, wait


def go_on_in_a_child(name: str, failure: int) -> None:
    """Only the child returns. The parent exits with its status, or with `failure`."""
    if child := fork():
        os._exit(_wait(name, child, failure))


def _wait(name: str, child: int, failure: int) -> int:
    def pass_on(number: int, _: object) -> None:
        with suppress(ProcessLookupError):  # a terminal signals the child too, which may be gone
            os.kill(child, number)

    passed_on = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    for number in passed_on:
        signal.signal(number, pass_on)
    try:
        return wait(child)
    except EndedError as ending:
        if sys.stderr.isatty():
            print(file=sys.stderr, flush=True)  # the status line may still be there
        if ending.number in passed_on:
            return 128 + ending.number
        print(f"{name}: error: {ending}", file=sys.stderr, flush=True)
        return failure
