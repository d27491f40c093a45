"""Scales and shifts go into the convolution before them, where that keeps the values."""

import numpy as np
import pytest

from simplifying import model, noise, simplified
from tosalint import build as b

IMAGE = "1x4x4x2xf32"
KINDS = {
    "conv2d": lambda x: b.conv2d(x, noise(4, 3, 3, 2), noise(4), pad=1),
    "depthwise_conv2d": lambda x: b.depthwise_conv2d(x, noise(3, 3, 2, 2), noise(1), pad=1),
    "transpose_conv2d": lambda x: b.transpose_conv2d(x, noise(4, 1, 1, 2), None),
}
conv = KINDS["conv2d"]


def normalized(x, *dims):
    mean, scale, shift = (noise(*dims, seed=seed) for seed in (1, 2, 3))
    return b.sub(shift, b.mul(scale, b.sub(x, mean)))


def left(body, *flags, image=IMAGE):
    return simplified(model(body, image), *flags, tolerance=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind(kind):
    assert left(lambda x: normalized(KINDS[kind](x), 1, 1, 1, 4)) == [kind]


def test_in_three_dims():
    def body(x):
        return normalized(b.conv3d(x, noise(4, 1, 1, 1, 2), None), 1, 1, 1, 1, 4)

    assert left(body, image="1x2x2x2x2xf32") == ["conv3d"]


def test_through_a_transpose_and_a_reshape():
    def body(x):
        return normalized(b.reshape(b.transpose(conv(x), perms=[0, 3, 1, 2]), [4, 16]), 4, 1)

    assert left(body) == ["conv2d", "transpose", "reshape"]


def test_a_shift_of_integers():
    def body(x):
        y = b.conv2d(x, np.ones((4, 1, 1, 2), np.int8), np.arange(4, dtype=np.int32))
        return b.mul(b.add(y, 7), 3)

    assert simplified(model(body, "1x4x4x2xi8")) == ["conv2d", "mul"]


@pytest.mark.parametrize(
    "body",
    [
        lambda x: b.mul(conv(x), noise(1, 4, 1, 1)),
        lambda x: (b.mul(y := conv(x), 2), y),
        lambda x: b.mul(conv(x), np.inf),
        lambda x: b.cast(b.mul(conv(x), 37.7), out_type="i8"),
        lambda x: b.argmax(b.mul(conv(x), 0.3), axis=3),
    ],
    ids=["by row", "another user", "inf", "quantized", "integer result"],
)
def test_what_must_stay(body):
    assert "mul" in left(body)


def test_exact():
    assert simplified(model(lambda x: b.mul(conv(x), 0.3), IMAGE), "--exact") == ["conv2d", "mul"]


def test_half_weights_keep_their_digits():
    def body(x):
        weights = (noise(4, 1, 1, 2) / 100).astype(np.float16)
        return b.mul(b.conv2d(x, weights, None), 1e-4)

    assert simplified(model(body, "1x4x4x2xf16")) == ["conv2d", "mul"]
