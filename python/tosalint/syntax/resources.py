"""Reads the `{-# ... #-}` at the end of a file."""

from __future__ import annotations

from collections.abc import Iterator

from tosalint.syntax import literals
from tosalint.syntax.attributes import AttributeReader, literal_at
from tosalint.syntax.cursor import ReadError, Span
from tosalint.tuples import NamedTuple

_KINDS = ("dialect_resources", "external_resources")


class Section(NamedTuple):
    span: Span
    is_external: bool
    """Whether it is that of another tool, which the bindings drop."""
    blobs: dict[str, int]
    """Where each blob of the builtin dialect is named."""


def _keys(reader: AttributeReader) -> Iterator[tuple[str, int]]:
    reader.expect("{")
    for _ in reader.each("}"):
        start, name = reader.next(), reader.name("a name")
        reader.expect(":")
        yield name, start


def read_sections(reader: AttributeReader) -> Iterator[Section]:
    for _ in reader.each("#-}"):
        start, kind = reader.next(), reader.word(" or ".join(_KINDS))
        if kind not in _KINDS:
            raise ReadError(start, f"expected {' or '.join(_KINDS)}, but found '{kind}'")
        reader.expect(":")
        blobs, is_external = {}, kind == _KINDS[1]
        for group, _ in _keys(reader):
            for name, offset in _keys(reader):
                begin = reader.next()
                if not (reader.take_word("true") or reader.take_word("false")):
                    reader.quoted()
                if group == "builtin" and not is_external:
                    value = reader.text[begin : reader.at]
                    with literal_at(begin):
                        literals.check_blob(value, reader.weights)
                    reader.blobs[name], blobs[name] = value, offset
        yield Section(Span(start, reader.at), is_external, blobs)


def length_faults(reader: AttributeReader, sections: list[Section]) -> list[ReadError]:
    """Upstream takes a resource of any length, and reads past its end later."""
    offsets = {name: offset for section in sections for name, offset in section.blobs.items()}
    faults = {}
    for name, use in reader.resource_uses:
        if name in offsets and use.type.is_static:
            blob, element = reader.blobs[name], use.type.element
            try:
                literals.check_blob_length(blob, use.count, element, reader.weights)
            except ValueError as error:
                faults[name] = ReadError(offsets[name], f"resource {name} {error}")
    return list(faults.values())
