"""Finds the build of the bindings that an object belongs to."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeAlias

Mlir: TypeAlias = Any
"""An object or module of the bindings. Each build has its own classes, so none can be named."""

_CORE = "._mlir_libs._mlir.ir"


def ir_of(thing: object) -> Mlir:
    for kind in type(thing).__mro__:
        if kind.__module__.endswith(_CORE):
            return sys.modules[kind.__module__]
    raise TypeError(
        f"expected an object of the MLIR Python bindings, but got {type(thing).__name__}"
    )


def operation_of(module: Mlir) -> Mlir:
    ir_of(module)
    if not hasattr(module, "operation"):
        raise TypeError(f"expected an MLIR module or operation, but got {type(module).__name__}")
    return module.operation


def pass_managers(ir: Mlir) -> Mlir:
    return import_module(ir.__name__.removesuffix(".ir") + ".passmanager").PassManager


def knows(context: Mlir, name: str) -> bool:
    """Whether this build has an op. Its dialect is loaded if need be."""
    try:
        context.get_dialect_descriptor(name.partition(".")[0])
        return bool(context.is_registered_operation(name))
    except (ValueError, TypeError):  # no such dialect, or a name that is not UTF-8
        return False


def create(name: str, results: list[Mlir], operands: list[Mlir], **options: Mlir) -> Mlir:
    """Create an op of a dialect that may not be loaded yet."""
    context = options["loc"].context
    knows(context, name)
    return ir_of(context).Operation.create(name, results, operands, **options).operation


def operations(root: Mlir) -> list[Mlir]:
    """An op and all inside it, in the order of `Op.number`."""
    ir, found = ir_of(root), []
    advance = ir.WalkResult.ADVANCE

    def visit(operation: Mlir) -> Mlir:
        found.append(operation)
        return advance

    root.walk(visit, ir.WalkOrder.PRE_ORDER)
    return found


def insertion_point(given: Mlir, hints: Iterable[object]) -> Mlir:
    """An object of the bindings among the hints tells their build. With none, each is asked."""
    if given:
        return given
    for ir in _builds(hints):
        with suppress(ValueError):
            return ir.InsertionPoint.current
    raise ValueError("there is no insertion point; use `with ir.InsertionPoint(block):` or `ip=`")


def current_context() -> Mlir:
    for ir in _builds(()):
        if ir.Context.current is not None:
            return ir.Context.current
    raise ValueError("there is no context; use `with ir.Context():` or `context=`")


def _builds(hints: Iterable[object]) -> list[Mlir]:
    for hint in hints:
        with suppress(TypeError):
            return [ir_of(hint)]
    return [module for name, module in list(sys.modules.items()) if name.endswith(_CORE)]
