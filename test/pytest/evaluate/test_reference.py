"""The kernels against Arm's reference model, on seeded random ops."""

import numpy as np
import pytest

import reference
from random_ops import FAMILIES, Dice, binary, convolution, rescale, unary
from support import function, tensor
from values import Fixed, one_op, outcome


@pytest.mark.parametrize("family", FAMILIES)
def test_values_are_the_reference_models(family, seeds):
    compared = 0
    for seed in seeds(24 if family in (unary, rescale, convolution, binary) else 12):
        name, operands, element, attributes = family(Dice(seed))
        text, arguments = one_op(name, operands, element, attributes)
        ours = outcome(text, arguments)
        dims = ours.results[0].shape if ours.results else arguments[0].shape
        static, _ = one_op(name, operands, tensor(dims, element), attributes)
        theirs = reference.evaluate(static, arguments[0])
        assert (theirs is None) == bool(ours.errors), text
        if theirs is not None:
            slack = 1e-5 if element == "f32" else 0
            got = ours.results[0]
            wanted = theirs.astype(got.dtype).reshape(dims)
            np.testing.assert_allclose(got, wanted, slack, slack, err_msg=text, strict=True)
            compared += 1
    assert compared >= 8


@pytest.mark.parametrize(
    "element", ["f8E4M3FN", "f8E5M2", "f6E2M3FN", "f6E3M2FN", "f4E2M1FN", "!tosa.mxint8"]
)
def test_block_scaling_is_the_reference_models(element):
    rng, real = np.random.default_rng(0), tensor([100, 64])
    values = np.ldexp(rng.standard_normal((100, 64), "f4"), rng.integers(-20, 20, (100, 1), "i4"))
    values[0] = 0
    scaled = tensor([100, 64], f"!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:{element}>")
    there = f'%b = "tosa.cast"(%x) : ({real}) -> {scaled}'
    back = f'%y = "tosa.cast"(%b) : ({scaled}) -> {real}'
    text = function(f"%x: {real}", there, back, returns=f"%y : {real}")
    assert (outcome(text, [values]).results[0] == reference.evaluate(text, values)).all()


def in_blocks(rng, dims, element):
    """Random data and scales. The reference model gets them as constants."""
    scales = 2.0 ** rng.integers(-3, 4, [*dims[:-1], dims[-1] // 32])
    return [Fixed(rng.uniform(-6, 6, dims), element), Fixed(scales, "f8E8M0FNU")]


@pytest.mark.parametrize("element", ["f8E4M3FN", "f8E5M2", "f4E2M1FN"])
@pytest.mark.parametrize("name", ["matmul_t_block_scaled", "conv2d_block_scaled"])
def test_block_scaled_products_are_the_reference_models(name, element):
    rng, block = np.random.default_rng(0), "block_size = #tosa.block_size<BLOCK_SIZE_32>"
    if name.startswith("matmul"):
        operands = [*in_blocks(rng, [2, 3, 64], element), *in_blocks(rng, [2, 5, 64], element)]
        result = tensor([2, 3, 5])
    else:
        operands = [
            *in_blocks(rng, [2, 6, 5, 64], element),
            *in_blocks(rng, [3, 3, 2, 64], element),
            Fixed([1, -2, 3], "f32"),
            *([1, 0, 0, 1], [2, 1], [1, 2]),
        ]
        result = tensor([2, 3, 4, 3])
    text, _ = one_op(name, operands, result, block)
    text = text.replace("@main()", "@main(%unused: tensor<1xf32>)")
    wanted = reference.evaluate(text, np.zeros(1, "f4"))
    np.testing.assert_allclose(outcome(text).results[0], wanted, 1e-5, 1e-2, strict=True)
