"""Carries out a repair on the user's own text, so that comments, names and layout stay."""

import re
from collections.abc import Iterator

from tosalint.analysis.repairs import Existing, NewOp, Repair
from tosalint.graph.types import ShapeType, spell_tensor
from tosalint.source.pieces import Piece
from tosalint.source.respelling import as_keyword
from tosalint.source.scanning import Edit, Span, closing, items, skip_blank
from tosalint.source.statements import Statement, statement_at
from tosalint.source.text import Syntax

_RESULT = re.compile(r"%[\w.$-]+(?::1)?\s*=\s*$")
_TENSOR = re.compile(r"(?s)tensor\s*<\s*(?:(?:[\d?*]+)\s*x\s*)*(.*)>")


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
        text, end = self._text, self._span.end
        statement = statement_at(text, offset, end)
        assert statement is not None
        if repair.pad and (pad := statement.field("pad")):
            is_keyword = pad in statement.keywords
            yield Edit(
                *pad.span, as_keyword("pad", repair.pad) if is_keyword else f"pad = {repair.pad}"
            )
        if repair.new_ops:
            yield from self._insertions(repair, statement)

    def _insertions(self, repair: Repair, statement: Statement) -> Iterator[Edit]:
        text, end = self._text, self._span.end
        opening = skip_blank(text, skip_blank(text, statement.end) + 1)
        close = closing(text, opening, end) or end
        type_spans = items(text, Span(opening + 1, close))
        existing = [
            (text[slice(*name)], text[slice(*written)])
            for name, written in zip(statement.operands, type_spans, strict=True)
        ]
        made: list[tuple[str, str]] = []
        lines = []
        for op in repair.new_ops:
            operands = [
                existing[o.position] if isinstance(o, Existing) else made[o] for o in op.operands
            ]
            made.append((self._new_name(op), self._result_type(op, operands)))
            lines.append(self._spell(op, operands, *made[-1]) + self._location(close))
        head = statement.head.start
        result = _RESULT.search(text, max(head - 1000, 0), head)
        start = result.start() if result else head
        indent = text[text.rfind("\n", 0, start) + 1 : start]
        separator = f"\n{indent}" if not indent.strip() else " "
        yield Edit(start, start, "".join(line + separator for line in lines))
        for position, index in repair.operands.items():
            yield Edit(*statement.operands[position], made[index][0])
            yield Edit(*type_spans[position], made[index][1])

    def _result_type(self, op: NewOp, operands: list[tuple[str, str]]) -> str:
        if isinstance(op.result, ShapeType):
            return str(op.result)
        written = operands[0][1]
        while not (found := _TENSOR.fullmatch(written)):
            alias = re.search(
                rf"{re.escape(written)}\s*=\s*(![\w.$]+|tensor\s*<)", self._text[slice(*self._span)]
            )
            assert alias is not None
            start, written = self._span.start + alias.start(1), alias[1]
            if written.startswith("tensor"):
                written = self._text[start : (closing(self._text, start, self._span.end) or 0) + 1]
        return spell_tensor(op.result, found[1])

    def _location(self, after: int) -> str:
        """The window op's own `loc(...)`, so that the new ops lead back to the same layer."""
        found = re.compile(r"[^\n%]*?\b(loc)\(").match(self._text, after)
        close = closing(self._text, found.end() - 1, self._span.end) if found else None
        is_code = found and "//" not in found[0]
        return f" {self._text[found.start(1) : close + 1]}" if found and close and is_code else ""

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
