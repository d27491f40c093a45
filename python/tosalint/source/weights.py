"""What the parser gets in place of weights that were left out, and the length of resources."""

import re
from math import prod

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import refusal
from tosalint.graph.types import element_named
from tosalint.source.scanning import COMMENT, STRING, Edit, Span, closing, edited
from tosalint.source.streaming import KEPT_DIGITS
from tosalint.source.text import Source

# Only types whose elements fill whole bytes have one right length.
_TYPE = r"\s*:\s*tensor<((?:\d{1,19}x)*)((?:[su]?i|b?f)(?:16|32|64)|[su]?i8|f8E\w+)>"
_DENSE_END = re.compile(rf'">{_TYPE}')
_NAME = rf"[\w.$-]+|{STRING}"
_RESOURCE_USE = rf"{COMMENT}|{STRING}|dense_resource<({_NAME})>{_TYPE}"
_RESOURCE = rf'(?m)(?:^|[{{,])\s*({_NAME})\s*:\s*"0x([^"\n]*+)"'
_ALIGNMENT_DIGITS = 8


def _digits(dims: str, element: str) -> int:
    return prod(map(int, dims.split("x")[:-1])) * element_named(element).bits // 4


def stand_ins(source: Source, span: Span) -> list[Edit]:
    """A splat for each weight of the right length; zeros for any other, for the parser to judge."""
    edits, text = [], source.text
    for offset, length, _ in source.gaps_in(span):
        start = offset - KEPT_DIGITS
        typed = _DENSE_END.match(text, offset)
        if not text.endswith('dense<"0x', 0, start):
            if not re.search(r':\s*"0x$', text[max(start - 16, 0) : start]):  # not a resource
                edits.append(Edit(offset, offset, "0" * length))
        elif typed and _digits(typed[1], typed[2]) == KEPT_DIGITS + length:
            edits.append(Edit(start + _digits("", typed[2]), offset, ""))
        else:
            edits.append(Edit(offset, offset, "0" * length))
    return edits


def _metadata(source: Source, span: Span) -> re.Match[str] | None:
    if source.text.find("{-#", *span) < 0:
        return None
    tokens = re.compile(rf"{STRING}|{COMMENT}|(\{{-#)").finditer(source.text, *span)
    return next((token for token in tokens if token[1]), None)


def external_resources(source: Source, span: Span) -> str:
    """The resources of other tools, which the bindings drop, as a section to append."""
    text, opening = source.text, _metadata(source, span)
    key = re.compile(r"\bexternal_resources\s*:\s*\{")
    found = key.search(text, opening.end(), span.end) if opening else None
    if found is None or (end := closing(text, found.end() - 1, span.end)) is None:
        return ""
    entry = Span(found.start(), end + 1)
    return f"\n{{-#\n  {edited(text, source.refills(entry), entry)}\n#-}}\n"


def check_resources(source: Source, span: Span) -> None:
    """The parser crashes on a resource that is cut short, and takes one of any length."""
    text, opening = source.text, _metadata(source, span)
    if opening is None:
        return
    section = opening.end()
    if text.find("#-}", section, span.end) < 0:
        last = source.position(max(text.rfind("\n", 0, span.end - 1) + 1, opening.start()))
        message = "the file is cut short inside its resources"
        raise refusal(Code.TRUNCATED_FILE, message, last, "copy or export it again")
    for token in re.compile(rf'{STRING}|{COMMENT}|"').finditer(text, section, span.end):
        if token[0] == '"':
            message = "this resource has no closing quote"
            raise refusal(Code.SYNTAX_ERROR, message, source.position(token.start()))
    blobs = {found[1]: found for found in re.compile(_RESOURCE).finditer(text, section, span.end)}
    for use in re.compile(_RESOURCE_USE).finditer(text, span.start, section):
        if use[1] and (blob := blobs.get(use[1])):
            found = source.true_length(Span(blob.start(2), blob.end(2) + 1)) - 1 - _ALIGNMENT_DIGITS
            if found != (wanted := _digits(use[2], use[3])):
                message = (
                    f"resource {use[1]} holds {found // 2} bytes, "
                    f"but tensor<{use[2]}{use[3]}> needs {wanted // 2}"
                )
                raise refusal(Code.SYNTAX_ERROR, message, source.position(blob.start(1)))
