"""The boxes, arrows and groups that stand for a graph."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

from tosalint.graph.ops import CAST, MODULE, Block, Op, Value
from tosalint.reports.costs import stored_values
from tosalint.reports.module_shapes import ModuleShapes

_MOST_STARTS = 6
_REGION_NAMES = {
    "tosa.cond_if": ("then", "else"),
    "tosa.while_loop": ("condition", "body"),
    "scf.if": ("then", "else"),
    "scf.while": ("condition", "body"),
    "scf.for": ("body",),
}


@dataclass(eq=False)
class Group:
    """A function or a region."""

    title: str
    parent: Group | None
    op: Op
    """Whose region it is."""


@dataclass(eq=False)
class Node:
    kind: Literal["op", "argument", "constant", "stub"]
    """A stub stands for what is at the other end of an arrow that is not drawn."""
    op: Op
    """For an argument, the op whose block has it."""
    group: Group | None
    value: Value | None = None
    """That of an argument."""
    text: str = ""
    """That of a stub."""
    edges: list[Edge] = field(default_factory=list)


Trail = Sequence[Node | None]
"""From an op back to where one of its numbers was set. None is a stretch that was not followed."""


class Edge(NamedTuple):
    source: Node
    target: Node
    value: Value | None
    """None for the step from a call into its callee, or from an op into its region."""


class Scene(NamedTuple):
    nodes: list[Node]
    """In program order."""
    edges: list[Edge]
    trails: list[list[Node]]
    """As they are drawn, with a stub for each gap."""


def as_written(value: Value) -> Value:
    """Given input shapes reach their users through casts that the file does not have."""
    while isinstance(value.owner, Op) and value.owner.is_new and value.owner.name == CAST:
        value = value.owner.operands[0]
    return value


class Graph:
    """A node for every op and argument. Those that are folded are drawn only if a fault asks."""

    def __init__(self, shapes: ModuleShapes, only_entry: bool) -> None:
        analysis = shapes.analysis
        self.nodes: list[Node] = []
        self.of: dict[Op | Value, Node] = {}
        self.folded: set[Node] = set()
        self._stored = stored_values(analysis.root, analysis.registry)
        self._entries: dict[Op, list[Node]] = {}
        """The nodes where an op's regions start."""
        reached = {frame.owner for frame in shapes.spellers}
        tops = (
            [op for op in analysis.root.walk() if op in reached] if only_entry else [analysis.root]
        )
        stack: list[tuple[Op | Block, Group | None]] = [(op, None) for op in reversed(tops)]
        while stack:
            item, group = stack.pop()
            inside = (
                self._add_block(item, group) if isinstance(item, Block) else self._add(item, group)
            )
            stack += reversed(inside)
        for node in self.nodes:
            if node.kind != "argument":
                self._connect(node, analysis.callees.get(node.op))

    def _add(self, op: Op, group: Group | None) -> list[tuple[Op | Block, Group | None]]:
        if op.results and as_written(op.results[0]) is not op.results[0]:
            return []
        is_constant = bool(op.results) and op.results[0] in self._stored
        node = self.of[op] = Node("constant" if is_constant else "op", op, group)
        self.nodes.append(node)
        self.of.update(dict.fromkeys(op.results, node))
        if is_constant or op.is_function or op.name == MODULE:
            self.folded.add(node)
        inside: list[tuple[Op | Block, Group | None]] = []
        for index, region in enumerate(op.regions):
            names = _REGION_NAMES.get(op.name, ())
            name = names[index] if index < len(names) else f"region {index}"
            title = f"{name} of {op.name.removeprefix('tosa.')}"
            own = Group(f"@{op.symbol}" if op.symbol else title, group, op)
            inside += [
                (block, own if op.symbol or op.name != MODULE else group) for block in region
            ]
            node.group = own if op.is_function and region else node.group
        return inside

    def _add_block(
        self, block: Block, group: Group | None
    ) -> list[tuple[Op | Block, Group | None]]:
        for value in block.arguments:
            self.of[value] = Node("argument", block.parent, group, value)
            self.nodes.append(self.of[value])
        return [(op, group) for op in block.ops]

    def starts(self, op: Op) -> list[Node]:
        """The arguments of each region, or else its first op."""
        starts: list[Node] = []
        for block in (region[0] for region in op.regions if region):
            ops = (node for node in map(self.of.get, block.ops) if node and node not in self.folded)
            arguments = [self.of[value] for value in block.arguments if value in self.of]
            starts += arguments[:_MOST_STARTS] or islice(ops, 1)
        return starts

    def _connect(self, node: Node, callee: Op | None) -> None:
        values = dict.fromkeys(map(as_written, node.op.operands))
        edges = [Edge(self.of[value], node, value) for value in values if value in self.of]
        if node not in self.folded:
            entered = callee or node.op
            if entered not in self._entries:
                self._entries[entered] = self.starts(entered)
            edges += [Edge(node, start, None) for start in self._entries[entered]]
        for edge in edges:
            edge.source.edges.append(edge)
            if edge.target is not edge.source:
                edge.target.edges.append(edge)
