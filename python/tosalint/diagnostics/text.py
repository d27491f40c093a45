"""Diagnostics as text for people."""

import re

from tosalint.diagnostics.record import Diagnostic, Excerpt, position_of

_STYLES = {"error": "1;31", "warning": "1;35", "note": "1;36", "help": "1;32", "place": "1"}
# CI runners obey `::name::` at the start of a line, and `##[name]` or `##vso[` anywhere in it.
_RUNNER_COMMAND = re.compile(r"^\s*:(?=:)|#(?=#\w*\[)")


def printable(text: str) -> str:
    """One line that neither a terminal nor a CI runner takes for a command."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    return _RUNNER_COMMAND.sub(r"\g<0>\\", text)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(items: list[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text


def _headline(place: object, kind: str, message: str, colour: bool) -> str:
    where = _paint(printable(f"{place}:"), "place", colour)
    return f"{where} {_paint(f'{kind}:', kind, colour)} {printable(message)}"


def _quoted(excerpt: Excerpt | None, kind: str, colour: bool) -> list[str]:
    if excerpt is None:
        return []
    indent = " " * len(printable(excerpt.text[: excerpt.start]))
    marker = _paint("^" + "~" * (excerpt.length - 1), kind, colour)
    return [f"  {printable(excerpt.text)}", f"  {indent}{marker}"]


def concise(diagnostic: Diagnostic, colour: bool = False) -> str:
    message = f"{diagnostic.message} [{diagnostic.code}]"
    return _headline(position_of(diagnostic), diagnostic.severity, message, colour)


def full(diagnostic: Diagnostic, colour: bool = False) -> str:
    lines = [concise(diagnostic, colour)]
    lines += _quoted(position_of(diagnostic).excerpt, diagnostic.severity, colour)
    lines += [f"  {printable(detail)}" for detail in diagnostic.details]
    for note in diagnostic.notes:
        position = position_of(note)
        if position.path is None:
            lines.append(f"{_paint('note:', 'note', colour)} {printable(note.message)}")
        else:
            lines.append(_headline(position, "note", note.message, colour))
            lines += _quoted(position.excerpt, "note", colour)
    if diagnostic.help:
        lines.append(f"{_paint('help:', 'help', colour)} {printable(diagnostic.help)}")
    return "\n".join(lines)
