"""Reads text in pieces, leaving out the bulk of each hex weight."""

from __future__ import annotations

import re
from binascii import Error, unhexlify
from collections.abc import Iterable
from typing import IO

from tosalint.syntax import limits
from tosalint.syntax.cursor import COMMENT, STRING
from tosalint.syntax.source import Source
from tosalint.syntax.weights import Weights

_OPENING = b'"0x'
_HEX = b"0123456789abcdefABCDEF"
_COLOUR = r"\x1b\[[\d;]*[mK]"
KEPT_DIGITS = 256
"""More than a diagnostic quotes, and even."""


def _hex_run(data: bytes, start: int, end: int) -> int:
    """Where the pairs of hex digits from `start` end."""
    quote = data.find(b'"', start, end)
    end = end if quote < 0 else quote
    end -= (end - start) % 2
    try:
        unhexlify(memoryview(data)[start:end])  # the quickest way to test for hex digits
    except Error:
        end -= len(data[start:end].lstrip(_HEX))
        end -= (end - start) % 2
    return end


class _Sieve:
    def __init__(self, name: str, weights: Weights) -> None:
        self.kept = bytearray()
        self._name, self._weights = name, weights
        self._in_gap = False

    def feed(self, data: bytes, offset: int, last: bool) -> bytes:
        """Take as much as can be decided now, and give back the rest."""
        at = search = 0
        while True:
            if self._in_gap:
                search = _hex_run(data, at, len(data))
                self._weights.widen_gap(memoryview(data)[at:search])
                at = search
                if len(data) - at < 2 and not last:
                    return data[at:]
                self._in_gap = False
            opening = data.find(_OPENING, search)
            search, limit = opening + len(_OPENING), opening + len(_OPENING) + KEPT_DIGITS
            if opening < 0 or limit > len(data):
                undecided = max(len(data) - len(_OPENING), at) if opening < 0 else opening
                end = len(data) if last else undecided
                self._keep(memoryview(data)[at:end])
                return data[end:]
            if _hex_run(data, search, limit) == limit:
                self._keep(data[at:limit] + self._weights.open_gap(offset + limit))
                at, self._in_gap = limit, True

    def _keep(self, data: bytes | memoryview) -> None:
        self.kept += data
        if len(self.kept) > limits.MAX_GRAPH_BYTES:
            what = "the text apart from weights"
            raise limits.too_large(self._name, what, limits.MAX_GRAPH_BYTES)


def _without_colours(text: str) -> str:
    """A log may have them anywhere. In other files, those in comments are the user's text."""
    if "\x1b" in text and any(re.findall(rf"{STRING}|{COMMENT}|({_COLOUR})", text)):
        return re.sub(_COLOUR, "", text)
    return text


def read_text(name: str, chunks: Iterable[bytes], file: IO[bytes] | None = None) -> Source:
    """The chunks are UTF-8. If they are the very bytes of `file`, the source keeps that open."""
    weights = Weights(file)
    sieve, rest, size = _Sieve(name, weights), b"", 0
    for chunk in chunks:
        offset, size = size - len(rest), size + len(chunk)
        if size > limits.MAX_FILE_BYTES:
            raise limits.too_large(name, "the file's size", limits.MAX_FILE_BYTES)
        rest = sieve.feed(rest + chunk, offset, last=False)
    sieve.feed(rest, size - len(rest), last=True)
    return Source(name, _without_colours(sieve.kept.decode("utf-8", "surrogateescape")), weights)
