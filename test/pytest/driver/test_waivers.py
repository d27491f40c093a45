import pytest

from support import codes, diagnostics, function, pool, summary, tosalint_opt, write

WAIVER = "// tosalint: ignore[axis-range]"


def faulty(name, axis=1):
    return f"{name} = tosa.reduce_sum %x {{axis = {axis} : i32}} : (tensor<4xf32>) -> tensor<*xf32>"


def model(*lines):
    return function("%x: tensor<4xf32>", *lines)


@pytest.mark.parametrize(
    "lines",
    [
        [f"{faulty('%a')} {WAIVER}"],
        [WAIVER, faulty("%a")],
        [f"{WAIVER} as the runtime clamps it", "// and a comment between", "", faulty("%a")],
        [faulty("%a").replace(" : (", f" {WAIVER}\n : (")],
        [faulty("%a").replace(" : (", "\n : (") + f" {WAIVER}"],
        ["//tosalint:ignore[ axis-range ]", faulty("%a")],
    ],
)
def test_a_waiver_covers_one_op(lines):
    text = model(*lines, faulty("%b"))
    assert summary(text) == [("axis-range", text.count("\n") - 2, 8)]


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        (WAIVER, "this waiver of 'axis-range' waives nothing"),
        ("// tosalint: ignore[axis-rnage]", "this waiver names 'axis-rnage', which is no code"),
        ("// tosalint: ignore", "this waiver names no code"),
        ("// tosalint: ignore[syntax-error]", "'syntax-error' cannot be waived"),
    ],
)
def test_a_waiver_that_waives_nothing(comment, message):
    (warning,) = diagnostics(model(comment, faulty("%a", axis=0)))
    assert (warning["code"], warning["line"], warning["message"]) == ("unused-waiver", 2, message)


def test_a_waiver_for_a_target_serves_only_there():
    text = model("// tosalint: ignore[target-level]", faulty("%a", axis=0).replace("*", "1"))
    assert (codes(text), codes(text, "--target=TOSA-1.0+FP")) == ([], ["unused-waiver"])


def test_a_string_holds_no_waiver():
    assert codes(model(faulty("%a").replace("{", f'{{acme.note = "{WAIVER}", '))) == ["axis-range"]


def test_a_warning_for_many_ops_moves_to_the_next():
    add = "= tosa.add %x, %x : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>"
    text = function(
        "%x: tensor<2xi8>", f"%a {add} // tosalint: ignore[unspecified-type]", f"%b {add}"
    )
    assert summary(text) == [("unspecified-type", 3, 8)]


def test_sizes_flow_through_a_waived_op_and_upstream_lowers_it():
    line = pool("%x", "%y", types=("tensor<1x4x4x1xi32>", "tensor<1x?x?x1xi32>"))
    path = write(function("%x: tensor<1x4x4x1xi32>", "// tosalint: ignore[type-combination]", line))
    done = tosalint_opt(
        path, "--pass-pipeline=tosalint-infer-shapes,func.func(tosa-to-linalg-named)"
    )
    assert (done.status, done.err) == (0, "")
    assert "-> tensor<1x2x2x1xi32>" in done.out
