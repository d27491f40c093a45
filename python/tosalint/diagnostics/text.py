"""The words and lines that messages are made of."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice

from tosalint.diagnostics.position import Excerpt

_MOST_CANDIDATES = 300
MOST_SUGGESTIONS = 20
"""For one kind of mistake in a file."""
_STYLES = {"error": "1;31", "warning": "1;35", "note": "1;36", "help": "1;32", "place": "1"}
# CI runners obey `::name::` at the start of a line, and `##[name]` or `##vso[` anywhere in it.
_RUNNER_COMMAND = r"^\s*:(?=:)|#(?=#\w*\[)"


def printable(text: str) -> str:
    """One line that neither a terminal nor a CI runner takes for a command."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    return re.sub(_RUNNER_COMMAND, r"\g<0>\\", text) if "::" in text or "##" in text else text


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(items: list[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def suggestion(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The help for a misspelt name."""
    from difflib import get_close_matches

    # Comparing takes time, and a file may have many names and many mistakes.
    close = get_close_matches(word[:100], list(islice(known, _MOST_CANDIDATES)), 1, cutoff)
    return f"did you mean '{close[0]}'?" if close else None


def paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text


def headline(place: object, kind: str, message: str, colour: bool) -> str:
    where = paint(printable(f"{place}:"), "place", colour)
    return f"{where} {paint(f'{kind}:', kind, colour)} {printable(message)}"


def quoted(excerpt: Excerpt | None, kind: str, colour: bool) -> list[str]:
    if excerpt is None:
        return []
    indent = " " * len(printable(excerpt.text[: excerpt.start]))
    marker = paint("^" + "~" * (excerpt.length - 1), kind, colour)
    return [f"  {printable(excerpt.text)}", f"  {indent}{marker}"]
