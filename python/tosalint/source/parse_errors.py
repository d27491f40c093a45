"""Turns the parser's complaint into a cause and a next step."""

import re
import unicodedata
from difflib import get_close_matches

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import DiagnosticError, refusal
from tosalint.rules import RULES
from tosalint.source.pieces import Piece
from tosalint.source.scanning import depths

_MOST_CHARACTERS = 300
_UNKNOWN_OP = re.compile(r"custom op '(.+?)' is unknown|Dialect .* not found for custom op '(.+?)'")


def _is_cut_short(piece: Piece, offset: int) -> bool:
    """Whether the parser ran into the end of the text, with something still open."""
    text, (start, end) = piece.source.text, piece.span
    last_line = text.rfind("\n", start, start + len(text[start:end].rstrip())) + 1
    if offset < last_line:
        return False
    still_open = [0, *(depth for _, depth in depths(text, start, end))][-1] > 0
    ends_abruptly = not text[start:end].endswith("\n")
    at_the_end = len(text[offset:end].split()) <= 1
    in_aliases = text.startswith("#", last_line)
    return (still_open and at_the_end) or ((still_open or in_aliases) and ends_abruptly)


def explain_parse_error(piece: Piece, offset: int, message: str) -> DiagnosticError:
    source, text = piece.source, piece.source.text
    position = source.position(offset)
    message = message if len(message) <= _MOST_CHARACTERS else f"{message[:_MOST_CHARACTERS]} ..."
    message = re.sub(r"^custom op ('.+?') (?=\1 op)", "", message)
    again = "copy or export it again"
    if _is_cut_short(piece, offset):
        return refusal(Code.TRUNCATED_FILE, f"the file is cut short: {message}", position, again)
    if "location alias was never defined" in message:
        cut = f"the file is cut short, before its location aliases: {message}"
        return refusal(Code.TRUNCATED_FILE, cut, position, again)
    help = None
    if "allow-unregistered-dialect" in message:
        message = message.partition(". If this")[0]
        help = "pass --allow-unregistered-dialect, or use `tosalint check`"
    elif unknown := _UNKNOWN_OP.match(message):
        name = unknown[1] or unknown[2]
        close = get_close_matches(name, RULES, n=1, cutoff=0.8)
        message = f"cannot parse the custom syntax of the unknown op '{name}'"
        help = "print the file with --mlir-print-op-generic; any op can be read in that form"
        help = f"did you mean '{close[0]}'?" if close else help
    elif odd := re.match(r"[ \t]*([^\t\n -~])", text[offset : offset + 80]):
        message += f": U+{ord(odd[1]):04X} {unicodedata.name(odd[1], '')}".rstrip()
        help = "outside strings and comments, MLIR is plain ASCII"
    return refusal(Code.SYNTAX_ERROR, message, position, help)
