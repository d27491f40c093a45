"""Seeded random graphs, resized, against Arm's reference model."""

import random
from collections import Counter
from math import prod

import numpy as np

from exporter import MisfitError, assert_same, computed, export, noise, resize
from support import tosalint, write

MOST_ELEMENTS = 400


def some_dims(rng, count):
    dims = [1] * rng.randint(1, 6)
    for prime in range(2, count + 1):
        while count % prime == 0:
            dims[rng.randrange(len(dims))] *= prime
            count //= prime
    return dims


def any_op(rng, net, x, earlier):
    """An op on any axis, dim 0 included, with no regard for a batch."""
    rank, count = len(x.dims), prod(x.dims)
    axis = rng.randrange(rank)
    size, spread = x.dims[axis], [rng.choice([1, dim]) for dim in x.dims]

    def matrices():
        return net.reshape(
            x, x.dims[0], prod(x.dims[1:-1]), count // prod(x.dims[: max(rank - 1, 1)])
        )

    def product():
        a = matrices()
        n, rows, depth = a.dims
        pairs = [
            lambda: (a, net.weight(n, depth, 2)),
            lambda: (net.weight(n, 2, rows), a),
            lambda: (a, net.transpose(a, 0, 2, 1)),
        ]
        return net.tanh(net.matmul(*rng.choice(pairs)()))

    def lookup():
        n, rows, depth = (a := matrices()).dims
        if rng.random() < 0.5:
            table = [[rng.randrange(rows) for _ in range(3)] for _ in range(n)]
            return net.gather(a, net.const(table, element="i32"))
        best = net.op("argmax", [a], (n, rows), "axis = 2 : i32", element="i32")
        return net.gather(net.weight(n, depth, 2), best)

    def search():
        dims = x.dims[:axis] + x.dims[axis + 1 :]
        best = net.op("argmax", [x], dims, f"axis = {axis} : i32", element="i32")
        return net.binary(
            "add",
            x,
            net.reshape(net.op("cast", [best], dims, element="f32"), *net.reduce(x, axis).dims),
        )

    def convolution():
        image = net.reshape(x, *(a := matrices()).dims, 1)
        own_kernel = net.reshape(net.slice(net.reshape(x, count), 0, 0, 1), 1, 1, 1, 1)
        return net.conv(image, 1, weight=own_kernel) if a.dims[0] == 1 else net.conv(image, 3, 2)

    start = rng.randrange(size)
    steps = [
        lambda: net.reshape(x, *some_dims(rng, count)),
        lambda: net.transpose(x, *rng.sample(range(rank), rank)),
        lambda: net.transpose(x, *rng.sample(range(rank), rank)),
        lambda: net.reverse(x, axis),
        lambda: net.slice(x, axis, start, rng.randint(1, size - start)),
        lambda: net.pad(x, axis, rng.randint(0, 2), 1),
        lambda: net.tile(x, axis, 2),
        lambda: net.concat([net.weight(*x.dims), x, net.tanh(x)], axis),
        lambda: net.binary("sub", x, net.mean(net.tanh(x), axis)),
        lambda: net.binary("add", net.reduce(x, axis, name="max"), net.weight(*x.dims)),
        lambda: net.binary("mul", x, net.weight(*spread)),
        lambda: net.binary("add", x, rng.choice([y for y in earlier if y.dims == x.dims])),
        product,
        lookup,
        search,
        convolution,
    ]
    y = rng.choice(steps)()
    return y if prod(y.dims) <= MOST_ELEMENTS else x


def test_from_batch_1_any_graph_computes_each_sample_as_before(seeds):
    for seed in seeds(15):
        rng = random.Random(seed)

        def layers(net, x, rng=rng):
            earlier = [x]
            for _ in range(10):
                earlier.append(any_op(rng, net, earlier[-1], earlier))
            # Every step counts for the result, also those that a later slice would hide.
            return net.concat([net.reshape(y, 1, prod(y.dims)) for y in earlier], 1)

        text, images = export(layers, (1, 2, 3, 4)), noise((2, 2, 3, 4))
        is_dynamic = seed % 3 == 0
        done = resize(text, (None if is_dynamic else 2, 2, 3, 4))
        if "must run once for each sample" in done.err and is_dynamic:
            done = resize(text, images.shape)
        elif is_dynamic:
            done = tosalint("specialize", write(done.out), "--input-shape=0=2x2x3x4")
        assert done.status == 0, (seed, done.err)
        each = [computed(text, image[None]) for image in images]
        assert_same(computed(done.out, images), np.concatenate(each))


def vision_layer(rng, padding):
    """A layer as its author wrote it, for any size."""
    kernel, stride = rng.choice([1, 3, 4, 5]), rng.choice([1, 2, 2, 3])
    kernel -= padding != "same" and kernel == 4
    mode, corners, dilation = (
        rng.choice([padding] * 3 + ["valid"]),
        rng.random() < 0.5,
        rng.choice([1, 2]),
    )
    # An unpadded window that happens to fit the old size is what --padding is told to decide.
    mode = padding if stride > 1 and padding == "same" else mode

    def shuffle(net, x):
        n, height, width, channels = x.dims
        y = net.transpose(net.reshape(x, n, height, width, channels, 1), 0, 1, 4, 2, 3)
        return net.reshape(y, n, height, width * channels, 1)

    def attention(net, x):
        n, height, width, channels = x.dims
        tokens = net.reshape(x, n, height * width, channels)
        mixed = net.matmul(net.transpose(tokens, 0, 2, 1), net.tanh(tokens))
        return net.reshape(net.tanh(net.matmul(tokens, net.tanh(mixed))), *x.dims)

    def skip(net, x):
        small = net.interpolate(net.conv(x, 3, 2, padding), x.dims[1:3], corners)
        return net.concat([x, small], 3)

    return rng.choice(
        [
            *[lambda net, x: net.tanh(net.conv(x, kernel, stride, mode, dilation))] * 3,
            lambda net, x: net.pool(x, 3, 2, padding),
            lambda net, x: net.binary("sub", x, net.mean(x, 1, 2)),
            lambda net, x: net.binary(
                "mul", x, net.conv(net.mean(x, 2, 1), 1, weight=net.weight(1, 1, 1, x.dims[3]))
            ),
            lambda net, x: net.binary("add", x, net.tile(net.mean(x, 2), 2, x.dims[2])),
            lambda net, x: net.transpose(x, 0, 2, 1, 3),
            lambda net, x: net.deconv(x),
            lambda net, x: net.repeat_rows(x),
            shuffle,
            attention,
            skip,
        ]
    )


def test_at_other_sizes_a_network_computes_what_its_export_does_or_is_refused(seeds):
    outcomes = Counter()
    for seed in seeds(40):
        rng = random.Random(seed)
        padding = rng.choice(["symmetric", "same"])
        stack = [vision_layer(rng, padding) for _ in range(4)]

        def layers(net, x, stack=stack):
            for layer in stack:
                x = layer(net, x)
            return x

        old, new = ((rng.randint(1, 2), rng.randint(14, 25), rng.randint(14, 25), 2) for _ in "ab")
        try:
            text = export(layers, old)
        except MisfitError:
            continue
        done = resize(text, new, f"--padding={padding}")
        assert done.status == 0 or "[cannot-resize]" in done.err, (seed, done.err)
        outcomes[done.status] += 1
        if done.status == 0:
            assert_same(computed(done.out, noise(new)), computed(export(layers, new), noise(new)))
    assert outcomes[0] > 2 * outcomes[1]
