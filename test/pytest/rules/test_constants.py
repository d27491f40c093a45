"""Conditions on the elements of constants, however the data is stored."""

import random
import struct

import numpy as np
import pytest

import reference
from support import codes, const_shape, diagnostics, function, tensor

RESCALE = (
    "{scale32 = true, per_channel = true, input_unsigned = false, output_unsigned = false, "
    "rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>}"
)


def constant(name, values, element="i32", dims=None):
    written = tensor(dims or [len(values)], element)
    listed = np.reshape(values, dims or [-1]).tolist()
    return f'{name} = "tosa.const"() <{{values = dense<{listed}> : {written}}}> : () -> {written}'


def binary(op, values, element="i32"):
    written = tensor([len(values)], element)
    attributes = "{round = false}" * (op == "arithmetic_right_shift")
    line = f'%y = "tosa.{op}"(%x, %k) {attributes} : ({written}, {written}) -> {written}'
    return function(
        f"%x: {written}", constant("%k", values, element), line, returns=f"%y : {written}"
    )


def gather(indices):
    x, y = tensor([1, 4, 1], "i32"), tensor([1, len(indices), 1], "i32")
    line = f'%y = "tosa.gather"(%x, %k) : ({x}, {tensor([1, len(indices)], "i32")}) -> {y}'
    return function(
        f"%x: {x}", constant("%k", indices, dims=[1, len(indices)]), line, returns=f"%y : {y}"
    )


def scatter(indices):
    x, rows = tensor([1, 4, 1], "i32"), [1, len(indices), 1]
    types = f"({x}, {tensor(rows[:2], 'i32')}, {tensor(rows, 'i32')}) -> {x}"
    lines = [constant("%k", indices, dims=rows[:2]), constant("%v", indices, dims=rows)]
    return function(
        f"%x: {x}", *lines, f'%y = "tosa.scatter"(%x, %k, %v) : {types}', returns=f"%y : {x}"
    )


def rescale(multipliers, shifts):
    x, zero = tensor([len(shifts)], "i32"), tensor([1], "i32")
    lines = [constant("%m", multipliers), constant("%s", shifts, "i8"), constant("%z", [0])]
    types = f"({x}, {x}, {tensor([len(shifts)], 'i8')}, {zero}, {zero}) -> {x}"
    lines.append(f'%y = "tosa.rescale"(%x, %m, %s, %z, %z) <{RESCALE}> : {types}')
    return function(f"%x: {x}", *lines, returns=f"%y : {x}")


def random_case(rng):
    """A model, and the dims of its argument."""

    def some(*choices):
        return [rng.choice(choices) for _ in range(2)]

    shift = rng.choice(["logical_left_shift", "logical_right_shift", "arithmetic_right_shift"])
    return rng.choice(
        [
            (binary("intdiv", some(-2, 0, 1, 3)), [2]),
            (binary(shift, some(-1, 0, 5, 7, 31, 32)), [2]),
            (gather(some(-1, 0, 1, 2, 3, 4)), [1, 4, 1]),
            (scatter(some(0, 1, 2, 3, 4)), [1, 4, 1]),
            (rescale(some(-1, 0, 5, 9, 2**30), some(1, 2, 9, 20, 31, 62, 63)), [2]),
        ]
    )


def test_verdict_is_the_reference_models(seeds):
    verdicts = []
    for seed in seeds(40):
        text, dims = random_case(random.Random(seed))
        is_predictable = reference.evaluate(text, np.zeros(dims, np.int32)) is not None
        assert set(codes(text)) == (set() if is_predictable else {"value-range"}), text
        verdicts.append(is_predictable)
    assert min(verdicts.count(True), verdicts.count(False)) > len(verdicts) / 5


@pytest.mark.parametrize("storage", ["list", "hex", "resource"])
def test_one_element_among_many(storage):
    values = [1] * 400
    values[333] = 0
    text, data = binary("intdiv", values), struct.pack("<400i", *values).hex()
    if storage != "list":
        spelled = f'dense<"0x{data}">' if storage == "hex" else "dense_resource<k>"
        text = text.replace(f"dense<{values}>", spelled)
    if storage == "resource":
        text += f'{{-# dialect_resources: {{builtin: {{k: "0x04000000{data}"}}}} #-}}'
    (error,) = diagnostics(text)
    assert (
        error["message"] == "'tosa.intdiv' op input2[333] is 0, but must be a divisor other than 0"
    )


def test_an_elided_constant_passes():
    assert (
        codes(binary("intdiv", [0, 1]).replace("dense<[0, 1]>", "dense_resource<__elided__>")) == []
    )


def test_the_place_is_that_behind_a_reshape_and_a_transpose():
    flat, wide, tall = (tensor(dims, "i32") for dims in ([6], [2, 3], [3, 2]))
    text = function(
        f"%x: {tall}",
        constant("%k", [1, 1, 0, 1, 1, 1]),
        const_shape("%s", [2, 3]),
        f"%r = tosa.reshape %k, %s : ({flat}, !tosa.shape<2>) -> {wide}",
        f"%t = tosa.transpose %r {{perms = array<i32: 1, 0>}} : ({wide}) -> {tall}",
        f"%y = tosa.intdiv %x, %t : ({tall}, {tall}) -> {tall}",
    )
    assert "input2[2, 0] is 0" in diagnostics(text)[0]["message"]


@pytest.mark.parametrize(
    ("base", "exponent", "is_legal"),
    [(2.0, -1.0, True), (0.0, 2.0, True), (-1.0, 2.0, False), (0.0, 0.0, False)],
)
def test_pow(base, exponent, is_legal):
    written = tensor([1])
    lines = [constant("%a", [base], "f32"), constant("%b", [exponent], "f32")]
    text = function("", *lines, f"%y = tosa.pow %a, %b : ({written}, {written}) -> {written}")
    assert codes(text) == ([] if is_legal else ["value-range"])
