from pathlib import Path

import numpy as np
import pytest

import reference
from support import codes, const_shape, function, normal_form, pool, tensor, tosalint, write

TARGET = "--target=TOSA-1.0+INT+FP"
F32, F64, I32, I64 = (tensor([4], element) for element in ("f32", "f64", "i32", "i64"))
SHIFT = '%shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>'
ELIDED = "dense_resource<__elided__>"
X = np.array([-2, -0.5, 0.25, 3], np.float32)


def const(values, written, name="%k"):
    return f'{name} = "tosa.const"() <{{values = dense<{values}> : {written}}}> : () -> {written}'


def fitted(text, *flags, target=TARGET):
    done = tosalint("fix", write(text), target, *flags, "-o", "fit.mlir")
    assert done.status == 0, done.err
    new = Path("fit.mlir").read_text()
    normal_form(new)
    assert codes(new, target) == []
    return new, done.err


def test_f64_is_narrowed_and_its_casts_go():
    text = function(
        f"%x: {F32}",
        const(1 / 3, F64),
        SHIFT,
        f"%wide = tosa.cast %x : ({F32}) -> {F64}",
        f"%third = tosa.mul %wide, %k, %shift : ({F64}, {F64}, tensor<1xi8>) -> {F64} // a mean",
        f"%y = tosa.cast %third : ({F64}) -> {F32}",
        returns=f"%y : {F32}",
    )
    new, said = fitted(text)
    assert ("tosa.cast" in new, "// a mean" in new, "narrowed f64 to f32" in said) == (
        False,
        True,
        True,
    )
    np.testing.assert_allclose(reference.evaluate_file("fit.mlir", X), X / 3, 1e-6)


def adding(values, written=I64, op="add"):
    line = f"%y = tosa.{op} %x, %k : ({written}, {written}) -> {written}"
    return function(f"%x: {written}", const(values, written), line, returns=f"%y : {written}")


def test_i64_is_narrowed_with_its_boundaries_and_resources():
    values = np.arange(-100, 100)
    text = adding("@", tensor([200], "i64")).replace("dense<@>", "dense_resource<k>")
    text += f'{{-# dialect_resources: {{builtin: {{k: "0x08000000{values.tobytes().hex()}"}}}} #-}}'
    _, said = fitted(text, "--input-range=0=0:9")
    assert "the signature of @main has changed" in said
    assert (reference.evaluate_file("fit.mlir", np.ones(200, np.int32)) == values + 1).all()


def test_i64_stays_where_the_target_has_it():
    assert fitted(adding(1), target="--target=TOSA-1.1+INT+int64")[0] == adding(1)


def test_an_elided_constant_is_narrowed():
    new, _ = fitted(
        function("", const("@", I64).replace("dense<@>", ELIDED), returns=f"%k : {I64}")
    )
    assert f"{ELIDED} : {I32}" in new


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (adding([1, 2, 2**31, 4]), "values[2] is 2147483648"),
        (adding("1.0e300", F64), "is 1e+300"),
        (adding("1.0e-300", F64), "is 1e-300"),
        (adding(1, op="logical_right_shift"), "depends on the width"),
        (adding("@").replace("dense<@>", "dense_resource<k>"), "in another file"),
        (
            adding(1).replace("tosa.add %x, %k", '"acme.add"(%x, %k)'),
            "does not know what it computes",
        ),
    ],
)
def test_what_would_change_is_refused(text, why):
    done = tosalint("fix", write(text), TARGET, "-o", "fit.mlir")
    assert (done.status, why in done.err, Path("fit.mlir").exists()) == (1, True, False)


def test_nothing_is_quantized():
    done = tosalint("fix", write(adding(1.5, F32)), "--target=TOSA-1.0+INT", "-o", "fit.mlir")
    assert (done.status, Path("fit.mlir").read_text()) == (1, adding(1.5, F32))


@pytest.mark.parametrize("exponent", [1, 2, 3, 6, 7, -1, -2])
def test_a_whole_power_is_multiplied(exponent):
    text = adding(float(exponent), F32, "pow")
    assert (codes(text), codes(text, TARGET)) == ([], ["undefined-result"])
    new, _ = fitted(text)
    assert ("tosa.pow" in new, "%y = " in new) == (False, True)
    np.testing.assert_allclose(reference.evaluate_file("fit.mlir", X), X**exponent, 1e-6)


def test_a_root_stays():
    assert fitted(adding(0.5, F32, "pow"))[0] == adding(0.5, F32, "pow")


@pytest.mark.parametrize("base", [[-1.5, -1.0, 0.0, 2.0], [-1.5]])
@pytest.mark.parametrize("exponents", [17.0, 18.0, -19.0, 0.0, 3.0, [2.0, -3.0, 0.0, 5.0]])
def test_every_whole_power_of_a_negative_base_is_defined(base, exponents):
    x, source = np.array(base, np.float32), tensor([len(base)])
    line = f"%y = tosa.pow %x, %k : ({source}, {F32}) -> {F32}"
    text = function(f"%x: {source}", const(exponents, F32), line, returns=f"%y : {F32}")
    new, _ = fitted(text)
    with np.errstate(divide="ignore"):
        wanted = x ** np.full(4, exponents, np.float32)
    np.testing.assert_allclose(reference.evaluate_file("fit.mlir", x), wanted, 1e-5)
    assert fitted(new)[0] == new


def test_an_odd_power_may_be_negative():
    lines = [f"%{y} = tosa.pow %{x}, %k : ({F32}, {F32}) -> {F32}" for x, y in ("xp", "py")]
    fitted(function(f"%x: {F32}", const(17.0, F32), *lines, returns=f"%y : {F32}"))
    x = np.array([-1, 1, -1, 0], np.float32)
    assert reference.evaluate_file("fit.mlir", x).tolist() == x.tolist()


@pytest.mark.parametrize("element", ["i32", "i64"])
def test_a_wide_clamp_becomes_a_maximum_and_a_minimum(element):
    wide, bounds = tensor([1, 3], element), f"min_val = -7 : {element}, max_val = 9 : {element}"
    line = f"%y = tosa.clamp %x {{{bounds}}} : ({wide}) -> {wide}"
    fitted(function(f"%x: {wide}", line, returns=f"%y : {wide}"))
    x = np.array([[-70000, 3, 70000]], np.int32)
    assert reference.evaluate_file("fit.mlir", x).tolist() == [[-7, 3, 9]]


def test_constants_wildcards_and_masks():
    flags = tensor([4], "i1")
    text = function(
        f"%x: {F32}",
        f"%k = arith.constant dense<0.0> : {F32}",
        f"%above = tosa.greater %x, %k : ({F32}, {F32}) -> {flags}",
        f"%mask = tosa.cast %above : ({flags}) -> {F32}",
        const_shape("%s", [2, -1]),
        f"%y = tosa.reshape %mask, %s : ({F32}, !tosa.shape<2>) -> tensor<2x2xf32>",
        returns="%y : tensor<2x2xf32>",
    )
    assert tosalint("target", write(text)).out.count("tosalint fix") == 2
    fitted(text)
    assert reference.evaluate_file("fit.mlir", X).tolist() == [[0, 0], [1, 1]]


def test_a_size_is_given_and_repaired_at_once():
    image = "tensor<1x?x?x1xf32>"
    text = function(f"%x: {image}", pool("%x", "%y"), returns=f"%y : {image}")
    assert codes(text, "--input-shape=0=1x5x4x1") == ["stride-remainder"]
    assert "version:    1.0" in tosalint("target", write(text), "--input-shape=0=1x4x4x1").out
    done = tosalint("fix", write(text), "--input-shape=0=1x5x4x1", "-o", "-")
    assert (done.status, "?" in done.out, "-> tensor<1x2x2x1xf32> {" in done.out) == (
        0,
        False,
        True,
    )


def cast_and_reversed(source):
    stored = tensor([4], "i8")
    lines = [
        f"%a = builtin.unrealized_conversion_cast %x : {source} to {stored}",
        f"%y = tosa.reverse %a {{axis = 0 : i32}} : ({stored}) -> {stored}",
    ]
    return function(f"%x: {source}", *lines, returns=f"%y : {stored}")


def test_an_unrealized_cast_between_equal_types_goes():
    text = cast_and_reversed(tensor([4], "i8"))
    assert "cast" not in fitted(text)[0]


def test_a_flatbuffer_needs_no_cast_to_the_storage_type():
    text = cast_and_reversed(tensor([4], "!quant.uniform<i8:f32, 0.5:1>"))
    done = tosalint("fix", write(text), "-o", "fit.tosa")
    assert done.status == 0, done.err
    assert tosalint("compare", "model.mlir", "fit.tosa").status == 0
