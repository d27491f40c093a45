"""Times `tosalint ranges` on an int8 model of the kind of MLPerf Tiny, and prints a Markdown table.

Needs GNU time.
"""

import argparse
import tempfile
from math import frexp, prod, sqrt
from pathlib import Path

import numpy as np
from run import BIN, report

_RESCALE = "scale32 = true, input_unsigned = false, output_unsigned = false"
_BLOCKS = [16, -32, 32, -64, 64, -128, *[128] * 5, -256, 256]
"""The filters of each; a negative number also halves the image."""


def _tensor(dims, element):
    return f"tensor<{'x'.join(map(str, dims))}x{element}>"


class MobileNet:
    """V1 at a quarter of the width, as for visual wake words. A value is a name, dims and a type.

    The weights are random, and the scales keep the activations alive. A softmax ends it.
    """

    def __init__(self, last_shift=None):
        self.lines, self.rng = [], np.random.default_rng(0)
        image = "%image", [1, 96, 96, 3], "i8"
        x = self.rescale(*self.conv("conv2d", image, [8, 3, 3, 3], 2))
        for filters in _BLOCKS:
            x = self.rescale(
                *self.conv("depthwise_conv2d", x, [3, 3, x[1][3], 1], 1 + (filters < 0))
            )
            x = self.rescale(*self.conv("conv2d", x, [abs(filters), 1, 1, x[1][3]], 1))
        window = (
            "kernel = array<i64: 3, 3>, stride = array<i64: 3, 3>, pad = array<i64: 0, 0, 0, 0>"
        )
        zeros = [self.const([0], "i8")] * 2
        x = self.op("avg_pool2d", [x, *zeros], [1, 1, 1, 256], "i8", f"{window}, acc_type = i32")
        sums, scale = self.conv("conv2d", x, [2, 1, 1, 256], 1)
        name, *kind = self.softmax(self.rescale(sums, scale, last_shift))
        head = f"func.func @main(%image: {_tensor(*image[1:])}) -> {_tensor(*kind)} {{"
        self.text = "\n".join([head, *self.lines, f"return {name} : {_tensor(*kind)}", "}", ""])

    def op(self, kind, operands, dims, element, attributes=""):
        name, uses = f"%v{len(self.lines)}", ", ".join(operand[0] for operand in operands)
        types = f"({', '.join(_tensor(*o[1:]) for o in operands)}) -> {_tensor(dims, element)}"
        self.lines.append(f'{name} = "tosa.{kind}"({uses}) {{{attributes}}} : {types}')
        return name, dims, element

    def const(self, values, element):
        array = np.asarray(values).astype(f"<i{int(element[1:]) // 8}")
        dense = f'values = dense<"0x{array.tobytes().hex()}"> : {_tensor(array.shape, element)}'
        return self.op("const", [], array.shape, element, dense)

    def conv(self, kind, x, dims, stride):
        """The sums, and a scale that suits them."""
        filters, size, kernel = dims[0 if kind == "conv2d" else 2], x[1][1] // stride, dims[1]
        weight = self.const(self.rng.normal(0, 40, dims).clip(-127, 127), "i8")
        bias = self.const(self.rng.normal(0, 2000, filters), "i32")
        pad = ", ".join(map(str, [(kernel - stride) // 2, (kernel - stride + 1) // 2] * 2))
        window = f"pad = array<i64: {pad}>, stride = array<i64: {stride}, {stride}>"
        window += ", dilation = array<i64: 1, 1>, acc_type = i32"
        operands = [x, weight, bias, self.const([-128], "i8"), self.const([0], "i8")]
        sums = self.op(kind, operands, [1, size, size, filters], "i32", window)
        return sums, 1 / (40 * sqrt(prod(dims) / filters))

    def rescale(self, sums, scale, shift=None):
        parts = [frexp(scale * factor) for factor in self.rng.uniform(0.7, 1.4, sums[1][3])]
        multipliers = self.const([fraction * 2**31 for fraction, _ in parts], "i32")
        shifts = self.const([shift or 31 - exponent for _, exponent in parts], "i8")
        operands = [sums, multipliers, shifts, self.const([0], "i32"), self.const([-128], "i8")]
        modes = f"{_RESCALE}, per_channel = true, rounding_mode = #tosa.rounding_mode<DOUBLE_ROUND>"
        return self.op("rescale", operands, sums[1], "i8", modes)

    def softmax(self, x):
        dims, row, axis = x[1], [1, 1, 1, 1], "axis = 3 : i32"
        wide = self.op("cast", [x], dims, "i32")
        below = self.op("sub", [wide, self.op("reduce_max", [wide], row, "i32", axis)], dims, "i32")
        scaled = self.op("logical_left_shift", [below, self.const([[[[7]]]], "i32")], dims, "i32")
        table = self.const(32767 * np.exp(np.minimum(np.arange(513) - 256, 0) / 16), "i16")
        powers = self.op("table", [self.op("cast", [scaled], dims, "i16"), table], dims, "i32")
        total = self.op("reduce_sum", [powers], row, "i32", axis)
        raised = self.op("logical_left_shift", [powers, self.const([[[[8]]]], "i32")], dims, "i32")
        return self.op("intdiv", [raised, total], dims, "i32")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    print("| work | tosalint | peer | time ratio | memory ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.mlir")
        for name, last_shift, status in (
            ("every op is proved", None, 0),
            ("the last rescale fails", 8, 1),
            ("the last rescale stays unknown after the whole search", 20, 0),
        ):
            path.write_text(MobileNet(last_shift).text)
            report(name, [[BIN / "tosalint", "ranges", path]], status, runs)


if __name__ == "__main__":
    main()
