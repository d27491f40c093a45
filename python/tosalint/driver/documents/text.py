"""A module that was read from text, and is changed by edits to that text."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from tosalint.analysis.findings import Finding, Waived, upstream_rejects
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import raise_for_errors, refusal
from tosalint.diagnostics.position import Position
from tosalint.driver.documents.document import WAIVER_MARK, Document
from tosalint.graph.locations import Location
from tosalint.graph.ops import MODULE, UNREALIZED_CAST, Op, Syntax
from tosalint.graph.types import dims_of
from tosalint.rules.core.registry import Registry
from tosalint.syntax.pieces import Piece
from tosalint.syntax.reader import Reader
from tosalint.syntax.repeated_lines import KnownLines
from tosalint.syntax.source import Edit
from tosalint.syntax.statements import OLD_NAMES

if TYPE_CHECKING:
    from tosalint.diagnostics.record import Diagnostic


class TextDocument(Document):
    def __init__(self, piece: Piece, registry: Registry, earlier: KnownLines | None = None) -> None:
        self.piece = piece
        self.reader = Reader(piece.text, piece.source.weights, registry.schemas, earlier)
        # A pass on functions dumps them without the module that declares their symbols.
        super().__init__(registry, partial=bool(piece.dump) and self.reader.is_wrapped)
        self._unchanged, self._rejected, self._unknown = self._ask_upstream()
        self._root = self._unchanged
        if WAIVER_MARK in self.reader.text:
            from tosalint.driver.documents.waivers import WaiverComments

            self.waivers = WaiverComments(piece, self.reader)

    @property
    def root(self) -> Op:
        return self._root

    @property
    def as_written(self) -> Op:
        """The root before any commit, with old ops in their old form."""
        return self._unchanged

    @property
    def syntax(self) -> Syntax:
        """The one that the file's producer reads."""
        return self.piece.source.converted_to or self.reader.syntax

    def commit(self, root: Op) -> None:
        if root is self._root:
            return
        from tosalint.syntax.spelling import spell_with_gaps

        for template in root.first_by_template:
            spell_with_gaps(template, self.reader.weights)
        self._root = root

    def edits(self) -> list[Edit]:
        """All changes so far, as edits to the whole file. Raises DiagnosticError."""
        from tosalint.syntax.pruning import orphaned_resources
        from tosalint.syntax.writer import Writer

        self.require_writable()
        stale = self.reader.stale if self.is_old or self.respells else ()
        if self._root is self._unchanged and not (self.is_old or stale):
            return []
        writer = Writer(self.reader, self.reader.syntax, lambda op: op.as_read.template in stale)
        edits, shift = writer.edits(self._root), self.piece.start
        edits += self._respellings().values()
        edits += orphaned_resources(self.reader, [*edits])
        return [Edit(start + shift, end + shift, text) for start, end, text in edits]

    def require_writable(self) -> None:
        raise_for_errors(self.diagnostics(self.unwritable))

    def dated_ops(self) -> Collection[Op]:
        return self.reader.dated

    def stale_ops(self) -> list[Op]:
        stale = self.reader.stale
        return [op for op in self.reader.root.walk() if op.template in stale] if stale else []

    def _respellings(self) -> dict[Op, Edit]:
        if not self.is_old:
            return {}
        from tosalint.transforms.upgrade.foreign import respelling

        unread = (op for op in self.reader.root.walk() if op.template.form == "opaque")
        return {op: edit for op in unread if (edit := respelling(op, self.reader.text))}

    def at(self, offset: int) -> Position:
        return self.piece.source.position(self.piece.start + offset)

    def position(self, op: Op) -> Position:
        if op.as_read is self.reader.root and self.reader.is_wrapped:
            return Position(self.piece.source.name)
        return self.at(op.as_read.offset)

    def location(self, op: Op) -> Location | None:
        return self.reader.location_of(op.as_read)

    def faults(self) -> list[Diagnostic]:
        return [
            refusal(f.code, f.message, self.at(f.offset), f.help).diagnostic
            for f in self.reader.faults
        ]

    def objections(self, broken: Collection[Op]) -> list[Finding]:
        reported = {op.as_read for op in broken}
        findings = [found for found in self._foreign[0] if found.op not in reported]
        # Ops of one template have the same types, but not the same shape operands.
        suspects = {
            template
            for template, op in self._root.first_by_template.items()
            if (rule := self.registry.of(op)) and rule.quirk
            if op in broken or rule.wildcards or self._quirk(op)
        }
        for op in self._root.walk() if suspects else ():
            if op.template in suspects and op not in broken and (mistake := self._quirk(op)):
                findings.append(upstream_rejects(op, mistake))
        return findings

    def _quirk(self, op: Op) -> str | None:
        rule = self.registry.of(op)
        if rule is None or rule.quirk is None:
            return None
        operands = [dims_of(value.type) for value in op.operands]
        return rule.quirk(op, operands, dims_of(op.results[0].type))

    def _is_foreign(self, op: Op) -> bool:
        if op.template.is_unread:
            return op.template.form == "opaque"
        return not (
            self.registry.descriptions.get(op.template.name)
            or op.is_function
            or op.name in (MODULE, *OLD_NAMES)
            # Its own syntax leaves no room for a fault.
            or (op.name == UNREALIZED_CAST and op.template.form != "generic")
        )

    def _ask_upstream(self) -> tuple[Op, Sequence[Finding], Sequence[Op]]:
        if not any(map(self._is_foreign, self.reader.root.first_by_template.values())):
            return self.reader.root, (), ()
        from tosalint.mlir.upstream.foreign import ask_upstream

        return ask_upstream(self.reader, self._is_foreign)

    @cached_property
    def _foreign(self) -> tuple[Sequence[Finding], Sequence[Op]]:
        """What upstream has against the ops that have no rule, and those that it does not know."""
        if not self.is_old:
            return self._rejected, self._unknown
        # The spelling of an op may have been right when the text was written.
        kept = [found for found in self._rejected if found.code != Code.SYNTAX_ERROR]
        unread = [found.op for found in self._rejected if found.code == Code.SYNTAX_ERROR]
        return kept, [*self._unknown, *unread]

    def outdated_ops(self) -> list[Finding]:
        """In an old text, the other dialects' ops that upstream spells in another way today."""
        help, respelled = "write this op as your compiler reads it", self._respellings()
        return [
            Finding(op, Code.UPSTREAM_REJECTS, f"stays as it is, and {message}", help=help)
            for op, code, message, *_ in self._rejected
            if code == Code.SYNTAX_ERROR and self.is_old and op not in respelled
        ]

    def unknown_ops(self, is_waived: Waived | None = None) -> list[Finding]:
        groups: dict[str, list[Op]] = {}
        for op in self._foreign[1]:
            if not (is_waived and is_waived(op, Code.UNKNOWN_OP)):
                groups.setdefault(op.name, []).append(op)
        findings = []
        for ops in groups.values():
            uses = f"its {len(ops)} uses keep" if len(ops) > 1 else "it keeps"
            message = f"is unknown, so it is not checked and {uses} the declared types"
            has_rule = ops[0].name in self.registry.descriptions
            help = "its rule cannot read this syntax; use --mlir-print-op-generic" * has_rule
            findings.append(Finding(ops[0], Code.UNKNOWN_OP, message, help=help or None))
        return findings
