"""Splits a file into the parts that are parsed one by one: test cases, or the dumps of a log."""

import re
from typing import NamedTuple

from tosalint.source.scanning import Span, skip_blank
from tosalint.source.text import Source, Syntax

_BANNER = r"// (?:-----//|\*\*\*) IR Dump (Before|After) (.*?) *(?://----- //|\*\*\*).*"
_BOUNDARY = re.compile(rf"(?m)^[ \t]*(?:{_BANNER}|// -----(?![-/]).*)$")
# In a printed dump, every line that starts in the first column looks like this.
_NOT_IR = re.compile(r'(?m)^(?![\s{}#!"^%)]|//|$|module\b|return\b|\w+\.[\w.]+(?:[ (]|$))')
_FINAL_OUTPUT = re.compile(r'(?m)^(?:\}|#).*\n\n+(?=#\w|module\b|"builtin\.module")')
_GENERIC_FRAME = re.compile(r'"(?:builtin\.module|func\.func)"\s*\(')
_TOSA_OP = re.compile(r"(?<![\w#!.])tosa\.\w++(?!\s*=)")
# The parser takes `mode = "BILINEAR"` for a string, and drops properties that it does not know.
_MISREAD = [
    re.compile(pattern)
    for pattern in (r'mode\s*=\s*"', r'block_size\s*=\s*"', r"argmin", r"input_unsigned = \w+\}>")
]


class Dump(NamedTuple):
    moment: str
    """"before" or "after"."""
    pass_name: str
    offset: int


class Piece(NamedTuple):
    source: Source
    span: Span
    dump: Dump | None = None

    @property
    def mentions_tosa(self) -> bool:
        return _TOSA_OP.search(self.source.text, *self.span) is not None

    @property
    def is_blank(self) -> bool:
        return skip_blank(self.source.text, self.span.start) >= self.span.end

    @property
    def plain_syntax(self) -> Syntax:
        """The syntax, given that no op has keywords."""
        generic = _GENERIC_FRAME.search(self.source.text, *self.span)
        return "generic" if generic else "dictionary"

    @property
    def may_be_misread(self) -> bool:
        """Whether the text might parse as it is, but not as what it means."""
        return any(pattern.search(self.source.text, *self.span) for pattern in _MISREAD)


def split(source: Source, at_markers: bool) -> list[Piece]:
    """Split at each IR dump's banner, and if asked to at each `// -----`."""
    text = source.text
    found = _BOUNDARY.finditer(text) if "// -----" in text or "*** IR Dump" in text else ()
    boundaries = [boundary for boundary in found if boundary[1] or at_markers]
    starts = [0, *(boundary.end() for boundary in boundaries)]
    ends = [*(boundary.start() for boundary in boundaries), len(text)]
    dumps = [None, *(Dump(b[1].lower(), b[2], b.start()) if b[1] else None for b in boundaries)]
    pieces = [
        Piece(source, Span(*span), dump) for *span, dump in zip(starts, ends, dumps, strict=True)
    ]
    if not any(dumps):
        return pieces
    # What the compiler prints in the end follows the last dump, with no banner.
    last = pieces[-1]
    if output := _FINAL_OUTPUT.search(text, *last.span):
        before, after = Span(last.span.start, output.end()), Span(output.end(), last.span.end)
        pieces[-1:] = [last._replace(span=before), Piece(source, after)]
    pieces = [piece._replace(span=_without_messages(text, piece.span)) for piece in pieces]
    return [piece for piece in pieces if piece.dump or not piece.is_blank]


def _without_messages(text: str, span: Span) -> Span:
    """A compiler's log has its own messages between the dumps."""
    noise = _NOT_IR.search(text, *span)
    return Span(span.start, noise.start()) if noise else span
