"""Finds the parts of a TOSA op in text, in any of the three syntaxes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tosalint.source.scanning import COMMENT, STRING, Span, closing, items, skip_blank

_NAME = r"(?:tosa|tfl)\.[\w.]++"
_HEAD = re.compile(rf'"({_NAME})"(?=\s*\()|{STRING}|{COMMENT}|(?<![\w.#!@%^$-])({_NAME})')
_OPERAND = re.compile(r"%[\w.$-]++(?:#\d+)?")
_KEYWORD = re.compile(r"(\w++)\s*+[(<]")
_ENTRY = re.compile(rf"([\w.$]++|{STRING})\s*+=?")


class Field(NamedTuple):
    """`name(value)`, `name<value>` or `name = value`."""

    name: str
    span: Span
    value: Span


class Statement(NamedTuple):
    name: str
    head: Span
    generic: bool
    operands: list[Span]
    operands_end: int
    keywords: list[Field]
    dictionaries: list[Span]
    """`<{...}>` and `{...}`, with their brackets."""
    entries: list[Field]
    end: int
    """Where the attributes end; the types follow, unless the op has regions."""

    def field(self, name: str) -> Field | None:
        return next((f for f in (*self.keywords, *self.entries) if f.name == name), None)


def statements(text: str, span: Span) -> Iterator[Statement]:
    for head in _HEAD.finditer(text, *span):
        if found := _statement(text, head, span.end):
            yield found


def statement_at(text: str, offset: int, end: int) -> Statement | None:
    head = _HEAD.match(text, offset, end)
    return _statement(text, head, end) if head else None


def _statement(text: str, head: re.Match[str], end: int) -> Statement | None:
    name, at = head[1] or head[2], head.end()
    if name is None:
        return None
    operands = []
    if text.startswith("(", skip_blank(text, at)):
        opening = skip_blank(text, at)
        if (close := closing(text, opening, end)) is None:
            return None
        operands, at = items(text, Span(opening + 1, close)), close + 1
    else:
        comma = at
        while operand := _OPERAND.match(text, skip_blank(text, comma), end):
            operands.append(Span(*operand.span()))
            at, comma = operand.end(), skip_blank(text, operand.end()) + 1
            if text[comma - 1 : comma] != ",":
                break
    operands_end, keywords = at, []
    while not head[1] and (word := _KEYWORD.match(text, skip_blank(text, at), end)):
        close = closing(text, word.end() - 1, end)
        if close is None or word[1] == "loc":
            break
        at = close + 1
        keywords.append(Field(word[1], Span(word.start(), at), Span(word.end(), close)))
    dictionaries: list[Span] = []
    entries: list[Field] = []
    for bracket in ("<{", "{"):
        opening = skip_blank(text, at)
        if text.startswith(bracket, opening) and (close := closing(text, opening, end)):
            at = close + 1
            dictionaries.append(Span(opening, at))
            entries += _entries(text, Span(opening + len(bracket), at - len(bracket)))
    parts = (operands, operands_end, keywords, dictionaries, entries, at)
    return Statement(name, Span(*head.span()), bool(head[1]), *parts)


def _entries(text: str, inside: Span) -> Iterator[Field]:
    for item in items(text, inside):
        if key := _ENTRY.match(text, *item):
            yield Field(key[1], item, Span(min(skip_blank(text, key.end()), item.end), item.end))
