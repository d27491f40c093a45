"""Each local pattern, and what only looks like it."""

import numpy as np
import pytest

from simplifying import model, noise, simplified
from tosalint import build as b

F, I8, I32 = "4x6xf32", "4x6xi8", "4x6xi32"
ROW = np.arange(6, dtype=np.float32)[None]
LARGEST = float(np.finfo(np.float32).max)


def turned(x, *perms):
    return b.transpose(x, perms=list(perms))


def cast(x, *elements):
    for element in elements:
        x = b.cast(x, out_type=element)
    return x


def clamp(x, low, high, **more):
    return b.clamp(x, min_val=low, max_val=high, **more)


def pads(x, first, second):
    return b.pad(b.pad(x, [1, 0, 0, 2], pad_const=first), [0, 1, 1, 0], pad_const=second)


CASES = {  # the argument, the body, and the ops that are left
    "constants": (F, lambda x: b.add(x, b.abs(b.sub(b.const(ROW), 2.5))), "add"),
    "shapes": (F, lambda x: b.reshape(x, [b.dim(x, axis=1), b.dim(x, axis=0)]), "reshape"),
    "a small tile": (F, lambda x: b.add(x, b.tile(b.const(ROW), [4, 1])), "add"),
    "a large tile": ("4000x6xf32", lambda x: b.add(x, b.tile(b.const(ROW), [4000, 1])), "tile add"),
    "packed weights": (
        "300x300xf32",
        lambda x: b.add(x, cast(b.const(noise(300, 300).astype(np.int8)), "f32")),
        "cast add",
    ),
    "dead": (F, lambda x: [b.exp(b.abs(x)), b.floor(x)][1], "floor"),
    "equal": (F, lambda x: b.sub(b.add(x, ROW), b.add(x, ROW.copy())), "add sub"),
    "unequal": (F, lambda x: b.sub(clamp(x, 0, 1), clamp(x, 0, 2)), "clamp clamp sub"),
    "copies": (F, lambda x: cast(b.identity(x), "f32"), ""),
    "whole": (F, lambda x: b.tile(b.slice(b.pad(x, [0] * 4), [0, 0], [4, 6]), [1, 1]), ""),
    "open slice": ("?x6xf32", lambda x: b.reshape(b.slice(x, [1, 0], [1, 6]), [1, 6]), "slice"),
    "open tile": ("?x6xf32", lambda x: b.tile(x, [2, 1]), "tile"),
    "one element": ("1x6xf32", lambda x: b.reverse(b.reduce_sum(x, axis=0), axis=0), ""),
    "neutral": (F, lambda x: b.mul(1, b.sub(b.add(0, x), 0)), ""),
    "zero minus": (F, lambda x: b.sub(0, x), "sub"),
    "times zero": (F, lambda x: b.mul(x, 0), "mul"),
    "shifted one": (I32, lambda x: b.mul(x, 1, shift=2), "mul"),
    "broadcasting zero": ("1x6xf32", lambda x: b.add(x, np.zeros((4, 6), np.float32)), "add"),
    "least integer": (I32, lambda x: b.maximum(x, -(2**31)), ""),
    "all of i8": (I8, lambda x: clamp(x, -128, 127), ""),
    "all of i1": ("4x6xi1", lambda x: clamp(x, 0, 1), ""),
    "all but inf": (F, lambda x: clamp(x, -LARGEST, LARGEST), "clamp"),
    "all but NaN": (F, lambda x: clamp(x, -np.inf, np.inf, nan_mode="IGNORE"), "clamp"),
    "select": (F, lambda x: b.select(np.zeros((1, 1), bool), b.exp(x), b.abs(x)), "abs"),
    "transposes": ("3x3x3xf32", lambda x: turned(turned(x, 1, 0, 2), 0, 2, 1), "transpose"),
    "reshapes": (F, lambda x: b.reshape(b.reshape(x, [24]), [2, 12]), "reshape"),
    "slices": (F, lambda x: b.slice(b.slice(x, [1, 2], [3, 4]), [1, 1], [2, 2]), "slice"),
    "pads": (F, lambda x: pads(x, 3, 3), "pad"),
    "unlike pads": (F, lambda x: pads(x, 3, 4), "pad pad"),
    "clamps": (F, lambda x: clamp(clamp(x, -1, 0.5), -0.5, 2), "clamp"),
    "clamps apart": (F, lambda x: clamp(clamp(x, -2, -1), 1, 2), "clamp clamp"),
    "reverses": (F, lambda x: b.reverse(b.reverse(x, axis=1), axis=1), ""),
    "two axes": (F, lambda x: b.reverse(b.reverse(x, axis=0), axis=1), "reverse reverse"),
    "wider and back": (I8, lambda x: cast(x, "i32", "i8"), ""),
    "narrower and back": (F, lambda x: cast(x, "f16", "f32"), "cast cast"),
    "dims of 1": ("1x6x1xf32", lambda x: turned(x, 1, 2, 0), "reshape"),
    "patches": (
        "1x3x3x4xf32",
        lambda x: turned(b.reshape(turned(x, 0, 3, 1, 2), [1, 4, 9]), 0, 2, 1),
        "reshape",
    ),
    "heads": (
        "2x5x6xf32",
        lambda x: turned(b.reshape(turned(x, 1, 0, 2), [5, 2, 2, 3]), 2, 0, 3, 1),
        "reshape transpose",
    ),
    "shuffle": (
        F,
        lambda x: turned(b.reshape(turned(x, 1, 0), [4, 6]), 1, 0),
        "transpose reshape transpose",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_what_is_left(name):
    argument, body, left = CASES[name]
    odd = noise(4, 6)
    odd[0, :3] = np.inf, -np.inf, np.nan
    inputs = [odd] if argument == F else []
    assert simplified(model(body, argument), inputs=inputs) == left.split()


def test_a_logical_reduction_of_wider_integers_stays():
    assert simplified(model(lambda x: b.reduce_any(x, axis=0), "1x4xi32")) == ["reduce_any"]


def test_a_decided_select_of_scalars_goes():
    assert simplified(model(lambda x, y: b.select(np.array(True), x, y), "f32", "f32")) == []
