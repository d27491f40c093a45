"""The work of the passes, as plain functions on a module of any build of the bindings."""

import operator
import re
from collections.abc import Iterable, Mapping
from typing import SupportsIndex

from tosalint.analysis.input_shapes import check_shape, entry_function
from tosalint.analysis.legal_sizes import FunctionSizes, entry_points, legal_sizes
from tosalint.analysis.symbols import SymbolTable
from tosalint.diagnostics.record import Report
from tosalint.graph.types import Dims
from tosalint.mlir import specialize as specializing
from tosalint.mlir.bindings import Mlir, operation_of
from tosalint.mlir.read import Graph
from tosalint.mlir.repair import repair_strides
from tosalint.mlir.unit import Unit

InputShapes = Mapping[int, Iterable[SupportsIndex | None]]
# The rules have found these types compatible, so inference can give the value its cast.
_MENDED_BY_A_CAST = re.compile(r"^type of return operand|^(operand|result) type mismatch")


def verify(module: Mlir) -> Report:
    """Report every error in a module or function, using inferred shapes. Changes nothing."""
    return Report(tuple(Unit(operation_of(module)).verify()))


def infer_shapes(module: Mlir, convert_function_boundaries: bool = False) -> Report:
    """Refine the result types in a module or function, unless it has an error.

    `convert_function_boundaries` refines the functions' result types too.
    """
    unit = Unit(operation_of(module))
    if errors := unit.rule_errors():
        return Report(tuple(errors))
    blocking = [
        finding
        for finding in unit.backstop().findings
        if finding.is_error and not _MENDED_BY_A_CAST.search(finding.message)
    ]
    if blocking:
        return Report(tuple(unit.diagnostics(blocking)))
    unit.infer(convert_function_boundaries and not _has_outside_user(unit))
    return Report(tuple(unit.verify()))


def _has_outside_user(unit: Unit) -> bool:
    parent, name = unit.root.parent, unit.graph.root.symbol
    if parent is None or unit.root.name != "func.func":
        return False
    table = SymbolTable(Graph(parent).root, complete=True)
    return name in table.call_targets | table.escaped


def sizes(module: Mlir, function: str | None = None) -> list[FunctionSizes]:
    """The legal input sizes of each public function, or of the named one."""
    return sizes_of(Unit(operation_of(module)), function)


def sizes_of(unit: Unit, function: str | None) -> list[FunctionSizes]:
    root = unit.graph.root
    if unit.graph.oversized:
        Report(tuple(unit.rule_errors())).raise_for_errors()
    chosen = entry_points(root) if function is None else [entry_function(root, function)]
    return [legal_sizes(root, entry, unit, unit.partial) for entry in chosen]


def checked_shapes(input_shapes: InputShapes) -> dict[int, Dims]:
    shapes = {
        arg: tuple(None if dim is None else operator.index(dim) for dim in dims)
        for arg, dims in input_shapes.items()
    }
    for arg, dims in shapes.items():
        check_shape(arg, dims)
    return shapes


def specialize(module: Mlir, input_shapes: InputShapes, function: str | None = None) -> Report:
    """Make a function static for the shapes given by argument number, unless one is illegal."""
    unit, shapes = Unit(operation_of(module)), checked_shapes(input_shapes)
    return Report(tuple(specializing.specialize(unit, shapes, function)))


def fix_strides(module: Mlir) -> Report:
    """Make each window whose stride leaves a remainder round down. Reports the errors left."""
    unit = Unit(operation_of(module))
    repair_strides(unit)
    return Report(tuple(unit.verify()))
