"""Edits that take out of a text what its ops do not need."""

import re
from collections.abc import Iterator, Sequence

from tosalint.syntax.cursor import BLANK, COMMENT, STRING, SUFFIX, WORD
from tosalint.syntax.reader import Reader
from tosalint.syntax.resources import Section
from tosalint.syntax.source import Edit, edited

_REFERENCE = re.compile(
    rf"([#!]{SUFFIX})|dense_resource{BLANK}<{BLANK}({WORD}|{STRING})|{STRING}|{COMMENT}"
)
_COMMENT = re.compile(rf"{STRING}|({COMMENT})")
_PATH = re.compile(r"(?<![\w/])(?:~|[A-Za-z]:)?[/\\][\w.-]+[/\\]|\w[/\\][\w-]+\.[a-z]")
_REST_OF_LINE = re.compile(r"[ \t\r]*(?:\n|\Z)")
_NAME = re.compile(rf"{WORD}|{STRING}")
_EMPTY = re.compile(r"dialect_resources\s*:\s*\{\s*(?:builtin\s*:\s*\{\s*\}\s*)?\}")


def _removal(text: str, start: int, end: int) -> Edit:
    """With the blanks before it, and with its line if nothing else is there."""
    while start and text[start - 1] in " \t":
        start -= 1
    rest = _REST_OF_LINE.match(text, end)
    return Edit(start, rest.end() if rest and text[start - 1 : start] in "\n" else end, "")


def locations(reader: Reader) -> Iterator[Edit]:
    text = reader.text
    for op in reader.root.walk():
        if op.location:
            start = text.rfind(op.location, op.start, op.end)
            yield _removal(text, start, start + len(op.location))
    for use, written, location in reader.arguments.values():
        if location:
            start = text.find(location, (written.span or use.span).end)
            yield _removal(text, start, start + len(location))


def comments_with_paths(reader: Reader) -> Iterator[Edit]:
    for found in _COMMENT.finditer(reader.text):
        if found[1] and _PATH.search(found[1][2:]):
            yield _removal(reader.text, found.start(), found.start() + len(found[1].rstrip()))


def _references(text: str) -> set[str]:
    return {alias or blob.strip('"') for alias, blob in _REFERENCE.findall(text)}


def unused_definitions(
    reader: Reader, others: Sequence[Edit], *, keeps_external: bool
) -> Iterator[Edit]:
    """Drops the aliases and resources that nothing names once the other edits are made."""
    text, spans = reader.text, [*reader.definitions, *(s.span for s in reader.sections)]
    needed = _references(edited(text, [*others, *(Edit(*span, "") for span in spans)]))
    for span in reversed(reader.definitions):
        if text[slice(*span)].partition("=")[0].strip() in needed:
            needed |= _references(text[slice(*span)])
        else:
            yield _removal(text, *span)
    kept = [
        text[slice(*section.span)] * keeps_external
        if section.is_external
        else _with_blobs(reader, section, needed)
        for section in reader.sections
    ]
    yield from _sections(reader, kept)


def orphaned_resources(reader: Reader, others: Sequence[Edit]) -> Iterator[Edit]:
    """Drops the resources that lose their last use by the other edits."""
    text = reader.text
    if reader.blobs and (lost := _references(text) - _references(edited(text, others))):
        kept = [_with_blobs(reader, found, found.blobs.keys() - lost) for found in reader.sections]
        if any(not lost.isdisjoint(section.blobs) for section in reader.sections):
            yield from _sections(reader, kept)


def resources_of(reader: Reader, body: str) -> str:
    """The dialects' resources, with only the blobs that some printed ops use."""
    needed = _references(body)
    own = (_with_blobs(reader, found, needed) for found in reader.sections if not found.is_external)
    return "".join(f"\n{{-#\n  {text}\n#-}}\n" for text in own if text)


def _with_blobs(reader: Reader, section: Section, needed: set[str]) -> str:
    """The text of a section with only these of its blobs; none if that leaves it empty."""
    text, edits, entries = reader.text, list[Edit](), []
    for name, start in section.blobs.items():
        end = text.index(reader.blobs[name], start) + len(reader.blobs[name])
        written = _NAME.match(text, start)
        if name in needed or (written and written[0].strip('"') in needed):
            entries.append(text[start:end])
        edits = [Edit(edits[0].start if edits else start, end, "")]
    left = edited(text, [e._replace(text=",\n      ".join(entries)) for e in edits], *section.span)
    return "" if _EMPTY.fullmatch(left) else left


def _sections(reader: Reader, kept: Sequence[str]) -> Iterator[Edit]:
    """Writes each `{-# ... #-}` anew."""
    text, groups = reader.text, dict[int, list[str]]()
    for section, left in zip(reader.sections, kept, strict=True):
        groups.setdefault(text.rfind("{-#", 0, section.span.start), []).append(left)
    for start, texts in groups.items():
        end = text.index("#-}", start) + len("#-}")
        if any(texts):
            yield Edit(start, end, "{-#\n  " + ",\n  ".join(filter(None, texts)) + "\n#-}")
        else:
            yield _removal(text, start, end)
