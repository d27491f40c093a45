"""The bulk of each hex weight stays on disk. The text has a gap with its number instead."""

from __future__ import annotations

import re
from binascii import hexlify
from collections.abc import Iterator
from typing import IO

CHUNK = 1 << 18
GAP = re.compile(r"\0(\d{1,9})\0")

Data = bytes | bytearray | memoryview


class Weights:
    def __init__(self, file: IO[bytes] | None = None) -> None:
        """`file` has the digits, and stays open. Without one they are put in a temporary file."""
        self._file, self._is_copy = file, file is None
        self._places: dict[str, list[int]] = {}
        self._last = [0, 0]
        self._added: dict[str, Data] = {}

    def __bool__(self) -> bool:
        return bool(self._places)

    def is_in(self, file: IO[bytes]) -> bool:
        return self._file is file

    def close(self) -> None:
        if self._file:
            self._file.close()

    def open_gap(self, offset: int) -> bytes:
        if self._is_copy:
            from tempfile import TemporaryFile

            self._file = self._file or TemporaryFile()  # noqa: SIM115 - see close()
            offset = self._file.tell()
        number = str(len(self._places))
        self._last = self._places[number] = [offset, 0]
        return f"\0{number}\0".encode()

    def gap_for(self, data: Data) -> str:
        """For the bytes of a new constant, which become digits only as they are written."""
        number = str(len(self._places))
        self._places[number], self._added[number] = [0, 2 * len(data)], data
        return f"\0{number}\0"

    def widen_gap(self, digits: memoryview) -> None:
        self._last[1] += len(digits)
        if self._is_copy and self._file:
            self._file.write(digits)

    def length(self, text: str) -> int:
        """That of a stretch of text as it is in the file."""
        numbers = (number for number in GAP.findall(text) if number in self._places)
        return len(text) + sum(self._places[n][1] - len(n) - 2 for n in numbers)

    def refilled(self, text: str) -> Iterator[bytes]:
        at = 0
        for gap in GAP.finditer(text) if self._places else ():
            if gap[1] in self._places:
                yield text[at : gap.start()].encode(errors="surrogateescape")
                yield from self._digits(gap[1])
                at = gap.end()
        yield text[at:].encode(errors="surrogateescape")

    def _digits(self, number: str) -> Iterator[bytes]:
        start, length = self._places[number]
        if number in self._added:
            data = memoryview(self._added[number])
            yield from (hexlify(data[at : at + CHUNK]).upper() for at in range(0, len(data), CHUNK))
        elif self._file:
            for offset in range(start, start + length, CHUNK):
                self._file.seek(offset)
                size = min(CHUNK, start + length - offset)
                if len(digits := self._file.read(size)) < size:
                    raise OSError(0, "the input file changed while it was in use")
                yield digits
