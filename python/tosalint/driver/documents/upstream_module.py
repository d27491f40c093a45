"""A text document as a module of the bindings, for upstream's passes and printers."""

from collections.abc import Iterable, Iterator

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import refusal
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic, position_of, replace
from tosalint.driver.documents.live import LiveDocument
from tosalint.driver.documents.text import TextDocument
from tosalint.graph.locations import Location
from tosalint.graph.ops import Op, Syntax
from tosalint.mlir import printing
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.locations import PARSER_FILE, parser_line
from tosalint.mlir.parse import ParseError, parse_unverified
from tosalint.mlir.target_env import restore_empty_lists
from tosalint.mlir.upstream.wording import UNREGISTERED
from tosalint.rules.core.quirks import has_fatal_resource
from tosalint.syntax.printer import NO_NAMES, Printer
from tosalint.syntax.spelling import spell_string


def _has_fatal_resource(text: TextDocument) -> bool:
    """The text's graph tells this sooner than a graph of the module would."""
    if any(template.is_unread for template in text.root.first_by_template):
        return True
    ops = (op for op in text.root.walk() if op.operands)
    return any(has_fatal_resource(op, rule.schema) for op in ops if (rule := text.registry.of(op)))


class UpstreamModule(LiveDocument):
    def __init__(self, text: TextDocument, context: Mlir, with_locations: bool) -> None:
        """Without its own locations, each op can be traced to the text. Raises DiagnosticError."""
        text.require_writable()
        self.text, reader, self.waivers = text, text.reader, text.waivers
        self._printer = Printer(reader, self._spell_place if with_locations else None)
        printed = self._printer.text(text.root)
        try:
            chunks = reader.weights.refilled(printed + self._printer.sections(external=False))
            self._parsed = parse_unverified(chunks, context)
        except ParseError as error:
            help = (
                "use --allow-unregistered-dialect" if UNREGISTERED.search(error.message) else None
            )
            op = self._printer.owner(error.line) or text.root
            message = f"'{op.name}' op cannot be read by upstream MLIR: {error.message}"
            raise refusal(Code.SYNTAX_ERROR, message, text.position(op), help) from None
        super().__init__(self._parsed.root, text.registry, text.partial)
        self._has_resources = "dense_resource" in printed
        self.may_have_fatal_resource = self._has_resources and _has_fatal_resource(text)
        if NO_NAMES in printed:
            restore_empty_lists(self.module)

    def changed(self) -> None:
        super().changed()
        self.may_have_fatal_resource = self._has_resources

    def _spell_place(self, offset: int) -> str:
        source, start = self.text.piece[:2]
        if source.converted_to:  # its lines are in no file
            return "loc(unknown)"
        line, column = source.line_and_column(start + offset)
        return f"loc({spell_string(source.name.encode(errors='replace').decode())}:{line}:{column})"

    def _written_as(self, location: Mlir) -> Op | None:
        return self._printer.owner(parser_line(location) or 0)

    def place(self, location: Mlir) -> Position:
        return self._at_line(parser_line(location))

    def _at_line(self, printed_line: int | None) -> Position:
        op = self._printer.owner(printed_line or 0)
        return self.text.position(op) if op else Position(self.text.piece.source.name)

    def placed(self, diagnostic: Diagnostic) -> Diagnostic:
        def moved(position: Position) -> Position:
            return self._at_line(position.line) if position.path == PARSER_FILE else position

        notes = tuple(
            replace(note, _position=moved(position_of(note))) for note in diagnostic.notes
        )
        position = moved(position_of(diagnostic)) if diagnostic.path else self._at_line(None)
        return replace(diagnostic, _position=position, notes=notes)

    def unwrap(self) -> None:
        """Leave out the module that was put around the text's one op. Raises DiagnosticError."""
        members = self.module.regions[0].blocks[0].operations
        if len(members) != 1 or len(self.module.attributes):
            held = f"{len(members)} top-level ops" if len(members) != 1 else "module attributes"
            message = f"cannot leave out the module, as the result has {held}"
            raise refusal(
                Code.PASS_FAILED, message, self._at_line(None), "drop --no-implicit-module"
            )
        self.module = members[0].operation.detach_from_parent().operation
        self.changed()

    def location(self, op: Op) -> Location | None:
        found = self._written_as(self.graph.handle(op.as_read).location)
        return self.text.location(found) if found else None

    def as_text(self, syntax: Syntax | None, **options: object) -> Iterator[bytes]:
        """Only after `objections`: the custom printers lose what the verifier would refuse."""
        context = self.module.context
        is_safe = not any(context.is_registered_operation(op.name) for op in self.unaccepted)
        syntax = (syntax or self.text.syntax) if is_safe else "generic"
        yield from printing.as_text(self.module, syntax, self.registry.schemas, **options)
        yield from self.text.reader.weights.refilled(self._printer.sections(external=True))

    def as_bytecode(self) -> Iterable[bytes]:
        """Raises DiagnosticError."""
        if not any(section.is_external for section in self.text.reader.sections):
            return [printing.as_bytecode(self.module)]
        from tosalint.formats.bytecode import from_text

        text = self.as_text("generic", enable_debug_info=True)
        return from_text(text, Position(self.text.piece.source.name))
