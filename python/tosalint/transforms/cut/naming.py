"""Finds the values that a user names, or gives the line of."""

from collections.abc import Callable, Sequence

from tosalint.analysis.entry import entry_points
from tosalint.analysis.symbols import functions_in
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import listed, suggestion
from tosalint.graph.ops import Block, Op, Value

LineOf = Callable[[int], int]
"""From an offset in the text."""
_MOST_LINES = 5


def defined_in(function: Op) -> list[Value]:
    ops = function.walk()
    arguments = [value for op in ops for block in op.blocks() for value in block.arguments]
    return [*arguments, *(value for op in ops for value in op.results)]


class Finder:
    def __init__(self, root: Op, function: Op | None, line_of: LineOf) -> None:
        """Without a function all are searched, the entry points first."""
        self._line_of = line_of
        self._where = f" in @{function.symbol}" if function else ""
        self._homes = {
            value: found
            for found in ([function] if function else functions_in(root))
            for value in defined_in(found)
        }
        self._preferred = entry_points(root)

    def values(self, *lists: Sequence[str]) -> list[list[Value]]:
        """A line shows which function the names beside it are in."""
        words = [word for words in lists for word in words]
        found = {word: self._on_line(word) for word in words if word.isdecimal()}
        self._preferred = [self._homes[values[0]] for values in found.values()] or self._preferred
        found |= {word: [self._named(word)] for word in words if word not in found}
        return [[value for word in words for value in found[word]] for words in lists]

    def _line(self, value: Value) -> int:
        owner = value.owner
        if isinstance(owner, Block):
            return self._line_of((owner.source or owner).start)
        return self._line_of(owner.as_read.start) if owner else 0

    def _on_line(self, word: str) -> list[Value]:
        made = (v for v in self._homes if isinstance(v.owner, Op) and not v.owner.is_new)
        values = [value for value in made if str(self._line(value)) == word.lstrip("0")]
        if not values:
            is_name = any(value.name == f"%{word}" for value in self._homes)
            hint = f"; the value with that number is %{word}" * is_name
            raise RequestError(f"no op that makes a value starts on line {word}{self._where}{hint}")
        if len({value.owner for value in values}) > 1:
            raise RequestError(f"line {word} has several ops; name the value")
        return values

    def _named(self, word: str) -> Value:
        name = f"%{word.removeprefix('%').removesuffix('#0')}"
        values = [value for value in self._homes if value.name == name]
        if not values:
            hint = suggestion(name, {value.name for value in self._homes if value.name})
            hint = f"; {hint}" if hint and not name[1:].isdecimal() else ""
            raise RequestError(f"there is no value {name}{self._where}{hint}")
        values = [value for value in values if self._homes[value] in self._preferred] or values
        if len(values) > 1:
            lines = [str(self._line(value)) for value in values]
            shown = listed(lines[:_MOST_LINES] + ["more"] * (len(lines) > _MOST_LINES))
            raise RequestError(f"{name} is defined on lines {shown}; give the line, or --function")
        return values[0]
