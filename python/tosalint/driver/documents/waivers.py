"""Comments that waive a code for one op."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from typing import NamedTuple

from tosalint.diagnostics.codes import UNREADABLE, Code
from tosalint.diagnostics.record import Diagnostic
from tosalint.diagnostics.text import suggestion
from tosalint.driver.documents.document import WAIVER_MARK
from tosalint.syntax.cursor import COMMENT, STRING
from tosalint.syntax.pieces import Piece
from tosalint.syntax.reader import Reader

_WAIVER = re.compile(rf"//[ \t]*({WAIVER_MARK})[ \t]*ignore\b[ \t]*(?:\[([^\]\n]*)\])?")
_FORM = "write it as `// tosalint: ignore[code, ...]`"


class _Waiver(NamedTuple):
    offset: int
    name: str


class WaiverComments:
    """They go by the line of an op's name, which also holds for a module made from the text."""

    def __init__(self, piece: Piece, reader: Reader) -> None:
        self._piece = piece
        self._all: list[_Waiver] = []
        self._by_line: dict[int | None, list[_Waiver]] = {}
        self._used: set[_Waiver] = set()
        ops = reader.root.walk()[reader.is_wrapped :]
        starts = [op.start for op in ops]
        for comment in re.finditer(rf"{STRING}|({COMMENT})", reader.text):
            for found in _WAIVER.finditer(reader.text, *comment.span()) if comment[1] else ():
                at, line_start = found.start(1), reader.text.rfind("\n", 0, found.start()) + 1
                waivers = [_Waiver(at, name.strip()) for name in (found[2] or "").split(",")]
                first, end = bisect_left(starts, line_start), bisect_left(starts, at)
                is_inside = end and not ops[end - 1].regions and ops[end - 1].end > line_start
                for op in ops[first:end] or ([ops[end - 1]] if is_inside else ops[end : end + 1]):
                    line = piece.source.line_of(piece.start + op.offset)
                    self._by_line.setdefault(line, []).extend(waivers)
                self._all += waivers

    def covers(self, line: int | None, code: Code) -> bool:
        found = [waiver for waiver in self._by_line.get(line, ()) if waiver.name == code]
        self._used.update(found)
        return bool(found) and code not in UNREADABLE

    def unused(self, unchecked: Container[str]) -> Iterator[Diagnostic]:
        """A waiver of a code that this run has not looked for may serve another run."""
        for waiver in self._all:
            offset, name = waiver
            if not name:
                message, help = "this waiver names no code", _FORM
            elif name not in list(Code):
                message = f"this waiver names '{name}', which is no code"
                help = suggestion(name, Code) or "`tosalint explain` lists the codes"
            elif name in UNREADABLE:
                message, help = f"'{name}' cannot be waived", "remove the waiver"
            elif waiver in self._used or name in unchecked:
                continue
            else:
                message, help = f"this waiver of '{name}' waives nothing", "remove it"
            position = self._piece.source.position(self._piece.start + offset)
            yield Diagnostic(message, position, Code.UNUSED_WAIVER, help=help)
