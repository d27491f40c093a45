"""A piece as the parser gets it, and the way back from the parser's positions to the file."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from tosalint.source import weights
from tosalint.source.pieces import Piece
from tosalint.source.scanning import COMMENT, STRING, Edit, closing, edited, in_order

_LOCATION = re.compile(rf"{STRING}|{COMMENT}|(?<![\w.#!@%^$-])(loc)\s*\(")


class Prepared(NamedTuple):
    piece: Piece
    edits: list[Edit]
    """None adds or removes a line."""

    @classmethod
    def of(cls, piece: Piece, edits: Sequence[Edit], with_weights: bool) -> "Prepared":
        source, span, _ = piece
        filling = source.refills(span) if with_weights else weights.stand_ins(source, span)
        return cls(piece, in_order([*edits, *filling]))

    def text(self) -> str:
        return edited(self.piece.source.text, self.edits, self.piece.span)

    def offset(self, line: int, column: int) -> int:
        """The place in the file for the parser's line and column, which counts bytes."""
        source, span, _ = self.piece
        at = max(source.line_start(source.line_of(span.start) + max(line, 1) - 1), span.start)
        left = max(column - 1, 0)
        for index in range(bisect_left(self.edits, at, key=lambda e: e.start), len(self.edits)):
            start, end, replacement = self.edits[index]
            if start - at > left or (plain := len(source.text[at:start].encode())) > left:
                break
            left -= plain + len(replacement)
            if left < 0:
                return start
            at = end
        passed = source.text[at : at + left].encode()[:left].decode(errors="ignore")
        return min(at + len(passed.partition("\n")[0]), span.end)


def without_locations(piece: Piece) -> list[Edit]:
    """Edits that drop each op's `loc(...)`, so that the parser reports its own position."""
    text, edits, at = piece.source.text, [], piece.span.start
    while found := _LOCATION.search(text, at, piece.span.end):
        at, before = found.end(), text[max(found.start() - 80, 0) : found.start()].rstrip()
        if found[1] and (close := closing(text, at - 1, piece.span.end)):
            at = close + 1
            if not before.endswith(("=", "[", ",", "(", "<")):  # there it is an attribute's value
                edits.append(
                    Edit(found.start(), at, re.sub(r"[^\n]", " ", text[found.start() : at]))
                )
    return edits
