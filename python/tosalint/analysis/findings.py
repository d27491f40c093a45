"""Faults that are tied to ops. They get positions only when they are shown."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from sys import intern
from typing import TYPE_CHECKING, Protocol

from tosalint.diagnostics.codes import WARNINGS, Code
from tosalint.diagnostics.position import Position
from tosalint.graph.locations import Location
from tosalint.graph.ops import Op
from tosalint.syntax.statements import OLD_NAMES
from tosalint.tuples import NamedTuple

if TYPE_CHECKING:
    from tosalint.diagnostics.record import Diagnostic, Note
Waived = Callable[[Op, Code], bool]
"""Whether the user has asked not to hear of this code at this op."""


class Locator(Protocol):
    def position(self, op: Op) -> Position: ...

    def location(self, op: Op) -> Location | None: ...


def origin(op: Op, locator: Locator) -> str | None:
    """What the op's `loc(...)` says about the program that it was made from."""
    location = locator.location(op)
    return location.origin(besides=locator.position(op)) if location else None


class Remark(NamedTuple):
    op: Op
    text: str

    def note(self, locator: Locator) -> Note:
        from tosalint.diagnostics.record import Note

        return Note(self.text, locator.position(self.op))


class Finding(NamedTuple):
    op: Op
    code: Code
    message: str
    """Without the op's name."""
    details: Sequence[str] = ()
    remarks: Sequence[Remark] = ()
    help: str | None = None
    cause: str | None = None
    """What many ops may have in common, in a few words."""

    @property
    def is_error(self) -> bool:
        return self.code not in WARNINGS

    def diagnostic(self, locator: Locator, known: dict[Remark, Note] | None = None) -> Diagnostic:
        """Many findings may share the `known` notes."""
        from tosalint.diagnostics.record import Diagnostic, Note

        known = {} if known is None else known
        notes = [known.get(r) or known.setdefault(r, r.note(locator)) for r in self.remarks]
        if made_from := origin(self.op, locator):
            notes.append(Note(f"this op was made from {made_from}", Position()))
        name = self.op.as_read.name if self.op.as_read.name in OLD_NAMES else self.op.name
        message, position = intern(f"'{name}' op {self.message}"), locator.position(self.op)
        return Diagnostic(
            message, position, self.code, tuple(self.details), (*notes,), self.help, self.cause
        )


def upstream_rejects(op: Op, why: str) -> Finding:
    message = f"breaks no rule of tosalint, but upstream MLIR rejects it: {why}"
    return Finding(op, Code.UPSTREAM_REJECTS, message)
