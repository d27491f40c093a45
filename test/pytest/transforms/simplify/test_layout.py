"""Equal sizes hide a wrong axis from the types, so only the values show it."""

import random

import numpy as np
import pytest

from simplifying import model, noise, ops_of, simplified
from tosalint import build as b

CUBE = "3x3x3x3xf32"
FIRST, LAST = [0, 3, 1, 2], [0, 2, 3, 1]
MOVES = {
    "tanh": b.tanh,
    "constant": lambda x: b.mul(x, noise(1, 3, 1, 3)),
    "pad": lambda x: b.pad(x, [0, 1, 2, 0, 0, 0, 1, 3]),
    "slice": lambda x: b.slice(x, [0, 1, 2, 0], [3, 2, 1, 2]),
    "tile": lambda x: b.tile(x, [1, 2, 1, 3]),
    "concat": lambda x: b.concat([x, b.abs(x), b.const(noise(3, 2, 3, 3))], axis=1),
    "reduce": lambda x: b.reduce_max(x, axis=2),
    "reverse": lambda x: b.reverse(x, axis=1),
}


def between(body):
    return lambda x: b.transpose(body(b.transpose(x, perms=FIRST)), perms=LAST)


def conv(x):
    return b.transpose(b.conv2d(b.transpose(x, perms=LAST), noise(3, 1, 1, 3), None), perms=FIRST)


@pytest.mark.parametrize("name", MOVES)
def test_transposes_round_an_op_cancel(name):
    assert "transpose" not in simplified(model(between(MOVES[name]), CUBE))


def test_dynamic_sizes():
    text = model(between(lambda x: MOVES["pad"](b.tanh(x))), "?x?x?x3xf32")
    assert simplified(text) == ["tanh", "pad"]


@pytest.mark.parametrize(("shifts", "left"), [([31], 0), ([31, 32, 33], 2)])
def test_a_rescale_by_channel_keeps_its_last_axis(shifts, left):
    def rescale(x):
        multipliers = np.full(len(shifts), 1 << 30, np.int32)
        return b.rescale(x, multipliers, np.array(shifts, np.int8), out_type="i8")

    assert simplified(model(between(rescale), "3x3x3x3xi8")).count("transpose") == left


def test_a_search_takes_its_operand_as_it_is():
    text = model(lambda x: b.argmax(b.transpose(x, perms=FIRST), axis=1), CUBE)
    assert simplified(text) == ["argmax"]


def test_a_choice_that_no_single_swap_improves():
    """Each add alone would trade one transpose for another."""

    def residual(x):
        x = conv(x)
        for _ in range(3):
            x = b.tanh(b.add(x, conv(b.abs(x))))
        return b.reshape(b.reduce_sum(b.reduce_sum(x, axis=2), axis=3), [3, 3])

    ops = simplified(model(residual, CUBE), "--exact", tolerance=1e-5)
    assert (ops[0], ops.count("transpose")) == ("transpose", 1)


def test_a_transpose_that_many_share_stays_where_it_is():
    def body(x):
        x = b.transpose(x, perms=FIRST)
        return b.abs(x), b.tanh(x)

    assert simplified(model(body, CUBE)) == ["transpose", "abs", "tanh"]


def test_inside_a_loop():
    def body(x):
        def step(n, y):
            return b.sub(n, 1), between(b.tanh)(y)

        return b.while_loop([np.int32(2), x], lambda n, _: b.greater(n, 0), step)[1]

    assert "transpose" not in simplified(model(body, CUBE))


def test_random_graphs(seeds):
    for seed in seeds(12):
        dice = random.Random(seed)

        def body(x, dice=dice):
            values = [x]
            for _ in range(14):
                x, y = dice.choice(values[-3:]), dice.choice(values)
                kinds = [
                    lambda x=x: b.transpose(x, perms=dice.choice([FIRST, LAST, [1, 0, 2, 3]])),
                    lambda x=x: b.transpose(x, perms=dice.choice([FIRST, LAST])),
                    lambda x=x, y=y: b.sub(x, y),
                    lambda x=x: b.add(x, b.reduce_max(x, axis=dice.randrange(4))),
                    lambda x=x: b.reverse(MOVES["constant"](x), axis=dice.randrange(4)),
                ]
                values.append(dice.choice(kinds)())
            return values[-1], dice.choice(values[1:])

        text = model(body, CUBE)
        assert len(simplified(text, "--exact")) <= len(ops_of(text)), seed
