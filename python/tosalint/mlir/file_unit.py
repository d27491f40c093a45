"""A module that was read from a file, so that its ops have places in that file."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import Diagnostic, Position
from tosalint.graph.ops import Op
from tosalint.mlir import locations
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.load import ParseError, load, parse
from tosalint.mlir.read import operations
from tosalint.mlir.unit import Unit
from tosalint.source.pieces import Piece
from tosalint.source.prepared import Prepared, without_locations


def _offset(prepared: Prepared, location: Mlir) -> int | None:
    found = locations.parser_position(location)
    return None if found is None else prepared.offset(found.line or 1, found.column or 1)


def _identities(handles: list[Mlir]) -> Iterator[tuple[object, ...]]:
    """What tells an op from all others, even after ops have been added around it."""
    seen: Counter[tuple[object, ...]] = Counter()
    for handle in handles:
        key = handle.name, handle.location.attr
        seen[key] += 1
        yield *key, seen[key]


class FileUnit(Unit):
    def __init__(self, piece: Piece, context: Mlir, with_weights: bool) -> None:
        """Raises DiagnosticError if the text cannot be read."""
        self.piece = piece
        loaded = load(piece, context, with_weights)
        self._parsed, self._edits, self.syntax, self._objection = loaded
        self._current: list[tuple[object, ...]] = []
        # A pass on functions dumps them without the module that declares their symbols.
        super().__init__(self._parsed.root, partial=bool(piece.dump) and self._parsed.wrapped)

    def changed(self) -> None:
        super().changed()
        self._current = []

    def rule_errors(self) -> list[Diagnostic]:
        errors = super().rule_errors()
        if self.pristine and any(error.code == Code.MALFORMED_OP for error in errors):
            from tosalint.source.legacy import refuse_old_ir

            refuse_old_ir(self.piece.source, self.piece.span)
        explained = any(error.code in (Code.MALFORMED_OP, Code.LIST_LENGTH) for error in errors)
        if self._objection and not explained:
            return [*errors, self._objection]
        return errors

    @cached_property
    def _offsets(self) -> list[int | None]:
        """The place of each op as it was read. A `loc(...)` hides it, so parse without them."""
        edits = [*self._edits, *without_locations(self.piece)]
        try:
            plain = parse(self.piece, edits, self.root.context, with_weights=False)
        except ParseError:
            return []
        return [_offset(plain.prepared, handle.location) for handle in operations(plain.root)]

    @cached_property
    def _offsets_by_identity(self) -> dict[object, int | None]:
        again = parse(self.piece, self._edits, self.root.context, with_weights=False)
        identities = list(zip(_identities(operations(again.root)), self._offsets, strict=False))
        return {identity[1]: offset for identity, offset in reversed(identities)} | dict(identities)

    def offset(self, op: Op) -> int | None:
        location = self.outline.handle(op).location
        if (direct := _offset(self._parsed.prepared, location)) is not None:
            return direct
        if self.pristine:
            return self._offsets[op.number] if self._offsets else None
        self._current = self._current or list(_identities(self.outline.handles))
        known = self._offsets_by_identity
        return known.get(self._current[op.number], known.get(location.attr))

    def _at(self, offset: int | None) -> Position:
        source = self.piece.source
        return Position(source.name) if offset is None else source.position(offset)

    def position(self, op: Op) -> Position:
        return self._at(self.offset(op))

    def position_of_location(self, location: Mlir) -> Position:
        direct = _offset(self._parsed.prepared, location)
        return self._at(self._offsets_by_identity.get(location.attr) if direct is None else direct)

    def settle_locations(self) -> None:
        """Replace the parser's locations by places in the file, before they are written out."""
        known: dict[Mlir, Mlir] = {}
        for handle in operations(self.root):
            handle.location = self._settled(handle.location, known)
            for block in (block for region in handle.regions for block in region.blocks):
                for argument in block.arguments:
                    argument.set_location(self._settled(argument.location, known))

    def _settled(self, location: Mlir, known: dict[Mlir, Mlir]) -> Mlir:
        if location.attr not in known:
            location = locations.concrete(location)
            make, kind, context = self.ir.Location, type(location).__name__, self.root.context
            offset, settled = _offset(self._parsed.prepared, location), location
            if offset is not None and kind == "FusedLoc":
                parts = [self._settled(part, known) for part in location.locations]
                settled = make.fused(parts, context=context)
            elif offset is not None and kind == "CallSiteLoc":
                callee, caller = (
                    self._settled(p, known) for p in (location.callee, location.caller)
                )
                settled = make.callsite(callee, [caller], context=context)
            elif offset is not None:
                source = self.piece.source
                name = source.name.encode(errors="replace").decode()
                settled = make.file(name, *source.line_and_column(offset), context=context)
            known[location.attr] = settled
        return known[location.attr]
