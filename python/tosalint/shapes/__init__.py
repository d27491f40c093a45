"""Window arithmetic on plain integers. Shapes are channels-last, and None is an unknown size."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "ImplicitGemm",
    "TileFit",
    "TosaWindow",
    "conv_shape",
    "implicit_gemm",
    "pool_shape",
    "pool_shape_ceil",
    "tosa_window",
]

if TYPE_CHECKING:
    from tosalint.shapes.frameworks import (
        TosaWindow,
        conv_shape,
        pool_shape,
        pool_shape_ceil,
        tosa_window,
    )
    from tosalint.shapes.gemm import ImplicitGemm, TileFit, implicit_gemm
else:

    def __getattr__(name: str) -> object:
        """Every command needs this package, but few need these names, which are slow to import."""
        if name in __all__:
            home = "gemm" if name in ("ImplicitGemm", "TileFit", "implicit_gemm") else "frameworks"
            return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
