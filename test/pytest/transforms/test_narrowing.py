"""`fix --target` narrows a type only where the values stay the same."""

import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import reference
from support import codes, function, tensor, tosalint, write

TARGET = "--target=TOSA-1.0+INT+FP"
F32, F64, I1, I32, I64 = (tensor([4], element) for element in ("f32", "f64", "i1", "i32", "i64"))
SHIFT = '%shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>'


def const(name, values, written):
    return f'{name} = "tosa.const"() <{{values = dense<{values}> : {written}}}> : () -> {written}'


def op(line, written, result=None):
    """All operands but a shift have one type."""
    operands = [written] * (line.count("%") - 1)
    if "%shift" in line:
        operands[-1] = "tensor<1xi8>"
    return f"{line} : ({', '.join(operands)}) -> {result or written}"


def widened(narrow, wide, *lines):
    """The lines make %v of %w."""
    there, back = op("%w = tosa.cast %x", narrow, wide), op("%y = tosa.cast %v", wide, narrow)
    return function(f"%x: {narrow}", SHIFT, there, *lines, back, returns=f"%y : {narrow}")


def fix(text, *flags):
    Path("fit.mlir").unlink(missing_ok=True)
    done = tosalint("fix", write(text), TARGET, *flags, "-o", "fit.mlir")
    assert Path("fit.mlir").exists() == (done.status == 0), done.err
    return done


def refusal(text, *flags):
    done = fix(text, *flags)
    assert (done.status, done.err.count("[cannot-fit]")) == (1, 1), done.err
    return done.err


def computed(text, x, *flags):
    done = fix(text, *flags)
    assert done.status == 0, done.err
    return reference.evaluate_file("fit.mlir", x).tolist()


SQUARE = widened(
    I32,
    I64,
    const("%k", 1000, I64),
    op("%p = tosa.mul %w, %w, %shift", I64),
    op("%v = tosa.intdiv %p, %k", I64),
)


@pytest.mark.parametrize("flags", [[], ["--no-verify"], ["--input-range=0=0:46341"]])
def test_a_product_that_may_wrap_is_refused(flags):
    assert "'tosa.mul' op keeps i64 from being narrowed" in refusal(SQUARE, *flags)


def test_a_range_proves_that_the_product_fits():
    x = np.array([0, 100, -40000, 46340], np.int32)
    assert computed(SQUARE, x, "--input-range=0=-46340:46340") == [0, 10, 1600000, 2147395]


def test_an_example_proves_nothing():
    np.save("x.npy", np.ones(4, np.int32))
    refusal(SQUARE, "--input=0=x.npy")


def test_an_argument_that_is_said_to_be_large_is_refused():
    text = function(f"%x: {I64}", returns=f"%x : {I64}")
    assert "argument 0 may be 0 to 4000000000" in refusal(text, "--input-range=0=0:4000000000")


def test_a_shift_must_suit_the_narrow_type():
    shift = op("%v = tosa.arithmetic_right_shift %w, %k {round = false}", I64)
    assert "in i32, " in refusal(widened(I32, I64, const("%k", 40, I64), shift))
    x = np.array([-8, 8, 1, 2**30], np.int32)
    assert computed(widened(I32, I64, const("%k", 2, I64), shift), x) == [-2, 2, 0, 2**28]


def test_a_shift_that_only_i64_allows_is_refused():
    line = op("%y = tosa.arithmetic_right_shift %x, %n {round = false}", I64)
    text = function(f"%x: {I64}, %n: {I64}", line, returns=f"%y : {I64}")
    assert "in i32, input2 may be 0 to 40" in refusal(text, "--input-range=1=0:40")
    assert fix(text, "--input-range=1=0:31").status == 0


def test_a_partial_sum_must_fit():
    one, big = tensor([1], "i64"), 2**31 - 10
    text = function(
        f"%x: {I64}",
        const("%k", [big, big, -big, -big], I64),
        op("%s = tosa.add %x, %k", I64),
        op("%y = tosa.reduce_sum %s {axis = 0 : i32}", I64, one),
        returns=f"%y : {one}",
    )
    assert "'tosa.reduce_sum' op" in refusal(text, "--input-range=0=0:1")


def test_a_float_may_not_fit_as_an_integer():
    text = function(f"%x: {F32}", op("%y = tosa.cast %x", F32, I64), returns=f"%y : {I64}")
    assert "'tosa.cast' op" in refusal(text)
    assert computed(text, np.float32([0, 1, 2, 1e9]), "--input-range=0=0:1e9") == [0, 1, 2, 10**9]


def test_a_callee_is_proved_with_what_it_is_given():
    callee = function(f"%x: {I64}", op("%y = tosa.add %x, %x", I64), returns=f"%y : {I64}")
    callee = callee.replace("@main", "private @double")
    text = callee + widened(I32, I64, op("%v = func.call @double(%w)", I64))
    assert "'tosa.add' op" in refusal(text)
    assert fix(text, "--input-range=0=0:9").status == 0


def test_what_does_nothing_need_not_fit():
    text = widened(
        I32,
        I64,
        const("%least", -(2**63), I64),
        op("%m = tosa.maximum %w, %least", I64),
        op("%e = tosa.equal %m, %m", I64, I1),
        op("%n = tosa.logical_not %e", I1),
        f"%s = tosa.select %n, %least, %m : ({I1}, {I64}, {I64}) -> {I64}",
        op("%v = tosa.bitwise_not %s", I64),
    )
    assert computed(text, np.int32([-(2**31), 0, 1, 2])) == [2**31 - 1, -1, -2, -3]


def test_constants_are_folded_first_and_only_around_the_wide_type():
    text = widened(
        I32,
        I64,
        const("%a", 6 * 10**9, I64),
        const("%b", 2 * 10**9, I64),
        const("%c", 1, I32),
        op("%stays = tosa.add %c, %c", I32),
        op("%k = tosa.intdiv %a, %b", I64),
        op("%v = tosa.maximum %w, %k", I64),
    )
    assert computed(text, np.int32([0, 3, 4, -1])) == [3, 3, 4, 3]
    assert "%stays = tosa.add" in Path("fit.mlir").read_text()


def random_arithmetic(rng):
    numbers = [0, 1, 7, 31, 33, -1, 1000, 2**31 - 1, -(2**31), 2**33, -(2**63)]
    kinds = ["add", "sub", "mul", "intdiv", "maximum", "bitwise_and", "logical_left_shift"]
    names, lines = ["%w"], []
    for name in [*(f"%t{n}" for n in range(rng.randrange(3))), "%v"]:
        kind, other = rng.choice(kinds), rng.choice([f"{name}_k", rng.choice(names)])
        line = f"{name} = tosa.{kind} {names[-1]}, {other}" + ", %shift" * (kind == "mul")
        lines += [const(f"{name}_k", rng.choice(numbers), I64), op(line, I64)]
        names.append(name)
    return widened(I32, I64, *lines)


def test_what_is_proved_has_the_same_values(seeds):
    compared = 0
    for rng in map(random.Random, seeds(40)):
        low, high = rng.choice([(-(2**31), 2**31 - 1), (1, 30), (1, 40), (-50000, 50000)])
        text = random_arithmetic(rng)
        is_valid = tosalint("check", write(text)).status == 0
        if is_valid and not fix(text, "--no-verify", f"--input-range=0={low}:{high}").status:
            np.save("x.npy", np.int32([low, high, rng.randint(low, high), 1]))
            old, new = (tosalint("run", f, "--input=0=x.npy") for f in (write(text), "fit.mlir"))
            assert old.status or new.out == old.out, text
            compared += not old.status
    assert compared >= 5


LOG_OF_EXP = widened(F32, F64, op("%e = tosa.exp %w", F64), op("%v = tosa.log %e", F64))


def test_a_float_that_overflows_is_refused():
    said = refusal(LOG_OF_EXP)
    assert "keeps f64 from being narrowed" in said and "argument 0 is from" in said


def test_a_range_leaves_out_the_magnitudes_that_differ():
    x = np.float32([1, 2, 10, 50])
    assert computed(LOG_OF_EXP, x, "--input-range=0=1:50") == pytest.approx(x, 1e-6)


def test_a_wide_range_is_tried_at_each_magnitude():
    lines = (
        const("%k", 100.0, F64),
        op("%s = tosa.add %w, %k", F64),
        op("%v = tosa.sub %s, %k", F64),
    )
    refusal(widened(F32, F64, *lines), "--input-range=0=-1e6:1e6")


def test_results_that_are_all_nan_are_no_agreement():
    wide, one = tensor([64], "f64"), tensor([1], "f64")
    text = function(
        f"%x: {wide}",
        op("%l = tosa.log %x", wide),
        op("%s = tosa.reduce_sum %l {axis = 0 : i32}", wide, one),
        op("%y = tosa.exp %s", one),
        returns=f"%y : {one}",
    )
    refusal(text)


def test_integers_that_stop_the_model_are_tried_as_a_mask():
    table, ids, rows = tensor([1, 3, 1], "f64"), tensor([1, 8], "i32"), tensor([1, 8, 1], "f64")
    text = function(
        f"%mask: {ids}",
        const("%table", [[[0.1], [0.2], [0.3]]], table),
        op("%ids = tosa.add %mask, %mask", ids),
        f"%y = tosa.gather %table, %ids : ({table}, {ids}) -> {rows}",
        returns=f"%y : {rows}",
    )
    assert fix(text).status == 0
    assert "cannot be compared" in refusal(text, "--input-range=0=5:9")


def test_an_unranked_model_cannot_be_compared():
    text = function("%x: tensor<*xf64>", returns="%x : tensor<*xf64>")
    assert "argument 0 is unranked" in refusal(text)


def test_elided_weights_are_filled_for_the_comparison():
    weight = const("%k", "@", F64).replace("dense<@>", "dense_resource<__elided__>")
    done = fix(widened(F32, F64, weight, op("%v = tosa.mul %w, %k, %shift", F64)))
    assert (done.status, "not compared" in done.err) == (0, False)


def test_what_cannot_be_compared_is_narrowed_only_on_request():
    huge = tensor([10**4, 10**4], "f64")
    text = function(f"%x: {huge}", op("%y = tosa.abs %x", huge), returns=f"%y : {huge}")
    assert "cannot be compared: it is too large" in refusal(text)
    assert fix(text, "--no-verify").status == 0


def power(*lines):
    """Of %b, which the lines make of %x."""
    last = op("%y = tosa.pow %b, %k", F32)
    return function(f"%x: {F32}", SHIFT, const("%k", 3.0, F32), *lines, last, returns=f"%y : {F32}")


def test_a_power_of_a_negative_does_not_keep_f64_from_being_compared():
    lines = op("%w = tosa.cast %x", F32, F64), op("%b = tosa.cast %w", F64, F32)
    assert computed(power(*lines), np.float32([-2, -1, 0, 2])) == [-8, -1, 0, 8]


@pytest.mark.parametrize(
    ("lines", "warns"),
    [
        (["%b = tosa.mul %x, %x, %shift"], False),
        (["%b = tosa.maximum %x, %k"], False),
        (["%t = tosa.tanh %x", "%b = tosa.add %t, %k"], False),
        (["%t = tosa.tanh %x", "%b = tosa.sub %t, %k"], True),
        (["%t = tosa.abs %x", "%b = tosa.log %t"], True),
    ],
)
def test_the_warning_on_pow_follows_the_range_of_the_base(lines, warns):
    text = power(*(op(line, F32) for line in lines))
    assert codes(text, TARGET) == ["undefined-result"] * warns


@pytest.mark.parametrize(
    ("command", "last"),
    [(["check"], "pow"), (["check", TARGET], "add"), (["fix", TARGET, "-o", "fit.mlir"], "add")],
)
def test_numpy_is_not_loaded_without_a_question(command, last):
    path = write(power(op("%b = tosa.tanh %x", F32)).replace("tosa.pow", f"tosa.{last}"))
    line = [sys.executable, "-X", "importtime", "-m", "tosalint", *command, path]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert "tosalint.driver" in done.stderr and "numpy" not in done.stderr
