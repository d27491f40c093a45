"""Where results go: files that are replaced whole or not at all, and the terminal."""

from __future__ import annotations

import errno
import os
import signal
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.progress import stage
from tosalint.diagnostics.text import printable

if TYPE_CHECKING:
    from tosalint.diagnostics.record import Diagnostic


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def complain(diagnostics: Iterable[Diagnostic]) -> None:
    from tosalint.diagnostics.record import by_cause, full

    colour = wants_colour(sys.stderr)
    for diagnostic in by_cause(diagnostics):
        print(full(diagnostic, colour), file=sys.stderr)


def say(line: str, stream: TextIO | None = None) -> None:
    print(printable(line), file=stream or sys.stdout)


def print_json(document: object) -> None:
    import json

    # A CI runner obeys `##[` even inside a string; JSON reads the escape as the same character.
    print(json.dumps(document, indent=2).replace("##", r"#\u0023"))


def write_output(path: str, chunks: Iterable[bytes], made_from: str = "-") -> None:
    """A file that replaces its own input is on the disk first; any other can be made again."""
    if path in ("-", "/dev/stdout"):
        sys.stdout.flush()
        sys.stdout.buffer.writelines(chunks)
        return
    if os.path.basename(path) in ("", os.curdir, os.pardir):
        raise RequestError(f"cannot write '{path}': the output must be the name of a file")
    try:
        old = os.stat(path) if os.path.exists(path) else None
        is_descriptor = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/"))
        if is_descriptor or (old and not stat.S_ISREG(old.st_mode)):
            with open(path, "ab") as device:
                device.writelines(chunks)
        else:
            is_input = bool(old) and (
                not os.path.isfile(made_from) or os.path.samefile(made_from, path)
            )
            with _signals_held(), stage(f"writing {path}"):
                _replace(os.path.realpath(path), chunks, old, sync=is_input)
    except OSError as error:
        raise RequestError(f"cannot write '{path}': {error.strerror}") from None


@contextmanager
def _signals_held() -> Iterator[None]:
    """An interrupt waits until the temporary file is gone."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(
        signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
    )
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _is_interrupted() -> bool:
    pending = () if sys.platform == "win32" else signal.sigpending()
    return any(signal.getsignal(number) != signal.SIG_IGN for number in pending)


def _replace(path: str, chunks: Iterable[bytes], old: os.stat_result | None, sync: bool) -> None:
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = os.path.join(os.path.dirname(path), f".tosalint-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if old:
                os.chmod(temporary, stat.S_IMODE(old.st_mode))
            file.writelines(chunks)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        if old and hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(temporary, old.st_uid, old.st_gid)
        if not _is_interrupted():
            os.replace(temporary, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
