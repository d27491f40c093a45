"""A note leads to where a size was set, past the ops that only hand it on."""

import pytest

from support import const_shape, diagnostics, function, pool

IMAGE, ANY, ONE = "tensor<1x7x8x3xf32>", "tensor<*xf32>", "tensor<1xf32>"
CALLEE = function(f"%v: {ANY}", returns=f"%v : {ANY}", name="same").replace("@", "private @")


def origins(*lines):
    """The lines make %y, whose height is odd, from %x. Line 1 has the arguments."""
    failing = pool("%y", "%z", types=(ANY, ANY))
    (found,) = diagnostics(function(f"%x: {IMAGE}, %k: {ONE}", *lines, failing) + CALLEE)
    assert found["code"] == "stride-remainder"
    return [(note["line"], note["message"]) for note in found["notes"]]


@pytest.mark.parametrize(
    "lines",
    [
        [f"%a = tosa.exp %x : ({IMAGE}) -> {IMAGE}", f"%y = tosa.sin %a : ({IMAGE}) -> {ANY}"],
        [f"%y = tosa.reduce_sum %x axis(3) : ({IMAGE}) -> {ANY}"],
        [f"%y = tosa.concat %x, %x axis(2) : ({IMAGE}, {IMAGE}) -> {ANY}"],
        [f"%y = tosa.transpose %x perms([3, 1, 2, 0]) : ({IMAGE}) -> {ANY}"],
        [pool("%x", "%y", 1, 1, (IMAGE, ANY))],
        [f"%a = tensor.cast %x : {IMAGE} to {ANY}", f"%y = call @same(%a) : ({ANY}) -> {ANY}"],
        [
            const_shape("%s", [1, 7, 12, 2]),
            f"%y = tosa.reshape %x, %s : ({IMAGE}, !tosa.shape<4>) -> {ANY}",
        ],
    ],
)
def test_past_ops_that_hand_a_size_on(lines):
    assert origins(*lines) == [(1, "IH = 7 comes from argument 0 of @main")]


def test_to_the_op_that_changed_it():
    lines = [pool("%x", "%a", 3, 1, (IMAGE, ANY)), f"%y = tosa.exp %a : ({ANY}) -> {ANY}"]
    assert origins(*lines) == [(2, "IH = 5 comes from this 'tosa.max_pool2d', whose input has 7")]


def test_to_the_operand_that_was_not_broadcast():
    column, flat = "tensor<1x9x1x1xf32>", "tensor<1x1x8x3xf32>"
    lines = [
        f"%a = tosa.reduce_sum %x axis(1) : ({IMAGE}) -> {flat}",
        f"%c = tosa.const values(dense<1.0> : {column}) : () -> {column}",
        f"%y = tosa.add %a, %c : ({flat}, {column}) -> {ANY}",
    ]
    assert origins(*lines) == [(3, "IH = 9 comes from this 'tosa.const'")]
