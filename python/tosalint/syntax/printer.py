"""Prints a graph for upstream's parser: in the generic form, the one that every LLVM reads."""

import re
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from tosalint.graph.ops import MODULE, UNREALIZED_CAST, Block, Op, Value
from tosalint.graph.recursion import descend
from tosalint.syntax.cursor import SUFFIX
from tosalint.syntax.reader import Reader
from tosalint.syntax.source import Edit, edited
from tosalint.syntax.spelling import generic_ends, spell_results
from tosalint.syntax.statement_edits import Names, NoPlaceError, is_as_read, statement_edits

NO_NAMES = "[none]"
"""Upstream prints a target's empty list as `[]`, and cannot read that."""
_ALIAS = re.compile(rf"[#!]{SUFFIX}")


class Printer:
    """Each op starts a line, so a place in the output tells the op."""

    def __init__(self, reader: Reader, locate: Callable[[int], str] | None = None) -> None:
        """With `locate`, which spells the location of an offset, every op gets a location."""
        self._reader, self._locate = reader, locate
        self._names = Names(reader.text)
        self._ends: dict[tuple[object, ...], tuple[str, str]] = {}
        self._lines: list[str] = []
        self._owners: list[Op | None] = []
        self._firsts: list[int] = []

    def text(self, root: Op) -> str:
        if self._reader.is_wrapped and not root.attributes:
            self._ops(next(root.blocks()), 0)
        else:
            self._op(root, 0)
        return self._whole()

    def _whole(self) -> str:
        definitions = self._definitions("\n".join(self._lines))
        self._lines[:0], self._owners[:0] = definitions, [None] * len(definitions)
        return "\n".join([*self._lines, ""])

    def sections(self, external: bool) -> str:
        """Those that hold the resources."""
        reader = self._reader
        spans = [section.span for section in reader.sections if section.is_external == external]
        return "".join(f"\n{{-#\n  {reader.text[start:end]}\n#-}}\n" for start, end in spans)

    def owner(self, line: int) -> Op | None:
        if not self._firsts:
            self._firsts = list(
                accumulate((text.count("\n") + 1 for text in self._lines), initial=1)
            )
        index = bisect_right(self._firsts, line) - 1
        return self._owners[index] if 0 <= index < len(self._owners) else None

    @cached_property
    def _aliases(self) -> dict[str, tuple[int, int]]:
        text, spans = self._reader.text, self._reader.definitions
        return {found[0]: span for span in spans if (found := _ALIAS.search(text, *span))}

    def _definitions(self, body: str) -> list[str]:
        """Those of the aliases that are used."""
        text, needed = self._reader.text, set()
        waiting = _ALIAS.findall(body) if self._reader.definitions else []
        while waiting:
            if (span := self._aliases.get(waiting.pop())) and span not in needed:
                needed.add(span)
                waiting += _ALIAS.findall(text, *span)
        return [text[start:end] for start, end in sorted(needed)]

    def _add(self, text: str, op: Op) -> None:
        self._lines.append(text)
        self._owners.append(op)

    def _ops(self, block: Block, depth: int) -> None:
        for op in block.ops:
            self._op(op, depth)

    def _op(self, op: Op, depth: int) -> None:
        schema = self._reader.schemas.get(op.name)
        is_own = schema is not None or op.is_function or op.name in (MODULE, UNREALIZED_CAST)
        if schema and schema.is_foreign and op.template.form == "generic":
            with suppress(NoPlaceError):  # as it stands, its properties stay properties
                return self._verbatim(op, depth)
        (self._generic if is_own and not op.template.is_unread else self._verbatim)(op, depth)

    def _results(self, op: Op) -> str:
        if len(op.results) == 1:
            return f"{self._names(op.results[0])} = "
        return spell_results([self._names(value) for value in op.results])

    def _type(self, value: Value) -> str:
        return value.type.text

    def _location(self, op: Op) -> str:
        old = op.as_read
        return f" {old.location or self._locate(old.offset)}" if self._locate else ""

    def _generic(self, op: Op, depth: int) -> None:
        key = op.template, *(value.type for value in op.operands)
        if key not in self._ends:
            self._ends[key] = generic_ends(op, [])
        head, tail = self._ends[key]
        head = f"{head[:-1]}{', '.join(map(self._names, op.operands))})"
        if "tosa.target_env" in op.attributes:
            target = re.compile(r"#tosa\.target_env<[^<>]*>")
            tail = target.sub(lambda found: re.sub(r"\[\s*\]", NO_NAMES, found[0]), tail)
        self._frame(op, head, tail, depth)

    def _frame(self, op: Op, head: str, tail: str, depth: int) -> None:
        self._regions(op, self._results(op) + head, tail, depth)

    def _regions(self, op: Op, line: str, tail: str, depth: int) -> None:
        for index, region in enumerate(op.regions):
            self._add(line + ("}, {" if index else " ({"), op)
            for block in region:
                self._add(self._label(block), op)
                descend(depth, self._ops, block, depth + 1)
            line = ""
        self._add(f"{line}{'})' if op.regions else ''}{tail}{self._location(op)}", op)

    def _label(self, block: Block) -> str:
        old = block.source or block

        def spelled(value: Value) -> str:
            text = f"{self._names(value)}: {self._type(value)}"
            if self._locate is None or value.index >= len(old.arguments):
                return text + self._location(block.parent)
            use, _, location = self._reader.arguments[old.arguments[value.index]]
            return f"{text} {location or self._locate(use.span.start)}"

        return f"{old.label or '^tosalint_entry'}({', '.join(map(spelled, block.arguments))}):"

    def _verbatim(self, op: Op, depth: int) -> None:
        """Only upstream knows how the parts of another dialect's op are spelled."""
        old, text = op.as_read, self._reader.text
        statement = self._reader.statement(old)
        edits = [] if is_as_read(op) else statement_edits(op, self._reader, self._names)
        if statement.form == "opaque":
            edits.append(Edit(*statement.name_span, op.name))

        def part(start: int, end: int) -> str:
            return edited(text, (edit for edit in edits if start <= edit.start < end), start, end)

        lead, at = self._results(op), old.offset
        for block in op.blocks():
            before = block.source or block
            self._add(lead + part(at, before.body), op)
            descend(depth, self._ops, block, depth + 1)
            lead, at = "", before.end
        self._add(lead + part(at, statement.end) + self._location(op), op)
