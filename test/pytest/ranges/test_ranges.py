"""`tosalint ranges` and `check --ranges`, as a user sees them."""

# ruff: noqa: E501 - an op reads best on one line

import numpy as np
import pytest

from support import ROOT, codes, function, summary, tensor, tosalint, write
from values import Fixed, Given, one_op, zero

TOP = 2**31 - 1
I8, I32, F32, FLAG = tensor([4], "i8"), tensor([4], "i32"), tensor([4]), "tensor<i1>"
ONE = "tensor<i32>"
POINT = "pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>"


def report(text, *flags):
    done = tosalint("ranges", write(text), "--format=json", *flags)
    assert done.status == int(done.json["totals"]["fails"] > 0)
    return done.json


def row(text, name, *flags):
    """Of the last such op: the verdict and the ends."""
    found = [found for found in report(text, *flags)["ops"] if found["op"].endswith(name)][-1]
    return found["verdict"], found["min"], found["max"]


def const(name, values, element="i32"):
    return Fixed(values, element).line(name)


def binary(result, name, a, b, kind=I32, out=None):
    return f'{result} = "tosa.{name}"({a}, {b}) : ({kind}, {kind}) -> {out or kind}'


WIDE = f"%w = tosa.cast %x : ({I8}) -> {I32}"


def test_a_witness_stops_run_at_its_op():
    model = ROOT / "examples/overflow.mlir"
    assert tosalint("ranges", model, "--witness=new/folder").status == 1
    assert np.load("new/folder/9.npz")["0"].tolist() == [[[127, -128, 127, 127]]]
    assert ":9:8: error" in tosalint("run", model, "--input=new/folder/9.npz").err
    assert tosalint("ranges", model, "--ignore=undefined-result").status == 0
    assert tosalint("ranges", model, f"--witness={model}").status == 2


def test_check_looks_at_values_only_when_asked():
    text = (ROOT / "examples/overflow.mlir").read_text()
    assert (codes(text), codes(text, "--ranges")) == ([], ["undefined-result"])
    waived = text.replace("  %y =", "  // tosalint: ignore[undefined-result]\n  %y =")
    assert codes(waived, "--ranges") == []


def test_one_value_of_an_i16_is_found_among_all():
    x, w = tensor([1], "i16"), tensor([1], "i32")
    body = [
        f"%w = tosa.cast %x : ({x}) -> {w}",
        const("%k", [12345]),
        binary("%d", "sub", "%w", "%k", w),
    ]
    assert (
        row(function(f"%x: {x}", *body, binary("%y", "intdiv", "%k", "%d", w)), "intdiv")[0]
        == "fails"
    )


def test_a_chain_of_one_scalar_is_exact():
    body = [
        WIDE,
        const("%one", [1] * 4),
        binary("%even", "add", "%w", "%w"),
        binary("%odd", "add", "%even", "%one"),
    ]
    text = function(f"%x: {I8}", *body, binary("%y", "intdiv", "%w", "%odd"))
    assert row(text, "intdiv") == ("proved", 0, 1)


def test_a_square_is_never_negative():
    square = f"%s = tosa.mul %x, %x, %z : ({F32}, {F32}, tensor<1xi8>) -> {F32}"
    text = function(f"%x: {F32}", const("%z", [0], "i8"), square)
    assert row(text, "mul") == (None, 0, None)


def test_the_sum_of_a_softmax_is_at_least_one():
    total = tensor([1])
    body = [
        f"%m = tosa.reduce_max %x {{axis = 0 : i32}} : ({F32}) -> {total}",
        f"%d = tosa.sub %x, %m : ({F32}, {total}) -> {F32}",
        f"%e = tosa.exp %d : ({F32}) -> {F32}",
        f"%s = tosa.reduce_sum %e {{axis = 0 : i32}} : ({F32}) -> {total}",
    ]
    ends = row(function(f"%x: {F32}", *body), "reduce_sum", "--input-range=0=-500:500")[1:]
    assert ends == pytest.approx((1, 4), rel=1e-5)


def test_each_channel_has_its_own_bound():
    weights, bias = Fixed([[[[100]]], [[[1]]]], "i8"), Fixed([0, TOP - 127], "i32")
    operands = [Given(np.zeros((1, 2, 2, 1)), "i8"), weights, bias, zero("i8"), zero("i8")]
    text, _ = one_op(
        "conv2d", operands, "i32", f"{POINT}, dilation = array<i64: 1, 1>, acc_type = i32"
    )
    assert row(text, "conv2d") == ("proved", -12800, TOP)


def test_an_i64_keeps_every_digit():
    text, _ = one_op("add", [Given([0], "i64"), Fixed([2**62 + 1], "i64")], "i64")
    assert row(text, "add", f"--input-range=0=0:{2**62 - 2}") == ("proved", 2**62 + 1, 2**63 - 1)
    assert row(text, "add", f"--input-range=0=0:{2**62 - 1}")[0] == "fails"
    assert report(text)["safe_ranges"] == {"0": [-(2**63), 2**62 - 2]}


def test_a_sum_along_a_dynamic_dim_needs_its_size():
    x, w = "tensor<?xi8>", "tensor<?xi32>"
    total = f"%s = tosa.reduce_sum %w {{axis = 0 : i32}} : ({w}) -> tensor<1xi32>"
    text = function(f"%x: {x}", f"%w = tosa.cast %x : ({x}) -> {w}", total)
    assert row(text, "reduce_sum")[0] == "unknown"
    assert row(text, "reduce_sum", "--input-shape=0=10") == ("proved", -1280, 1270)
    np.save("x.npy", np.int8([3, 4]))
    assert row(text, "reduce_sum", "--input=0=x.npy") == ("proved", 7, 7)


def test_an_index_is_judged_whatever_the_table_holds():
    text, _ = one_op("gather", [Given(np.zeros((1, 50, 2)), "f32"), Given([[0]], "i32")], "f32")
    assert "proved with --input-range=1=0:49" in tosalint("ranges", write(text)).out
    assert row(text, "gather", "--input-range=1=0:50")[0] == "fails"


def test_an_elided_weight_is_no_evidence():
    weight = f'%k = "tosa.const"() {{values = dense_resource<__elided__> : {I32}}} : () -> {I32}'
    text = function(f"%x: {I8}", weight, WIDE, binary("%y", "add", "%w", "%k"))
    assert (row(text, "add")[0], row(text, "add", "--fill-elided")[0]) == ("unknown", "proved")


def counting(steps, step="%x"):
    """Adds the argument in each step."""
    arguments = f"^bb0(%i: {ONE}, %sum: {ONE}):"
    return [
        const("%zero", 0), const("%one", 1), const("%end", steps),
        '%y:2 = "tosa.while_loop"(%zero, %zero) ({',
        arguments, binary("%go", "greater", "%end", "%i", ONE, FLAG), f"tosa.yield %go : {FLAG}",
        "}, {",
        arguments, binary("%more", "sub", "%sum", step, ONE), binary("%next", "add", "%i", "%one", ONE),
        f"tosa.yield %next, %more : {ONE}, {ONE}",
        f"}}) : ({ONE}, {ONE}) -> ({ONE}, {ONE})",
    ]  # fmt: skip


def test_a_short_loop_is_followed_and_a_long_one_widened():
    short, long = (function(f"%x: {ONE}", *counting(steps)) for steps in (50, 1000))
    assert row(short, "sub", "--input-range=0=-2:3") == ("proved", -150, 100)
    assert row(long, "add", "--input-range=0=-2:3") == ("proved", 1, 1000)
    assert row(long, "sub", "--input-range=0=0:3000000")[0] == "fails"


def test_a_branch_knows_its_condition():
    def branch(name):
        return f"{{ ^bb0(%v: {ONE}, %k: {ONE}):\n{binary('%r', name, '%k', '%v', ONE)}\ntosa.yield %r : {ONE} }}"

    choice = f'%y = "tosa.cond_if"(%c, %x, %n) ({branch("intdiv")}, {branch("maximum")}) : ({FLAG}, {ONE}, {ONE}) -> {ONE}'
    text = function(
        f"%x: {ONE}", const("%n", 4), binary("%c", "greater", "%x", "%n", ONE, FLAG), choice
    )
    assert row(text, "intdiv") == ("proved", 0, 0)
    assert row(text, "intdiv", "--input-range=0=0:4") == ("proved", None, None)


def test_a_variable_lasts_from_run_to_run():
    variable = f'"tosa.variable"() {{sym_name = "total", type = i32, var_shape = dense<4> : tensor<1xindex>, initial_value = dense<0> : {I32}}} : () -> ()\n'
    read = f'%t = "tosa.variable_read"() {{name = "total"}} : () -> {I32}'

    def model(name):
        store = f'"tosa.variable_write"(%y) {{name = "total"}} : ({I32}) -> ()'
        return variable + function(f"%x: {I8}", WIDE, read, binary("%y", name, "%t", "%w"), store)

    assert row(model("add"), "add")[0] == "unknown"
    assert row(model("maximum"), "variable_read") == (None, 0, 127)
    unset = model("maximum").replace(f", initial_value = dense<0> : {I32}", "")
    assert row(unset, "variable_read")[0] == "fails"


def calling(name, callee, times):
    calls = [f"%v{n + 1} = func.call @{callee}(%v{n}) : ({I32}) -> {I32}" for n in range(times)]
    return function(f"%v0: {I32}", *calls, returns=f"%v{times} : {I32}", name=name)


def test_a_callee_is_bounded_for_all_of_its_calls():
    double = function(
        f"%x: {I32}", binary("%y", "add", "%x", "%x"), returns=f"%y : {I32}", name="f0"
    )
    assert row(double + calling("main", "f0", 3), "add", "--input-range=0=1:2") == ("proved", 2, 16)
    assert row(double + calling("main", "f0", 30), "add", "--input-range=0=1:2")[0] == "fails"
    tree = "".join(calling(f"f{n + 1}", f"f{n}", 2) for n in range(40))
    idle = double.replace("tosa.add", "tosa.maximum") + tree + calling("main", "f40", 1)
    assert row(idle, "maximum", "--input-range=0=1:2") == (None, 1, 2)


def test_a_recursion_proves_nothing_from_its_first_call():
    again = f"%z = func.call @main(%y) : ({I32}) -> {I32}"
    text = function(f"%x: {I32}", binary("%y", "add", "%x", "%x"), again, returns=f"%z : {I32}")
    assert row(text, "add", "--input-range=0=1:2")[0] == "fails"


def test_only_the_first_dead_value_is_named_and_no_guard():
    flags = tensor([4], "i1")
    body = [WIDE, const("%k", [500] * 4), binary("%c", "greater", "%w", "%k", out=flags)]
    body.append(f"%s = tosa.select %c, %k, %w : ({flags}, {I32}, {I32}) -> {I32}")
    assert codes(function(f"%x: {I8}", *body), "--ranges") == []
    body += [binary("%y", "maximum", "%s", "%k"), binary("%z", "add", "%y", "%k")]
    assert [found[:2] for found in summary(function(f"%x: {I8}", *body), "--ranges")] == [
        ("dead-value", 6)
    ]


@pytest.mark.parametrize(("read", "wanted"), [(-7, []), (0, ["zero-point-mismatch"])])
def test_a_zero_point_passes_through_a_call_and_a_reverse(read, wanted):
    def negate(result, value, *zps):
        return f"{result} = tosa.negate {value}, {', '.join(zps)} : ({I8}, tensor<1xi8>, tensor<1xi8>) -> {I8}"

    flip = function(
        f"%x: {I8}",
        f"%y = tosa.reverse %x {{axis = 0 : i32}} : ({I8}) -> {I8}",
        returns=f"%y : {I8}",
        name="flip",
    )
    body = [const("%a", [-7], "i8"), const("%b", [read], "i8"), negate("%y", "%x", "%b", "%a")]
    body += [f"%z = func.call @flip(%y) : ({I8}) -> {I8}", negate("%r", "%z", "%b", "%a")]
    assert codes(flip + function(f"%x: {I8}", *body), "--ranges") == wanted


@pytest.mark.parametrize(
    "flag", ["--input-range=0=5:1", "--input-range=3=0:1", "--input-range=0=0:200"]
)
def test_a_range_must_suit_its_argument(flag):
    assert tosalint("ranges", write(function(f"%x: {I8}", WIDE)), flag).status == 2


def test_check_takes_the_ranges_of_arguments():
    text = function(f"%x: {I32}", binary("%y", "add", "%x", "%x"), returns=f"%y : {I32}")
    assert codes(text, "--input-range=0=0:1000") == []
    assert codes(text, f"--input-range=0=0:{TOP}") == ["undefined-result"]
    done = tosalint("check", write(text), write(text, "other.mlir"), "--input-range=1=0:1")
    assert (done.status, done.out.count("there is no argument 1")) == (2, 2)
