"""Opens whatever a user's tools wrote. All commands read through here."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from typing import BinaryIO

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import Position, refusal
from tosalint.source import limits
from tosalint.source.formats import BYTECODE, FLATBUFFER, sniff
from tosalint.source.streaming import read_text
from tosalint.source.text import Source

_CHUNK = 1 << 18


def display_name(path: str) -> str:
    return "<stdin>" if path == "-" else path


def read_source(path: str, keep_weights: bool) -> Source:
    """Read a file, or standard input for `-`. Raises DiagnosticError."""
    name = display_name(path)
    try:
        if path == "-" and sys.stdin is None:
            raise OSError(0, "standard input is closed")
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            if path != "-" and os.fstat(file.fileno()).st_size > limits.MAX_FILE_BYTES:
                raise limits.too_large(name, "the file's size", limits.MAX_FILE_BYTES)
            return _read(name, file, keep_weights)
    except OSError as error:
        message = f"cannot read this file: {error.strerror or error}"
        raise refusal(Code.UNREADABLE_FILE, message, Position(name)) from None


def _read(name: str, file: BinaryIO, keep_weights: bool) -> Source:
    head = file.read(_CHUNK)
    kind = sniff(name, head)
    if kind in (BYTECODE, FLATBUFFER):
        from tosalint.source import converters

        convert = converters.from_bytecode if kind == BYTECODE else converters.from_flatbuffer
        text, syntax = convert(name, head + file.read())
        source = read_text(name, [text], keep_weights)
        source.converted_to = syntax
        return source
    mark = "\ufeff".encode(kind)
    mark = mark if head.startswith(mark) else b""
    chunks: Iterator[bytes] = chain([head[len(mark) :]], iter(lambda: file.read(_CHUNK), b""))
    if kind != "utf-8":
        chunks = (text.encode() for text in codecs.iterdecode(chunks, kind, "replace"))
    source = read_text(name, chunks, keep_weights)
    source.encoding, source.mark = source.encoding if kind == "utf-8" else kind, mark
    return source
