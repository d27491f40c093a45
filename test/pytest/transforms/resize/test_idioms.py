"""What torch-mlir writes for upsampling, indexing and cumulative sums."""

from math import prod

import numpy as np
import pytest

from exporter import assert_same, computed, export, noise, resize


def picked(net, x, rows, columns):
    """`x[:, rows][:, :, columns]`, with a table of every element."""
    table = np.arange(prod(x.dims)).reshape(x.dims)[:, rows][:, :, columns]
    flat = net.reshape(x, 1, prod(x.dims), 1)
    return net.reshape(net.gather(flat, net.const([table.ravel()], element="i32")), *table.shape)


def nearest(net, x, sizes, centre=0):
    at = [(np.arange(n) + centre) * old // n for old, n in zip(x.dims[1:3], sizes, strict=True)]
    return picked(net, x, *(rows.astype(int) for rows in at))


def bilinear(place, bend=1):
    def upsample(net, x, sizes):
        def mixed(a, b, at, axis):
            weights = net.const((at % 1) ** bend, [len(at) if n == axis else 1 for n in range(4)])
            return net.binary("add", a, net.binary("mul", net.binary("sub", b, a), weights))

        y, z = (place(np.arange(n), o, n).clip(0) for o, n in zip(x.dims[1:3], sizes, strict=True))
        rows, columns = (
            [np.minimum(at.astype(int) + step, size - 1) for step in (0, 1)]
            for at, size in ((y, x.dims[1]), (z, x.dims[2]))
        )
        lines = [mixed(*(picked(net, x, r, c) for c in columns), z, 2) for r in rows]
        return mixed(*lines, y, 1)

    return upsample


def centres(at, old, new):
    return (at + 0.5) * old / new - 0.5


def unet(upsample):
    return lambda net, x: net.concat([x, upsample(net, net.pool(x, 2, 2), x.dims[1:3])], 3)


KINDS = {
    "nearest": nearest,
    "nearest-exact": lambda net, x, sizes: nearest(net, x, sizes, 0.5),
    "bilinear": bilinear(centres),
    "corners": bilinear(lambda at, old, new: at * (old - 1) / (new - 1)),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("old", "new"), [((6, 8), (10, 4)), ((7, 9), (11, 6))])
def test_upsampling_tables_become_a_resize(kind, old, new):
    layers, dims = unet(KINDS[kind]), (1, *new, 2)
    done = resize(export(layers, (1, *old, 2)), dims, "--pooling=floor", "--padding=symmetric")
    assert (done.status, "tosa.gather" in done.out) == (0, False), done.err
    assert_same(computed(done.out, noise(dims)), computed(export(layers, dims), noise(dims)))


@pytest.mark.parametrize(("kind", "rows"), [("nearest", 74), ("nearest-exact", 37)])
def test_a_size_at_which_pytorch_picks_another_row_is_refused(kind, rows):
    """The sizes are those at which `interpolate` of PyTorch 2.13 misses an exact row."""

    def layers(net, x):
        return net.concat([x, KINDS[kind](net, net.pool(x, 3, 3), x.dims[1:3])], 3)

    text, flags = export(layers, (1, 14, 11, 2)), ("--pooling=floor", "--padding=symmetric")
    done = resize(text, (1, rows, 11, 2), *flags)
    assert (done.status, "PyTorch's rounding" in done.err) == (1, True), done.err
    assert f"works is {rows - 1} or {rows + 1}" in done.err


@pytest.mark.parametrize("kind", ["nearest", "nearest-exact"])
def test_a_folded_table_with_a_whole_factor_does_not_tell_its_mode(kind):
    layers, dims = unet(KINDS[kind]), (1, 11, 7, 2)
    text = export(layers, (1, 6, 8, 2))
    flags = "--pooling=floor", "--padding=symmetric"
    asked = resize(text, dims, *flags, "--assume=input-size")
    assert "--assume=nearest or --assume=nearest-exact" in asked.err
    done = resize(text, dims, *flags, f"--assume=input-size,{kind}")
    assert_same(computed(done.out, noise(dims)), computed(export(layers, dims), noise(dims)))


def test_tables_with_other_weights_are_refused():
    done = resize(export(unet(bilinear(centres, bend=2)), (1, 6, 8, 2)), (1, 10, 4, 2))
    assert (done.status, "[cannot-resize]" in done.err) == (1, True)


def test_upsampling_that_meets_nothing_may_have_a_factor_or_a_size():
    text = export(lambda net, x: nearest(net, x, (6, 8)), (1, 3, 4, 2))
    assert "--assume=factor or --assume=output-size" in resize(text, (1, 5, 3, 2)).err


def wrapped_positions(net, length):
    """An `arange` as an index, whose negative entries would count from the end."""
    at, size = net.const([range(length)], element="i32"), net.const([[length]], element="i32")
    is_negative = net.binary("greater", net.const([[0]], element="i32"), at)
    return net.op("select", [is_negative, net.binary("add", at, size), at], at.dims, element="i32")


def indexed_input(net, x):
    return net.gather(net.tanh(x), wrapped_positions(net, x.dims[1]))


def indexed_table(net, x):
    return net.binary("add", x, net.gather(net.weight(1, 20, 2), wrapped_positions(net, x.dims[1])))


def shifted_sums(net, x, shifts):
    for shift in shifts:
        x = net.binary("add", x, net.slice(net.pad(x, 1, shift, 0), 1, 0, x.dims[1]))
    return x


def cumulative_sum(net, x):
    return shifted_sums(net, x, [1 << n for n in range((x.dims[1] - 1).bit_length())])


@pytest.mark.parametrize("layers", [indexed_input, indexed_table, cumulative_sum])
@pytest.mark.parametrize("length", [3, 8, 9, 20])
def test_it_follows_the_length(layers, length):
    done = resize(export(layers, (1, 6, 2)), dims := (1, length, 2))
    assert done.status == 0, done.err
    assert_same(computed(done.out, noise(dims)), computed(export(layers, dims), noise(dims)))


def test_a_table_that_is_too_short_is_named():
    done = resize(export(indexed_table, (1, 6, 2)), (1, 21, 2))
    assert (done.status, "position 20 in a table of 20 rows" in done.err) == (1, True)
    assert "note: the table is made here" in done.err


def test_a_moving_sum_is_not_made_cumulative():
    layers, dims = lambda net, x: shifted_sums(net, x, [1, 2]), (1, 12, 2)
    done = resize(export(layers, (1, 6, 2)), dims)
    assert (done.status, "nothing tells" in done.err) == (1, True)


def test_a_cumulative_sum_that_is_divided_by_the_length_is_refused():
    text = export(lambda net, x: net.scale(cumulative_sum(net, x), 1 / 6), (1, 6, 2))
    assert "may stem from the old size 6" in resize(text, (1, 9, 2)).err


@pytest.mark.parametrize(("mask", "status"), [(np.tri, 0), (lambda n: np.ones((n, n)), 1)])
def test_a_resource_is_extended_only_if_it_is_a_triangle(mask, status):
    def masked(net, x):
        scores = net.matmul(x, net.transpose(x, 0, 2, 1))
        return net.binary("mul", scores, net.const([mask(x.dims[1])]))

    data = mask(5).astype(np.float32).tobytes().hex()
    text = export(masked, (1, 5, 2)).replace(f'dense<"0x{data}">', "dense_resource<mask>")
    text += f'\n{{-# dialect_resources: {{builtin: {{mask: "0x04000000{data}"}}}} #-}}\n'
    done = resize(text, dims := (1, 8, 2))
    assert done.status == status, done.err
    if not status:
        assert_same(computed(done.out, noise(dims)), computed(export(masked, dims), noise(dims)))
