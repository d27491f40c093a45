"""The bindings that the commands use. Every use of torch-mlir's private modules is here."""

from __future__ import annotations

import os
import sys
from functools import cache
from importlib import import_module

from tosalint.mlir.bindings import Mlir, knows, pass_managers
from tosalint.mlir.process import Process

_LIBRARIES = "torch_mlir._mlir_libs"
SENTINEL = "tosalint_parser.sentinel"
_DIALECT = "irdl.dialect @tosalint_parser { irdl.operation @sentinel {} }"


@cache
def bundled_ir() -> Mlir:
    Process.guard()
    core = import_module(f"{_LIBRARIES}._mlir")
    # On use, the bindings import NumPy and a module for each dialect, which doubles the start-up
    # time. A command needs neither.
    if "torch_mlir.ir" not in sys.modules and Process.is_ours:
        core.globals.dialect_search_modules = []
        sys.modules["torch_mlir.ir"] = core.ir
    return core.ir


class Sentinel:
    """The first op to be verified. It carries off the other ops, and then stops the verifier."""

    taken: Mlir = None

    @classmethod
    def verify_invariants(cls, op: Mlir) -> bool:
        cls.taken = bundled_ir().Module.create(op.parent.location)
        for other in list(op.parent.regions[0].blocks[0].operations)[1:]:
            cls.taken.body.append(other)
        return False


def use_whole_bindings() -> None:
    """For a user's code, which may need all that `bundled_ir` leaves out. Call it before that."""
    import_module("torch_mlir.ir")


def register_torch_passes(ir: Mlir) -> None:
    """Nothing happens for another build of the bindings."""
    if ir.__name__.startswith(_LIBRARIES):
        import_module(f"{_LIBRARIES}._torchMlir")


def load_torch_dialects(context: Mlir) -> None:
    import_module(f"{_LIBRARIES}._torchMlir").register_dialect(context)
    # The bindings offer only `torch`. A pass that depends on `torch_c` loads that dialect too.
    ir = bundled_ir()
    empty = ir.Module.create(ir.Location.unknown(context))
    pipeline = "builtin.module(torch-func-backend-type-conversion)"
    pass_managers(ir).parse(pipeline, context=context).run(empty.operation)


def context_like(model: Mlir, allow_unregistered: bool = False) -> Mlir:
    """A new context with the same dialects."""
    context = new_context(allow_unregistered or model.allow_unregistered_dialects)
    if knows(model, "torch.constant.int"):
        load_torch_dialects(context)
    return context


def new_context(allow_unregistered: bool) -> Mlir:
    ir = bundled_ir()
    context = ir.Context(load_on_create_dialects=[])
    import_module(f"{_LIBRARIES}._mlirDialectsIRDL").load_dialects(
        ir.Module.parse(_DIALECT, context)
    )
    ir.DynamicOpTrait.attach(SENTINEL, Sentinel, context=context)
    context.allow_unregistered_dialects = allow_unregistered
    # Upstream warns, on standard error, of things that tosalint reports in its own words.
    context.attach_diagnostic_handler(lambda _: True)
    return context


def _program(package: str, folder: str, name: str) -> str | None:
    from importlib.util import find_spec

    spec = find_spec(package)
    for root in (spec.submodule_search_locations or ()) if spec else ():
        path = os.path.join(root, folder, name + (".exe" if os.name == "nt" else ""))
        if os.path.isfile(path):
            return path
    return None


def bundled_opt() -> str | None:
    return _program("torch_mlir", "_mlir_libs", "torch-mlir-opt")


def tosa_tool(name: str) -> str | None:
    if found := _program("tosa_tools", "bin", name):
        return found
    # Release 2026.5 has no package of that name, and puts its programs beside its packages.
    from importlib.metadata import PackageNotFoundError, distribution
    from shutil import which

    try:
        return which(name, path=str(distribution("tosa-tools").locate_file("bin")))
    except PackageNotFoundError:
        return None
