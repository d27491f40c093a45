"""Each thing that an exporter bakes in: redone at the new size, or refused at its op."""

import numpy as np
import pytest

from exporter import assert_same, computed, export, noise, resize


def case(layers, old, new, *flags, says=""):
    return pytest.param(layers, old, new, flags, says, id=layers.__name__ + "".join(flags))


def image(height, width=None, batch=1):
    return batch, height, width or height, 2


def floor_mode(net, x):
    return net.conv(net.pool(net.conv(x, 3, 2), 2, 2), 1, 2)


def same_and_valid(net, x):
    return net.conv(net.conv(x, 3, 2, "same"), 3, 2, "valid")


def only_symmetric(net, x):
    return net.conv(x, 3, 2)


def only_same(net, x):
    return net.conv(x, 3, 2, "same")


def ceil_mode(net, x):
    return net.pool(net.pool(net.conv(x, 3, 2), 2, 2, "ceil"), 2, 2, "ceil")


def hidden_ceil_mode(net, x):
    return net.pool(net.conv(x, 3, 2), 2, 2, "ceil")


def padded_average(net, x):
    """torch-mlir shortens the pad op itself."""
    for axis in (1, 2):
        x = net.pad(x, axis, 1, x.dims[axis] % 2)
    return net.pool(x, 3, 2)


def classifier(net, x):
    pooled = net.reshape(net.average(x, *x.dims[1:3]), x.dims[0], 1, 2)
    return net.matmul(pooled, net.tile(net.weight(1, 2, 3), 0, x.dims[0]))


def fixed_pool(net, x):
    return net.reshape(net.average(x, 6, 6), 1, 2)


def last_of_like_pools(net, x):
    return net.reshape(net.pool(net.pool(x, 2, 2), 2, 2), 1, 2)


def adaptive_pool(net, x):
    return net.average(x, x.dims[1] // 2, x.dims[2] // 2)


def variance(net, x):
    centred = net.binary("sub", x, net.mean(x, 1, 2, 3))
    count = x.dims[1] * x.dims[2] * 2
    return net.scale(net.reduce(net.binary("mul", centred, centred), 1, 2, 3), 1 / (count - 1))


def sum_then_mean(net, x):
    return net.mean(net.reduce(x, 1), 2)


def half_a_mean(net, x):
    return net.scale(net.reduce(x, 1), 0.5 / x.dims[1])


def divided_first(net, x):
    return net.tanh(net.reduce(net.scale(x, 1 / x.dims[1]), 1))


def gram_matrix(net, x):
    rows = net.reshape(x, 1, x.dims[1] * x.dims[2], 2)
    return net.scale(net.matmul(net.transpose(rows, 0, 2, 1), rows), 1 / (2 * rows.dims[1]))


def space_to_depth(net, x):
    n, height, width, channels = x.dims
    blocks = net.transpose(net.reshape(x, n, height // 2, 2, width, channels), 0, 1, 3, 2, 4)
    return net.conv(net.reshape(blocks, n, height // 2, width, 2 * channels), 1)


def four_segments(net, x):
    return net.reduce(net.reshape(x, 1, 4, x.dims[1] // 4, *x.dims[2:]), 2, name="max")


def halves(net, x):
    half = x.dims[1] // 2
    return net.binary("mul", net.slice(x, 1, 0, half), net.slice(x, 1, half, half))


def mirrored(net, x):
    top, bottom = (net.reverse(net.slice(x, 1, start, 2), 1) for start in (1, x.dims[1] - 3))
    return net.concat([top, x, bottom], 1)


def cropped_skip(net, x):
    inner = net.conv(x, 5, padding="valid")
    for axis in (1, 2):
        x = net.slice(x, axis, 2, inner.dims[axis])
    return net.concat([x, inner], 3)


def class_token(net, x):
    n, height, width, channels = x.dims
    token = net.tile(net.weight(1, 1, channels), 0, n)
    tokens = net.concat([token, net.reshape(x, n, height * width, channels)], 1)
    mixed = net.binary("add", tokens, net.mean(tokens, 1))
    patches = net.reshape(net.slice(mixed, 1, 1, height * width), *x.dims)
    return net.binary("mul", patches, net.reshape(net.slice(mixed, 1, 0, 1), n, 1, 1, channels))


def causal_attention(net, x):
    length = x.dims[1]
    positions = net.const([range(length)], element="i32")
    x = net.binary(
        "add", x, net.gather(net.weight(1, 16, 2), net.op("identity", [positions], (1, length)))
    )
    scores = net.binary(
        "mul", net.matmul(x, net.transpose(x, 0, 2, 1)), net.const([np.tri(length)])
    )
    return net.slice(net.matmul(scores, x), 1, length - 1, 1)


def position_table(net, x):
    return net.binary("add", x, net.weight(*x.dims))


def long_position_table(net, x):
    return net.binary("add", x, net.slice(net.weight(1, 16, 2), 1, 0, x.dims[1]))


def coordinates(net, x):
    rows = net.const(range(x.dims[1]), (1, x.dims[1], 1, 1))
    return net.binary("add", x, net.scale(rows, 1 / x.dims[1]))


def lone_tile(net, x):
    return net.tile(net.mean(x, 1), 1, x.dims[1])


def aligned_corners(net, x):
    return net.interpolate(x, [2 * size for size in x.dims[1:3]], corners=True)


def image_pooling(net, x):
    return net.concat([x, net.interpolate(net.mean(x, 1, 2), x.dims[1:3])], 3)


def fixed_size(net, x):
    return net.interpolate(x, (5, 5))


def back_to_the_input(net, x):
    return net.interpolate(net.conv(x, 5, 4), x.dims[1:3])


def upsampling_table(net, x):
    _, height, width, channels = x.dims
    table = np.arange(height * width * channels).reshape(x.dims).repeat(2, 1).repeat(3, 2)
    rows = net.gather(
        net.reshape(x, 1, height * width * channels, 1), net.const([table.ravel()], element="i32")
    )
    return net.reshape(rows, *table.shape)


def index_table(net, x):
    return net.gather(x, net.const([range(0, x.dims[1], 2)], element="i32"))


def dense_head(net, x):
    flat = net.reshape(y := net.conv(x, 3, 2), 1, 1, y.dims[1] * y.dims[2] * 2)
    return net.matmul(flat, net.weight(1, flat.dims[2], 3))


def skip_connection(net, x):
    return net.concat([x, net.deconv(net.conv(x, 3, 2))], 3)


def centred_on_the_batch(net, x):
    return net.binary("sub", x, net.mean(x, 0))


def pairs_of_samples(net, x):
    rows = net.reshape(x, 1, x.dims[0], 32)
    return net.matmul(rows, net.transpose(rows, 0, 2, 1))


def batch_across_rows(net, x):
    rows = net.reshape(net.transpose(x, 1, 0, 2, 3), *x.dims)
    return net.binary("add", x, rows)


RIGHT = [
    case(floor_mode, image(16, 18), image(23, 13), says="removed a slice"),
    case(floor_mode, image(16), image(18, 13), "--assume=usual", says="pool rounds down"),
    case(same_and_valid, image(16, 20), image(21, 14), "--padding=same", says="SAME"),
    case(only_symmetric, image(9), image(8, 12), "--padding=symmetric", says="as asked"),
    case(only_same, image(9), image(8, 12), "--padding=same", says="as asked"),
    case(only_same, image(9), image(13, 5)),
    case(ceil_mode, image(14), image(18), "--assume=usual", says="pool rounds up"),
    case(hidden_ceil_mode, image(16), image(18), "--pooling=ceil"),
    case(padded_average, image(8), image(9, 12), says="restored the end of a pad"),
    case(classifier, image(6), image(13, 4, batch=3), says="global"),
    case(classifier, image(6, batch=2), image(7, batch=3), "--pooling=global"),
    case(fixed_pool, image(6), image(7), "--pooling=fixed,floor", "--padding=symmetric"),
    case(variance, image(4, 5), image(7, 3), says="divisor of a mean"),
    case(sum_then_mean, image(4), image(7, 5)),
    case(space_to_depth, image(8), image(12, 5), says="size of its blocks, as no other"),
    case(mirrored, image(8), image(11)),
    case(cropped_skip, image(12), image(9, 15), says="changed a slice"),
    case(class_token, image(3, 4), image(5, 3, batch=2)),
    case(class_token, image(3, 4, batch=3), image(3, 4, batch=2)),
    case(causal_attention, (1, 6, 2), (1, 11, 2), "--assume=margins", says="pattern of a constant"),
    case(long_position_table, (1, 6, 2), (1, 11, 2)),
    case(aligned_corners, image(4, 6), image(7, 5), "--assume=factor", says="keeps its factor"),
    case(image_pooling, image(4), image(7, 5)),
    case(
        upsampling_table, image(3, 4), image(5, 2, batch=2), "--assume=factor", says="index table"
    ),
]


@pytest.mark.parametrize(("layers", "old", "new", "flags", "says"), RIGHT)
def test_it_computes_what_an_export_at_the_new_size_does(layers, old, new, flags, says):
    done = resize(export(layers, old), new, *flags)
    assert (done.status, says in done.err) == (0, True), done.err
    if new[0] > old[0] == 1 and layers is upsampling_table:  # its export is for one sample
        one = export(layers, (1, *new[1:]))
        wanted = np.concatenate([computed(one, sample[None]) for sample in noise(new)])
    else:
        wanted = computed(export(layers, new), noise(new))
    assert_same(computed(done.out, noise(new)), wanted)


REFUSED = [
    case(only_symmetric, image(9), image(8), says="conv2d: --padding=symmetric or --padding=same"),
    case(
        classifier, image(6), image(7), "--padding=symmetric", says="avg_pool2d: --pooling=global"
    ),
    case(last_of_like_pools, image(4), image(8), says="max_pool2d: a dim of 1 that would become 2"),
    case(adaptive_pool, image(8), image(10), "--padding=symmetric", says="avg_pool2d: adaptive"),
    case(half_a_mean, image(6), image(8), says="mul: may hide that count"),
    case(divided_first, image(6), image(8), says="reduce_sum: the old size 6"),
    case(gram_matrix, image(5), image(8), says="mul: may stem from the old size"),
    case(space_to_depth, image(8), image(11), says="reshape: is 10 or 12 for dim 1"),
    case(four_segments, image(8), image(16), says="reshape: --assume=block-count"),
    case(halves, image(8), image(12), says="slice: nothing tells which to take of 12"),
    case(position_table, (1, 6, 2), (1, 7, 2), says="add: the constant is made here"),
    case(causal_attention, (1, 6, 2), (1, 20, 2), says="gather: works is 16 for dim 1"),
    case(long_position_table, (1, 6, 2), (1, 20, 2), says="slice: 20 rows of a table of 16"),
    case(coordinates, image(6), image(8), says="mul: computes with positions"),
    case(lone_tile, image(6), image(8), says="tile: makes 6 rows"),
    case(fixed_size, image(8), image(16), says="resize: from 8 rows to 5"),
    case(back_to_the_input, image(16), image(18), says="resize: --assume=input-size"),
    case(index_table, (1, 6, 2), (1, 8, 2), says="gather: an index table made for 6 rows"),
    case(dense_head, image(8), image(12, 8), says="matmul: works is 8 for dim 1"),
    case(skip_connection, image(8), image(11, 8), says="concat: is 10 or 12 for dim 1"),
    case(only_symmetric, image(8), (1, 8, 8, 3), says="conv2d: its weight has 2"),
    case(
        floor_mode,
        image(16),
        image(1),
        "--pooling=floor",
        says="max_pool2d: too small for its kernel",
    ),
    case(centred_on_the_batch, image(4, batch=2), image(4, batch=3), says="reduce_sum: may mix"),
    case(pairs_of_samples, image(4, batch=2), image(4, batch=3), says="matmul: may mix"),
    case(batch_across_rows, image(4, batch=2), image(4, batch=3), says="add: for dim 0"),
]


@pytest.mark.parametrize(("layers", "old", "new", "flags", "says"), REFUSED)
def test_it_refuses_at_the_op_in_the_way(layers, old, new, flags, says):
    text = export(layers, old)
    done, (op, words) = resize(text, new, *flags), says.split(": ")
    headline = done.err.splitlines()[0]
    assert (done.status, headline.endswith("[cannot-resize]"), words in done.err) == (
        1,
        True,
        True,
    ), done.err
    assert f"tosa.{op} " in text.splitlines()[int(headline.split(":")[1]) - 1]


def quantized_mean(net, x):
    total = net.reduce(net.rescale(x, 1, "i32"), 1, 2)
    return net.rescale(total, 4 / (x.dims[1] * x.dims[2]), "i8")


def quantized_interpolation(net, x):
    sizes = [2 * size for size in x.dims[1:3]]
    wide = net.interpolate(x, sizes, corners=True)
    return net.rescale(wide, 1 / ((sizes[0] - 1) * (sizes[1] - 1)), "i8")


@pytest.mark.parametrize("layers", [quantized_mean, quantized_interpolation])
def test_a_rescale_gets_the_new_count(layers):
    done = resize(export(layers, image(4, 5), "i8"), image(9, 7), "--assume=usual")
    values = noise(image(9, 7), "i8")
    wanted = computed(export(layers, image(9, 7), "i8"), values).astype(int)
    assert np.abs(wanted).max() > 10
    assert np.abs(computed(done.out, values) - wanted).max() <= 1
