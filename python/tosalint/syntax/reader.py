"""The reader of MLIR text. It always gives a graph, and the faults that it met beside it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.progress import stage
from tosalint.diagnostics.text import counted, suggestion
from tosalint.graph.locations import Location
from tosalint.graph.ops import MAX_NESTING, MODULE, Block, Op, Region, Syntax, Template, Value
from tosalint.graph.schema import Schemas
from tosalint.graph.types import UNKNOWN
from tosalint.syntax import resources
from tosalint.syntax.cursor import LimitError, ReadError, Span, without_comments
from tosalint.syntax.location_lines import plain_locations
from tosalint.syntax.repeated_lines import KnownLines, RepeatedLines
from tosalint.syntax.scopes import Scopes
from tosalint.syntax.statements import (
    BARE_OPS,
    LABEL,
    VALUE,
    Argument,
    Statement,
    StatementReader,
    Use,
)
from tosalint.syntax.types import ALIAS_OR_NAME, EchoError
from tosalint.syntax.weights import Weights

_END_OF_OP = r"[ \t\r]*(?:\n|//|\}|loc\b|\Z)"
_OWN_DIALECTS = ("builtin", "func", "tosa")
_MOST_RESULTS = 2**16
_AGAIN = "copy or export it again"
_UNNAMED = Template("", {}, (), "broken")

Results = list[tuple[Use, int]]
"""Each name before the `=`, with the number of results that it stands for."""


class Reader(StatementReader):
    def __init__(
        self, text: str, weights: Weights, schemas: Schemas, earlier: KnownLines | None = None
    ) -> None:
        """`earlier` are the `lasting_lines` of another text, which then need not be read again."""
        super().__init__(text, weights, schemas)
        self.faults: list[ReadError] = []
        self.is_wrapped = True
        """Whether the root is a module that the text does not spell out."""
        self.definitions: list[Span] = []
        """Those of the aliases."""
        self.sections: list[resources.Section] = []
        self.arguments: dict[Value, Argument] = {}
        self.dated: list[Op] = []
        self.stale: set[Template] = set()
        """See Statement for both."""
        self.syntax: Syntax = "dictionary"
        """That of the tool which printed the text."""
        self.root = self._current = Op(Template(MODULE, {}, (), "dictionary"), (), 0)
        self._scopes = Scopes(self.faults)
        self._statements: dict[Op, Statement] = {}
        self._locations: dict[str, Location | int] = {}
        """By their text; for an alias that is defined later, where it is first used."""
        self._firsts = [self.root]
        """In their order, the ops that do not repeat an earlier one."""
        self._lines = RepeatedLines(
            self, self._scopes, self._locations, self._firsts, earlier or {}
        )
        self._successors: list[Use] = []
        self._last = Statement("", "broken", Span(0, 0))
        self._count = 1
        self._is_cut_short = False
        try:
            with stage(self._progress):
                self._file()
        except LimitError as error:
            self.faults[:], self.root.regions = [error.fault], [[Block(self.root)]]
            return
        self.syntax = "keyword" if self._lines.has_keywords else self.syntax
        firsts = self._firsts[not self.is_wrapped :]
        self.root.known_firsts = {op.template: op for op in reversed(firsts)}

    def lasting_lines(self) -> KnownLines:
        """Call it once: it lets go of the earlier ones."""
        return self._lines.lasting(self.stale | {op.template for op in self.dated})

    def _progress(self) -> str:
        ends = (block.ops[-1].end for block in self._scopes.blocks if block.ops)
        return f"reading, {max([self.at, *ends]) / (len(self.text) or 1):.0%}"

    def statement(self, op: Op) -> Statement:
        """Where the parts of an op stand. Most are not kept, as few are ever asked for."""
        if op in self._statements:
            return self._statements[op]
        self.at = op.offset
        found = self._head(None)
        self.known_op(found)
        return found

    def location_of(self, op: Op) -> Location | None:
        found = self._locations.get(op.location or "")
        return found if isinstance(found, Location) else None

    def _file(self) -> None:
        block = Block(self.root)
        self.root.regions, block.end = [[block]], len(self.text)
        self._scopes.blocks.append(block)
        while first := self._statements_of(block):
            self._guarded(block, self._definition if first in "#!{" else self._stray)
        self._scopes.close()
        self._resolve_locations()
        self.faults += resources.length_faults(self, self.sections)
        if self._is_cut_short:
            self._report_truncation()
        if len(block.ops) == 1 and block.ops[0].template.name == MODULE:
            self.root, self.is_wrapped = block.ops[0], False

    def _definition(self) -> None:
        start = self.next()
        if spans := plain_locations(self.text, start, self.aliases):
            self.definitions += spans
            self.at = spans[-1].end
            return
        if self.take("{-#"):
            self.sections += resources.read_sections(self)
            return
        name = self.need(ALIAS_OR_NAME, "an op")[0]
        self.expect("=")
        if "." in name or self.aliases.get(name) is not None:
            problem = "cannot have a dot" if "." in name else "is defined twice"
            raise ReadError(start, f"the alias {name} {problem}")
        try:
            self.aliases[name] = self.any_type() if name[0] == "!" else self.attribute()
        finally:
            self.aliases.setdefault(name, None)
        self.definitions.append(Span(start, self.at))

    def _stray(self) -> None:
        # After a statement that was not understood, the braces may be out of step.
        is_echo = self.peek() == "}" and any(f.code == Code.SYNTAX_ERROR for f in self.faults)
        raise EchoError(self.at, "") if is_echo else self.expected("an op")

    def _guarded(self, block: Block, read: Callable[[], None]) -> None:
        """Read something that is no op; if that fails, a broken op takes its place."""
        start = self.next()
        try:
            read()
        except ReadError as error:
            if self.text.startswith("{-#", start):
                self._report(error)
                self.at = len(self.text) if (end := self.text.find("#-}", start)) < 0 else end + 3
                self._is_cut_short |= end < 0
                return
            op, outer = self._new_op(block, start), self._current
            self._current = op
            self._recover(op, error, Statement("", "broken", Span(start, start)))
            self._current = outer

    def _statements_of(self, block: Block) -> str:
        """Read ops up to something else, and give its first character."""
        while True:
            before = len(block.ops)
            line = None if self._scopes.outer else self._lines.read(block, self._count)
            self._count += len(block.ops) - before
            if line is None and (first := self.peek()) in "}^#!{":
                return first
            op = self._op(block)
            if line and not (op.template.is_unread or op in self._statements):
                self._lines.learn(line, op, self._last)

    def _new_op(self, block: Block, start: int) -> Op:
        op = Op(_UNNAMED, [], self._count, start, start, start)
        self._count += 1
        block.ops.append(op)
        self._firsts.append(op)
        return op

    def _op(self, block: Block) -> Op:
        op, outer = self._new_op(block, self.next()), self._current
        self._current = op
        results: Results = []
        statement = Statement("", "broken", Span(op.start, op.start))
        try:
            self._results(results)
            op.offset = self.next()
            statement = self._head(outer)
            op.template = Template(statement.name, {}, (), statement.form)
            if statement.form == "opaque":
                self._skip(op, statement, op.offset)
            else:
                self._understood(op, statement, results)
        except ReadError as error:
            self._recover(op, error, statement)
        self._current, self._last = outer, statement
        if op.regions or op.template.is_unread:
            self._statements[op] = statement
        self._define_results(op, results)
        return op

    def _results(self, results: Results) -> None:
        while self.peek() == "%" or results:
            name = self.need(VALUE, "a name, such as %0")
            results.append((Use(name[0], Span(*name.span())), 1))
            if self.take(":"):
                start, count = self.next(), self.natural("a number of results")
                if not 1 <= count <= _MOST_RESULTS:
                    raise ReadError(start, f"a name stands for 1 to {_MOST_RESULTS} results")
                results[-1] = results[-1][0], count
            if not self.take(","):
                self.expect("=")
                return

    def _head(self, parent: Op | None) -> Statement:
        start = self.next()
        if self.peek() == '"':
            if not (name := self.string()):
                raise ReadError(start, "an op needs a name")
            return Statement(name, "generic", Span(start, self.at))
        word = self.word("an op")
        name = word if "." in word else self._full_name(word, parent, start)
        statement = Statement(name, "dictionary", Span(start, self.at))
        if name in self.forms or name in self.schemas:
            return statement
        dialect, _, rest = name.partition(".")
        # An op that TOSA lacks is a fault of the graph, so that it can be waived.
        is_waivable = dialect == "tosa" and bool(self.peek())  # else the file ends in its name
        if dialect in _OWN_DIALECTS and not is_waivable and rest not in BARE_OPS.get(dialect, ()):
            help = suggestion(name, {*self.schemas, *self.forms}, cutoff=0.8)
            help = help or "if it is new, print the file with --mlir-print-op-generic"
            raise ReadError(start, f"there is no op '{name}'", help)
        statement.form = "opaque"
        return statement

    def _full_name(self, word: str, parent: Op | None, start: int) -> str:
        """An op may leave out the name of the dialect of the op around it."""
        dialect = next((d for d, names in BARE_OPS.items() if word in names), None)
        is_strict = parent is not None and parent.dialect in _OWN_DIALECTS
        # Up to LLVM 14 `func` is a builtin op.
        if dialect and (not is_strict or (parent and dialect == parent.dialect) or word == "func"):
            return f"{dialect}.{word}"
        if parent and not is_strict:
            return f"{parent.dialect}.{word}"
        known = [*(name for names in BARE_OPS.values() for name in names), *self.schemas]
        help = f"here it is '{dialect}.{word}'" if dialect else suggestion(word, known)
        raise ReadError(start, f"there is no op '{word}'", help)

    def _understood(self, op: Op, statement: Statement, results: Results) -> None:
        schema = self.schemas.get(statement.name)
        # A user's op may be spelled as TOSA's are, or in any other way.
        is_guess = schema is not None and schema.is_foreign and statement.form != "generic"
        try:
            self.known_op(statement)
            if is_guess and not re.compile(_END_OF_OP).match(self.text, self.at):
                raise self.expected("the end of the op")
        except ReadError:
            # IREE's functions have more syntax than those of `func`, such as tied results.
            if statement.form == "generic" or not (is_guess or op.dialect == "util") or op.regions:
                raise
            self.at, statement.form, statement.uses = statement.name_span.end, "opaque", []
            self._skip(op, statement, op.offset)
            return
        named, made = sum(count for _, count in results), len(statement.result_types)
        if results and named != made:
            message = (
                f"'{op.name}' has {counted(made, 'result')}, but {counted(named, 'name')} for them"
            )
            raise ReadError(op.start, message)
        op.location, op.end = self.trailing_location(), self.at
        pairs = zip(statement.uses, statement.operand_types, strict=True)
        op.operands = [self._scopes.use(use, written.type) for use, written in pairs]
        types = [written.type for written in statement.result_types]
        op.template = Template(
            op.name, statement.attributes, types, statement.form, statement.spelled
        )
        self._successors += statement.successors
        if statement.is_dated:
            self.dated.append(op)
        if statement.is_stale:
            self.stale.add(op.template)
        is_frame = op.name in (MODULE, "func.func")
        if statement.form == "keyword":
            self.syntax = "keyword"
        elif statement.form == "generic" and is_frame and self.syntax != "keyword":
            self.syntax = "generic"

    def _skip(self, op: Op, statement: Statement, first_token: int) -> None:
        from tosalint.syntax.opaque import Skipper  # its patterns are slow to compile

        operands: list[Value] = []
        op.operands, scopes = operands, self._scopes
        op.template = Template(statement.name, statement.attributes, (), statement.form)
        skipper = Skipper(
            self, op, statement, scopes.values, lambda use: operands.append(scopes.values[use.name])
        )
        skipper.run(first_token)
        op.location, op.end = skipper.location, self.at
        if statement.form == "broken" or skipper.fault:
            scopes.excused.update(use.name.partition("#")[0] for use in skipper.unbound)
            self._is_cut_short |= not self.peek() and not self.text.endswith("\n")
        if skipper.fault and statement.form == "opaque":
            op.template.form = "broken"
            self._report(skipper.fault)

    def _recover(self, op: Op, error: ReadError, statement: Statement) -> None:
        self._report(error)
        # Reading a region twice would take exponential time when faults are nested.
        self.at = max(op.start if op.offset == op.start else op.offset, op.end)
        statement.form, statement.uses = "broken", []
        self._skip(op, statement, op.offset if op.end <= op.offset else -1)
        # What was read as a part of this statement before the fault is no statement of its own.
        while self.next() < error.offset and self.peek() not in "}^" and not self._starts_line():
            self._skip(op, statement, self.next())

    def _starts_line(self) -> bool:
        return self.text.find("\n", self.at, self.next()) >= 0

    def _report(self, error: ReadError) -> None:
        self._is_cut_short |= error.offset >= len(self.text)
        if not isinstance(error, EchoError):
            self.faults.append(error.with_traceback(None))

    def _define_results(self, op: Op, results: Results) -> None:
        names = [
            (f"{use.name}#{index}" if index else use.name, use.span.start)
            for use, count in results
            for index in range(count)
        ]
        types = [UNKNOWN] * len(names) if op.template.is_unread else op.template.result_types
        if not names:
            op.results = [Value(written, op, index) for index, written in enumerate(types)]
            return
        defined: list[Value] = []
        for (name, offset), written in zip(names, types, strict=True):
            if op.template.form == "broken" and name in self._scopes.values:
                continue
            defined.append(self._scopes.define(name, written, op, len(defined), offset))
        op.results = defined

    def region(self, arguments: Sequence[Argument] | None = ()) -> int:
        op, blocks = self._current, Region()
        if arguments is not None:
            self.expect("{")
            if len(self._scopes.blocks) >= MAX_NESTING + self._inside_module():
                raise LimitError(op.offset, f"regions are nested beyond the limit of {MAX_NESTING}")
            outer, self._successors = self._successors, []
            with self._scopes.region(op):
                self.nested(lambda: self._blocks(op, arguments, blocks))
            self._check_successors(blocks)
            self._successors, op.end = outer, self.at
        op.regions = [*op.regions, blocks]
        return len(blocks)

    def _inside_module(self) -> bool:
        """Upstream wraps ops in a module unless they are in one, and that counts as a level."""
        blocks = self._scopes.blocks
        return len(blocks) > 1 and blocks[1].parent.name == MODULE

    def _blocks(self, op: Op, arguments: Sequence[Argument], blocks: Region) -> None:
        scopes = self._scopes
        needs_block = bool(arguments) or (op.name == MODULE and op.template.form != "generic")
        while (first := self.peek()) not in "}" or (needs_block and not blocks):
            if first == "^" or not blocks:
                blocks.append(block := Block(op))
                block.start = block.body = self.next() if first == "^" else self.at
                scopes.blocks[len(scopes.blocks) - (len(blocks) > 1) :] = [block]
                if len(blocks) == 1:
                    self._add_arguments(block, arguments)
                if first == "^":
                    self._guarded(block, self._label)
            elif first in "#!{":
                self._guarded(blocks[-1], self._stray)
            self._statements_of(blocks[-1])
            blocks[-1].end = self.next()
        if blocks:
            scopes.blocks.pop()
        if not self.take("}"):
            self._is_cut_short = True
            for block in blocks[-1:]:
                if block.ops and block.ops[-1].is_function and not any(block.ops[-1].regions):
                    block.ops[-1].template.form = "broken"  # its body is what is missing
                self._new_op(block, self.at)  # for the missing ops, the terminator among them

    def _label(self) -> None:
        block = self._scopes.blocks[-1]
        label, arguments = self.need(re.compile(LABEL), "the name of a block"), []
        for _ in self.each(")") if self.take("(") else ():
            arguments.append(self.argument()._replace(location=self.trailing_location()))
        self.expect(":")
        if block.arguments and not block.parent.template.is_unread:
            message = "the first block cannot have a label, as its arguments are named above"
            self._report(ReadError(label.start(), message))
        block.label, block.body = label[0], self.at
        self._add_arguments(block, arguments)

    def _add_arguments(self, block: Block, arguments: Sequence[Argument]) -> None:
        values = list(block.arguments)
        for argument in arguments:
            (name, span), written = argument.use, argument.written.type
            values.append(self._scopes.define(name, written, block, len(values), span.start))
            self.arguments[values[-1]] = argument
        block.arguments = values

    def _check_successors(self, blocks: Region) -> None:
        labels: set[str] = set()
        for block in blocks:
            if block.label in labels:
                self._report(ReadError(block.start, f"the block {block.label} is defined twice"))
            labels.add(block.label or "")
        for name, span in self._successors:
            if name not in labels:
                self._report(ReadError(span.start, f"the block {name} is not defined"))

    def trailing_location(self) -> str | None:
        if self.peek_word() != "loc":
            return None
        start = self.next()
        inside = self.at = start + len("loc")
        # The alias of a location is the only one that may be defined after its use.
        alias = self.take("(") and self.peek() == "#" and self.match(ALIAS_OR_NAME)
        if alias and "." not in alias[0] and self.take(")"):
            self._locations.setdefault(self.text[start : self.at], start)
        else:
            self.at = inside
            location = self.location()
            self._locations[self.text[start : self.at]] = location
        return self.text[start : self.at]

    def _resolve_locations(self) -> None:
        missing = []
        for text, offset in self._locations.items():
            if isinstance(offset, int):
                alias = without_comments(text).partition("(")[2].strip(") \t\r\n\0")
                if isinstance(found := self.aliases.get(alias), Location):
                    self._locations[text] = found
                elif found is not None:
                    self._report(ReadError(offset, f"{alias} is not a location"))
                elif alias not in self.aliases:
                    missing.append((offset, alias))
        if missing and not self._is_cut_short:
            offset, name = min(missing)
            message = f"the file is cut short, before its location aliases: {name} is not defined"
            self._report(ReadError(offset, message, _AGAIN, Code.TRUNCATED_FILE))

    def _report_truncation(self) -> None:
        """What is missing at the end explains the faults of the last statement."""
        end = len(self.text.rstrip())
        # A token that is cut short is reported at the end of the line above it.
        last_line = len(self.text[: self.text.rfind("\n", 0, end) + 1].rstrip())
        earlier = [fault for fault in self.faults if fault.offset < last_line]
        if self.text.endswith("}", 0, end) and any(f.code == Code.SYNTAX_ERROR for f in earlier):
            return  # a statement that was not understood may have taken a brace
        offset = end - 1
        with suppress(ValueError):
            offset = min(min(f.offset for f in self.faults if f.offset >= last_line), offset)
        message = "the file is cut short: it ends in the middle of its IR"
        self.faults[:] = [*earlier, ReadError(offset, message, _AGAIN, Code.TRUNCATED_FILE)]
