"""Carries out a repair on the user's own text, so that comments, names and layout stay."""

import re
from collections.abc import Iterator

from tosalint.analysis.repairs import Existing, NewOp, Repair
from tosalint.graph.types import ShapeType, spell_tensor
from tosalint.source.pieces import Piece
from tosalint.source.respelling import as_keyword
from tosalint.source.scanning import COMMENT, Edit, Span, closing, edited, items, skip_blank
from tosalint.source.statements import Statement, statement_at
from tosalint.source.text import Syntax

_RESULT = re.compile(rf"%[\w.$-]+(?::1)?\s*=(?:\s|{COMMENT}\n)*+\Z")
_ALIAS = re.compile(r"![\w$-]+")
_DIMS = re.compile(r"tensor\s*<\s*(?:[\d?*]+\s*x\s*)*")


class TextRepairer:
    def __init__(self, piece: Piece, syntax: Syntax) -> None:
        self._text, self._span, self._syntax = piece.source.text, piece.span, syntax
        self._taken = set(re.findall(r"%[\w.$-]+", self._text[slice(*piece.span)]))
        self._count = 0

    def _new_name(self, op: NewOp) -> str:
        while True:
            self._count += 1
            name = f"%{op.name.removeprefix('tosa.')}_{self._count}"
            if name not in self._taken:
                return name

    def edits(self, repair: Repair, offset: int) -> Iterator[Edit]:
        """`offset` is that of the op's name."""
        statement = statement_at(self._text, offset, self._span.end)
        assert statement is not None
        if repair.pad and (pad := statement.field("pad")):
            is_keyword = pad in statement.keywords
            yield Edit(
                *pad.span, as_keyword("pad", repair.pad) if is_keyword else f"pad = {repair.pad}"
            )
        if repair.new_ops:
            yield from self._insertions(repair, statement)

    def _insertions(self, repair: Repair, statement: Statement) -> Iterator[Edit]:
        text, head = self._text, statement.head.start
        signature = skip_blank(text, skip_blank(text, statement.end) + 1)
        opening = self._behind_aliases(signature)
        close = self._closing(opening)
        type_spans = items(text, Span(opening + 1, close))
        existing = [
            (text[slice(*name)], text[slice(*written)])
            for name, written in zip(statement.operands, type_spans, strict=True)
        ]
        made: list[tuple[str, str]] = []
        lines, location = [], self._location(close if opening == signature else signature)
        for op in repair.new_ops:
            operands = [
                existing[o.position] if isinstance(o, Existing) else made[o] for o in op.operands
            ]
            made.append((self._new_name(op), self._result_type(op, type_spans)))
            lines.append(self._spell(op, operands, *made[-1]) + location)
        result = _RESULT.search(text, max(head - 1000, 0), head)
        start = result.start() if result else head
        indent = text[text.rfind("\n", 0, start) + 1 : start]
        separator = " " if indent.strip() else f"\n{indent}"
        yield Edit(start, start, "".join(line + separator for line in lines))

        replaced = sorted(repair.operands.items())
        yield from (Edit(*statement.operands[n], made[index][0]) for n, index in replaced)
        types = [Edit(*type_spans[n], made[index][1]) for n, index in replaced]
        if opening == signature:
            yield from types
        elif alias := _ALIAS.match(text, signature):  # other ops may share it, so spell it out
            yield Edit(*alias.span(), edited(text, types, Span(opening, text.find("\n", close))))

    def _closing(self, opening: int) -> int:
        return closing(self._text, opening, self._span.end) or self._span.end

    def _behind_aliases(self, at: int) -> int:
        """Where the type that starts here is spelled out."""
        while alias := _ALIAS.match(self._text, at):
            definition = re.compile(rf"{re.escape(alias[0])}\s*=\s*")
            if (found := definition.search(self._text, self._span.start, at)) is None:
                break
            at = found.end()
        return at

    def _result_type(self, op: NewOp, operand_types: list[Span]) -> str:
        if isinstance(op.result, ShapeType):
            return str(op.result)
        source = op.operands[0]
        assert isinstance(source, Existing)
        start = self._behind_aliases(operand_types[source.position].start)
        inside = self._text[start : self._closing(start)]
        return spell_tensor(op.result, _DIMS.sub("", inside, count=1))

    def _location(self, after: int) -> str:
        """The window op's own `loc(...)`, so that the new ops lead back to the same layer."""
        found = re.compile(r"[^\n%/]*?\b(loc)\(").match(self._text, after)
        return (
            f" {self._text[found.start(1) : self._closing(found.end() - 1) + 1]}" if found else ""
        )

    def _spell(self, op: NewOp, operands: list[tuple[str, str]], name: str, result: str) -> str:
        names, types = (", ".join(operand[n] for operand in operands) for n in (0, 1))
        entries = ", ".join(f"{key} = {value}" for key, value in op.attributes.items())
        if self._syntax == "generic":
            words = [f'"{op.name}"({names})', entries and f"<{{{entries}}}>"]
        elif self._syntax == "keyword":
            words = [op.name, names, *(as_keyword(*entry) for entry in op.attributes.items())]
        else:
            words = [op.name, names, entries and f"{{{entries}}}"]
        return f"{name} = {' '.join(filter(None, words))} : ({types}) -> {result}"
