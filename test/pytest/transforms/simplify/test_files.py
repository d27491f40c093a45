"""What the command does with a file's text, weights and errors."""

from pathlib import Path

import numpy as np
import pytest

from simplifying import noise, ops_of, results_of
from support import function, normal_form, tosalint, tosalint_opt, write

WIDE, TALL = "tensor<40x50xf32>", "tensor<50x40xf32>"
TURN = "{perms = array<i32: 1, 0>}"


def const(name, data, written=TALL):
    return f'{name} = "tosa.const"() <{{values = {data} : {written}}}> : () -> {written}'


def binary(name, op, left, right):
    return f"{name} = tosa.{op} {left}, {right} : ({WIDE}, {WIDE}) -> {WIDE}"


def with_turned(data):
    return function(
        f"%x: {WIDE}",
        *(const(name, data) for name in ("%v", "%w")),
        *(f"%{name}t = tosa.transpose %{name} {TURN} : ({TALL}) -> {WIDE}" for name in "vw"),
        "// the first layer",
        binary("%sum", "add", "%x", "%vt") + " // stays",
        binary("%y", "maximum", "%sum", "%wt"),
        returns=f"%y : {WIDE}",
    )


def simplify(text, *flags):
    return tosalint("simplify", write(text), "-o", "-", *flags)


@pytest.mark.parametrize("suffix", ["mlir", "mlirbc"])
def test_a_resource_is_folded_and_dropped(suffix):
    blob = "0x04000000" + noise(50, 40).tobytes().hex()
    section = f'{{-#\n dialect_resources: {{ builtin: {{ w: "{blob}" }} }}\n#-}}\n'
    text = with_turned("dense_resource<w>") + section
    assert tosalint("simplify", write(text), "-o", f"out.{suffix}").status == 0
    out = tosalint_opt(f"out.{suffix}").out
    assert ops_of(out) == ["add", "maximum"]
    assert Path(f"out.{suffix}").stat().st_size < 1.1 * len(text)
    np.testing.assert_array_equal(results_of(out, []), results_of(text, []))


def test_elided_weights_take_their_transposes_and_stay_apart():
    done = simplify(with_turned("dense_resource<__elided__>"))
    assert normal_form(done.out).count(f"dense_resource<__elided__> : {WIDE}") == 2
    assert f"// the first layer\n  {binary('%sum', 'add', '%x', '%vt')} // stays\n" in done.out
    assert "note: @main was not compared with the original: 'tosa.const' op has" in done.err
    filled = simplify(with_turned("dense_resource<__elided__>"), "--fill-elided")
    assert (filled.out, "the values agree" in filled.err) == (done.out, True)


def test_weights_in_another_file_keep_their_name_and_order():
    done = simplify(with_turned("dense_resource<outside>"))
    assert done.out == with_turned("dense_resource<outside>")


def test_a_huge_splat_stays_one_number():
    text = with_turned("dense<2.0>").replace("40", "40000").replace("50", "50000")
    done = simplify(text)
    assert (ops_of(done.out), len(done.out) < len(text)) == (["add", "maximum"], True)
    assert "not compared with the original: it is too large" in done.err


def test_an_op_that_breaks_a_requirement_is_not_folded():
    one = "tensor<1xi32>"
    add = f"%y = tosa.add %c, %c : ({one}, {one}) -> {one}"
    dead = f"%z = tosa.abs %c : ({one}) -> {one}"
    done = simplify(
        function("", const("%c", "dense<2000000000>", one), add, dead, returns=f"%y : {one}")
    )
    assert (done.status, ops_of(done.out), "was not compared" in done.err) == (0, ["add"], True)


def test_a_model_with_an_error_is_refused():
    done = simplify(with_turned("dense<2.0>").replace("1, 0>", "0, 1>"), "--no-verify")
    assert (done.status, done.out) == (1, "")


def test_the_pass():
    done = tosalint_opt(write(with_turned("dense<2.0>")), "--tosalint-simplify=exact=true")
    assert ops_of(done.out) == ["add", "maximum"]


def test_idle_casts_and_unused_reads_of_a_variable_go():
    text = f"tosa.variable @v = dense<1.0> : {WIDE}\n" + function(
        f"%x: {WIDE}",
        *(f"{name} = tosa.variable_read @v : {WIDE}" for name in ("%unused", "%old")),
        f"%new = builtin.unrealized_conversion_cast %x : {WIDE} to {WIDE}",
        f"tosa.variable_write @v, %new : {WIDE}",
        returns=f"%old : {WIDE}",
    )
    done = tosalint("simplify", write(text), "-o", "-")
    assert (ops_of(done.out), "cast" in done.out, "agree" in done.err) == (["variable_read"], 0, 1)
