"""All that tosalint relies on in upstream's English."""

import re

from tosalint.mlir.bindings import Mlir

_MOST_CHARACTERS = 400
UNDEFINED_SYMBOL = re.compile(r"does not reference a valid|not been declared")
INEXACT_TYPE = re.compile(r"^type of return operand|^(operand|result) type mismatch")
NOT_DOMINATED = re.compile(r"does not dominate|defined outside the region")
UNREGISTERED = re.compile(r"unregistered dialect|Dialect `\w+' not found")
OTHER_TYPE = re.compile(r"different type than prior uses: '(?P<used>.*)' vs '(?P<defined>.*)'$")
SURROUNDINGS = re.compile(r"parent|symbol|dimension id|does not reference|ancestor|enclos|nested")
UNSCHEDULED = re.compile(r"^unable to schedule pass")
BYTECODE_VERSION = re.compile(r"version")
BYTECODE_ALIGNMENT = re.compile(r"align|expected padding byte")
BYTECODE_CUT_SHORT = re.compile(r"missing data")
_OP_DUMP = re.compile(r"see current operation")


def message_of(diagnostic: Mlir) -> str:
    """On one line."""
    try:
        return " ".join(diagnostic.message.split()) if diagnostic else "is not valid"
    except UnicodeDecodeError:
        return "is not valid"


def notes_of(diagnostic: Mlir) -> list[tuple[Mlir, str]]:
    """The location and text of each, but for the one that only prints the op."""
    notes = [(note.location, message_of(note)) for note in diagnostic.notes] if diagnostic else []
    return [note for note in notes if not _OP_DUMP.match(note[1])]


def complaint(diagnostic: Mlir) -> str:
    """Short, and without the op's name."""
    message = re.sub(r"^(?:custom op )?'[\w.]+' (?:op )?", "", message_of(diagnostic))
    return message if len(message) <= _MOST_CHARACTERS else f"{message[:_MOST_CHARACTERS]} ..."


def named_op(diagnostic: Mlir) -> str | None:
    found = re.match(r"'([\w.]+)' op ", message_of(diagnostic))
    return found[1] if found else None


def parsed_op(diagnostic: Mlir) -> str | None:
    """The op whose own parser complains."""
    found = re.match(r"custom op '([\w.]+)' ", message_of(diagnostic))
    return found[1] if found else None


def first_error(output: str) -> str | None:
    """In what one of upstream's programs printed, or its parser of pipelines."""
    found = re.search(r"error: (.+)", output)
    return found[1][:_MOST_CHARACTERS] if found else None
