"""The ops that have a description. A family of them is loaded when one is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from tosalint.graph.ops import Op, Template
from tosalint.graph.schema import Schema
from tosalint.rules.core.description import Description, Role

Item = TypeVar("Item")
_TOSA = (
    "constants", "broadcast", "same_shape", "reshape", "layout", "convolution", "products",
    "pooling", "reduction", "rescale", "named_dims", "resize", "shape_values", "control",
    "variables",
)  # fmt: skip
"""The families are searched in this order, so those that most models use come first."""
_OWN = {
    "tosa": [f"tosa.{family}" for family in _TOSA],
    **dict.fromkeys(("func", "util"), ("std.functions",)),
    **dict.fromkeys(("arith", "tensor"), ("std.values",)),
}
_STANDARD = ("std.arithmetic", "std.control", "std.tensors")
"""Upstream reads and verifies these. `dialect.*` stands for the other ops of a dialect."""
CUSTOM = "tosa.custom"


class Explained(Template):
    """Of an op that is opaque to the reader, with the attributes and types that upstream read."""

    __slots__ = ()


@cache
def _family(name: str) -> dict[str, Description]:
    return {found.name: found for found in import_module(f"tosalint.rules.{name}").OPS}


def _search(name: str, families: Iterable[str]) -> Description | None:
    return next(filter(None, (_family(family).get(name) for family in families)), None)


def standard_rule(name: str) -> Description | None:
    if (dialect := name.partition(".")[0]) in ("builtin", "func", "tosa"):
        return None
    return _search(name, _STANDARD) or _search(f"{dialect}.*", _STANDARD)


def own_rules() -> dict[str, Description]:
    families = (family for group in _OWN.values() for family in sorted(group))
    return {name: found for family in families for name, found in _family(family).items()}


class _OnDemand(Mapping[str, Item]):
    def __init__(self, find: Callable[[str], Item | None], added: Iterable[str]) -> None:
        self._find, self._added = cache(find), added
        # Each op asks several times, and a cache answers with no call of a Python function.
        vars(self)["get"] = cache(lambda name, default=None: find(name) or default)

    def __contains__(self, name: Any) -> bool:
        return self._find(name) is not None

    def __getitem__(self, name: str) -> Item:
        if (found := self._find(name)) is None:
            raise KeyError(name)
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*own_rules(), *self._added]))

    def __len__(self) -> int:
        return len({*own_rules(), *self._added})


class Registry:
    def __init__(self, more: Iterable[Description] = ()) -> None:
        """A name such as `tosa.custom:Halve` is for the ops with that `operator_name`."""
        self.added = {description.name: description for description in more}
        self.descriptions: Mapping[str, Description] = _OnDemand(self._described, self.added)
        self.schemas: Mapping[str, Schema] = _OnDemand(self._schema, self.added)
        self.read_operands = cache(self._read_operands)

    def _described(self, name: str) -> Description | None:
        return self.added.get(name) or _search(name, _OWN.get(name.partition(".")[0], ()))

    def _schema(self, name: str) -> Schema | None:
        return found.schema if (found := self._described(name)) else None

    def _read_operands(self, name: str, count: int) -> Sequence[int]:
        """The positions of those at whose elements the rule of an op with so many may look."""
        if (rule := self._described(name)) is None or not rule.reads:
            return ()
        slots, names = rule.schema.operands, rule.reads.split()
        return [n for n in range(count) if count != len(slots) or slots[n].name in names]

    def of(self, op: Op) -> Description | None:
        template = op.template
        if template.is_unread:
            return standard_rule(template.name) if isinstance(template, Explained) else None
        if template.name == CUSTOM and self.added:
            name = f"{CUSTOM}:{template.attributes.get('operator_name')}"
            return self.added.get(name) or self.descriptions[CUSTOM]
        return self.descriptions.get(template.name) or standard_rule(template.name)

    def role(self, op: Op) -> Role | None:
        return found.role if (found := self.of(op)) else None

    def has_effects(self, op: Op) -> bool:
        return found.has_effects if (found := self.of(op)) else True
