"""Parses text without upstream's verifier, which would refuse the very files to be explained."""

import re
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from tosalint.diagnostics.record import Diagnostic
from tosalint.mlir import locations
from tosalint.mlir.bindings import Mlir, bundled_ir
from tosalint.mlir.read import operations
from tosalint.source import limits, weights
from tosalint.source.misprints import NO_NAMES
from tosalint.source.pieces import Piece
from tosalint.source.prepared import Prepared
from tosalint.source.scanning import Edit
from tosalint.source.text import Syntax

_DIALECT = "irdl.dialect @tosalint { irdl.operation @sentinel {} }"
_SENTINEL = '"tosalint.sentinel"() : () -> () '
_ABOUT_AN_ATTRIBUTE = re.compile(r"attribute .* failed to satisfy|nvalid properties|nvalid attr")


class _Sentinel:
    """The first op to be verified. It carries off the other ops, and then stops the verifier."""

    taken: Mlir = None

    @classmethod
    def verify_invariants(cls, op: Mlir) -> bool:
        cls.taken = bundled_ir().Module.create(op.parent.location)
        for other in list(op.parent.regions[0].blocks[0].operations)[1:]:
            cls.taken.body.append(other)
        return False


def new_context(allow_unregistered: bool) -> Mlir:
    ir = bundled_ir()
    context = ir.Context(load_on_create_dialects=[])
    irdl = import_module("torch_mlir._mlir_libs._mlirDialectsIRDL")
    irdl.load_dialects(ir.Module.parse(_DIALECT, context))
    ir.DynamicOpTrait.attach("tosalint.sentinel", _Sentinel, context=context)
    context.allow_unregistered_dialects = allow_unregistered
    # Upstream warns, on standard error, of things that tosalint reports in its own words.
    context.attach_diagnostic_handler(lambda _: True)
    return context


class Parsed(NamedTuple):
    holder: Mlir
    """The Module that owns the ops; it must stay referenced."""
    root: Mlir
    wrapped: bool
    """Whether the root is a module that the text did not spell out."""
    prepared: Prepared


class ParseError(Exception):
    def __init__(self, message: str, offset: int) -> None:
        self.message, self.offset = message, offset


def parse(piece: Piece, edits: Sequence[Edit], context: Mlir, with_weights: bool) -> Parsed:
    ir, start = bundled_ir(), piece.span.start
    prepared = Prepared.of(piece, [Edit(start, start, _SENTINEL), *edits], with_weights)
    try:
        ir.Operation.parse(prepared.text(), source_name=locations.PARSER_FILE, context=context)
    except ir.MLIRError as error:
        if _Sentinel.taken is None:
            first = next(iter(error.error_diagnostics), None)
            place = locations.parser_position(first.location) if first else None
            offset = prepared.offset(place.line or 1, place.column or 1) if place else start
            raise ParseError(_message(first), offset) from None
    holder, _Sentinel.taken = _Sentinel.taken, None
    members = holder.body.operations
    if len(members) != 1 or members[0].operation.name != "builtin.module":
        return Parsed(holder, holder.operation, True, prepared)
    # Only an op with no parent is printed with its aliases and resources.
    return Parsed(holder, members[0].operation.detach_from_parent().operation, False, prepared)


def _message(diagnostic: Mlir) -> str:
    try:
        return str(diagnostic.message).strip() if diagnostic else "cannot be parsed"
    except UnicodeDecodeError:
        return "cannot be parsed"


class Loaded(NamedTuple):
    parsed: Parsed
    edits: list[Edit]
    """What had to be respelled."""
    syntax: Syntax
    objection: Diagnostic | None = None
    """The parser's objection to an attribute. The module is then fit only to be checked."""


def _parse_respelled(piece: Piece, context: Mlir, with_weights: bool, hide: bool = False) -> Loaded:
    from tosalint.source.respelling import to_parsable

    edits, has_keywords = to_parsable(piece.source, piece.span, hide)
    try:
        parsed = parse(piece, edits, context, with_weights)
    except ParseError as error:
        from tosalint.source.legacy import refuse_old_ir
        from tosalint.source.parse_errors import explain_parse_error

        refuse_old_ir(piece.source, piece.span)
        refusal = explain_parse_error(piece, error.offset, error.message)
        if hide or not _ABOUT_AN_ATTRIBUTE.search(error.message):
            raise refusal from None
        # One malformed attribute must not keep the rest of the graph from being checked.
        loaded = _parse_respelled(piece, context, with_weights, hide=True)
        return loaded._replace(objection=refusal.diagnostic)
    if any(edit.text == NO_NAMES for edit in edits):
        from tosalint.mlir.target_env import restore_empty_lists

        for op in operations(parsed.root):
            restore_empty_lists(op)
    return Loaded(parsed, edits, "keyword" if has_keywords else piece.plain_syntax)


def load(piece: Piece, context: Mlir, with_weights: bool) -> Loaded:
    """Raises DiagnosticError if the text cannot be read."""
    source, span, _ = piece
    limits.check_structure(source, span)
    weights.check_resources(source, span)
    loaded = None
    # Most files parse as they are, so the scan for other spellings waits until one does not.
    if not piece.may_be_misread:
        with suppress(ParseError):
            loaded = Loaded(parse(piece, [], context, with_weights), [], piece.plain_syntax)
    loaded = loaded or _parse_respelled(piece, context, with_weights)
    return loaded._replace(syntax=source.converted_to or loaded.syntax)
