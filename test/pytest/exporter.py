"""A small framework and its exporter: layers in, static TOSA out, with the sizes baked in.

The same layers, exported at another size, are what a resized model must compute.
"""

from itertools import count
from math import prod
from typing import NamedTuple

import numpy as np

from reference import evaluate_file
from support import const_shape, function, normal_form, tensor, tosalint, write


class MisfitError(Exception):
    """The framework cannot run at this size either."""


class T(NamedTuple):
    name: str
    dims: tuple
    element: str = "f32"

    @property
    def type(self):
        return tensor(self.dims, self.element)


def array(name, values, bits=64):
    return f"{name} = array<i{bits}: {', '.join(map(str, values))}>"


def window_pads(size, kernel, stride, padding):
    """Before and after, where a negative end stands for rows that no window reads."""
    if padding == "same":
        steps = -(-size // stride) - 1
        before = max(steps * stride + kernel - size, 0) // 2
    else:
        before = 0 if padding == "valid" else (kernel - 1) // 2
        steps = (size + 2 * before - kernel + (stride - 1) * (padding == "ceil")) // stride
        steps -= steps * stride >= size + before
    if steps < 0:
        raise MisfitError
    return before, steps * stride + kernel - size - before, steps + 1


class Net:
    def __init__(self, dims, element="f32"):
        self.input, self.lines = T("%x", tuple(dims), element), []
        self._numbers, self._weights = count(), np.random.default_rng(0)

    def text(self, result):
        returns = f"{result.name} : {result.type}"
        return function(f"%x: {self.input.type}", *self.lines, returns=returns)

    def fresh(self, dims, element="f32"):
        return T(f"%v{next(self._numbers)}", tuple(dims), element)

    def op(self, name, operands, dims, *attributes, element=None):
        """An operand that is a list becomes a shape."""
        result, names, types = self.fresh(dims, element or operands[0].element), [], []
        for operand in operands:
            if isinstance(operand, T):
                names.append(operand.name)
                types.append(operand.type)
            else:
                names.append(self.fresh(()).name)
                types.append(f"!tosa.shape<{len(operand)}>")
                self.lines.append(const_shape(names[-1], operand))
        dictionary = f" {{{', '.join(attributes)}}}" if attributes else ""
        signature = f"({', '.join(types)}) -> {result.type}"
        self.lines.append(
            f"{result.name} = tosa.{name} {', '.join(names)}{dictionary} : {signature}"
        )
        return result

    def const(self, values, dims=None, element="f32"):
        result = self.fresh(np.shape(values) if dims is None else dims, element)
        data = np.asarray(values, {"f32": np.float32, "i32": np.int32, "i8": np.int8}[element])
        dense = f'dense<"0x{data.tobytes().hex()}"> : {result.type}'
        self.lines.append(
            f'{result.name} = "tosa.const"() {{values = {dense}}} : () -> {result.type}'
        )
        return result

    def weight(self, *dims):
        return self.const(self._weights.normal(0, 0.5, dims))

    def zero(self, element="f32"):
        return self.const([0], element=element)

    def binary(self, name, a, b):
        if any(1 not in pair and pair[0] != pair[1] for pair in zip(a.dims, b.dims, strict=True)):
            raise MisfitError
        shift = [self.zero("i8")] * (name == "mul")
        element = "i1" if name == "greater" else None
        return self.op(name, [a, b, *shift], map(max, a.dims, b.dims), element=element)

    def scale(self, x, factor):
        return self.binary("mul", x, self.const(factor, [1] * len(x.dims)))

    def tanh(self, x):
        return self.op("tanh", [x], x.dims)

    def reshape(self, x, *dims):
        if prod(dims) != prod(x.dims):
            raise MisfitError
        return self.op("reshape", [x, dims], dims)

    def transpose(self, x, *perms):
        return self.op("transpose", [x], [x.dims[n] for n in perms], array("perms", perms, 32))

    def slice(self, x, axis, start, size):
        if size < 1 or start < 0 or start + size > x.dims[axis]:
            raise MisfitError
        dims = _with(x.dims, axis, size)
        return self.op("slice", [x, _with([0] * len(dims), axis, start), dims], dims)

    def pad(self, x, axis, before, after):
        amounts = [0] * 2 * axis + [before, after] + [0] * 2 * (len(x.dims) - axis - 1)
        dims = _with(x.dims, axis, before + x.dims[axis] + after)
        return self.op("pad", [x, amounts, self.zero()], dims)

    def tile(self, x, axis, multiple):
        dims = _with(x.dims, axis, x.dims[axis] * multiple)
        return self.op("tile", [x, _with([1] * len(dims), axis, multiple)], dims)

    def concat(self, parts, axis):
        if len({_with(part.dims, axis, 0) for part in parts}) > 1:
            raise MisfitError
        dims = _with(parts[0].dims, axis, sum(part.dims[axis] for part in parts))
        return self.op("concat", parts, dims, f"axis = {axis} : i32")

    def reverse(self, x, axis):
        return self.op("reverse", [x], x.dims, f"axis = {axis} : i32")

    def reduce(self, x, *axes, name="sum"):
        for axis in axes:
            x = self.op(f"reduce_{name}", [x], _with(x.dims, axis, 1), f"axis = {axis} : i32")
        return x

    def mean(self, x, *axes):
        return self.scale(self.reduce(x, *axes), 1 / prod(x.dims[axis] for axis in axes))

    def matmul(self, a, b):
        if a.dims[2] != b.dims[1]:
            raise MisfitError
        return self.op("matmul", [a, b, self.zero(), self.zero()], (*a.dims[:2], b.dims[2]))

    def gather(self, values, indices):
        return self.op("gather", [values, indices], (*indices.dims, values.dims[2]))

    def _window(self, x, kernel, stride, padding):
        pads, sizes = [], []
        for axis in (1, 2):
            before, after, size = window_pads(x.dims[axis], kernel, stride, padding)
            x = self.slice(x, axis, 0, x.dims[axis] + after) if after < 0 else x
            pads += [before, max(after, 0)]
            sizes.append(size)
        return x, (x.dims[0], *sizes), [array("pad", pads), array("stride", [stride] * 2)]

    def conv(self, x, kernel, stride=1, padding="symmetric", dilation=1, weight=None):
        weight = weight or self.weight(2, kernel, kernel, x.dims[3])
        x, dims, lists = self._window(x, (kernel - 1) * dilation + 1, stride, padding)
        operands = [x, weight, self.weight(weight.dims[0]), self.zero(), self.zero()]
        lists += [array("dilation", [dilation] * 2), "acc_type = f32"]
        return self.op("conv2d", operands, (*dims, weight.dims[0]), *lists)

    def pool(self, x, kernel, stride, padding="valid"):
        x, dims, lists = self._window(x, kernel, stride, padding)
        return self.op("max_pool2d", [x], (*dims, x.dims[3]), array("kernel", [kernel] * 2), *lists)

    def average(self, x, *kernel):
        """Windows side by side."""
        for axis, size in enumerate(kernel, 1):
            x = self.slice(x, axis, 0, x.dims[axis] // size * size) if x.dims[axis] % size else x
        dims = x.dims[0], x.dims[1] // kernel[0], x.dims[2] // kernel[1], x.dims[3]
        lists = array("kernel", kernel), array("stride", kernel), array("pad", [0] * 4)
        return self.op("avg_pool2d", [x, self.zero(), self.zero()], dims, *lists, "acc_type = f32")

    def deconv(self, x):
        """Doubles the size, and crops as torch-mlir does."""
        n, height, width, channels = x.dims
        operands = [x, self.weight(2, 3, 3, channels), self.weight(2), self.zero(), self.zero()]
        lists = array("out_pad", [0] * 4), array("stride", [2, 2]), "acc_type = f32"
        y = self.op("transpose_conv2d", operands, (n, 2 * height + 1, 2 * width + 1, 2), *lists)
        return self.slice(self.slice(y, 1, 1, 2 * height), 2, 1, 2 * width)

    def repeat_rows(self, x):
        n, height, width, channels = x.dims
        rows = self.tile(self.reshape(x, n, height, 1, width, channels), 2, 2)
        return self.reshape(rows, n, 2 * height, width, channels)

    def interpolate(self, x, sizes, corners=False):
        scale, offset, border = [], [], []
        for old, new in zip(x.dims[1:3], sizes, strict=True):
            n, d = (new - 1, old - 1) if corners else (2 * new, 2 * old)
            n, d, first = (new, 1, 0) if old == 1 else (n, d, 0 if corners else (d - n) // 2)
            scale += [n, d]
            offset.append(first)
            border.append(d * (new - 1) - n * (old - 1) + first)
        mode = "mode = #tosa.resize_mode<BILINEAR>"
        element = "i32" if x.element == "i8" else None
        dims = x.dims[0], *sizes, x.dims[3]
        return self.op("resize", [x, scale, offset, border], dims, mode, element=element)

    def rescale(self, x, scale, element):
        shift = 30 - int(np.floor(np.log2(scale)))
        scaling = (
            self.const([round(scale * 2**shift)], element="i32"),
            self.const([shift], element="i8"),
        )
        flags = [f"{name} = false" for name in ("per_channel", "input_unsigned", "output_unsigned")]
        flags += ["scale32 = true", "rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>"]
        operands = [x, *scaling, self.zero(x.element), self.zero(element)]
        return self.op("rescale", operands, x.dims, *flags, element=element)


def _with(dims, axis, size):
    return *dims[:axis], size, *dims[axis + 1 :]


def export(layers, dims, element="f32"):
    net = Net(dims, element)
    return net.text(layers(net, net.input))


def noise(dims, element="f32"):
    values = np.random.default_rng(1).normal(0, 1, dims)
    return values.astype(np.float32) if element == "f32" else (values * 30).astype(np.int8)


def computed(text, image):
    result = evaluate_file(write(text, "evaluated.mlir"), image)
    assert result is not None, text
    return result


def resize(text, dims, *flags):
    shape = "x".join("?" if dim is None else str(dim) for dim in dims)
    done = tosalint("resize", write(text), f"--input-shape=0={shape}", *flags)
    assert done.status == 0 or not done.out
    if done.out:
        normal_form(done.out)
    return done


def assert_same(ours, theirs):
    assert ours.shape == theirs.shape
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-4 * np.abs(theirs).max() + 1e-7)
