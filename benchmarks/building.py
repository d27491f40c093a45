"""`building.py tosalint|bindings OPS` builds and verifies a network of about that many ops.

tosalint's builders infer each type and check each op. The bindings are told the types.
"""

import random
import sys

import numpy as np
from torch_mlir import ir
from torch_mlir.dialects import func

_OPS_OF_A_BLOCK = 6


def tensor(*dims):
    return ir.RankedTensorType.get(dims, ir.F32Type.get())


def with_tosalint():
    from tosalint import build

    def block(x, weight, bias, dilation, most):
        pad = dilation * (weight.shape[1] // 2)
        y = build.conv2d(x, weight, bias, pad=pad, dilation=dilation)
        y = build.clamp(y, min_val=0, max_val=most)
        return build.add(y, build.sigmoid(y))

    return block


def with_bindings():
    from torch_mlir.dialects import tosa

    def const(array):
        return tosa.const(ir.DenseElementsAttr.get(array))

    f32, zero = ir.F32Type.get(), const(np.zeros(1, np.float32))

    def block(x, weight, bias, dilation, most):
        pad, result = dilation * (weight.shape[1] // 2), tensor(*x.type.shape[:3], len(bias))
        operands = x, const(weight), const(bias), zero, zero
        window = map(ir.DenseI64ArrayAttr.get, ([pad] * 4, [1, 1], [dilation] * 2))
        y = tosa.conv2d(result, *operands, *window, ir.TypeAttr.get(f32))
        y = tosa.clamp(result, y, ir.FloatAttr.get(f32, 0), ir.FloatAttr.get(f32, most))
        return tosa.add(result, y, tosa.sigmoid(result, y))

    return block


def main(tool, ops):
    rng, image = random.Random(0), tensor(1, 56, 56, 3)
    module = ir.Module.create()
    function = func.FuncOp("main", ([image], []), ip=ir.InsertionPoint(module.body))
    with ir.InsertionPoint(function.add_entry_block()):
        block = {"tosalint": with_tosalint, "bindings": with_bindings}[tool]()
        x, channels = function.arguments[0], 3
        for _ in range(ops // _OPS_OF_A_BLOCK):
            filters, kernel = rng.randint(1, 64), rng.choice([1, 3, 5])
            weight = np.ones((filters, kernel, kernel, channels), np.float32)
            x = block(x, weight, np.ones(filters, np.float32), rng.randint(1, 4), rng.uniform(4, 8))
            channels = filters
        func.ReturnOp([])
    module.operation.verify()


if __name__ == "__main__":
    with ir.Context(), ir.Location.unknown():
        main(sys.argv[1], int(sys.argv[2]))
