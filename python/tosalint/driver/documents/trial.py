"""A stand-in for a document, whose graph can be changed and then dropped."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.position import Position
from tosalint.driver.documents.document import Document
from tosalint.graph.locations import Location
from tosalint.graph.ops import Op

if TYPE_CHECKING:
    from tosalint.diagnostics.record import Diagnostic


class TrialDocument(Document):
    def __init__(self, original: Document) -> None:
        super().__init__(original.registry, original.partial)
        self._original, self._root, self.waivers = original, original.root, original.waivers

    @property
    def root(self) -> Op:
        return self._root

    def commit(self, root: Op) -> None:
        self._root = root

    def position(self, op: Op) -> Position:
        return self._original.position(op)

    def location(self, op: Op) -> Location | None:
        return self._original.location(op)

    def faults(self) -> list[Diagnostic]:
        return []

    def objections(self, broken: Collection[Op]) -> list[Finding]:
        return []
