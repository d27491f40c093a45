"""Text in other encodings. Inside tosalint, and for MLIR, all text is UTF-8."""

from __future__ import annotations

import codecs
from collections.abc import Iterable
from itertools import chain
from json import detect_encoding

UTF8 = "utf-8"


def _recoded(chunks: Iterable[bytes], old: str, new: str) -> Iterable[bytes]:
    texts = codecs.iterdecode(chunks, old, "surrogateescape")
    return chunks if old == new else codecs.iterencode(texts, new, "surrogateescape")


def as_utf8(chunks: Iterable[bytes], head: bytes) -> Iterable[bytes]:
    """`head` is how the file starts. UTF-8 comes back as it is. Raises UnicodeError when read."""
    return _recoded(chunks, detect_encoding(head), UTF8)


def as_saved(chunks: Iterable[bytes], head: bytes) -> Iterable[bytes]:
    """The reverse of `as_utf8`."""
    encoding: str = detect_encoding(head)
    if head.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):  # Python would swap the order
        chunks, encoding = chain([codecs.BOM_UTF8], chunks), f"{encoding}-be"
    return _recoded(chunks, UTF8, encoding)
