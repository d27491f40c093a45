"""A requirement that cannot hold."""

from __future__ import annotations

from collections.abc import Sequence

from tosalint.diagnostics.codes import Code
from tosalint.graph.ops import Value
from tosalint.tuples import NamedTuple


class Subject(NamedTuple):
    """A number in a message whose source deserves a note."""

    label: str
    operand: str
    axis: int | None = None


class Source(NamedTuple):
    """A subject as it stood when the requirement failed."""

    text: str
    operand: int
    """Its position, which also serves another op that fails alike."""
    axis: int | None


class Violation(Exception):  # noqa: N818 - a verdict on the graph, not a fault in the program
    def __init__(
        self,
        code: Code,
        message: str,
        *,
        sources: Sequence[Source] = (),
        restrictors: Sequence[object] = (),
        details: Sequence[str] = (),
        help: str | None = None,
    ) -> None:
        self.code = code
        self.message = message
        self.sources = sources
        self.restrictors = restrictors
        """The earlier ops whose requirements this one contradicts."""
        self.details: Sequence[str] = tuple(details)
        self.help = help
        self.unknown_from: Sequence[object] = ()
        """The ops behind those of its dims that are not numbers."""
        self.culprit: Value | None = None
        """An operand that is wrong in itself, and so for all of its users."""
