"""The three syntaxes, with what tosa-opt and IREE really print and read."""

import re
from functools import cache

import pytest

from graphs import Graph
from support import (
    GENERIC,
    ROOT,
    SPLIT,
    diagnostics,
    function,
    normal_form,
    process,
    summary,
    tosalint,
    tosalint_opt,
    write,
)

WEIGHT = "0x" + "0123ABCD" * 6000
WHOLE = f"""\
#layer = loc("conv"("model.py":3:1))
func.func @main(%x: tensor<4xf32> loc("input")) -> tensor<1xf32> {{
  %a = "tosa.const"() <{{values = dense<"{WEIGHT[:-8]}00000000"> : tensor<6000xf32>}}> : () -> tensor<6000xf32> loc(#layer)
  %b = "tosa.const"() <{{values = dense_resource<blob> : tensor<5999xf32>}}> {{note = "tosa.abs %x axis(0) // }}"}} : () -> tensor<5999xf32> loc(#layer)
  %y = tosa.reduce_max %x {{axis = 0 : i32, nan_mode = IGNORE, mode = "MINE"}} : (tensor<4xf32>) -> tensor<1xf32> loc(#layer)
  return %y : tensor<1xf32> loc(#layer)
}} loc(#layer)
{{-# dialect_resources: {{ builtin: {{ blob: "0x04000000{WEIGHT[10:]}" }} }} #-}}
"""  # noqa: E501


@pytest.fixture(scope="module")
def every_op():
    """The valid lit cases, less those that tosa-opt cannot take, and random graphs."""
    paths = [path for path in sorted(ROOT.glob("test/ops/*.mlir")) if "invalid" not in path.name]
    cases = [case for path in paths for case in path.read_text().split(SPLIT)]
    cases += [Graph(seed).text() for seed in range(20)]
    return SPLIT.join(
        case for case in cases if not re.search(r"!quant|@reshape_block_scaled_dyn", case)
    )


@cache  # the tools are given the same long texts
def converted(text, *flags):
    done = tosalint_opt(write(text), "--split-input-file", *flags)
    assert (done.status, done.err) == (0, "")
    return done.out


def through(tool, text, *flags):
    done = process(tool, "--split-input-file", *flags, text=text)
    assert done.status == 0, done.err
    return done.out


@pytest.mark.parametrize("tool", ["tosa-opt", "iree-opt"])
def test_keyword_syntax_both_ways(every_op, tool):
    every_op = converted(every_op, "--tosalint-infer-shapes")
    generic = converted(every_op, GENERIC)
    wanted, printed = through(tool, generic, GENERIC), through(tool, generic)
    assert "pad([" in printed
    assert through(tool, converted(printed, GENERIC), GENERIC) == wanted
    assert through(tool, converted(every_op, "--syntax=keyword"), GENERIC) == wanted
    assert through(tool, converted(printed), GENERIC) == wanted


def test_output_has_the_syntax_that_came_in():
    marks = {"dictionary": "{axis = 0 : i32", "keyword": "axis(0) nan_mode<", "generic": "<{axis"}
    for syntax, mark in marks.items():
        assert mark in converted(converted(WHOLE, f"--syntax={syntax}"))


@pytest.mark.parametrize(
    ("syntax", "reader"),
    [
        ("dictionary", "torch-mlir-opt"),
        ("keyword", "tosa-opt"),
        ("keyword", "iree-opt"),
        ("generic", "tosa-opt"),
    ],
)
def test_weights_resources_and_locations_stay_whole(syntax, reader):
    text = f'module {{\n{WHOLE.partition("{-#")[0].partition(chr(10))[2]}}} loc("m")\n'
    text = f"{WHOLE.splitlines()[0]}\n{text}{WHOLE.splitlines()[-1]}\n"
    ours = converted(text, f"--syntax={syntax}", "--mlir-print-debuginfo")
    read_back = through(reader, ours, GENERIC, "--mlir-print-debuginfo")
    assert normal_form(read_back, locations=True) == normal_form(text, locations=True)


def test_resources_keep_their_names_in_each_part():
    assert converted(WHOLE + SPLIT + WHOLE).count("dense_resource<blob>") == 2


def test_resources_of_other_tools_stay():
    external = 'external_resources: { tool: { key: "kept" } }'
    assert external in converted(f"module {{}}\n{{-# {external} #-}}\n")


@pytest.mark.parametrize(
    "attributes",
    [
        '{axis = 0 : i32, nan_mode = "IGNORE"}',
        "axis(0) nan_mode<IGNORE> {}",
        "axis (\n0) // )\n nan_mode<IGNORE>",
    ],
)
@pytest.mark.parametrize("op", ["argmax", "argmin"])
def test_spellings_of_one_op(op, attributes):
    text = function(
        "%x: tensor<4xf32>", f"%y = tosa.{op} %x {attributes} : (tensor<4xf32>) -> tensor<i32>"
    )
    done = tosalint_opt(write(text), GENERIC)
    assert "nan_mode = #tosa.nan_mode<IGNORE>" in done.out
    assert (done.status, "[old-tosa]" in done.err) == (0, '"IGNORE"' in attributes)


def test_properties_that_the_bindings_lack_are_kept():
    cast = "%y = tosa.cast %x input_unsigned(true) : (tensor<4xi8>) -> tensor<4xf32>"
    argmin = "%z = tosa.argmin %y axis(0) : (tensor<4xf32>) -> tensor<i32>"
    generic = through("tosa-opt", function("%x: tensor<4xi8>", cast, argmin), GENERIC)
    assert through("tosa-opt", converted(generic), GENERIC) == generic


def test_positions_are_those_of_the_file():
    good = '%a = tosa.reduce_sum %x axis(0) {s = "größe"} : (tensor<4xf32>) -> tensor<1xf32>'
    bad = "%b = tosa.reduce_sum %x axis(\n  3) : (tensor<4xf32>) -> tensor<1xf32>"
    later = "%c = tosa.abs %x : (tensor<4xf32>) -> tensor<5xf32>"
    for loc in ("", ' loc("other.py":9:9)'):
        text = f"func.func @f(%x: tensor<4xf32>) {{ {good}{loc} {bad}{loc}\n {later}{loc} return }}"
        column = text.index("tosa.reduce_sum %x axis(\n") + 1
        assert summary(text) == [("axis-range", 1, column), ("output-size", 3, 7)]


def test_a_syntax_error_has_its_position():
    text = function("%x: tensor<4xf32>", "%y = tosa.reduce_sum %x axis(0) : (tensor<4xf32>) -> 5")
    assert summary(text) == [("syntax-error", 2, 56)]
    (found,) = diagnostics(function("", "tosa.conv2 : () -> ()"))
    assert found["help"] == "did you mean 'tosa.conv2d'?"


def test_leftover_tflite_ops_in_their_own_syntax():
    four = "tensor<4xf32>"
    lines = [
        f"%a = tfl.add %x, %x {{n = 1}} : {four}",
        f"%b = tfl.add(%a, %x) : ({four}, {four}) -> {four}",
    ]
    text = function(f"%x: {four}", *lines, f"%c = tosa.abs %b : ({four}) -> tensor<5xf32>")
    assert summary(text) == [("unknown-op", 2, 8), ("output-size", 4, 8)]


def test_a_target_without_extensions_goes_round():
    attached = through("tosa-opt", "module {}", "--tosa-attach-target=profiles=pro_fp")
    assert tosalint("check", write(attached)).status == 0
    assert "profiles = [pro_fp], extensions = []" in converted(attached, "--tosa-validate")
