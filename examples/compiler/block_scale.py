"""A pass that runs f32 convolutions in small floats, with one scale for each 32 channels.

Run it with `tosalint-opt model.mlir --plugin=block_scale.py --example-block-scale`.
"""

from typing import Literal

from torch_mlir import ir
from torch_mlir.dialects import tosa

from tosalint import build
from tosalint.plugin import module_pass

BLOCK = 32


def quantize(tensor, channels, element):
    """The data and the scales. Zeros fill up the last block, and add nothing to a sum."""
    if missing := -channels % BLOCK:
        tensor = build.pad(tensor, [0, 0, 0, 0, 0, 0, 0, missing])
    return build.cast_to_block_scaled(tensor, out_type=element)


@module_pass("example-block-scale")
def block_scale(module, element: Literal["f8E4M3FN", "f8E5M2", "f4E2M1FN"] = "f8E4M3FN"):
    """Turn each f32 conv2d into a block-scaled one."""
    for conv in ir.get_ops_of_type(module, tosa.Conv2DOp):
        filters = conv.weight.type
        if not isinstance(filters.element_type, ir.F32Type):
            continue
        if not filters.has_rank or filters.is_dynamic_dim(3):
            conv.location.emit_error("block scaling needs a static number of channels")
            continue
        with ir.InsertionPoint(conv), conv.location:
            scaled = build.conv2d_block_scaled(
                *quantize(conv.input, filters.shape[3], element),
                *quantize(conv.weight, filters.shape[3], element),
                conv.bias,
                pad=list(conv.pad),
                stride=list(conv.stride),
                dilation=list(conv.dilation),
            )
        conv.result.replace_all_uses_with(scaled)
        conv.erase()
