"""Takes from upstream's parser what the custom syntax of a standard op says."""

from collections.abc import Callable, Collection, Sequence

from tosalint.graph.ops import Op, Value
from tosalint.graph.types import UNKNOWN
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.locations import parser_line
from tosalint.mlir.read import Graph
from tosalint.rules.foreign import Explained
from tosalint.rules.registry import standard_rule


def explain(module: Mlir, op_on_line: Callable[[int], Op | None], ops: Collection[Op]) -> None:
    """Give opaque ops that have a rule the attributes and types of their twins in the module.

    Each of these ops spells its operands in the order in which it holds them.
    """
    waiting = {op for op in ops if op.template.form == "opaque" and standard_rule(op.name)}
    if not waiting:
        return
    graph = Graph(module)
    templates: dict[object, Explained] = {}
    for twin in graph.ops:
        if not standard_rule(twin.name):
            continue
        op = op_on_line(parser_line(graph.handle(twin).location) or 0)
        if op is None or op not in waiting or not _are_alike(op, twin):
            continue
        if op.regions and len(op.regions) != len(twin.regions) and not _align_regions(op, twin):
            continue
        waiting.remove(op)
        _take_types(op.results, twin.results)
        for region, others in zip(op.regions, twin.regions, strict=False):
            for block, other in zip(region, others, strict=False):
                _take_types(block.arguments, other.arguments)
        # The reader has noted in the attributes which symbols the op names.
        key = twin.template, *op.attributes.items()
        if key not in templates:
            attributes = {**twin.attributes, **op.attributes}
            templates[key] = Explained(op.name, attributes, twin.template.result_types, "opaque")
        op.template = templates[key]


def _are_alike(op: Op, twin: Op) -> bool:
    ours, theirs = ((o.name, len(o.operands), len(o.results)) for o in (op, twin))
    return ours == theirs


def _align_regions(op: Op, twin: Op) -> bool:
    """The reader sees no region in braces that hold nothing but an implied terminator."""
    are_seen = [
        any(len(block.ops) > 1 or any(last.operands for last in block.ops) for block in region)
        for region in twin.regions
    ]
    if sum(are_seen) != len(op.regions):
        return False
    seen = iter(op.regions)
    op.regions = [next(seen) if is_seen else [] for is_seen in are_seen]
    return True


def _take_types(values: Sequence[Value], twins: Sequence[Value]) -> None:
    for value, twin in zip(values, twins if len(twins) == len(values) else (), strict=False):
        if value.type is UNKNOWN:
            value.type = twin.type
