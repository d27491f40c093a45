"""Edits between the syntaxes. They touch only what stands around a value, never the value."""

import re
from collections.abc import Iterator

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import refusal
from tosalint.diagnostics.text import listed
from tosalint.graph.ops import HIDDEN
from tosalint.source.keywords import ENUMS, KEYWORDS, NEWER_OPS, spelling
from tosalint.source.misprints import mend_empty_lists, mend_empty_yields
from tosalint.source.scanning import Edit, Span, edited, in_order, skip_blank
from tosalint.source.statements import Statement, statements
from tosalint.source.text import Source

_SINGLE_TYPE = re.compile(r":\s*(tensor<[^\n]*?>)(?=\s*(?:loc\(|//|\n|$))")


def to_parsable(source: Source, span: Span, hide: bool = False) -> tuple[list[Edit], bool]:
    """The edits that let the bindings parse the text, and whether it has the keyword syntax.

    With `hide`, the parser does not see whose attributes they are, and so cannot object to them.
    """
    edits: list[Edit] = []
    has_keywords, text = False, source.text
    for statement in statements(text, span):
        foreign = statement.name.startswith("tfl.")
        if not foreign:
            has_keywords |= bool(statement.keywords)
            edits += _enumerators(text, statement)
            edits += _plain_entries(text, statement, hide)
        needs_generic = statement.keywords or statement.name in NEWER_OPS or foreign
        is_op = statement.operands or statement.keywords or statement.dictionaries
        if needs_generic and is_op and not statement.generic:
            edits += _generic_head(text, statement)
            edits += _keywords_as_dictionary(source, statement, HIDDEN * hide)
            edits += _functional_type(text, statement) if foreign else []
    edits += [*mend_empty_lists(text, span), *mend_empty_yields(text, span)]
    # The parser's line numbers must stay those of the file.
    kept = [Edit(a, b, new + "\n" * text.count("\n", a, b)) for a, b, new in edits]
    return kept, has_keywords


def _enumerators(text: str, statement: Statement) -> Iterator[Edit]:
    for name, _, value in statement.entries:
        case = re.fullmatch(r'"?([A-Z][A-Z_\d]*)"?', text[slice(*value)]) if name in ENUMS else None
        if case and name in KEYWORDS.get(statement.name, ()):
            yield Edit(*value, case[1].join(spelling(name).dictionary))


def _plain_entries(text: str, statement: Statement, hide: bool) -> Iterator[Edit]:
    """Properties become plain attributes where the bindings would drop or refuse them."""
    own = [entry for entry in statement.entries if entry.name in KEYWORDS.get(statement.name, ())]
    if hide:
        yield from (Edit(entry.span.start, entry.span.start, HIDDEN) for entry in own)
    is_newer = statement.name in NEWER_OPS or statement.name == "tosa.cast"
    if own and (hide or is_newer) and text[statement.dictionaries[0].start] == "<":
        first, *rest = statement.dictionaries  # `<{a}> {b}` becomes `{a, b}`
        yield Edit(first.start, first.start + 1, "")
        if rest and statement.entries[-1].span.start > first.end:
            yield Edit(first.end - 2, rest[0].start + 1, ", ")
        else:
            yield Edit(first.end - 1, statement.end, "")


def _generic_head(text: str, statement: Statement) -> list[Edit]:
    if text.startswith("(", skip_blank(text, statement.head.end)):
        return [Edit(*statement.head, f'"{statement.name}"')]
    end = statement.operands_end
    return [Edit(*statement.head, f'"{statement.name}"('), Edit(end, end, ")")]


def _functional_type(text: str, statement: Statement) -> Iterator[Edit]:
    """TFLite prints one type where the operands and the result all have it."""
    if found := _SINGLE_TYPE.match(text, skip_blank(text, statement.end)):
        operands = ", ".join([found[1]] * len(statement.operands))
        yield Edit(found.start(1), found.start(1), f"({operands}) -> ")


def _keywords_as_dictionary(source: Source, statement: Statement, prefix: str) -> Iterator[Edit]:
    text, separator = source.text, "{"
    for name, span, value in statement.keywords:
        known = KEYWORDS.get(statement.name, [])
        if name not in known:
            help = f"it takes {listed(known)}" if known else None
            message = f"'{statement.name}' has no keyword '{name}'"
            raise refusal(Code.SYNTAX_ERROR, message, source.position(span.start), help)
        before, after = spelling(name).dictionary
        inner = value
        if spelling(name).keyword[0] == "([":
            inner = _inside_list(source, name, value)
            before = before if text[slice(*inner)].strip() else before.rstrip(": ")
        elif name == "axis" and ":" in text[slice(*value)]:
            after = ""
        yield Edit(span.start, inner.start, f"{separator}{prefix}{name} = {before}")
        yield Edit(inner.end, span.end, after)
        separator = ", "
    if statement.keywords and statement.dictionaries:
        opening = statement.dictionaries[0].start
        yield Edit(opening, opening + 1, ", " if statement.entries else "")
    elif statement.keywords:
        yield Edit(statement.end, statement.end, "}")


def _inside_list(source: Source, name: str, value: Span) -> Span:
    found = re.compile(r"(?s)\s*\[(.*)\]\s*").fullmatch(source.text, *value)
    if found is None:
        message = f"{name} needs a list in square brackets, as in {name}([1, 1])"
        raise refusal(Code.SYNTAX_ERROR, message, source.position(value.start))
    return Span(*found.span(1))


def to_keywords(source: Source) -> str:
    """Text that the bindings printed, in the keyword syntax and with its weights back in."""
    text, whole = source.text, Span(0, len(source.text))
    parts, at = [], 0

    def verbatim(span: Span) -> str:
        return edited(text, in_order(source.refills(span)), span)

    for statement in statements(text, whole):
        order = KEYWORDS.get(statement.name, [])
        fields = [field for name in order if (field := statement.field(name))]
        if not fields:
            continue
        operands = ", ".join(map(verbatim, statement.operands))
        words = [statement.name, operands, *(as_keyword(f.name, verbatim(f.value)) for f in fields)]
        if others := [verbatim(entry.span) for entry in statement.entries if entry not in fields]:
            words.append(f"{{{', '.join(others)}}}")
        parts += [verbatim(Span(at, statement.head.start)), " ".join(filter(None, words))]
        at = statement.end
    return "".join([*parts, verbatim(Span(at, whole.end))])


def as_keyword(name: str, value: str) -> str:
    """A dictionary's entry, in the keyword syntax."""
    around, (before, after) = spelling(name)
    if value.startswith("array<"):
        value = value[:-1].partition(":")[2].strip()
    elif value.startswith(before):
        value = value.removeprefix(before).removesuffix(after)
    return f"{name}{value.join(around)}"
