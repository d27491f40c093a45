"""Carries out stride repairs on the IR."""

from tosalint.analysis.repairs import Existing, Repair, plan_repairs
from tosalint.graph.types import ShapeType
from tosalint.mlir.bindings import Mlir, create, ir_of, tensor_like
from tosalint.mlir.unit import Unit


def repair_strides(unit: Unit) -> None:
    graph = unit.graph
    repairs = [] if graph.oversized else plan_repairs(unit.analyse())
    for repair in repairs:
        _apply(repair, graph.handle(repair.op))
    if repairs:
        unit.changed()


def _apply(repair: Repair, window: Mlir) -> None:
    ir = ir_of(window)
    made: list[Mlir] = []
    with window.context, window.location, ir.InsertionPoint(window):
        for name, sources, texts, result in repair.new_ops:
            operands = [
                window.operands[source.position] if isinstance(source, Existing) else made[source]
                for source in sources
            ]
            if isinstance(result, ShapeType):
                written = ir.Type.parse(str(result))
            else:
                written = tensor_like(operands[0].type, result, window.location)
            attributes = {key: ir.Attribute.parse(text) for key, text in texts.items()}
            made.append(create(name, [written], operands, attributes=attributes))
        for position, index in repair.operands.items():
            window.operands[position] = made[index]
        if repair.pad:
            window.attributes["pad"] = ir.Attribute.parse(repair.pad)
