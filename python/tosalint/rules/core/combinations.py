"""Holds an op's element types against its table."""

from __future__ import annotations

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import listed
from tosalint.rules.core.site import Site
from tosalint.rules.core.type_tables import SPECIFIED, Row, TypeTable, entry


def columns_of(site: Site, table: TypeTable) -> list[str]:
    return [name for name in table.columns if name in site or name in site.op.attributes]


def row_of(site: Site, table: TypeTable) -> Row:
    cells, elements = [], site.element_types
    for name in table.columns:
        if found := elements.get(name):
            cells.append(entry(found))
        elif name in site or name in site.op.attributes:
            cells.append(
                site.enumerator(name) if name in table.modes else entry(site.element(name))
            )
    return tuple(cells)


def _spell(columns: list[str], row: Row) -> str:
    return listed([f"{cell} {name}" for name, cell in zip(columns, row, strict=False)])


def spell_row(site: Site, table: TypeTable) -> str:
    return _spell(columns_of(site, table), row_of(site, table))


def misfit(site: Site, table: TypeTable) -> tuple[str, str]:
    """For types that are not in the table: what is wrong, and the nearest that are."""
    columns, found = columns_of(site, table), row_of(site, table)
    rows = [row for row in table.rows if len(row) == len(found)]
    given = sum(name in site.operand_index or name in table.modes for name in columns) or 1
    for count in range(1, given + 1):
        if not (fitting := [row for row in rows if row[:count] == found[:count]]):
            name, before = columns[count - 1], _spell(columns, found[: count - 1])
            options = listed(list(dict.fromkeys(row[count - 1] for row in rows)), "or")
            if before:
                message = f"cannot combine {_spell(columns, found[:count])}"
                return message, f"with {before}, the {name} can be {options}"
            return f"does not take {found[0]} {name}", f"the {name} can be {options}"
        rows = fitting
    outcomes = [_spell(columns[given:], row[given:]) for row in (found, *rows)]
    message = f"{_spell(columns, found[:given])} cannot have {outcomes[0]}"
    return message, f"use {listed(outcomes[1:], 'or')}"


def require_row(site: Site, table: TypeTable) -> None:
    """No table can speak for a type that the specification lacks, such as f64 or ui8."""
    if not table.strict:
        return
    found = row_of(site, table)
    if found not in table.rows and SPECIFIED.issuperset(found):
        message, help = misfit(site, table)
        raise site.fault(Code.TYPE_COMBINATION, message, help=help)
