"""What the reference model cannot show: its gaps, its silent overflows, and each `REQUIRE`."""

# ruff: noqa: E501 - a case reads best on one line

import itertools
from math import inf, nan
from pathlib import Path

import numpy as np
import pytest

import single_ops
from support import ROOT, SPLIT, document
from tosalint.analysis.symbols import functions_in
from tosalint.analysis.walker import analyse
from tosalint.diagnostics.errors import RequestError
from tosalint.evaluate import kernels
from tosalint.evaluate.call import StoppedError
from tosalint.evaluate.inputs import Inputs
from tosalint.evaluate.kernels import convolution
from tosalint.evaluate.operation import Evaluator
from tosalint.evaluate.program import Program
from tosalint.rules import tosa
from tosalint.rules.core.registry import Registry
from values import Fixed, Given, computed, one_op, outcome, zero

TOP, LEAST = 2**31 - 1, -(2**31)
POINT = "pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>"
CONV = f"{POINT}, dilation = array<i64: 1, 1>, acc_type = i32"
AXIS, IGNORE = "axis = 0 : i32", "nan_mode = #tosa.nan_mode<IGNORE>"
BLOCKS = "block_size = #tosa.block_size<BLOCK_SIZE_32>"
MX = "!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f4E2M1FN>"


def i32(*values):
    return Given(values, "i32")


def rescale(value, multiplier, shift, wide="i32", output="i32"):
    operands = [
        i32(value),
        Given([multiplier], wide),
        Given([shift], "i8"),
        zero("i32"),
        zero(output),
    ]
    flags = "per_channel = false, input_unsigned = false, output_unsigned = false"
    mode = "rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>"
    return "rescale", operands, output, f"scale32 = {str(wide == 'i32').lower()}, {flags}, {mode}"


def dot(name, count, bias=0, back=0):
    """`count` products of 255 by 254, and then `back` of 255 by -1."""
    row, column = np.full(count + back, 127), np.array([127] * count + [-128] * back)
    zero_points = [Fixed([-128], "i8"), Fixed([-127], "i8")]
    if name == "matmul":
        return (
            name,
            [Given([[row]], "i8"), Fixed(column[None, :, None], "i8"), *zero_points],
            "i32",
            "",
        )
    operands = [Given([[[row]]], "i8"), Fixed([[[column]]], "i8"), Fixed([bias], "i32")]
    attributes = CONV if name == "conv2d" else f"out_{POINT}, acc_type = i32"
    return name, [*operands, *zero_points], "i32", attributes


def test_every_op_has_a_kernel():
    rules = Registry().descriptions
    lacking = {name for name, rule in rules.items() if rule.role != "terminator"} - {
        *kernels.KERNELS
    }
    assert lacking == {"tosa.custom"}


def test_a_kernel_stands_in_the_file_that_is_named_as_its_rules():
    for path in Path(tosa.__path__[0]).glob("*.py"):
        if names := {rule.name for rule in getattr(getattr(tosa, path.stem, None), "OPS", ())}:
            assert set(getattr(kernels, path.stem).KERNELS) == names - {"tosa.custom", "tosa.yield"}


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (("add", [i32(0, TOP), i32(1)], "i32"), "sum[1] is 2147483648, but must be from -2147483648"),
        (("add", [Given([2**63 - 1], "i64"), Given([1], "i64")], "i64"), f"sum[0] is {2**63}"),
        (("sub", [i32(LEAST), i32(1)], "i32"), "difference[0] is -2147483649"),
        (("abs", [Given(-(2**63), "i64")], "i64"), f"magnitude is {2**63}"),
        (("negate", [i32(LEAST), zero("i32"), zero("i32")], "i32"), "negation[0] is 2147483648"),
        (("mul", [i32(TOP), i32(4), Given([1], "i8")], "i32"), "product[0] is 4294967294"),
        (("mul", [i32(1), i32(4), Given([64], "i8")], "i32"), "shift is 64, but must be from 0 to 63"),
        (("intdiv", [i32(1, 1), i32(1, 0)], "i32"), "input2[1] is 0"),
        (("intdiv", [i32(LEAST), i32(-1)], "i32"), "quotient[0] is 2147483648"),
        (("logical_left_shift", [Given([1], "i8"), Given([8], "i8")], "i8"), "input2[0] is 8"),
        (("pow", [Given([-1], "f32"), Given([2], "f32")], "f32"), "input1[0] is -1.0"),
        (("pow", [Given([1], "f32"), Given([nan], "f32")], "f32"), "input2[0] is nan"),
        (("pow", [Given([1, 0], "f32"), Given([0], "f32")], "f32"), "must be above 0 for a base of 0"),
        (("cast", [Given([1, nan], "f32")], "i8"), "input[1] is nan"),
        (("table", [Given([5], "i16"), Fixed([-20000] * 257 + [20000] * 256, "i16")], "i32"), "slope[0] is 40000"),
        (("reduce_sum", [i32(TOP, 1, -5)], "i32", AXIS), "accumulator[0] is 2147483648"),
        (("gather", [Given([[[1], [2]]], "i8"), Given([[2]], "i32")], "i8"), "indices[0, 0] is 2, but must be at most 1"),
        (("row_gather", [Given([[[1], [2]]], "i8"), Given([[1]], "i32"), Fixed([2], "i32")], "i8"), "at most 0"),
        (("scatter", [Given([[[1], [2]]], "i8"), Given([[1, 1]], "i32"), Given([[[1], [2]]], "i8")], "i8"), "indices[0, 1] is 1"),
        (rescale(512, 1, 10), "value[0] is 512, but must be from -512 to 511"),
        (rescale(1, -1, 10), "multiplier is -1"),
        (rescale(1, 1, 63), "shift is 63"),
        (rescale(TOP, 8, 2, "i16"), "scaled value[0] is 4294967294"),
        (dot("matmul", 33200), "accumulator[0, 0, 0] is 2147514120"),
        (dot("matmul", 33200, back=20000), "accumulator[0, 0, 0] is 2147514120"),
        (dot("conv2d", 33200), "accumulator[0, 0, 0, 0] is 2147514120"),
        (dot("transpose_conv2d", 33200), "accumulator[0, 0, 0, 0] is 2147514120"),
        (dot("conv2d", 1, TOP), f"sum[0, 0, 0, 0] is {TOP + 255 * 254}"),
        (
            ("avg_pool2d", [Given(np.full((1, 300, 300, 1), 30000), "i16"), zero("i16"), zero("i16")], "i16", f"{POINT}, kernel = array<i64: 300, 300>, acc_type = i32"),
            "accumulator[0, 0, 0, 0] is 2700000000",
        ),
    ],
)  # fmt: skip
def test_a_broken_requirement_is_named(case, message):
    found = computed(*case)
    assert message in found
    assert found.endswith("[undefined-result]")


@pytest.mark.parametrize(
    ("case", "wanted"),
    [
        (("add", [Given([2**63 - 2], "i64"), Given([1], "i64")], "i64"), [2**63 - 1]),
        (("mul", [i32(2**16 + 1), i32(2**16), zero("i8")], "i32"), [2**16]),
        (("mul", [i32(LEAST), i32(LEAST), Fixed([63], "i8")], "i32"), [1]),
        (("negate", [Given([-32768], "i16"), zero("i16"), zero("i16")], "i16"), [32767]),
        (("clz", [Given([0, 1, -1], "i64")], "i64"), [64, 63, 0]),
        (("cast", [Given([1e30, -1e30, 2.5], "f32")], "i64"), [2**63 - 1, -(2**63), 2]),
        (("cast", [Given([-1], "i8")], "f32", "input_unsigned = true"), [255]),
        (("cast", [Given([200], "ui8")], "i32"), [200]),
        (("cast", [i32(256, 0)], "i1"), [True, False]),
        (("cast", [i32(2**24 + 2**16 + 1)], "bf16"), [2**24 + 2**17]),
        (("cast", [Given([1e5, 17, 19], "f32")], "f8E5M2"), [inf, 16, 20]),
        (("cast", [Given([24, 10, 0.9] + [0] * 29, "f32")], MX), [24, 8] + [0] * 30),
        (("cast_to_block_scaled", [Given([28, 4] + [0] * 30, "f32")], "f4E2M1FN f8E8M0FNU", BLOCKS), [[4, 0.5] + [0] * 30, [8]]),
        (("cast_to_block_scaled", [Given([464] * 32, "f32")], "f8E4M3FN f8E8M0FNU", BLOCKS), [[448] * 32, [1]]),
        (("cast_to_block_scaled", [Given([0] * 32, "f32")], "!tosa.mxint8 f8E8M0FNU", BLOCKS), [[0] * 32, [2.0**-127]]),
        (("cast_from_block_scaled", [Given([1.5] * 64, "!tosa.mxint8"), Given([2, 8], "f8E8M0FNU")], "f32", BLOCKS), [3] * 32 + [12] * 32),
        (
            ("matmul_t_block_scaled", [Given([[[2] * 32]], "f6E2M3FN"), Given([[[4]]], "f8E8M0FNU"), Given([[[1] * 32, [3] * 32]], "f6E2M3FN"), Given([[[1], [0.5]]], "f8E8M0FNU")], "f32", BLOCKS),
            [[[256, 384]]],
        ),
        (("row_gather", [Given([[[1], [2], [3]]], "i8"), Given([[1, 0]], "i32"), Fixed([2], "i32")], "i8"), [[[2], [3], [1], [2]]]),
        (("argmax", [Given([1, nan, 5], "f32")], "i32", AXIS), 1),
        (("argmax", [Given([nan, -inf], "f32")], "i32", f"{AXIS}, {IGNORE}"), 1),
        (("argmin", [Given([3, nan, 1, 1], "f32")], "i32", f"{AXIS}, {IGNORE}"), 2),
        (("clamp", [Given([nan, 9], "f32")], "f32", f"min_val = 1.0 : f32, max_val = 2.0 : f32, {IGNORE}"), [1, 2]),
        (("clamp", [Given([0, 255], "ui8")], "ui8", "min_val = 1 : i8, max_val = -56 : i8"), [1, 200]),
        (("clamp", [Given([0, 1], "i1")], "i1", "min_val = true, max_val = true"), [True, True]),
        (("max_pool2d_adaptive", [Given([[[[nan], [-7]]]], "f32"), [1, 2], [1, 1], [0, 0, 0, 1]], "f32", IGNORE), [[[[-7], [-7]]]]),
        (("avg_pool2d_adaptive", [Given([[[[1], [3]]]], "f32"), zero("f32"), zero("f32"), [1, 2], [1, 1], [0, 0, 0, 1]], "f32", "acc_type = f32"), [[[[2], [3]]]]),
        (("fft2d", [Given([[[1, 2]]], "f32"), Given([[[3, 0]]], "f32")], "f32 f32", "inverse = true"), [[[[3, -1]]], [[[3, 3]]]]),
        (("rfft2d", [Given([[[0, 1, 0, 0]]], "f32")], "f32 f32"), [[[[1, 0, -1]]], [[[0, -1, 0]]]]),
        (("div_ceil_shape", [[7, 8], [2, 2]], "!tosa.shape<2>"), [4, 4]),
        (("dim", [i32(1, 2, 3)], "!tosa.shape<1>", AXIS), [3]),
        (dot("matmul", 33000, back=300), [[[255 * (254 * 33000 - 300)]]]),
        (("matmul", [Given([[[2**40 + 1]]], "i64"), Given([[[2**20 + 1]]], "i64"), zero("i64"), zero("i64")], "i64"), [[[(2**40 + 1) * (2**20 + 1)]]]),
    ],
)  # fmt: skip
def test_values(case, wanted):
    assert computed(*case) == wanted


def test_a_large_convolution_is_taken_in_parts(monkeypatch):
    rng = np.random.default_rng(0)
    image, weight = (rng.integers(-128, 128, dims) for dims in ([2, 6, 7, 3], [4, 3, 2, 3]))
    operands = [Given(image, "i8"), Fixed(weight, "i8"), zero("i32"), zero("i8"), zero("i8")]
    whole = computed("conv2d", operands, "i32", CONV)
    for most in (300, 1):
        monkeypatch.setattr(convolution, "_MOST_GATHERED", most)
        assert computed("conv2d", operands, "i32", CONV) == whole


def test_one_op_runs_on_any_shape_and_can_go_on_after_a_breach():
    module = document(one_op("intdiv", [i32(1), i32(1)], "tensor<1xi32>")[0])
    op = next(op for op in module.root.walk() if op.name == "tosa.intdiv")
    evaluator, breaches = Evaluator(module.registry), []
    operands = [np.array([12], np.int32), np.arange(-2, 3, dtype=np.int32)]
    with pytest.raises(StoppedError):
        evaluator.apply(op, operands)
    (result,) = evaluator.apply(op, operands, any_shape=True, on_breach=breaches.append)
    (breach,) = breaches
    assert breach.bounds.subject == "input2"
    assert result[~breach.is_broken].tolist() == [-6, -12, 12, 6]


def test_every_op_that_is_valid_runs_in_every_type():
    types = [
        "i1",
        "i4",
        "i8",
        "ui8",
        "i16",
        "i32",
        "i48",
        "i64",
        "f16",
        "bf16",
        "f32",
        "f64",
        "f8E4M3FN",
    ]
    ran = 0
    for name, first in itertools.product(single_ops.OPS, types):
        for second in types[2:8:2] + types[7:11:3] if single_ops.takes_two_types(name) else [None]:
            module = document(single_ops.single_op(name, first, second))
            analysis = analyse(module.root, module.registry)
            if not (module.faults() or analysis.errors):
                done = Program(analysis, functions_in(module.root)[0]).run()
                assert {error.code for error in done.errors} <= {
                    "undefined-result",
                    "cannot-run",
                }, (name, first)
                ran += not done.errors
    assert ran > 500


def test_every_valid_fixture_runs_or_is_refused():
    ran = set()
    for path in [*ROOT.glob("test/ops/*.mlir"), *ROOT.glob("test/graphs/*.mlir")]:
        for text in path.read_text().split(SPLIT) if "invalid" not in path.name else ():
            module = document(text)
            analysis = analyse(module.root, module.registry)
            for function in [] if analysis.errors else functions_in(module.root):
                arguments = next(function.blocks()).arguments
                unranked = {v.index: (4, 4) for v in arguments if "*" in v.type.text}
                try:
                    program = Program(analysis, function, Inputs(shapes=unranked, fill_elided=True))
                except RequestError:
                    continue
                done = program.run(observer=lambda op, *_: ran.add(op.name))
                assert not any("gives the shape" in error.message for error in done.errors)
    # The ops on shapes share one kernel, and test_run.py has loops, variables and other dialects.
    others = {*kernels.shape_values.KERNELS, *kernels.std.KERNELS, *kernels.variables.KERNELS}
    assert set(kernels.KERNELS) - ran - others <= {"tosa.while_loop"}


def test_a_zero_point_that_is_no_constant_is_held_to_its_rule():
    text, arguments = one_op("negate", [i32(1), i32(5), zero("i32")], "i32")
    assert [error.code for error in outcome(text, arguments).errors] == ["zero-point"]
