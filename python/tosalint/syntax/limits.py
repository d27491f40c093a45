"""The limits on a file. docs/inputs.md lists all of them."""

from __future__ import annotations

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import DiagnosticError, refusal
from tosalint.diagnostics.position import Position

MAX_FILE_BYTES = 8 * 2**30
MAX_GRAPH_BYTES = 256 * 2**20
"""Of the text apart from hex weights."""
MAX_BRACKETS = 1000
MAX_TYPE_CHARACTERS = 2**24
"""With its aliases spelled out."""


def too_large(name: str, what: str, limit: int) -> DiagnosticError:
    size = f"{limit >> 30} GiB" if limit >> 30 else f"{limit >> 20} MiB"
    help = "print the model with --mlir-elide-elementsattrs-if-larger=1024, or split it"
    return refusal(
        Code.LIMIT_EXCEEDED, f"{what} is above the limit of {size}", Position(name), help
    )
