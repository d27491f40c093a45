"""Text that upstream prints, but that the bindings cannot parse."""

import re
from collections.abc import Iterator

from tosalint.source.scanning import COMMENT, STRING, Edit, Span

NO_NAMES = "[none]"

_TARGET = rf"{STRING}|{COMMENT}|(#tosa\.target_env<[^<>]*>)"
_EMPTY_YIELD = (
    rf"{STRING}|{COMMENT}|(?<![\w.])(tosa\.yield) *(?:\{{.*\}})? *(:?)(?=\s*(?:loc\(|\}}|//))"
)


def mend_empty_lists(text: str, span: Span) -> Iterator[Edit]:
    """A target's list of extensions may be empty."""
    if text.find("#tosa.target_env", *span) >= 0:
        for found in re.compile(_TARGET).finditer(text, *span):
            lists = re.compile(r"\[\s*\]").finditer(text, *found.span()) if found[1] else ()
            yield from (Edit(*empty.span(), NO_NAMES) for empty in lists)


def may_have_empty_yields(printed: bytes) -> bool:
    return re.search(rb"tosa\.yield +[:{]", printed) is not None


def mend_empty_yields(text: str, span: Span) -> Iterator[Edit]:
    """A yield of no values has only the generic form."""
    if text.find("tosa.yield", *span) >= 0:
        for found in re.compile(_EMPTY_YIELD).finditer(text, *span):
            if found[1]:
                yield Edit(*found.span(1), '"tosa.yield"()')
                yield Edit(*found.span(2), " : () -> ()")
