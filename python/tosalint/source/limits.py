"""The limits on input that are checked before parsing. docs/inputs.md lists all of them."""

import re

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import DiagnosticError, Position, refusal
from tosalint.graph.ops import MAX_RANK
from tosalint.source.scanning import COMMENT, STRING, Span, depths
from tosalint.source.text import Source

MAX_FILE_BYTES = 8 * 2**30
MAX_GRAPH_BYTES = 256 * 2**20
"""Of the text apart from hex weights."""
MAX_BRACKETS = 1000

_TO_SKELETON = bytes.maketrans(b"[{<]}>", b"((()))")
_NOT_SKELETON = bytes(set(range(256)) - set(b"()[]{}<>x"))
_HIGH_RANK = rf"{STRING}|{COMMENT}|(<(?:\s*+[\d?]++\s*+x){{{MAX_RANK + 1}}})"


def too_large(name: str, what: str, limit: int) -> DiagnosticError:
    size = f"{limit >> 30} GiB" if limit >> 30 else f"{limit >> 20} MiB"
    help = "print the model with --mlir-elide-elementsattrs-if-larger=1024, or split it"
    return refusal(
        Code.LIMIT_EXCEEDED, f"{what} is above the limit of {size}", Position(name), help
    )


def check_structure(source: Source, span: Span) -> None:
    """Refuse what would overflow the parser's stack, or take it quadratic time."""
    text = source.text[span.start : span.end].encode().replace(b"->", b"")
    # The skeleton is quick to make but counts brackets in strings, so a scan has the last word.
    skeleton = text.translate(_TO_SKELETON, _NOT_SKELETON)
    if _may_be_too_deep(skeleton.replace(b"x", b"")):
        for offset, depth in depths(source.text, *span):
            if depth > MAX_BRACKETS:
                message = f"nesting is deeper than the limit of {MAX_BRACKETS} brackets"
                raise refusal(Code.LIMIT_EXCEEDED, message, source.position(offset))
    if b"x" * (MAX_RANK + 1) in skeleton:
        for found in re.compile(_HIGH_RANK).finditer(source.text, *span):
            if found[1]:
                message = f"this type's rank is above the limit of {MAX_RANK}"
                raise refusal(Code.LIMIT_EXCEEDED, message, source.position(found.start()))


def _may_be_too_deep(brackets: bytes) -> bool:
    peeled = 16
    for _ in range(peeled):
        brackets = brackets.replace(b"()", b"")
    return brackets.count(b"(") + peeled > MAX_BRACKETS
