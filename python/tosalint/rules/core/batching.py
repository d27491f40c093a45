"""How an op treats the axes of its operands, which is what `resize` needs to know of it."""

from typing import Literal

Batching = Literal[
    "elementwise",  # each element on its own, after broadcasting
    "rows",  # each row along the last dim on its own
    "planes",  # each index of dim 0 on its own
    "sum",
    "reduction",  # any other that leaves 1 of its axis
    "search",  # a position along its axis, which it drops
    "reverse",
    "concat",
    "pad",
    "slice",
    "tile",
    "transpose",
    "reshape",
    "window",
    "transposed window",
    "resampling",
    "product",  # [N, H, C] with [N, C, W]
    "transposed product",  # [N, H, C] with [N or 1, W, C]
    "gather",
    "branch",
    "loop",
    "state",
]

SHARED_OPERANDS = frozenset({"weight", "weight_data", "weight_scale", "bias", "table"})
"""Like an op's parameters, these serve all samples of a batch at once."""
