"""Checks many files in worker processes, so that a crash on one costs only that one."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing import active_children, get_context, parent_process
from threading import Thread
from typing import TYPE_CHECKING

from tosalint.cli.process.launch import describe_failure
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError, refusal
from tosalint.diagnostics.position import Position
from tosalint.driver.opening import check_file
from tosalint.driver.settings.values import Settings
from tosalint.mlir.guard import EndedError
from tosalint.mlir.process import Process

if TYPE_CHECKING:
    from tosalint.diagnostics.record import Diagnostic
_LARGEST_BATCH = 16
_MOST_GARBAGE = 500_000
"""The collector is off, so the graphs of earlier files pile up to this many objects."""


def _failure(path: str, cause: str) -> list[Diagnostic]:
    message = f"cannot check this file: {cause}"
    return [refusal(Code.UNREADABLE_FILE, message, Position(path)).diagnostic]


def _check(settings: Settings, path: str) -> list[Diagnostic]:
    try:
        return check_file(path, settings)
    except RequestError as error:
        return _failure(path, str(error))
    except Exception as error:
        return _failure(path, describe_failure(error))
    finally:
        if gc.get_count()[0] > _MOST_GARBAGE:
            gc.collect()


def _start_worker() -> None:
    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    # Without Python's handler, a worker that is interrupted ends with no traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=end_with_parent, daemon=True).start()


def _in_pool(paths: Sequence[str], settings: Settings, jobs: int) -> Iterator[list[Diagnostic]]:
    context = get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(min(jobs, len(paths)), context, _start_worker)
    batch = min(len(paths) // (8 * jobs) + 1, _LARGEST_BATCH)
    before, workers = _spent_by_children(), []
    try:
        results = pool.map(partial(_check, settings), paths, chunksize=batch)
        workers = active_children()
        yield from results
    except BrokenProcessPool:
        pool.shutdown()
        status, seconds = min((w.exitcode or 0 for w in workers), default=0), _spent_by_children()
        cause = EndedError(-status, seconds - before) if status < 0 else "its process has ended"
        raise BrokenProcessPool(cause) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _spent_by_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def check_files(paths: Sequence[str], settings: Settings, jobs: int) -> Iterator[list[Diagnostic]]:
    """The diagnostics of each file, in order."""
    Process.guard()
    done = suspects = 0
    while done < len(paths):
        # After a crash, the files that may have caused it are tried one at a time.
        alone, suspects = suspects > 0, max(suspects - 1, 0)
        try:
            for found in _in_pool(
                paths[done : done + 1] if alone else paths[done:], settings, jobs
            ):
                done += 1
                yield found
        except BrokenProcessPool as cause:
            if alone:
                yield _failure(paths[done], str(cause))
            done, suspects = done + alone, 0 if alone else _LARGEST_BATCH * jobs
