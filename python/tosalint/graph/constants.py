"""Finds the data of a constant."""

from __future__ import annotations

from tosalint.graph.attributes import Elements
from tosalint.graph.ops import Op, Value


def constant_of(value: Value) -> Elements | None:
    """The data, if a constant op makes the value."""
    maker = value.owner
    if not isinstance(maker, Op) or maker.operands:
        return None
    found = maker.attributes.get("values", maker.attributes.get("value"))
    return found if isinstance(found, Elements) else None
