"""The inputs of the benchmark."""

import random

_OPEN, _ONE = "tensor<?x?x?x?xf32>", "tensor<1xf32>"
_ZERO = f'%z = "tosa.const"() <{{values = dense<0.0> : {_ONE}}}> : () -> {_ONE}'


def _conv(result, source, types, weight="%w", grow=0, stride=1):
    pad = f"1, {1 + grow}, 1, {1 + grow}"
    return (
        f"{result} = tosa.conv2d {source}, {weight}, %z, %z, %z {{acc_type = f32, "
        f"dilation = array<i64: 1, 1>, pad = array<i64: {pad}>, "
        f"stride = array<i64: {stride}, {stride}>}} : ({types}, {_ONE}, {_ONE}, {_ONE}) -> {_OPEN}"
    )


def _function(arguments, lines, result):
    body = "\n".join([_ZERO, *lines, f"return {result} : {_OPEN}"])
    return f"func.func @main({arguments}) -> {_OPEN} {{\n{body}\n}}\n"


def residual(ops, image="tensor<1x8x8x16xf32>"):
    """Blocks of a convolution and an add. Every hundredth grows the image instead."""
    weight, lines = "tensor<16x3x3x16xf32>", []
    for n in range(ops // 2):
        source, grows = _OPEN if n else image, n % 100 == 99
        other = f"%c{n}" if grows else f"%v{n}"
        lines.append(_conv(f"%c{n}", f"%v{n}", f"{source}, {weight}", grow=int(grows)))
        lines.append(f"%v{n + 1} = tosa.add %c{n}, {other} : ({_OPEN}, {source}) -> {_OPEN}")
    return _function(f"%v0: {image}, %w: {weight}", lines, f"%v{ops // 2}")


def dynamic(ops):
    return residual(ops, "tensor<?x?x?x16xf32>")


def faulty(errors):
    """Each convolution leaves a remainder."""
    image, weight = "tensor<1x8x8x16xf32>", "tensor<16x3x3x16xf32>"
    lines = [_conv(f"%c{n}", "%x", f"{image}, {weight}", stride=2) for n in range(errors)]
    return _function(f"%x: {image}, %w: {weight}", lines, "%c0")


def with_weights(layers=42):
    """About as many weights as ResNet-50 has: 200 MB of text."""
    image, weight, rng = "tensor<1x14x14x256xf32>", "tensor<256x3x3x256xf32>", random.Random(0)
    lines = []
    for n in range(layers):
        digits = rng.randbytes(4 * 256 * 9 * 256).hex().upper()
        dense = f'<{{values = dense<"0x{digits}"> : {weight}}}>'
        lines.append(f'%w{n} = "tosa.const"() {dense} : () -> {weight}')
        lines.append(_conv(f"%v{n + 1}", f"%v{n}", f"{_OPEN if n else image}, {weight}", f"%w{n}"))
    return _function(f"%v0: {image}", lines, f"%v{layers}")
