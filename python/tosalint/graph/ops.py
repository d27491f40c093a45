"""Ops, values and blocks. All compare by identity, and a finished graph is never changed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Literal

from tosalint.graph.attributes import Attribute, Signature, SymbolName
from tosalint.graph.types import Type, dims_of

MAX_RANK = 64
MAX_SHAPE_LENGTH = 1024
MAX_NESTING = 200

MODULE = "builtin.module"
CAST = "tensor.cast"
UNREALIZED_CAST = "builtin.unrealized_conversion_cast"
RETURN_OF = {"func.func": "func.return", "util.func": "util.return"}
"""The ops that are functions, and the op that ends each."""

Syntax = Literal["dictionary", "keyword", "generic"]
Form = Syntax | Literal["opaque", "broken"]
"""An op is opaque in a custom syntax that the reader does not know, and broken if it is no op."""


class Template:
    """All of an op but its operands and regions. Equal ops share one, so it can key a cache."""

    __slots__ = ("attributes", "form", "name", "result_types", "spelled")

    def __init__(
        self,
        name: str,
        attributes: Mapping[str, Attribute],
        result_types: Sequence[Type],
        form: Form = "generic",
        spelled: Mapping[str, str] | None = None,
    ) -> None:
        self.name = name
        self.attributes = attributes
        self.result_types = result_types
        self.form = form
        self.spelled = spelled or {}
        """The text of the attributes that came from a file."""

    @property
    def is_unread(self) -> bool:
        return self.form in ("opaque", "broken")


class Value:
    __slots__ = ("index", "name", "owner", "type")

    def __init__(
        self, type: Type, owner: Op | Block | None, index: int, name: str | None = None
    ) -> None:
        self.type = type
        self.owner = owner
        """None for a value from outside the graph."""
        self.index = index
        self.name = name
        """As a use spells it."""

    @property
    def maker(self) -> Op | None:
        """The op whose result this is, or whose block has it as an argument."""
        return self.owner.parent if isinstance(self.owner, Block) else self.owner


class Block:
    source: Block | None = None
    """In a patched graph, the block that was read."""
    label: str | None = None
    start = body = end = 0
    """In the text: where the label starts and ends, and where the next label or the brace is."""

    def __init__(self, parent: Op) -> None:
        self.parent = parent
        self.arguments: Sequence[Value] = ()
        self.ops: list[Op] = []


Region = list[Block]


class Op:
    __slots__ = (
        "end", "is_new", "known_firsts", "location", "number", "offset", "operands", "regions",
        "results", "source", "start", "template",
    )  # fmt: skip

    def __init__(
        self,
        template: Template,
        operands: Sequence[Value],
        number: int,
        start: int = 0,
        offset: int = 0,
        end: int = 0,
        location: str | None = None,
    ) -> None:
        self.template = template
        self.operands = operands
        self.number = number
        """The op's place in a walk of the graph that visits parents first."""
        self.results: Sequence[Value] = ()
        self.regions: Sequence[Region] = ()
        self.source: Op | None = None
        """In a patched graph, the op that was read: this one, or the one that it was added for."""
        self.is_new = False
        self.start, self.offset, self.end = start, offset, end
        """In the text: where the statement starts, where the op's name is, and where all ends."""
        self.location = location
        """The `loc(...)` that ends the statement."""
        self.known_firsts: dict[Template, Op] | None = None

    @property
    def name(self) -> str:
        return self.template.name

    @property
    def dialect(self) -> str:
        return self.template.name.partition(".")[0]

    @property
    def attributes(self) -> Mapping[str, Attribute]:
        return self.template.attributes

    @property
    def as_read(self) -> Op:
        return self.source or self

    @property
    def symbol(self) -> str | None:
        name = self.attributes.get("sym_name")
        return name if isinstance(name, str) else None

    @property
    def variable(self) -> str:
        """The name of the variable that it declares, reads or writes."""
        name = self.attributes.get("name", self.symbol)
        return name.name if isinstance(name, SymbolName) else str(name)

    @property
    def is_function(self) -> bool:
        return self.template.name in RETURN_OF and not self.template.is_unread

    @property
    def signature(self) -> Signature | None:
        """The type of a well-formed function."""
        found = self.attributes.get("function_type")
        return found if self.is_function and isinstance(found, Signature) else None

    def blocks(self) -> Iterator[Block]:
        for region in self.regions:
            yield from region

    def defined(self) -> list[Value]:
        """Its results, and the arguments of its blocks."""
        return [*self.results, *(value for block in self.blocks() for value in block.arguments)]

    def children(self) -> list[Op]:
        return list(chain.from_iterable(block.ops for block in self.blocks()))

    @property
    def first_by_template(self) -> dict[Template, Op]:
        """For each template in this op, the first op that has it."""
        if self.known_firsts is None:
            self.known_firsts = {op.template: op for op in reversed(self.walk())}
        return self.known_firsts

    def walk(self) -> list[Op]:
        """This op and all inside it, parents first."""
        ops, stack = [], [iter([self])]
        while stack:
            for op in stack[-1]:
                ops.append(op)
                if op.regions:
                    stack.append(iter(op.children()))
                    break
            else:
                stack.pop()
        return ops


def written_rank(op: Op) -> int | None:
    """That of the first operand or result that has one, for an op whose tensors share a rank."""
    shapes = (dims_of(value.type) for value in (*op.operands, *op.results))
    return next((len(dims) for dims in shapes if dims is not None), None)
