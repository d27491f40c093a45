"""Runs the command of a user on files, and tells whether it fails in the same way."""

import re
import time
from collections.abc import Sequence
from subprocess import DEVNULL
from tempfile import TemporaryFile
from typing import IO

from tosalint.diagnostics.errors import RequestError
from tosalint.mlir.programs import spell_status, status_of

FIRST_SECONDS, LEAST_SECONDS, SLACK = 600.0, 30.0, 10
_MOST_BYTES = 1 << 24
"""Of each end of an output."""


def _text(file: IO[bytes]) -> str:
    size = file.seek(0, 2)
    file.seek(0)
    data = file.read(_MOST_BYTES)
    file.seek(max(size - _MOST_BYTES, len(data)))
    return (data + file.read()).decode(errors="replace")


class Failure:
    def __init__(self, words: Sequence[str], match: str | None, seconds: float | None) -> None:
        """With `seconds`, passing that limit is a way to fail. Raises RequestError."""
        if seconds is not None and not 0 < seconds < float("inf"):
            raise RequestError(
                f"--timeout is {seconds:g}, but must be a positive number of seconds"
            )
        try:
            self._pattern = None if match is None else re.compile(match, re.MULTILINE)
        except (re.error, OverflowError) as error:
            raise RequestError(f"--match is no regular expression: {error}") from None
        self._words = [*words] if any("{}" in word for word in words) else [*words, "{}"]
        self._given, self._seconds = seconds, seconds or FIRST_SECONDS
        self._status: int | None = None
        self.runs = 0

    def __str__(self) -> str:
        if self._status is None:
            return f"runs for more than {self._seconds:g} s"
        return spell_status(self._status)

    def _run(self, path: str) -> tuple[int | None, bool]:
        """The exit status, and whether the output matches."""
        self.runs += 1
        words = [word.replace("{}", path) for word in self._words]
        with TemporaryFile() as out, TemporaryFile() as err:
            streams = (out, err) if self._pattern else (DEVNULL, DEVNULL)
            try:
                status = status_of(words, self._seconds, *streams)
            except OSError as error:
                raise RequestError(f"cannot start '{words[0]}': {error.strerror}") from None
            pattern = self._pattern
            return status, not pattern or any(pattern.search(_text(file)) for file in (err, out))

    def learn(self, path: str, name: str) -> None:
        """From a copy of the named model. Raises RequestError unless the command fails on it."""
        start = time.monotonic()
        self._status, matches = self._run(path)
        said = f"on {name} the command {self}"
        if self._status is None and not self._given:
            raise RequestError(f"{said}; give --timeout, which also makes a hang the failure")
        if self._status == 0:
            raise RequestError(f"the command passes on {name}, so there is nothing to reduce")
        if not matches:
            raise RequestError(f"{said}, but prints nothing that --match finds")
        self._seconds = self._given or max(LEAST_SECONDS, SLACK * (time.monotonic() - start))

    def recurs(self, path: str) -> bool:
        return self._run(path) == (self._status, True)
