"""`tosalint reduce`."""

import os
import shutil
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from tosalint.cli.output import say, write_output
from tosalint.cli.process.failure import Failure
from tosalint.cli.rewriting import binary_kind
from tosalint.cli.settings import settings_for
from tosalint.diagnostics.errors import DiagnosticError, RequestError
from tosalint.diagnostics.progress import stage
from tosalint.diagnostics.text import counted, listed
from tosalint.driver.opening import open_module
from tosalint.driver.parts import Whole, part_as
from tosalint.driver.reducing import Reducer
from tosalint.formats.detection import sniff
from tosalint.syntax.source import Source

_INTERRUPTS = [
    number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")
]


class _Interrupt(BaseException):
    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def _interruptible() -> Iterator[None]:
    """The first signal raises. A terminal's comes twice, so the others are ignored."""

    def interrupt(number: int, _: object) -> None:
        for other in _INTERRUPTS:
            signal.signal(other, signal.SIG_IGN)
        raise _Interrupt(number)

    heeded = [number for number in _INTERRUPTS if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, interrupt) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            if signal.getsignal(number) is interrupt:
                signal.signal(number, handler)


def _check_output(path: str, source: Source) -> None:
    """Before the work, which can be long."""
    if binary_kind(path, source) not in (None, sniff(source.name, source.head)):
        raise RequestError(f"cannot write '{path}': the result has FILE's format, or is text")
    folder = os.path.dirname(os.path.realpath(path))
    is_free = os.access(path, os.W_OK) if os.path.exists(path) else os.access(folder, os.W_OK)
    if path != "-" and (os.path.isdir(path) or not is_free):
        raise RequestError(f"cannot write '{path}': it is no file in a folder that can be written")


class _Candidates:
    """Each has the model's name and format, in a folder where the command can do no harm."""

    def __init__(self, whole: Whole, failure: Failure) -> None:
        self._whole, self._failure, self._source = whole, failure, whole.document.piece.source
        self._kind = sniff(self._source.name, self._source.head)

    @contextmanager
    def _file(self, text: Source | None) -> Iterator[str]:
        """Without a text, a copy of the very file."""
        is_file = os.path.isfile(self._source.name)
        with TemporaryDirectory(prefix="tosalint-", ignore_cleanup_errors=True) as folder:
            path = os.path.join(
                folder, os.path.basename(self._source.name) if is_file else "in.mlir"
            )
            if text is None and is_file and self._kind and not self._whole.settings.input_shapes:
                shutil.copyfile(self._source.name, path)
            else:
                chunks = part_as(text or self._whole.text(), self._kind, self._whole.settings)
                with open(path, "wb") as file:
                    file.writelines(chunks)
            yield path

    def learn(self) -> None:
        with self._file(None) as path, stage("running the command on the whole model"):
            self._failure.learn(path, self._source.name)

    def fails(self, text: Source) -> bool:
        try:
            with self._file(text) as path:
                return self._failure.recurs(path)
        except DiagnosticError:  # the model's format cannot hold this candidate
            return False


def _report(reducer: Reducer, failure: Failure, is_interrupted: bool) -> None:
    before, after = reducer.counts()
    done = f"{'interrupted: ' * is_interrupted}reduced {counted(before, 'op')} to {after}"
    say(f"{done} in {counted(failure.runs, 'run')}; the command still {failure}", sys.stderr)
    if revealed := reducer.revealed():
        why = "" if is_interrupted else ", as the failure needs them"
        say(f"the result has some of the model's {listed(revealed)}{why}", sys.stderr)
    if not after:
        say("it fails so without any op; give --match for the failure that you mean", sys.stderr)


def run(options: Namespace) -> int:
    failure = Failure(options.words, options.match, options.timeout)
    settings = settings_for(options, options.file)
    with open_module(options.file, settings) as (document, driver):
        whole, source = Whole(document, driver), document.piece.source
        _check_output(options.output, source)
        candidates = _Candidates(whole, failure)
        reducer = Reducer(whole, lambda _, text: candidates.fails(text))
        status, has_failed = 0, False
        try:
            with _interruptible():
                candidates.learn()
                has_failed = True
                with stage(lambda: f"run {failure.runs}, {reducer.counts()[1]} ops left"):
                    reducer.run()
        except _Interrupt as interrupt:
            status = 128 + interrupt.number
        if has_failed:
            chunks = part_as(reducer.smallest(), binary_kind(options.output, source), settings)
            write_output(options.output, chunks, source.name)
            _report(reducer, failure, is_interrupted=bool(status))
    return status
