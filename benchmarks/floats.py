"""Seeded models in f32, with the ops and the NCHW layout of PyTorch's exports."""

from functools import cache
from math import prod, sqrt

from .writer import Dynamic, Writer, lists

_LAST, _FIRST = [0, 2, 3, 1], [0, 3, 1, 2]


class Layers(Writer):
    def transpose(self, x, perms):
        return self.op("transpose", [x], [x.dims[n] for n in perms], lists("i32", perms=perms))

    def reshape(self, x, dims):
        return self.op("reshape", [x, self.shape(dims)], dims)

    def mul(self, x, y):
        return self.op("mul", [x, y, self.splat(0, "i8")])

    def matmul(self, x, y):
        return self.op("matmul", [x, y, self.splat(0), self.splat(0)], [*x.dims[:2], y.dims[2]])

    def reduce(self, kind, x):
        return self.op(f"reduce_{kind}", [x], [*x.dims[:-1], 1], f"axis = {len(x.dims) - 1} : i32")

    def relu(self, x, most=3.4e38):
        return self.op("clamp", [x], x.dims, f"max_val = {most:e} : f32, min_val = 0.0 : f32")

    def window(self, kind, x, operands, filters, kernel, stride, attributes, padded=True):
        """Between two transposes. The pads leave no remainder, and `kernel` is as dilated."""
        self.next_layer()
        sizes, pad = [], []
        for size, span in zip(x.dims[2:], kernel, strict=True):
            before = (span - 1) // 2 * padded
            after = before - (size + 2 * before - span) % stride
            pad += [before, after + stride * (after < 0)]
            sizes.append(type(size)((size + sum(pad[-2:]) - span) // stride + 1))
        attributes += f", {lists(pad=pad, stride=[stride] * 2)}"
        operands = [self.transpose(x, _LAST), *operands]
        y = self.op(kind, operands, [x.dims[0], *sizes, filters], attributes)
        return self.transpose(y, _FIRST)

    def conv(self, x, filters, kernel=(3, 3), stride=1, dilation=1):
        dims, zero = [filters, *kernel, x.dims[1]], self.splat(0)
        weights = [self.weight(dims, prod(dims[1:]) ** -0.5), self.weight([filters], 0.1)]
        spans = [dilation * (size - 1) + 1 for size in kernel]
        attributes = f"acc_type = f32, {lists(dilation=[dilation] * 2)}"
        return self.window("conv2d", x, [*weights, zero, zero], filters, spans, stride, attributes)

    def max_pool(self, x, size):
        kernel = [size, size]
        return self.window("max_pool2d", x, [], x.dims[1], kernel, 2, lists(kernel=kernel))

    def upsample(self, x):
        batch, channels, *sizes = x.dims
        shapes = [self.shape(entries) for entries in ([2, 1, 2, 1], [0, 0], [1, 1])]
        dims = [batch, *(type(size)(2 * size) for size in sizes), channels]
        mode = "mode = #tosa.resize_mode<BILINEAR>"
        y = self.op("resize", [self.transpose(x, _LAST), *shapes], dims, mode)
        return self.transpose(y, _FIRST)

    def batch_norm(self, x):
        self.next_layer()
        dims = [1, x.dims[1], 1, 1]
        variance = self.op("add", [self.weight([x.dims[1]], 0.05, 1), self.splat(1e-5)])
        scale = self.reshape(self.op("rsqrt", [variance]), dims)
        y = self.mul(self.op("sub", [x, self.weight(dims, 0.1)]), scale)
        return self.op("add", [self.mul(y, self.weight(dims, 0.05, 0.7)), self.weight(dims, 0.1)])

    def residual(self, x, filters, stride=1, kernel=(3, 3), dilation=1):
        y = self.relu(self.batch_norm(self.conv(x, filters, stride=stride)))
        y = self.batch_norm(self.conv(y, filters, kernel, 1, dilation))
        if x.dims != y.dims:
            x = self.batch_norm(self.conv(x, filters, (stride, stride), stride))
        return self.relu(self.op("add", [x, y]))

    def linear(self, x, width):
        self.next_layer()
        y = self.matmul(x, self.weight([1, x.dims[2], width], x.dims[2] ** -0.5))
        return self.op("add", [y, self.weight([1, 1, width], 0.1)])

    def layer_norm(self, x):
        self.next_layer()
        share, dims = self.splat(1 / x.dims[2], rank=3), [1, 1, x.dims[2]]
        y = self.op("sub", [x, self.mul(self.reduce("sum", x), share)])
        variance = self.mul(self.reduce("sum", self.mul(y, y)), share)
        y = self.mul(y, self.op("rsqrt", [self.op("add", [variance, self.splat(1e-5, rank=3)])]))
        return self.op("add", [self.mul(y, self.weight(dims, 0.05, 1)), self.weight(dims, 0.1)])

    def attention(self, x, heads):
        _, tokens, width = x.dims
        y, split = self.layer_norm(x), [tokens, heads, width // heads]
        query, key, value = (
            self.transpose(self.reshape(self.linear(y, width), split), perms)
            for perms in ([1, 0, 2], [1, 2, 0], [1, 0, 2])
        )
        scores = self.mul(self.matmul(query, key), self.splat(split[2] ** -0.5, rank=3))
        powers = self.op("exp", [self.op("sub", [scores, self.reduce("max", scores)])])
        shares = self.mul(powers, self.op("reciprocal", [self.reduce("sum", powers)]))
        y = self.reshape(self.transpose(self.matmul(shares, value), [1, 0, 2]), x.dims)
        return self.op("add", [x, self.linear(y, width)])

    def encoder(self, x, heads, hidden):
        x = self.attention(x, heads)
        y = self.linear(self.layer_norm(x), hidden)
        return self.op("add", [x, self.linear(self.mul(y, self.op("sigmoid", [y])), x.dims[2])])


def _stage(layers, x, widest, attends):
    """Another width and image size, and then one or two blocks of one kind."""
    pick = layers.pick
    width = 4 * int(layers.rng.integers(1, widest // 4 + 1))
    x = layers.upsample(x) if min(x.dims[2:]) < 12 else layers.max_pool(x, pick(2, 3))
    if max(x.dims[2:]) > 40:
        x = layers.max_pool(x, 2)
    kernel = [pick(1, 2, 3, 4, 5, 7)] * 2
    x = layers.relu(layers.conv(x, width, kernel), layers.rng.uniform(4, 8))
    if not attends or pick(True, True, False):
        for _ in range(pick(1, 2)):
            kernel = pick(1, 3, 5, 7), pick(1, 3, 5, 7)
            x = layers.residual(x, width, 1, kernel, pick(1, 1, 2, 3, 4))
        return x
    last = layers.transpose(x, _LAST)
    x, heads = layers.reshape(last, [1, prod(x.dims[2:]), width]), pick(1, 2, 4)
    for _ in range(pick(1, 2)):
        x = layers.encoder(x, heads, width * pick(2, 4))
    return layers.transpose(layers.reshape(x, last.dims), _FIRST)


@cache
def export(ops, *, seed=0, dynamic=False, weights=False):
    """Stages of residual blocks and of transformer layers, until there are as many ops.

    A dynamic export has an open batch, height and width, and so only residual blocks. An export
    with weights is narrow.
    """
    size = Dynamic if dynamic else int
    layers = Layers([size(1), 3, size(32), size(32)], seed=seed, elided=not weights)
    x = layers.argument
    while layers.ops < ops:
        x = _stage(layers, x, 32 if weights else 8192, not dynamic)
    return layers.finish(x)


def transformer(count):
    layers = Layers([1, 16, 64], elided=True)
    x = layers.argument
    for _ in range(count):
        x = layers.encoder(x, layers.pick(2, 4, 8), 8 * int(layers.rng.integers(8, 512)))
    return layers.finish(x)


@cache
def resnet18(megabytes, *, generic=False):
    """As wide as makes about that much text. At 100 MB it has the widths of the real one."""
    width = round(64 * sqrt(megabytes / 100))
    layers = Layers([1, 3, 224, 224], generic=generic)
    x = layers.relu(layers.batch_norm(layers.conv(layers.argument, width, (7, 7), 2)))
    x = layers.max_pool(x, 3)
    for factor in (1, 1, 2, 2, 4, 4, 8, 8):
        x = layers.residual(x, factor * width, factor * width // x.dims[1])
    zeros, attributes = [layers.splat(0)] * 2, f"acc_type = f32, {lists(kernel=[7, 7])}"
    x = layers.window("avg_pool2d", x, zeros, x.dims[1], [7, 7], 1, attributes, padded=False)
    return layers.finish(layers.conv(x, 1000, (1, 1)))


def branches(count, channels=2, in_a_row=False):
    """The sum of some layers, each of which reads the same tensor or the sum so far."""
    layers = Layers([1, channels, 4, 4])
    x = stem = layers.op("tanh", [layers.argument])
    for _ in range(count):
        y = layers.batch_norm(layers.conv(x if in_a_row else stem, channels))
        x = layers.op("add", [x, layers.op("tanh", [y])])
    return layers.finish(x)


def faulty(errors):
    """Convolutions of one image, with many different windows. Each leaves a remainder."""
    layers = Layers([1, 224, 224, 3], elided=True)
    zero = layers.splat(0)
    for _ in range(errors):
        layers.next_layer()
        filters, kernel = 8 * int(layers.rng.integers(1, 257)), layers.pick(1, 3, 5, 7, 9, 11)
        stride, dilation = layers.pick(2, 4, 8, 16), layers.pick(1, 2, 3, 4)
        pad = [dilation * (kernel // 2)] * 4
        window = lists(dilation=[dilation] * 2, pad=pad, stride=[stride] * 2)
        operands = [layers.argument, layers.weight([filters, kernel, kernel, 3], 1), *[zero] * 3]
        dims = [1, 224 // stride, 224 // stride, filters]
        y = layers.op("conv2d", operands, dims, f"acc_type = f32, {window}")
    return layers.finish(y)
