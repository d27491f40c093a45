"""Reads text in pieces, leaving out the bulk of each hex weight."""

from binascii import Error, unhexlify
from collections import Counter
from collections.abc import Iterable

from tosalint.graph.ops import MAX_SHAPE_LENGTH
from tosalint.source import limits
from tosalint.source.formats import decode
from tosalint.source.text import Gap, Source

_OPENING = b'"0x'
_HEX = b"0123456789abcdefABCDEF"
KEPT_DIGITS = 16 * MAX_SHAPE_LENGTH + 2
"""More than any constant that a rule reads, and even."""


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


class _Reader:
    def __init__(self, name: str, keep_weights: bool) -> None:
        self._name, self._keep_weights = name, keep_weights
        self._texts: list[str] = []
        self._gaps: list[Gap] = []
        self._plain: list[bytes] = []
        self._digits: list[bytes] = []
        self._skipped: int | None = None
        self._text_length = self._plain_bytes = 0
        self._endings: Counter[str] = Counter()
        self._encodings: set[str] = set()

    def feed(self, data: bytes, last: bool) -> bytes:
        """Take as much as can be decided now, and give back the rest."""
        at = search = 0
        while True:
            if self._skipped is not None:
                search = _hex_run(data, at, len(data))
                self._skipped += search - at
                if self._keep_weights:
                    self._digits.append(data[at:search])
                at = search
                if len(data) - at < 2 and not last:
                    return data[at:]
                self._close_gap()
            opening = data.find(_OPENING, search)
            search, limit = opening + len(_OPENING), opening + len(_OPENING) + KEPT_DIGITS
            if opening < 0 or limit > len(data):
                undecided = max(len(data) - len(_OPENING), at) if opening < 0 else opening
                end = len(data) if last else undecided
                self._keep(data[at:end])
                return data[end:]
            if _hex_run(data, search, limit) == limit:
                self._keep(data[at:limit])
                at, self._skipped = limit, 0

    def _keep(self, data: bytes) -> None:
        self._plain_bytes += len(data)
        if self._plain_bytes - KEPT_DIGITS * len(self._gaps) > limits.MAX_GRAPH_BYTES:
            raise limits.too_large(
                self._name, "the text apart from weights", limits.MAX_GRAPH_BYTES
            )
        self._plain.append(data)

    def _flush(self) -> None:
        data, self._plain = b"".join(self._plain), []
        head = data[:65536]
        crlf = head.count(b"\r\n")
        self._endings.update(
            {"\n": head.count(b"\n") - crlf, "\r\n": crlf, "\r": head.count(b"\r") - crlf}
        )
        text = decode(data)
        if not text.isascii():
            self._encodings.add("latin-1" if len(text) == len(data) else "utf-8")
        self._texts.append(text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text)
        self._text_length += len(self._texts[-1])

    def _close_gap(self) -> None:
        self._flush()
        digits = b"".join(self._digits).decode() if self._keep_weights else None
        self._gaps.append(Gap(self._text_length, self._skipped or 0, digits))
        self._digits, self._skipped = [], None

    def finish(self) -> Source:
        self._flush()
        # DOS tools end a file with Ctrl-Z, and some editors pad it with NULs.
        source = Source(self._name, "".join(self._texts).rstrip("\0\x1a"), self._gaps)
        source.newline = self._endings.most_common(1)[0][0]
        source.encoding = "latin-1" if self._encodings == {"latin-1"} else "utf-8"
        return source


def read_text(name: str, chunks: Iterable[bytes], keep_weights: bool) -> Source:
    """The chunks are UTF-8 without a byte-order mark."""
    reader, rest, size = _Reader(name, keep_weights), b"", 0
    for chunk in chunks:
        size += len(chunk)
        if size > limits.MAX_FILE_BYTES:
            raise limits.too_large(name, "the file's size", limits.MAX_FILE_BYTES)
        rest = reader.feed(rest + chunk, last=False)
    reader.feed(rest, last=True)
    return reader.finish()
