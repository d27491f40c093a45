"""Ops, values and blocks. All compare by identity."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from tosalint.graph.attributes import Attribute, Signature
from tosalint.graph.types import Type

MAX_RANK = 64
MAX_SHAPE_LENGTH = 1024
MAX_NESTING = 200

HIDDEN = "tosalint."
"""Put before an attribute's name, it gets a malformed attribute past the parser."""


class Template:
    """All of an op but its operands and regions. Equal ops share one, so it can key a cache."""

    __slots__ = ("attributes", "name", "result_types")

    def __init__(
        self, name: str, attributes: Mapping[str, Attribute], result_types: Sequence[Type]
    ) -> None:
        self.name = name
        self.attributes = attributes
        self.result_types = result_types


class Value:
    __slots__ = ("index", "owner", "type")

    def __init__(self, type: Type, owner: Op | Block | None, index: int) -> None:
        self.type = type
        self.owner = owner
        """None for a value from outside the graph."""
        self.index = index


class Block:
    __slots__ = ("arguments", "ops", "parent")

    def __init__(self, parent: Op) -> None:
        self.parent = parent
        self.arguments: Sequence[Value] = ()
        self.ops: list[Op] = []


Region = list[Block]


class Op:
    __slots__ = ("number", "operands", "regions", "results", "template")

    def __init__(self, template: Template, operands: Sequence[Value], number: int) -> None:
        self.template = template
        self.operands = operands
        self.number = number
        """The op's place in a walk of the graph that visits parents first."""
        self.results: Sequence[Value] = ()
        self.regions: Sequence[Region] = ()

    @property
    def name(self) -> str:
        return self.template.name

    @property
    def attributes(self) -> Mapping[str, Attribute]:
        return self.template.attributes

    @property
    def symbol(self) -> str | None:
        name = self.attributes.get("sym_name")
        return name if isinstance(name, str) else None

    @property
    def signature(self) -> Signature | None:
        """The type of a well-formed `func.func`."""
        found = self.attributes.get("function_type")
        return found if self.name == "func.func" and isinstance(found, Signature) else None

    def blocks(self) -> Iterator[Block]:
        for region in self.regions:
            yield from region

    def walk(self) -> Iterator[Op]:
        """This op and all inside it, parents first."""
        stack = [self]
        while stack:
            op = stack.pop()
            yield op
            if op.regions:
                for block in reversed(list(op.blocks())):
                    stack.extend(reversed(block.ops))
