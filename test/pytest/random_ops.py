"""Seeded random ops of each family, as the arguments of `values.one_op`."""

import random

import numpy as np

from values import Fixed, Given, zero

BITS = {"i4": 4, "i8": 8, "i16": 16, "i32": 32, "i48": 48}


class Dice(random.Random):
    def dims(self, rank=None):
        return [self.randint(1, 5) for _ in range(rank or self.randint(1, 4))]

    def values(self, dims, element, low=None, high=None):
        rng = np.random.default_rng(self.getrandbits(32))
        if element == "i1":
            return rng.random(dims) < 0.5
        if element == "f32":
            return rng.uniform(-3 if low is None else low, high or 3, dims)
        half = 2 ** (BITS[element] - 1)
        low = max(-half + (element == "i4"), -half if low is None else low)
        return rng.integers(low, half if high is None else min(half, high + 1), dims)

    def given(self, dims, element, *ends):
        return Given(self.values(dims, element, *ends), element)

    def fixed(self, dims, element, *ends):
        return Fixed(self.values(dims, element, *ends), element)

    def zero_point(self, element):
        return self.fixed([1], element) if element == "i8" else zero(element)

    def flag(self, name):
        return f"{name} = {self.choice(['true', 'false'])}"


def listed(**lists):
    return ", ".join(f"{k} = array<i64: {', '.join(map(str, v))}>" for k, v in lists.items())


def binary(d):
    name, element, low, high = d.choice(
        [
            *[(name, "i32", -(2**30), 2**30) for name in ("add", "sub", "maximum", "minimum")],
            *[(name, "f32", None, None) for name in ("add", "sub", "maximum", "minimum")],
            *[(f"bitwise_{kind}", "i16", None, None) for kind in ("and", "or", "xor")],
            *[(f"logical_{kind}", "i1", None, None) for kind in ("and", "or", "xor")],
            *[(name, "i32", -2, 2) for name in ("equal", "greater", "greater_equal")],
            *[("intdiv", "i32", -50, 50), ("pow", "f32", 0.1, 3)] * 2,
        ]
    )
    dims = d.dims()
    other = [d.choice([1, dim]) for dim in dims]
    operands = [d.given(dims, element, low, high), d.fixed(other, element, low, high)]
    operands[1].array[operands[1].array == 0] = name == "intdiv"
    return name, operands, "i1" if "equal" in name or "greater" in name else element, ""


def shift(d):
    name = d.choice(["arithmetic_right_shift", "logical_left_shift", "logical_right_shift"])
    dims, element = d.dims(), d.choice(["i8", "i16", "i32"])
    operands = [d.given(dims, element), d.fixed(dims, element, 0, BITS[element] - 1)]
    return name, operands, element, d.flag("round") if "arithmetic" in name else ""


def product(d):
    dims, element = d.dims(), d.choice(["i8", "i16", "i32", "i32"])
    amount = Fixed([d.choice([0, 29, 31, 40]) * (element == "i32")], "i8")
    return "mul", [d.given(dims, element), d.fixed(dims, element), amount], "i32", ""


def unary(d):
    name = d.choice(
        ["abs", "bitwise_not", "clz", "negate", "table", "cast", "cast", "real", "real"]
    )
    dims, element = d.dims(), d.choice(["i8", "i16", "i32"])
    if name == "real":
        name = d.choice(
            [
                "ceil",
                "floor",
                "erf",
                "exp",
                "log",
                "reciprocal",
                "rsqrt",
                "sigmoid",
                "tanh",
                "sin",
                "cos",
            ]
        )
        return name, [d.given(dims, "f32", 0.1 if name in ("log", "rsqrt") else -3)], "f32", ""
    if name == "cast":
        source, target = d.sample(["i8", "i16", "i32", "f32"], 2)
        ends = (-300, 300) if source == "f32" else ()
        return name, [d.given(dims, source, *ends)], target, ""
    if name == "table":
        element, size, result = d.choice([("i8", 256, "i8"), ("i16", 513, "i32")])
        return name, [d.given(dims, element), d.fixed([size], element, -16000, 16000)], result, ""
    if name == "negate":
        zero_points = [d.zero_point(element), d.zero_point(element)]
        return name, [d.given(dims, element), *zero_points], element, ""
    return name, [Given(d.values(dims, "i32") >> d.randrange(32), "i32")], "i32", ""


def rescale(d):
    dims, source, target = d.dims(), *d.choices(["i8", "i16", "i32"], k=2)
    wide, channels = d.choice(["i32", "i32", "i16"]), d.choice([1, dims[-1]])
    unsigned = d.choice(["", "input", "output"]) if "i32" not in (source, target) else ""
    least = max(BITS[source] + 1, BITS[source] + BITS[wide] - BITS[target] - 3)
    operands = [
        d.given(dims, source),
        d.fixed([channels], wide, 0),
        d.fixed([channels], "i8", least, least + 4),
        d.zero_point(source),
        d.zero_point(target),
    ]
    flags = {"scale32": wide == "i32", "per_channel": channels > 1}
    flags |= {f"{side}_unsigned": side == unsigned for side in ("input", "output")}
    mode = d.choice(["SINGLE", "DOUBLE"]) if wide == "i32" else "SINGLE"
    spelled = ", ".join(f"{name} = {str(flag).lower()}" for name, flag in flags.items())
    return (
        "rescale",
        operands,
        target,
        f"{spelled}, rounding_mode = #tosa.rounding_mode<{mode}_ROUND>",
    )


def window(d, count, dilated):
    """The input's sizes, the kernel and the attributes of a window that fits exactly."""
    kernel, stride = ([d.randint(1, 3) for _ in range(count)] for _ in range(2))
    dilation = [d.randint(1, 1 + dilated) for _ in range(count)]
    pad = [d.randrange(size) for size in kernel for _ in range(2)]
    sizes = [
        d.randint(2, 4) * s + (k - 1) * step + 1 - before - after
        for k, s, step, before, after in zip(
            kernel, stride, dilation, pad[::2], pad[1::2], strict=True
        )
    ]
    lists = {"dilation": dilation} if dilated else {"kernel": kernel}
    return sizes, kernel, listed(pad=pad, stride=stride, **lists)


def convolution(d):
    name = d.choice(["conv2d", "conv3d", "depthwise_conv2d", "transpose_conv2d"])
    source, weight, acc = d.choice([("i8", "i8", "i32")] * 2 + [("i16", "i8", "i48"), ("f32",) * 3])
    sizes, kernel, attributes = window(d, 3 if name == "conv3d" else 2, True)
    batch, channels, filters = d.randint(1, 2), d.randint(1, 4), d.randint(1, 3)
    dims = [filters, *kernel, channels]
    if name == "depthwise_conv2d":
        dims, filters = [*kernel, channels, filters], channels * filters
    if name == "transpose_conv2d":
        sizes, pad = (
            [d.randint(3, 5) for _ in kernel],
            [d.randint(1 - k, 2) for k in kernel for _ in "ab"],
        )
        attributes = listed(out_pad=pad, stride=[d.randint(1, 3) for _ in kernel])
    bias = d.fixed([d.choice([1, filters])], acc, -3, 3)
    operands = [d.given([batch, *sizes, channels], source), d.fixed(dims, weight), bias]
    operands += [d.zero_point(source), d.zero_point(weight)]
    return name, operands, acc, f"{attributes}, acc_type = {acc}"


def pool(d):
    element, (sizes, _, attributes) = d.choice(["i8", "i16", "f32"]), window(d, 2, False)
    image = d.given([d.randint(1, 2), *sizes, 3], element)
    if d.random() < 0.3:
        return "max_pool2d", [image], element, attributes
    attributes += f", acc_type = {'f32' if element == 'f32' else 'i32'}"
    return "avg_pool2d", [image, d.zero_point(element), d.zero_point(element)], element, attributes


def matmul(d):
    (n, h, c, w), (element, result) = (
        d.dims(4),
        d.choice([("i8", "i32"), ("i16", "i48"), ("f32",) * 2]),
    )
    operands = [d.given([n, h, c], element), d.fixed([n, c, w], element)]
    return "matmul", [*operands, d.zero_point(element), d.zero_point(element)], result, ""


def resize(d):
    mode, element, result = d.choice(
        [
            ("BILINEAR", "i8", "i32"),
            ("BILINEAR", "i16", "i48"),
            ("BILINEAR", "f32", "f32"),
            ("NEAREST_NEIGHBOR", "i8", "i8"),
            ("NEAREST_NEIGHBOR", "f32", "f32"),
        ]
    )
    sizes, scale, offset, border = [d.randint(3, 5) for _ in "yx"], [], [], []
    for size in sizes:
        n, step = d.randint(3, 8), d.randint(1, 3)
        scale += [n, step]
        offset.append(d.randint(-n, n))
        end = d.randrange(-1, n)
        border.append(end - ((size - 1) * n - offset[-1] + end) % step)
    operands = [d.given([1, *sizes, 2], element), scale, offset, border]
    return "resize", operands, result, f"mode = #tosa.resize_mode<{mode}>"


def reduction(d):
    name, element = d.choice(
        [
            ("reduce_all", "i1"),
            ("reduce_any", "i1"),
            ("reduce_max", "i8"),
            ("reduce_min", "f32"),
            ("reduce_sum", "i32"),
            ("reduce_sum", "f32"),
            ("reduce_product", "f32"),
            ("argmax", "i8"),
            ("reverse", "i16"),
        ]
    )
    dims = d.dims()
    axis = f"axis = {d.randrange(len(dims))} : i32"
    return name, [d.given(dims, element, -3, 3)], "i32" if name == "argmax" else element, axis


def movement(d):
    (n, k, c), name = (
        d.dims(3),
        d.choice(["pad", "slice", "tile", "transpose", "concat", "gather", "scatter"]),
    )
    start = [d.randrange(dim) for dim in (n, k, c)]
    rows = Fixed([d.sample(range(k), k - start[1]) for _ in range(n)], "i32")
    others, attributes = {
        "pad": ([[d.randrange(3) for _ in range(6)], d.fixed([1], "i8")], ""),
        "slice": (
            [start, [d.randint(1, dim - at) for dim, at in zip((n, k, c), start, strict=True)]],
            "",
        ),
        "tile": ([d.dims(3)], ""),
        "transpose": ([], f"perms = array<i32: {', '.join(d.sample('012', 3))}>"),
        "concat": ([d.fixed([n, 2, c], "i8")], "axis = 1 : i32"),
        "gather": ([rows], ""),
        "scatter": ([rows, d.fixed([*rows.array.shape, c], "i8")], ""),
    }[name]
    return name, [d.given([n, k, c], "i8"), *others], "i8", attributes


FAMILIES = [
    binary,
    shift,
    product,
    unary,
    rescale,
    convolution,
    pool,
    matmul,
    resize,
    reduction,
    movement,
]
