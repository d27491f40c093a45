"""`tosalint compare`: no false alarm, no false pass, and the blame on the right op or pass."""

import re

import numpy as np
import pytest
from torch_mlir import ir

import tosalint as library
from support import function, pool, tensor, tosalint, write
from tosalint.evaluate.comparing import trace
from values import Fixed

RANDOM = np.random.default_rng(0)
WEIGHTS = RANDOM.normal(0, 0.5, (3, 3, 3, 2))


class Model:
    """Each op is named by the test, and `line` tells where it stands."""

    def __init__(self, element="f32", **arguments):
        self.element, self.lines = element, []
        self.types = {name: tensor(dims, element) for name, dims in arguments.items()}
        self.head = ", ".join(f"%{name}: {written}" for name, written in self.types.items())

    def const(self, name, values, element=None):
        fixed = Fixed(values, element or self.element)
        self.types[name] = fixed.type
        self.lines.append(fixed.line(f"%{name}"))
        return self

    def op(self, name, kind, operands, attributes="", dims=None, element=None):
        names = operands.split()
        written = tensor(dims, element or self.element) if dims else self.types[names[0]]
        self.types[name], uses = written, ", ".join(f"%{used}" for used in names)
        types = ", ".join(self.types[used] for used in names)
        self.lines.append(
            f'%{name} = "tosa.{kind}"({uses}) {{{attributes}}} : ({types}) -> {written}'
        )
        return self

    def transpose(self, name, operand, perms, dims):
        return self.op(name, "transpose", operand, f"perms = array<i32: {perms}>", dims)

    def clamp(self, name, operand, low, high):
        ends = f"min_val = {low} : {self.element}, max_val = {high} : {self.element}"
        return self.op(name, "clamp", operand, ends)

    def conv(self, name, operand, weights=WEIGHTS, pad="1, 1, 1, 1"):
        self.const(f"{name}_w", weights).const(f"{name}_z", [0])
        window = f"pad = array<i64: {pad}>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>"
        operands = f"{operand} {name}_w {name}_z {name}_z {name}_z"
        return self.op(name, "conv2d", operands, f"{window}, acc_type = f32", [1, 6, 6, 3])

    def line(self, name):
        return next(n for n, line in enumerate(self.lines, 2) if line.startswith(f"%{name} "))

    def text(self, results=None):
        names = results.split() if results else [*self.types][-1:]
        types, uses = ", ".join(self.types[n] for n in names), ", ".join(f"%{n}" for n in names)
        head = f"func.func @main({self.head}) -> ({types}) {{"
        return "\n".join([head, *self.lines, f"return {uses} : {types}", "}", ""])


def compared(original, changed, *flags):
    texts = (model if isinstance(model, str) else model.text() for model in (original, changed))
    done = tosalint("compare", *map(write, texts, ("a.mlir", "b.mlir")), "--format=json", *flags)
    assert done.status == int(not done.json["ok"])
    return done.json


def error_of(found):
    (error,) = (d for d in found["diagnostics"] if d["severity"] == "error")
    return error


def blamed(original, changed, *flags):
    """The names of the wrong op and of its partner."""
    error = error_of(compared(original, changed, *flags))
    assert error["code"] == "value-mismatch"
    places = zip((changed, original), (error["line"], error["notes"][0]["line"]), strict=True)
    return tuple([*model.lines, "%return"][line - 2].split()[0][1:] for model, line in places)


def channels_first():
    model = Model(x=[1, 6, 6, 2]).conv("conv", "x")
    model.transpose("first", "conv", "0, 3, 1, 2", [1, 3, 6, 6])
    model.const("mean", np.reshape([0.1, 0.2, 0.3], (1, 3, 1, 1))).op("sub", "sub", "first mean")
    model.clamp("relu", "sub", 0.0, 1.0).op("tanh", "tanh", "relu")
    return model.transpose("last", "tanh", "0, 2, 3, 1", [1, 6, 6, 3])


def channels_last(means=(0.1, 0.2, 0.3), operands="c m", high=1.0, **conv):
    model = Model(x=[1, 6, 6, 2]).const("m", np.reshape(means, (1, 1, 1, 3))).conv("c", "x", **conv)
    model.op("s", "sub", operands, dims=[1, 6, 6, 3])
    return model.clamp("r", "s", 0.0, high).op("t", "tanh", "r")


def test_other_names_order_and_layout_agree():
    assert compared(channels_first(), channels_last())["ok"]


@pytest.mark.parametrize(
    ("fault", "culprit"),
    [
        ({"pad": "2, 0, 1, 1"}, ("c", "conv")),
        ({"operands": "m c"}, ("s", "sub")),
        ({"high": 0.9}, ("r", "relu")),
        ({"means": (0.1, 0.2, 0.4)}, ("m", "mean")),
        ({"means": (0.3, 0.1, 0.2)}, ("m", "mean")),
        ({"weights": np.roll(WEIGHTS, 1)}, ("c_w", "conv_w")),
    ],
)
def test_a_fault_is_blamed_on_its_op_across_layouts(fault, culprit):
    assert blamed(channels_first(), channels_last(**fault)) == culprit


def test_a_wrong_permutation_is_found_although_it_keeps_all_values():
    def model(perms):
        made = Model(x=[1, 2, 6, 6]).transpose("moved", "x", perms, [1, 6, 6, 2])
        return made.op("abs", "abs", "moved").op("exp", "exp", "abs").conv("conv", "exp")

    assert blamed(model("0, 2, 3, 1"), model("0, 3, 2, 1")) == ("moved", "moved")


def test_an_op_that_has_come_to_do_nothing_is_blamed():
    def model(high):
        return Model(x=[64]).clamp("c", "x", -2.0, high).op("y", "exp", "c")

    assert blamed(model(0.5), model(2.0)) == ("c", "c")


def test_one_wrong_element_among_many_is_blamed_where_it_arises():
    def model(offset):
        bias = np.zeros((100, 100))
        bias[41, 43] = offset
        made = (
            Model(x=[100, 100]).const("b", bias + np.linspace(-1, 1, 100)).op("sum", "add", "x b")
        )
        return made.op("e", "tanh", "sum").op("y", "reduce_sum", "e", "axis = 0 : i32", [1, 100])

    assert blamed(model(0), model(0.1)) == ("b", "b")


def test_an_honest_rewrite_before_a_fault_is_not_blamed():
    def model(first, second, last):
        made = Model(x=[64], y=[64], z=[64]).op("p", "add", first).op("q", "add", f"p {second}")
        return made.op("r", last, "q").op("s", "exp", "r")

    assert compared(model("x y", "z", "sin"), model("x z", "y", "sin"))["ok"]
    assert blamed(model("x y", "z", "sin"), model("x z", "y", "cos")) == ("r", "r")


def test_swapped_results_are_blamed_on_the_return():
    model = Model(x=[8]).op("s", "sin", "x").op("c", "cos", "x")
    assert error_of(compared(model.text("s c"), model.text("c s")))["line"] == 4
    assert "gives 1 result, not 2" in error_of(compared(model.text("s c"), model))["message"]


def softmax(model, logits):
    model.op("e", "exp", logits).op("total", "reduce_sum", "e", "axis = 0 : i32", [1])
    model.op("share", "reciprocal", "total").const("shift", [0], "i8")
    return model.op("y", "mul", "e share shift")


def test_a_softmax_may_shift_its_logits():
    stable = Model(x=[10]).op("most", "reduce_max", "x", "axis = 0 : i32", [1])
    stable, plain = softmax(stable.op("less", "sub", "x most"), "less"), softmax(Model(x=[10]), "x")
    assert compared(stable, plain)["ok"]
    found = compared(plain, stable)
    assert found["ok"]
    assert "no result shows" in found["notes"][0]


def test_a_saturated_end_does_not_hide_a_fault():
    def model(weights):
        made = Model(x=[1, 6, 6, 2]).conv("conv", "x", weights).const("far", [[[[100, 0, 0]]]])
        return made.op("y", "add", "conv far").op(
            "z", "argmax", "y", "axis = 3 : i32", [1, 6, 6], "i32"
        )

    assert blamed(model(WEIGHTS), model(-WEIGHTS)) == ("conv_w", "conv_w")
    found = compared(model(WEIGHTS), model(-WEIGHTS))
    assert found["results"][0]["largest_error"] == 0
    assert "later ops hide the difference" in str(error_of(found))


def test_hidden_operands_that_are_swapped_are_found_although_one_is_shared():
    def model(operands):
        made = Model(x=[8]).const("k", [50] * 8).op("e", "exp", "x").op("d", "sub", operands)
        return made.clamp("a", "d", 60.0, 70.0).op("y", "add", "a k")

    assert blamed(model("e k"), model("k e")) == ("d", "d")


def test_a_small_model_is_tried_on_several_inputs():
    def model(high):
        return Model(x=[1]).clamp("y", "x", -1.0, high)

    assert not any(compared(model(1.0), model(0.0), f"--seed={n}")["ok"] for n in range(6))


def divided(kind):
    model = Model("i32", x=[16]).const("k", [200]).op("d", kind, "k x", dims=[16])
    return model.op("y", "intdiv", "x d")


def test_a_broken_requirement_in_the_original_gives_no_verdict():
    error = error_of(compared(divided("minimum"), divided("add"), "--input-range=0=0:0"))
    assert error["code"] == "undefined-result"
    assert error["path"] == "a.mlir"


def test_a_broken_requirement_in_the_changed_model_is_traced_to_its_cause():
    def model(low):
        return Model("i8", x=[64]).clamp("c", "x", low, 7).op("y", "logical_left_shift", "x c")

    assert blamed(model(0), model(-1)) == ("c", "c")


def test_a_lossy_rewrite_gets_its_error_and_its_signal_to_noise_ratio():
    exact = Model(x=[256]).op("y", "identity", "x")
    lossy = Model(x=[256]).op("h", "cast", "x", "", [256], "bf16").op("y", "cast", "h", "", [256])
    (result,) = compared(exact, lossy)["results"]
    assert 2**-10 < result["largest_error"] <= 2**-9
    assert 50 < result["snr_db"] < 60
    assert not compared(exact, lossy)["ok"]
    assert compared(exact, lossy, "--rtol=0.004")["ok"]


def test_arguments_may_be_narrower_or_static_in_one_model():
    wide, narrow = Model(x=[None]).op("y", "exp", "x"), Model("f16", x=[5]).op("y", "exp", "x")
    assert compared(wide, narrow)["ok"]
    assert compared(narrow, wide)["ok"]
    error = error_of(compared(Model(x=[6]).op("y", "exp", "x"), narrow))
    assert "argument 0 is tensor<5xf16>, not tensor<6xf32>" in error["message"]


CALLING = """func.func private @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.KIND %x : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %e = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
  %y = func.call @f(%e) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
"""


def test_the_blame_goes_into_a_call_unless_its_ops_have_run_too_often(monkeypatch):
    inlined = Model(x=[4]).op("e", "exp", "x").op("y", "sin", "e")
    assert compared(inlined, CALLING.replace("KIND", "sin"))["ok"]
    assert error_of(compared(inlined, CALLING.replace("KIND", "cos")))["line"] == 2
    monkeypatch.setattr(trace, "_MOST_RUNS", 0)
    assert error_of(compared(inlined, CALLING.replace("KIND", "cos")))["line"] == 8


def test_a_loop_over_scalars_is_blamed_on_its_body():
    text = """func.func @main(%x: tensor<i32>) -> tensor<i32> {
  %end = "tosa.const"() <{values = dense<300> : tensor<i32>}> : () -> tensor<i32>
  %step = "tosa.const"() <{values = dense<STEP> : tensor<i32>}> : () -> tensor<i32>
  %y = "tosa.while_loop"(%x) ({
  ^bb0(%n: tensor<i32>):
    %more = tosa.greater %end, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  }, {
  ^bb0(%n: tensor<i32>):
    %next = tosa.add %n, %step : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %next : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  return %y : tensor<i32>
}"""
    right, wrong = text.replace("STEP", "2"), text.replace("STEP", "77")
    assert compared(right, right)["ok"]
    assert error_of(compared(right, wrong))["line"] in (3, 10)


def test_a_variable_is_compared_although_no_result_shows_it():
    text = """tosa.variable @state = dense<0.0> : tensor<4xf32>
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.KIND %x : (tensor<4xf32>) -> tensor<4xf32>
  tosa.variable_write @state, %y : tensor<4xf32>
  return %x : tensor<4xf32>
}"""
    error = error_of(compared(text.replace("KIND", "sin"), text.replace("KIND", "cos")))
    assert error["line"] == 3
    assert "the variable @state differs" in str(error)


def log_of(*texts, moment="After"):
    banner = "// -----// IR Dump {0} Pass{1} (pass-{1}) //----- //\n{2}\n"
    dumps = (banner.format(moment, number, text) for number, text in enumerate(texts))
    return write("".join(dumps), "log.mlir")


@pytest.mark.parametrize(("moment", "guilty"), [("After", "pass-2"), ("Before", "pass-1")])
def test_a_log_names_the_first_pass_that_changes_the_values(moment, guilty):
    good, wrong = [channels_first().text(), channels_last().text()], channels_last(high=0.5)
    log = log_of(*good, wrong.text(), channels_last(high=0.1).text(), moment=moment)
    done = tosalint("compare", log)
    line = sum(text.count("\n") + 2 for text in good) + 1 + wrong.line("r")
    assert (done.status, done.err.count("error:")) == (1, 1)
    assert f"log.mlir:{line}:" in done.err.partition("\n")[0]
    assert f"the values change after the pass Pass{guilty[-1]} ({guilty})" in done.err


def test_the_functions_of_a_log_are_compared_by_name():
    sine, cosine = (Model(x=[4]).op("y", kind, "x").text() for kind in ("sin", "cos"))
    other = cosine.replace("@main", "@other")
    assert "compared 4 of 4 dumps" in tosalint("compare", log_of(sine, other, sine, other)).out
    assert "(pass-3)" in tosalint("compare", log_of(sine, other, sine, cosine)).err


def test_a_log_says_which_dumps_it_could_not_run():
    sine = Model(x=[4]).op("y", "sin", "x").text()
    lowered = sine.replace("tosa.sin", "acme.sin")
    done = tosalint("compare", log_of(sine, sine, lowered))
    assert done.status == 0
    assert "compared 2 of 3 dumps" in done.out
    assert "cannot run is after the pass Pass2" in done.out
    assert tosalint("compare", log_of(sine, lowered)).status == 1
    done = tosalint("compare", log_of(sine, lowered, sine.replace("sin", "cos")))
    assert "(pass-2), or in the 1 dump before it" in done.err


def test_the_dump_of_a_function_takes_its_resources_from_that_of_the_module():
    model = Model(x=[2]).const("w", [1, 2]).op("y", "add", "x w").text()
    function = re.sub(r"dense<.*?>", "dense_resource<w>", model)
    section = '{-# dialect_resources: { builtin: { w: "0x040000000000803F00000040" } } #-}'
    whole = f"module {{\n{function}}}\n{section}"
    assert "compared 3 of 3" in tosalint("compare", log_of(function, whole, function)).out
    assert "(pass-1)" in tosalint("compare", log_of(whole, function.replace("add", "sub"))).err


def test_one_model_is_no_log():
    done = tosalint("compare", write(channels_last().text()))
    assert (done.status, "give a second model" in done.err) == (2, True)


def test_live_modules_are_compared():
    with ir.Context():
        first, last, wrong = (
            ir.Module.parse(model.text())
            for model in (channels_first(), channels_last(), channels_last(high=0.5))
        )
    assert library.compare(first, last).ok
    report = library.compare(first, wrong, [np.ones((1, 6, 6, 2))])
    assert report.diagnostics[0].line == channels_last().line("r")
    assert report.deviations[0].largest_error == pytest.approx(np.tanh(1) - np.tanh(0.5), 1e-5)


def clamped(element, low, high):
    written = f"tensor<4x{element}>"
    limits = f"min_val = {low} : {element}, max_val = {high} : {element}"
    line = f"%y = tosa.clamp %x {{{limits}}} : ({written}) -> {written}"
    return function(f"%x: {written}", line, returns=f"%y : {written}")


@pytest.mark.parametrize(
    ("original", "changed"),
    [
        (
            clamped("f32", 0.0, 6.0).replace("4x", "64x"),
            clamped("f32", 0.0, 60.0).replace("4x", "64x"),
        ),
        (clamped("i8", -127, 127), clamped("i8", -128, 127)),
    ],
)
def test_a_difference_that_only_extreme_inputs_show(original, changed):
    files = write(original, "a.mlir"), write(changed, "b.mlir")
    done = tosalint("compare", *files)
    assert (done.status, "only extreme inputs show this" in done.err) == (1, True)
    assert tosalint("compare", *files, "--input-range=0=-5:5").status == 0


def test_every_public_function_is_compared():
    files = [
        write(clamped("i8", 0, 1) + clamped("i8", 0, top).replace("@main", "@other"), f"{top}.mlir")
        for top in (1, 50)
    ]
    assert "result 0 of @other" in tosalint("compare", files[0], files[0]).out
    assert tosalint("compare", *files).status == 1
    assert tosalint("compare", *files, "--input-range=0=0:1").status == 1
    assert tosalint("compare", *files, "--function=main").status == 0


def test_dynamic_sizes_are_also_tried_above_the_least():
    image = "tensor<1x?x?x1xf32>"
    files = [
        write(
            function(f"%x: {image}", pool("%x", "%y", stride=stride), returns=f"%y : {image}"),
            f"{stride}.mlir",
        )
        for stride in (2, 1)
    ]
    done = tosalint("compare", *files)
    assert (done.status, "has the shape [1, 5, 7, 1], not [1, 3, 4, 1]" in done.err) == (1, True)
