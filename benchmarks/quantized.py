"""A seeded model in int8, with the ops of TFLite's exports."""

from math import frexp, prod, sqrt

import numpy as np

from .writer import Writer, lists

_RESCALE = (
    "input_unsigned = false, output_unsigned = false, per_channel = true, "
    "rounding_mode = #tosa.rounding_mode<DOUBLE_ROUND>, scale32 = true"
)


class Layers(Writer):
    def conv(self, kind, x, dims, stride, shift=None):
        """With a rescale whose scale keeps the activations alive, unless a shift is given."""
        filters, size, kernel = dims[0 if kind == "conv2d" else 2], x.dims[1] // stride, dims[1]
        weight = self.array(self.rng.normal(0, 40, dims).clip(-127, 127), "i8")
        bias = self.array(self.rng.normal(0, 2000, filters), "i32")
        pad = [(kernel - stride) // 2, (kernel - stride + 1) // 2] * 2
        window = f"acc_type = i32, {lists(dilation=[1, 1], pad=pad, stride=[stride] * 2)}"
        operands = [x, weight, bias, self.splat(-128, "i8"), self.splat(0, "i8")]
        sums = self.op(kind, operands, [1, size, size, filters], window, "i32")
        scale = 1 / (40 * sqrt(prod(dims) / filters))
        parts = [frexp(scale * factor) for factor in self.rng.uniform(0.7, 1.4, filters)]
        multipliers = self.array([fraction * 2**31 for fraction, _ in parts], "i32")
        shifts = self.array([shift or 31 - exponent for _, exponent in parts], "i8")
        operands = [sums, multipliers, shifts, self.splat(0, "i32"), self.splat(-128, "i8")]
        return self.op("rescale", operands, sums.dims, _RESCALE, "i8")

    def softmax(self, x):
        row, axis = [1, 1, 1, 1], "axis = 3 : i32"
        wide = self.op("cast", [x], element="i32")
        below = self.op("sub", [wide, self.op("reduce_max", [wide], row, axis)])
        scaled = self.op("logical_left_shift", [below, self.splat(7, "i32", 4)])
        table = self.array(32767 * np.exp(np.minimum(np.arange(513) - 256, 0) / 16), "i16")
        powers = self.op("table", [self.op("cast", [scaled], element="i16"), table], element="i32")
        raised = self.op("logical_left_shift", [powers, self.splat(8, "i32", 4)])
        return self.op("intdiv", [raised, self.op("reduce_sum", [powers], row, axis)])


def mobilenet(blocks, last_shift=None):
    """With 13 blocks it is V1 at a quarter of the width, as in MLPerf Tiny's visual wake words."""
    layers = Layers([1, 96, 96, 3], "i8")
    x = layers.conv("conv2d", layers.argument, [8, 3, 3, 3], 2)
    early = [(16, 1), (32, 2), (32, 1), (64, 2), (64, 1), (128, 2)]
    for filters, stride in [*early, *[(128, 1)] * (blocks - 8), (256, 2), (256, 1)]:
        x = layers.conv("depthwise_conv2d", x, [3, 3, x.dims[3], 1], stride)
        x = layers.conv("conv2d", x, [filters, 1, 1, x.dims[3]], 1)
    window = f"acc_type = i32, {lists(kernel=[3, 3], pad=[0] * 4, stride=[3, 3])}"
    x = layers.op("avg_pool2d", [x, *[layers.splat(0, "i8")] * 2], [1, 1, 1, 256], window)
    return layers.finish(layers.softmax(layers.conv("conv2d", x, [2, 1, 1, 256], 1, last_shift)))
