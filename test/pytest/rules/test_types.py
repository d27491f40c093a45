"""Element types, against upstream's verifier and its strict validation."""

from itertools import product

import pytest
from torch_mlir import ir, passmanager

from single_ops import OPS, single_op, takes_two_types
from support import codes, diagnostics, document, function
from tosalint.driver.driver import Driver
from tosalint.target.least import least_target
from tosalint.target.names import DRAFT, Target

SPECIFIED = ["i1", "i8", "i16", "i32", "i48", "i64", "f16", "bf16", "f32", "f8E4M3FN"]
OTHERS = ["ui8", "si8", "f64", "index"]
# Each difference stands in docs/upstream.md.
STRICTER = ["conv2d", "depthwise_conv2d", "max_pool2d", "avg_pool2d", "resize"]
TYPES_OF_THE_OTHER_MODE = [("resize", ("i8", "i8")), ("resize", ("i16", "i16"))]
RELEASED = Target().without(DRAFT)


def cases(name, types):
    for pair in product(types, types if takes_two_types(name) else [None]):
        yield pair, single_op(name, *pair)


def parsed(text, context):
    try:
        return ir.Module.parse(text, context)
    except ir.MLIRError:
        return None


def validates(text, target, context):
    passes = f"tosa-attach-target{{{target.options()}}},tosa-validate{{strict-op-spec-alignment}}"
    try:
        manager = passmanager.PassManager.parse(f"builtin.module({passes})", context)
        manager.run(ir.Module.parse(text, context).operation)
    except ir.MLIRError:
        return False
    return True


def errors(driver):
    return [found.code for found in driver.verify() if found.severity == "error"]


@pytest.mark.parametrize("name", OPS)
def test_what_upstreams_verifier_refuses_is_an_error(name):
    context, verdicts = ir.Context(), set()
    for pair, text in cases(name, SPECIFIED + OTHERS):
        found, is_accepted = errors(Driver(document(text))), bool(parsed(text, context))
        assert found or is_accepted, pair
        assert not (found and is_accepted) or name in STRICTER, (pair, found)
        verdicts.add(is_accepted)
    assert verdicts == {True, False}


@pytest.mark.parametrize("name", OPS)
def test_tosa_1_0_allows_what_strict_validation_does(name):
    context, allowed = ir.Context(), 0
    for pair, text in cases(name, SPECIFIED):
        driver = Driver(document(text))
        if not parsed(text, context) or (name, pair) in TYPES_OF_THE_OTHER_MODE:
            continue
        least = None if errors(driver) else least_target(driver.result).target
        is_allowed = least is not None and least.version == RELEASED.version
        assert validates(text, RELEASED, context) == is_allowed, (pair, least)
        if is_allowed:
            allowed += 1
            assert validates(text, least, context), (pair, least)
            for part in (*least.profiles, *least.extensions):
                smaller = least.without(part)
                assert not (smaller.profiles and validates(text, smaller, context)), (pair, part)
    assert allowed


def quantized(storage, scale=0.5):
    return f"!quant.uniform<{storage}:f32, {scale}>"


@pytest.mark.parametrize(
    ("source", "result", "wanted"),
    [
        (quantized("i8"), quantized("i8"), []),
        (quantized("u8"), quantized("i8"), ["element-type"]),
        (quantized("i8"), quantized("i16"), ["element-type"]),
        (quantized("i8"), quantized("i8", 0.25), ["scale-change"]),
        (quantized("i8"), "i8", ["upstream-rejects"]),
    ],
)
def test_a_quantized_type_counts_as_its_storage(source, result, wanted):
    a, b = f"tensor<4x{source}>", f"tensor<4x{result}>"
    assert (
        codes(function(f"%x: {a}", f"%y = tosa.reverse %x {{axis = 0 : i32}} : ({a}) -> {b}"))
        == wanted
    )


def test_a_quantized_matrix_cannot_meet_a_float():
    a, b = f"tensor<1x2x2x{quantized('i8')}>", "tensor<1x2x2xf32>"
    zeros = "tensor<1xi8>", "tensor<1xf32>"
    line = f"%y = tosa.matmul %a, %b, %p, %q : ({a}, {b}, {', '.join(zeros)}) -> {b}"
    assert codes(function(f"%a: {a}, %b: {b}, %p: {zeros[0]}, %q: {zeros[1]}", line)) == [
        "type-combination"
    ]


def test_a_type_without_a_row_warns_once_and_stops_a_target():
    lines = [
        f"%y{n} = tosa.add %x, %x : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>" for n in range(3)
    ]
    text = function("%x: tensor<2xi8>", *lines)
    (warning,) = diagnostics(text)
    assert (warning["code"], warning["details"]) == (
        "unspecified-type",
        ["the same goes for 2 more ops"],
    )
    assert codes(text, "--target=TOSA-1.0+INT") == ["target-unsupported"] * 3


@pytest.mark.parametrize(
    ("attribute", "help"),
    [
        ("dilation = array<i64: 2, 2>", "TOSA cannot dilate"),
        ("strides = array<i64: 2, 2>", "did you mean"),
        ("ceil_mode = true", "TOSA never rounds"),
        ("axis = 1 : i32", "its attributes are kernel, stride, pad and nan_mode"),
        ('layer_name = "pool1"', None),
        ("acme.dilation = 2", None),
    ],
)
def test_an_attribute_that_the_op_lacks(attribute, help):
    text = single_op("max_pool2d", "f32").replace("{pad", f"{{{attribute}, pad")
    assert [found["help"][: len(help)] for found in diagnostics(text)] == [help] * bool(help)


@pytest.mark.parametrize("name", ["max_pool2d", "conv2d", "depthwise_conv2d"])
def test_a_wrong_rank_hides_no_wrong_stride(name):
    text = single_op(name, "f32", "f32").replace("1x1x1x1xf32", "1x1x1xf32")
    text = text.replace("stride = array<i64: 1,", "stride = array<i64: 0,")
    assert sorted(codes(text)) == ["rank-mismatch", "window-attribute"]
