"""The element types that the specification has for an op, and what a target needs for each."""

from __future__ import annotations

from functools import cached_property
from itertools import product

from tosalint.graph.types import Element

FLOATS = "f16|bf16|f32"
F8 = "f8E4M3FN|f8E5M2"
MICROSCALING_FLOATS = "f6E2M3FN|f6E3M2FN|f4E2M1FN"
MICROSCALING = f"{MICROSCALING_FLOATS}|!tosa.mxint8"
SCALED = f"{F8}|{MICROSCALING}"
"""What the ops take whose scales are a tensor of their own."""
BLOCKS = "block-scaled"
MOVED = f"i8|i16|i32: pro_int; i8|i16|i32: 1.1; i1|i64|{F8}|{FLOATS}"
"""What the ops that only move elements take."""
STORED = f"i1|i4|i8|i16|i32|i48|i64|{F8}|{FLOATS}|{BLOCKS}"
SPECIFIED = frozenset(f"{STORED}|{MICROSCALING}|f8E8M0FNU".split("|"))

Row = tuple[str, ...]


def entry(element: Element) -> str:
    return BLOCKS if element.block else element.name


class TypeTable:
    """The columns name operands, results or attributes; one with a `?` may be missing.

    Rows stand on lines or between semicolons. A cell is a choice such as `i8|i16`, or `=` for the
    first type of its row. After a colon come the profile, extensions and version that the row
    needs besides those that its types imply; `scaled` marks data that comes with a scale tensor.
    """

    def __init__(self, columns: str, rows: str, strict: bool = False, modes: str = "") -> None:
        self.columns = columns.replace("?", "").split()
        self.strict = strict
        """Whether other combinations of the specification's types are errors on any target."""
        self.modes = modes.split()
        """The first columns, if they hold the case of an enum."""
        self._text = rows

    @cached_property
    def rows(self) -> dict[Row, list[frozenset[str]]]:
        """Each legal combination, and the needs of which a target must meet one."""
        rows: dict[Row, list[frozenset[str]]] = {}
        for line in filter(str.strip, self._text.replace("\n", ";").split(";")):
            cells, _, needs = line.partition(":")
            needed, first = frozenset(needs.split()), len(self.modes)
            for row in product(*(cell.split("|") for cell in cells.split())):
                if "=" in row:
                    row = tuple([row[first] if cell == "=" else cell for cell in row])
                rows.setdefault(row, []).append(needed)
        return rows
