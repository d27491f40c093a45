"""Window arithmetic on plain integers. Shapes are channels-last, and None is an unknown size."""

from tosalint.shapes.frameworks import (
    TosaWindow,
    conv_shape,
    pool_shape,
    pool_shape_ceil,
    tosa_window,
)
from tosalint.shapes.gemm import ImplicitGemm, TileFit, implicit_gemm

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
