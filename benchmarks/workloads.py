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


def transformer(layers):
    """As torch-mlir writes one: static types, a constant for each reshape, and locations."""
    rows, heads, scores = "1x16x64", "4x16x16", "4x16x16"
    lines, places = [], []

    def op(name, operands, dims, attributes=""):
        """An operand is a name and its dims; the dims of a shape are its length."""
        names = ", ".join(value for value, _ in operands)
        *inputs, result = (
            f"!tosa.shape<{d}>" if isinstance(d, int) else f"tensor<{d}>"
            for d in (*(d for _, d in operands), dims)
        )
        number = len(lines)
        places.append(f'#loc{number} = loc("model.py":{number % 900 + 1}:0)')
        types = f"({', '.join(inputs)}) -> {result}"
        lines.append(f"    %{number} = {name} {names} {attributes} : {types} loc(#loc{number})")
        return f"%{number}", dims

    def const(dims, data="dense_resource<__elided__>"):
        return op('"tosa.const"()', [], dims, f"<{{values = {data} : tensor<{dims}>}}>")

    def reshape(value, dims):
        sizes = f"{{values = dense<[{dims.replace('x', ', ')}]> : tensor<3xindex>}}"
        return op("tosa.reshape", [value, op("tosa.const_shape", [], 3, sizes)], f"{dims}xf32")

    def product(a, b, dims):
        zeros = [const("1xf32", "dense<0.0>") for _ in "ab"]
        return op("tosa.matmul", [a, b, *zeros], f"{dims}xf32")

    def linear(value):
        made = product(value, const("1x64x64xf32"), rows)
        return op("tosa.add", [made, const("1x1x64xf32")], made[1])

    x = "%arg0", f"{rows}xf32"
    for _ in range(layers):
        query, key, value = (reshape(linear(x), heads) for _ in "qkv")
        key = op("tosa.transpose", [key], key[1], "{perms = array<i32: 0, 2, 1>}")
        weights = op("tosa.exp", [product(query, key, scores)], f"{scores}xf32")
        total = op("tosa.reduce_sum", [weights], "4x16x1xf32", "{axis = 2 : i32}")
        share = op("tosa.reciprocal", [total], total[1])
        weights = op("tosa.mul", [weights, share, const("1xi8", "dense<0>")], weights[1])
        x = op("tosa.add", [x, linear(reshape(product(weights, value, heads), rows))], x[1])
    head = f"  func.func @main(%arg0: tensor<{x[1]}>) -> tensor<{x[1]}> {{"
    end = f"    return {x[0]} : tensor<{x[1]}>\n  }}\n}}"
    return "\n".join(["module {", head, *lines, end, *places, ""])
