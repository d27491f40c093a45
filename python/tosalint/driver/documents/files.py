"""Opens whatever a user's tools wrote. All commands read through here."""

from __future__ import annotations

import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import BinaryIO

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import refusal
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.progress import stage
from tosalint.formats.detection import FLATBUFFER, not_text, sniff
from tosalint.rules.core.registry import Registry
from tosalint.syntax import limits
from tosalint.syntax.encoding import as_utf8
from tosalint.syntax.source import Source
from tosalint.syntax.streaming import read_text
from tosalint.syntax.weights import CHUNK

BINARY_SUFFIXES = (".mlirbc", ".tosa")


def display_name(path: str) -> str:
    return "<stdin>" if path == "-" else path


def read_source(path: str) -> Source:
    """Read a file, or standard input for `-`. Close the result. Raises DiagnosticError."""
    name = display_name(path)
    try:
        if path == "-" and sys.stdin is None:
            raise OSError(0, "standard input is closed")
        with ExitStack() as opened, stage(f"opening {name}"):
            file = sys.stdin.buffer if path == "-" else opened.enter_context(open(path, "rb"))
            status = None if path == "-" else os.fstat(file.fileno())
            if status and status.st_size > limits.MAX_FILE_BYTES:
                raise limits.too_large(name, "the file's size", limits.MAX_FILE_BYTES)
            source = _read(name, file, can_seek=bool(status and stat.S_ISREG(status.st_mode)))
            if source.weights.is_in(file):
                opened.pop_all()
            return source
    except UnicodeError:
        raise not_text(name) from None
    except OSError as error:
        from tosalint.mlir.programs import NO_ROOM, no_room

        cause = no_room(error) if error.errno in NO_ROOM else error.strerror or error
        message = f"cannot read this file: {cause}"
        raise refusal(Code.UNREADABLE_FILE, message, Position(name)) from None


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    return iter(partial(file.read, CHUNK), b"")


def _read(name: str, file: BinaryIO, can_seek: bool) -> Source:
    head = file.read(CHUNK)
    if not head and name.lower().endswith(BINARY_SUFFIXES):
        help = "copy or export it again"
        raise refusal(Code.TRUNCATED_FILE, "this file is empty", Position(name), help)
    kind, chunks = sniff(name, head), chain([head], _chunks(file))
    if kind:
        source = _converted(name, kind, chunks)
    else:
        text = as_utf8(chunks, head)
        source = read_text(
            name, _unless_binary(name, text), file if can_seek and text is chunks else None
        )
    source.head = head[:8]
    return source


def _unless_binary(name: str, text: Iterable[bytes]) -> Iterator[bytes]:
    for number, chunk in enumerate(text):
        if number == 0 and re.search(rb"^\0|[\x01-\x08]", chunk[:512]):
            raise not_text(name)
        yield chunk


def _converted(name: str, kind: str, chunks: Iterator[bytes]) -> Source:
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from tosalint.formats import bytecode, flatbuffer

    with TemporaryDirectory() as folder:
        binary, text = Path(folder, "input"), Path(folder, "output")
        with binary.open("wb") as file:
            for chunk in chunks:
                if file.tell() + len(chunk) > limits.MAX_FILE_BYTES:  # a pipe has no size
                    raise limits.too_large(name, "the file's size", limits.MAX_FILE_BYTES)
                file.write(chunk)
        if kind == FLATBUFFER:
            flatbuffer.to_text(name, binary, text)
        else:
            schemas = Registry().schemas.items()
            needy = (
                op for op, schema in schemas if any(not f.optional for f in schema.fields.values())
            )
            syntax = bytecode.to_text(name, binary, text, needy)
        with text.open("rb") as file:
            source = read_text(name, _chunks(file))
    if kind == FLATBUFFER:
        source = Source(name, flatbuffer.as_written(source.saved), source.weights)
    source.converted_to = "keyword" if kind == FLATBUFFER else syntax
    return source
