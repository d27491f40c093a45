"""Where each value, block, symbol and alias is defined and used. It goes by the text's tokens, so
it also holds in a statement that could not be read."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tosalint.graph.ops import Op, Value
from tosalint.syntax.cursor import COMMENT, STRING, SUFFIX, WORD, Span
from tosalint.syntax.reader import Reader
from tosalint.syntax.spelling import spell_name

_TOKEN = re.compile(
    rf"{STRING}|{COMMENT}|([%^#!]{SUFFIX}|@(?:{WORD}|{STRING}))(?:#([0-9]{{1,9}}))?"
)


class Definition(NamedTuple):
    span: Span
    scope: Span
    values: Sequence[Value] = ()
    """Those that the name stands for."""


class Mention(NamedTuple):
    span: Span
    name: str
    member: int | None
    """The 1 of `%results#1`."""


class Names:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._mentions = list(self._mentions_in(0, len(reader.text)))
        self._definitions: dict[str, list[Definition]] = {}
        whole = Span(0, len(reader.text))
        for span in reader.definitions:
            self._define(next(self._mentions_in(*span)), whole)
        for op in reader.root.walk():
            for region in filter(None, op.regions):
                scope = Span(region[0].start, region[-1].end)
                for block in region:
                    if block.label:
                        self._define(next(self._mentions_in(block.start, block.body)), scope)
                    for value in block.arguments:
                        use = reader.arguments[value].use
                        self._define(Mention(use.span, use.name, None), scope, [value])
                    for inner in block.ops:
                        self._define_by(inner, scope)
        self._at = {d.span.start: d for found in self._definitions.values() for d in found}
        for found in self._definitions.values():
            found.sort(key=lambda definition: (definition.scope.start, -definition.span.start))

    def _mentions_in(self, start: int, end: int) -> Iterator[Mention]:
        for found in _TOKEN.finditer(self._reader.text, start, end):
            if name := found[1]:
                name = f"@{name[2:-1]}" if re.fullmatch(f'@"{WORD}"', name) else name
                yield Mention(Span(*found.span(1)), name, int(found[2]) if found[2] else None)

    def _define(self, mention: Mention, scope: Span, values: Sequence[Value] = ()) -> None:
        found = Definition(mention.span, scope, values)
        self._definitions.setdefault(mention.name, []).append(found)

    def _define_by(self, op: Op, scope: Span) -> None:
        groups: dict[str, list[Value]] = {}
        for value in op.results:
            groups.setdefault((value.name or "").partition("#")[0], []).append(value)
        for mention in self._mentions_in(op.start, op.offset):
            if mention.name in groups:
                self._define(mention, scope, groups[mention.name])
        if op.symbol is not None:
            self._define(Mention(self.symbol_span(op), f"@{spell_name(op.symbol)}", None), scope)

    def symbol_span(self, op: Op) -> Span:
        if op.template.is_unread:
            spans = (m.span for m in self._mentions_in(op.offset, op.end) if m.name[0] == "@")
            return next(spans, Span(op.offset, op.offset))
        statement = self._reader.statement(op)
        place = statement.places.get("sym_name")
        return place.span if place else statement.name_span

    def mention_at(self, offset: int) -> Mention | None:
        index = bisect_right(self._mentions, offset, key=lambda mention: mention.span.start)
        found = self._mentions[index - 1] if index else None
        suffix = len(f"#{found.member}") if found and found.member is not None else 0
        return found if found and offset <= found.span.end + suffix else None

    def definition(self, mention: Mention) -> Definition | None:
        at, found = mention.span.start, self._definitions.get(mention.name, [])
        if at in self._at:
            return self._at[at]
        # Of the scopes that are open here, the innermost has started last.
        last = bisect_right(found, at, key=lambda definition: definition.scope.start)
        return next((found[n] for n in reversed(range(last)) if at < found[n].scope.end), None)

    def uses(self, mention: Mention) -> list[Span]:
        """Of the same thing, without its definition."""
        wanted = self.definition(mention)
        alike = (other for other in self._mentions if wanted and other.name == mention.name)
        return [
            m.span for m in alike if self.definition(m) is wanted and m.span.start not in self._at
        ]

    def results(self) -> Iterator[Definition]:
        """The definitions of values."""
        return (definition for definition in self._at.values() if definition.values)
