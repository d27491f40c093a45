"""Finds the build of the bindings that an object belongs to."""

import sys
from importlib import import_module
from typing import Any, TypeAlias

Mlir: TypeAlias = Any
"""An object or module of the bindings. Each build has its own classes, so none can be named."""

_CORE = "._mlir_libs._mlir.ir"
_BUNDLED = "torch_mlir._mlir_libs._mlir"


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


def bundled_ir() -> Mlir:
    """The bindings that the commands use."""
    return import_module(_BUNDLED).ir


def skip_python_conveniences() -> None:
    """Keep the bindings from importing NumPy and a module for each dialect, as they do on use.

    That halves the start-up time, but affects the whole process, so it is for the commands alone.
    """
    core = import_module(_BUNDLED)
    core.globals.dialect_search_modules = []
    sys.modules.setdefault("torch_mlir.ir", core.ir)


def create(name: str, results: list[Mlir], operands: list[Mlir], **options: Mlir) -> Mlir:
    """Create an op of a dialect that may not be loaded yet, and give its one result."""
    context = results[0].context
    context.get_dialect_descriptor(name.partition(".")[0])
    return ir_of(context).Operation.create(name, results, operands, **options).results[0]


def tensor_like(model: Mlir, dims: tuple[int | None, ...] | None, location: Mlir) -> Mlir:
    """A tensor type of these dims with the element type and encoding of `model`."""
    ir = ir_of(model)
    if dims is None:
        return ir.UnrankedTensorType.get(model.element_type, loc=location)
    sizes = [ir.ShapedType.get_dynamic_size() if dim is None else dim for dim in dims]
    encoding = getattr(model, "encoding", None)
    return ir.RankedTensorType.get(sizes, model.element_type, encoding, loc=location)
