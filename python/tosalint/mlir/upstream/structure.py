"""Takes from upstream's parser what the custom syntax of a standard op says."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from tosalint.graph.attributes import Elements, Unread
from tosalint.graph.copying import copied
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import UNKNOWN, Type
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.locations import parser_line
from tosalint.mlir.read import Graph
from tosalint.rules.core.registry import Explained, standard_rule


class Explanation(NamedTuple):
    """Plain data, which can leave the process that has parsed the op."""

    template: Explained
    are_seen: Sequence[bool]
    """For each region, whether the reader has it."""
    arguments: Sequence[Sequence[Sequence[Type]]]
    """By region and block."""


def explanations(
    module: Mlir, op_on_line: Callable[[int], Op | None], ops: Collection[Op]
) -> dict[int, Explanation]:
    """For the opaque ops that have a rule, by their numbers: what their twins in the module are.

    Each of these ops spells its operands in the order in which it holds them.
    """
    waiting = {op for op in ops if op.template.form == "opaque" and standard_rule(op.name)}
    if not waiting:
        return {}
    graph, found = Graph(module), {}
    templates: dict[object, Explained] = {}
    for twin in graph.ops:
        if not standard_rule(twin.name):
            continue
        op = op_on_line(parser_line(graph.handle(twin).location) or 0)
        if op is None or op not in waiting or not _are_alike(op, twin):
            continue
        if sum(are_seen := _seen_regions(op, twin)) != len(op.regions):
            continue
        waiting.remove(op)
        # The reader has noted in the attributes which symbols the op names.
        key = twin.template, *op.attributes.items()
        if key not in templates:
            # Dense data stays behind in the module. No rule of these ops reads any.
            plain = {
                name: Unread() if isinstance(value, Elements) else value
                for name, value in {**twin.attributes, **op.attributes}.items()
            }
            templates[key] = Explained(op.name, plain, twin.template.result_types, "opaque")
        types = [[[v.type for v in block.arguments] for block in r] for r in twin.regions]
        found[op.number] = Explanation(templates[key], are_seen, types)
    return found


def _are_alike(op: Op, twin: Op) -> bool:
    ours, theirs = ((o.name, len(o.operands), len(o.results)) for o in (op, twin))
    return ours == theirs


def _seen_regions(op: Op, twin: Op) -> list[bool]:
    """The reader sees no region in braces that hold nothing but an implied terminator."""
    if not op.regions or len(op.regions) == len(twin.regions):
        return [True] * len(op.regions)
    return [
        any(len(block.ops) > 1 or any(last.operands for last in block.ops) for block in region)
        for region in twin.regions
    ]


def explained(root: Op, found: Mapping[int, Explanation]) -> Op:
    """A copy of the graph in which these ops have their attributes, types and regions."""
    if not found:
        return root
    copy: Op = copied(root)[root]
    for op in copy.walk():
        if explanation := found.get(op.number):
            op.template, seen = explanation.template, iter(op.regions)
            op.regions = [next(seen) if is_seen else [] for is_seen in explanation.are_seen]
            _take_types(op.results, op.template.result_types)
            for region, blocks in zip(op.regions, explanation.arguments, strict=False):
                for block, types in zip(region, blocks, strict=False):
                    _take_types(block.arguments, types)
    return copy


def _take_types(values: Sequence[Value], types: Sequence[Type]) -> None:
    for value, written in zip(values, types if len(types) == len(values) else (), strict=False):
        if value.type is UNKNOWN:
            value.type = written
