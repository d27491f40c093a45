"""`tosalint target`, and `check` against a target."""

import pytest
from torch_mlir import ir, passmanager

from graphs import Graph
from single_ops import single_op
from support import ROOT, codes, function, summary, tosalint, write
from tosalint.target.names import EXTENSIONS, Target


def accepts(target, text):
    passes = f"tosa-attach-target{{{target.options()}}},tosa-validate{{strict-op-spec-alignment}}"
    with ir.Context():
        module = ir.Module.parse(text)
        try:
            passmanager.PassManager.parse(f"builtin.module({passes})").run(module.operation)
        except ir.MLIRError:
            return False
    return True


def test_the_target_is_enough_and_nothing_less_is(seeds):
    versions = set()
    for seed in seeds(25):
        text = Graph(seed).text()
        answer = tosalint("target", write(text), "--format=json").json
        target = Target(**answer["target"])
        versions.add(target.version)
        assert accepts(target, text)
        smaller = [target._replace(version="1.0"), target._replace(level="8k")]
        for field in ("profiles", "extensions"):
            names = getattr(target, field)
            smaller += [target._replace(**{field: [n for n in names if n != out]}) for out in names]
        smaller = [other for other in smaller if other != target]
        assert not any(accepts(other, text) for other in smaller)
        assert len(answer["forced_by"]) == len(smaller)
        assert all(
            reason["op"] in text.splitlines()[reason["line"] - 1] for reason in answer["forced_by"]
        )
    assert versions == {"1.0", "1.1.draft"}


def test_the_list_of_extensions_is_upstreams(capfd):
    assert not accepts(Target(extensions=("unknown",)), "module {}")
    assert capfd.readouterr().err.strip().endswith(", ".join(EXTENSIONS))


def two_ops(element):
    written = f"tensor<4x{element}>"
    return function(
        f"%x: {written}", *(f"%{n} = tosa.abs %x : ({written}) -> {written}" for n in "ab")
    )


def test_obstacles_are_grouped_by_cause():
    done = tosalint("target", write(two_ops("f64")), "--format=json")
    (obstacle,) = done.json["obstacles"]
    assert (done.status, done.json["target"]) == (1, None)
    assert (obstacle["cause"], [op["line"] for op in obstacle["ops"]]) == (
        "the element type f64",
        [2, 3],
    )
    assert "tosalint specialize" in tosalint("target", ROOT / "examples/classifier.mlir").out


@pytest.mark.parametrize("extensions", ["", "int16"])
def test_every_op_is_listed_for_flags_and_for_the_modules_own_target(extensions):
    both = [("target-feature", 2, 8), ("target-feature", 3, 8)]
    assert summary(two_ops("f32"), "--profiles=pro_int", f"--extensions={extensions}") == both
    fields = 'specification_version = "1.0", level = "8k", profiles = [pro_int]'
    fields += f", extensions = [{extensions}]"
    text = (
        f"module attributes {{tosa.target_env = #tosa.target_env<{fields}>}} {{ {two_ops('f32')} }}"
    )
    assert summary(text) == both
    assert summary(text, "--profiles=pro_int,pro_fp") == []


def test_types_that_upstream_does_not_know_yet_are_no_error():
    types = "tensor<1x1x1x1xf16>, tensor<1x1x1x1xf16>, tensor<1xf32>, tensor<1xf16>, tensor<1xf16>"
    names = ["%x", "%w", "%b", "%xz", "%wz"]
    arguments = ", ".join(map("{}: {}".format, names, types.split(", ")))
    lists = "pad([0, 0, 0, 0]) stride([1, 1]) dilation([1, 1]) acc_type(f32)"
    text = function(
        arguments, f"%y = tosa.conv2d {', '.join(names)} {lists} : ({types}) -> tensor<1x1x1x1xf32>"
    )
    assert summary(text, "--spec-version=1.1.draft") == []
    assert ("target-version", 2, 8) in summary(text, "--spec-version=1.0")


def test_a_wrong_name():
    done = tosalint("check", write(""), "--profiles=pro_float")
    assert (done.status, done.err) == (
        2,
        "tosalint check: error: profile 'pro_float' is unknown; use pro_int or pro_fp\n",
    )


@pytest.mark.parametrize(
    ("name", "form", "enough", "too_little"),
    [
        ("argmin", ("2x2:f32 -> 2:i32", "axis = 0 : i32"), "1.1+FP", "1.0+FP"),
        (
            "arithmetic_right_shift",
            ("2:i64 2:i64 -> 2:i64", "round = true"),
            "1.1+INT+int64",
            "1.1+FP+int64",
        ),
        ("exp2_shape", ("[31] -> [1]", ""), "1.1+INT+shape+none", "1.1+INT+shape"),
        ("reshape", ("2:i32 [1,2] -> 1x2:i32", ""), "1.1+FP", "1.0+FP"),
    ],
)
def test_what_an_op_needs(name, form, enough, too_little):
    text = single_op(name, form=form)
    assert not any(code.startswith("target-") for code in codes(text, f"--target=TOSA-{enough}"))
    assert any(code.startswith("target-") for code in codes(text, f"--target=TOSA-{too_little}"))


@pytest.mark.parametrize(("top", "wanted"), [(32766, []), (32767, ["undefined-result"])])
def test_a_step_in_a_table_fits_in_i16(top, wanted):
    text = single_op("table", form=("2:i16 =513:i16 -> 2:i32", ""))
    text = text.replace("dense<0>", f"dense<{[-1] * 512 + [top]}>")
    assert codes(text, "--target=TOSA-1.0+INT+int16") == wanted


def test_a_variable_needs_a_value_before_it_is_read():
    read, store = (
        "%y = tosa.variable_read @v : tensor<2xf32>",
        "tosa.variable_write @v, %x : tensor<2xf32>",
    )
    for body, wanted in (([read], ["undefined-result"]), ([store, read], [])):
        text = "tosa.variable @v : tensor<2xf32>\n" + function("%x: tensor<2xf32>", *body)
        assert codes(text, "--target=TOSA-1.0+FP+var") == wanted


def test_what_a_pass_has_lowered_is_no_fault_in_a_log():
    lowered = function("%x: tensor<2xf32>", "%y = arith.addf %x, %x : tensor<2xf32>")
    log = f"// -----// IR Dump After Lower (lower) //----- //\n{lowered}"
    assert codes(lowered, "--target=TOSA-1.0+FP") == ["target-unsupported"]
    assert codes(log, "--target=TOSA-1.0+FP") == []
