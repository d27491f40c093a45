"""A small front end: it builds a network for video clips of any size, and prints it as TOSA.

Run it with `python frontend.py`.
"""

import numpy as np
from torch_mlir import ir
from torch_mlir.dialects import func

import tosalint
from tosalint import build

random = np.random.default_rng(0)


def weights(*shape):
    return random.standard_normal(shape, dtype=np.float32) / 10


def relu(x):
    return build.clamp(x, min_val=0)


def merge_frames(clip):
    """From [N, 4, H, W, 3] to [N, H, W, 32]."""
    x = build.conv3d(clip, weights(32, 4, 1, 1, 3), weights(32))
    n, h, w = (build.dim(x, axis=axis) for axis in (0, 2, 3))
    return relu(build.reshape(x, [n, h, w, 32]))


def residual(x):
    return build.add(x, relu(build.conv2d(x, weights(32, 3, 3, 32), weights(32), pad=1)))


def head(x):
    """In 8-bit floats, with one scale for each 32 channels."""
    data, scale = build.cast_to_block_scaled(x, out_type="f8E4M3FN")
    filters, filter_scale = build.cast_to_block_scaled(weights(8, 3, 3, 32), out_type="f8E4M3FN")
    return build.conv2d_block_scaled(data, scale, filters, filter_scale, weights(8), stride=2)


def network():
    module = ir.Module.create()
    with ir.InsertionPoint(module.body):

        @func.FuncOp.from_py_func(ir.Type.parse("tensor<?x4x?x?x3xf32>"))
        def main(clip):
            return head(residual(merge_frames(clip)))

    return module


if __name__ == "__main__":
    # With tracebacks, an error points to the line of this file that made the op.
    with ir.Context(), ir.Location.unknown(), ir.loc_tracebacks():
        module = network()
        tosalint.verify(module).raise_for_errors()
        print(module)
