"""Spells what stands before the body of a function or module, in the custom form."""

import re
from collections.abc import Sequence

from tosalint.graph.ops import Op
from tosalint.syntax.cursor import COMMENT, STRING
from tosalint.syntax.spelling import spell_dictionary, spell_name

ARGUMENT_NOTES, RESULT_NOTES = "arg_attrs", "res_attrs"
OF_HEAD = ("sym_name", "sym_visibility", "function_type", ARGUMENT_NOTES, RESULT_NOTES)
NO_NOTES = "{}"


def notes_on(function: Op, side: str, count: int) -> list[str]:
    """The text of the dictionary of each argument or result."""
    text, found, starts = function.template.spelled.get(side, ""), [], []
    for token in re.finditer(rf"{STRING}|{COMMENT}|[{{}}]", text):
        if token[0] == "{":
            starts.append(token.start())
        elif token[0] == "}":
            start = starts.pop()
            found += [] if starts else [text[start : token.end()]]
    return found if len(found) == count else [NO_NOTES] * count


def _noted(function: Op, side: str, texts: Sequence[str]) -> list[str]:
    pairs = zip(texts, notes_on(function, side, len(texts)), strict=True)
    return [text if notes == NO_NOTES else f"{text} {notes}" for text, notes in pairs]


def spell_head(op: Op, word: str, arguments: Sequence[tuple[str, str | None]]) -> str:
    """From the op's name, which is `word`, to its brace. An argument comes with its location."""
    visibility = op.attributes.get("sym_visibility")
    name = "" if op.symbol is None else f"@{spell_name(op.symbol)}"
    own = OF_HEAD if op.signature else OF_HEAD[:1]
    words = [word, visibility if op.signature and isinstance(visibility, str) else "", name]
    if op.signature:
        noted = _noted(op, ARGUMENT_NOTES, [text for text, _ in arguments])
        pairs = zip(noted, arguments, strict=True)
        words[-1] += f"({', '.join(f'{text} {at}' if at else text for text, (_, at) in pairs)})"
        types = [written.text for written in op.signature.results]
        results = _noted(op, RESULT_NOTES, types)
        is_bare = len(types) == 1 and results == types and not types[0].startswith("(")
        words += ["->", types[0] if is_bare else f"({', '.join(results)})"] if types else []
    if others := spell_dictionary(op.template, [n for n in op.attributes if n not in own]):
        words.append(f"attributes{others}")
    return " ".join([*filter(None, words), "{"])
