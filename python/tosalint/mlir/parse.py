"""Parses text without upstream's verifier, which can crash on what it does not expect."""

from collections.abc import Iterable
from typing import NamedTuple

from tosalint.graph.ops import MODULE
from tosalint.mlir.bindings import Mlir, ir_of
from tosalint.mlir.bundled import SENTINEL, Sentinel
from tosalint.mlir.locations import PARSER_FILE, parser_line
from tosalint.mlir.upstream.wording import complaint, message_of, parsed_op


class Parsed(NamedTuple):
    holder: Mlir
    """The Module that owns the ops; it must stay referenced."""
    root: Mlir


class ParseError(Exception):
    def __init__(self, diagnostic: Mlir, line: int) -> None:
        self.message, self.in_full, self.line = complaint(diagnostic), message_of(diagnostic), line


def _line_at_fault(diagnostic: Mlir, text: bytes) -> int:
    """An op's parser may complain at the token behind the op, which starts the next line."""
    line, name = parser_line(diagnostic.location) or 0, parsed_op(diagnostic)
    if line > 1 and name and str(diagnostic.location).endswith(":1)"):
        return line - (not text.split(b"\n", line)[line - 1].startswith(name.encode()))
    return line


def parse_unverified(chunks: Iterable[bytes], context: Mlir) -> Parsed:
    """The context must come from `bundled.new_context`."""
    ir = ir_of(context)
    text = b"".join([f'"{SENTINEL}"() : () -> () '.encode(), *chunks])
    try:
        ir.Operation.parse(text.decode(errors="replace"), source_name=PARSER_FILE, context=context)
    except ir.MLIRError as error:
        if Sentinel.taken is None:
            first = next(iter(error.error_diagnostics), None)
            line = _line_at_fault(first, text) if first else 0
            raise ParseError(first, line) from None
    holder, Sentinel.taken = Sentinel.taken, None
    members = holder.body.operations
    if len(members) != 1 or members[0].operation.name != MODULE:
        return Parsed(holder, holder.operation)
    # Only an op with no parent is printed with its aliases and resources.
    return Parsed(holder, members[0].operation.detach_from_parent().operation)
