"""One rule for each op family. A rule states what must hold, which both infers and verifies."""

from tosalint.rules import (  # noqa: F401 - importing a family registers its rule
    broadcast,
    constants,
    control,
    convolution,
    layout,
    named_dims,
    pooling,
    reduction,
    rescale,
    reshape,
    resize,
    same_shape,
    shape_values,
    variables,
)
from tosalint.rules.registry import RULES

__all__ = ["RULES"]
