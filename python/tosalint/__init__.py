"""Shape inference and verification for MLIR's TOSA dialect.

The public names are those below, and those in `tosalint.build`, `tosalint.passes`,
`tosalint.plugin` and `tosalint.shapes`. All other modules are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tosalint.version import __version__ as __version__

# Loaded on first use, so that the commands and `tosalint.shapes` start quickly.
_HOMES = {
    "tosalint.reports.sizes": ("DimSizes", "FunctionSizes"),
    "tosalint.diagnostics.record": ("Diagnostic", "Note"),
    "tosalint.diagnostics.report": ("Report",),
    "tosalint.diagnostics.errors": ("DiagnosticError",),
    "tosalint.passes.values": ("compare", "run"),
    "tosalint.passes.parts": ("cut", "reduce"),
    "tosalint.passes.bounding": ("value_ranges",),
    "tosalint.mlir.shaped": ("Shaped",),
    "tosalint.passes.functions": (
        "fix_strides",
        "infer_shapes",
        "resize",
        "simplify",
        "sizes",
        "specialize",
        "verify",
    ),
}

__all__ = [
    "Diagnostic",
    "DiagnosticError",
    "DimSizes",
    "FunctionSizes",
    "Note",
    "Report",
    "Shaped",
    "compare",
    "cut",
    "fix_strides",
    "infer_shapes",
    "reduce",
    "resize",
    "run",
    "simplify",
    "sizes",
    "specialize",
    "value_ranges",
    "verify",
]

if TYPE_CHECKING:
    from tosalint.diagnostics.errors import DiagnosticError
    from tosalint.diagnostics.record import Diagnostic, Note
    from tosalint.diagnostics.report import Report
    from tosalint.mlir.shaped import Shaped
    from tosalint.passes.bounding import value_ranges
    from tosalint.passes.functions import (
        fix_strides,
        infer_shapes,
        resize,
        simplify,
        sizes,
        specialize,
        verify,
    )
    from tosalint.passes.parts import cut, reduce
    from tosalint.passes.values import compare, run
    from tosalint.reports.sizes import DimSizes, FunctionSizes
else:

    def __getattr__(name: str) -> object:
        if name in ("build", "passes", "plugin", "shapes"):
            return import_module(f"tosalint.{name}")
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(home), name)
        raise AttributeError(f"module 'tosalint' has no attribute '{name}'")
