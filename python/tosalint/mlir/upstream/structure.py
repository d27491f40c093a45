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
        waiting.remove(op)
        _take_types(op.results, twin.results)
        for block, other in zip(op.blocks(), twin.blocks(), strict=False):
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


def _take_types(values: Sequence[Value], twins: Sequence[Value]) -> None:
    for value, twin in zip(values, twins if len(twins) == len(values) else (), strict=False):
        if value.type is UNKNOWN:
            value.type = twin.type
