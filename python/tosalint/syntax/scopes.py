"""The names of values: each is defined once, and used with its own type."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import MOST_SUGGESTIONS, suggestion
from tosalint.graph.ops import MODULE, Block, Op, Value
from tosalint.graph.types import UNKNOWN, Type, may_be_equal
from tosalint.syntax.cursor import ReadError
from tosalint.syntax.statements import Use
from tosalint.tuples import NamedTuple


class _Forward(NamedTuple):
    value: Value
    offset: int
    blocks: Sequence[Block]
    """Those around its first use."""


class Scopes:
    def __init__(self, faults: list[ReadError]) -> None:
        self.values: dict[str, Value] = {}
        """Those of the innermost function or module that can be seen from here."""
        self.forward: dict[str, _Forward] = {}
        self.outer: dict[str, Value] = {}
        """Those that a function or module keeps out."""
        self.blocks: list[Block] = []
        self.excused: set[str] = set()
        """Names that a statement which could not be read may have defined."""
        self._faults = faults
        self._hidden: list[Value] = []
        self._unread_from = -1

    @contextmanager
    def region(self, parent: Op) -> Iterator[None]:
        before = self.values, self.forward, self.outer, self.excused, self._hidden
        size, unread_from, self._hidden = len(self.values), self._unread_from, []
        is_isolated = parent.is_function or parent.name == MODULE
        if parent.template.is_unread:
            self._unread_from = parent.start
        elif is_isolated:
            self.outer = {**self.outer, **self.values} if self.values else self.outer
            self.values, self.forward, self.excused = {}, {}, set(self.excused)
        yield
        if is_isolated and not parent.template.is_unread:
            self.close()
        else:
            self.values.update((value.name or "", value) for value in self._hidden)
            while len(self.values) > size:
                self.values.popitem()
        self.values, self.forward, self.outer, self.excused, self._hidden = before
        self._unread_from = unread_from

    def close(self) -> None:
        for name, (_, offset, _) in self.forward.items():
            if (group := name.partition("#")[0]) not in self.excused:
                few = len(self._faults) < MOST_SUGGESTIONS
                problem = (
                    f"{group} has no such result" if group in self.values else "is not defined"
                )
                message = (
                    f"{name} does not exist: {problem}" if "#" in name else f"{name} {problem}"
                )
                help = suggestion(name, self.values) if few and name[1:2].isalpha() else None
                self._faults.append(ReadError(offset, message, help))

    def use(self, use: Use, written: Type) -> Value:
        name, offset = use.name, use.span.start
        value = self.values.get(name)
        if value is None and name in self.outer:
            message = f"{name} is defined outside this function or module, which cannot use it"
            self._faults.append(ReadError(offset, message, "pass it in", Code.INVALID_IR))
            return Value(written, None, 0, name)
        if value is None:
            if name not in self.forward:
                early = Value(written, None, 0, name)
                self.forward[name] = _Forward(early, offset, tuple(self.blocks))
            value = self.forward[name].value
        if value.type is UNKNOWN:
            value.type = written
        elif written is not UNKNOWN and not may_be_equal(value.type, written):
            # What looked like an operand of an opaque op may be an argument of its region.
            if not any(
                b.parent.template.is_unread and value in b.parent.operands for b in self.blocks
            ):
                self._mismatch(offset, name, value.type, written)
            return Value(written, None, 0, name)
        return value

    def _mismatch(self, offset: int, name: str, own: Type, used: Type) -> None:
        ours, theirs = (str(own), str(used)) if str(own) != str(used) else (own.text, used.text)
        message = f"{name} is {ours[:200]}, but is used here as {theirs[:200]}"
        self._faults.append(ReadError(offset, message))

    def define(self, name: str, written: Type, owner: Op | Block, index: int, offset: int) -> Value:
        if old := self.values.get(name) or self.outer.get(name):
            if old.owner is None or old.owner.start >= self._unread_from:
                help = "give this value a name of its own"
                self._faults.append(ReadError(offset, f"{name} is defined twice", help))
            elif name in self.values:
                self._hidden.append(old)
        value = Value(written, owner, index, name)
        if early := self.forward.pop(name, None):
            if UNKNOWN in (written, early.value.type) or may_be_equal(written, early.value.type):
                self._check_order(early, name)
                value = early.value
                value.owner, value.index = owner, index
                value.type = value.type if written is UNKNOWN else written
            else:
                self._mismatch(early.offset, name, written, early.value.type)
        self.values[name] = value
        return value

    def _check_order(self, early: _Forward, name: str) -> None:
        """Between the blocks of one region, upstream's verifier follows the branches."""
        here = self.blocks[-1]
        is_ordered = here.parent.is_function or here.parent.dialect == "tosa"
        is_visible = any(block.parent is here.parent for block in early.blocks)
        if name not in self.excused and ((is_ordered and here in early.blocks) or not is_visible):
            message = f"{name} is used before it is defined"
            self._faults.append(ReadError(early.offset, message, code=Code.INVALID_IR))
