# ruff: noqa: E501
import gc
import inspect
import subprocess
import sys
import weakref
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import tosalint
from tosalint import build
from tosalint.build.stub import stub
from tosalint.plugin import signature
from tosalint.rules.core.registry import own_rules

ROOT = Path(__file__).parents[3]
PER_AXIS = "!quant.uniform<i8:f32:{}, {{5.000000e-01,2.500000e-01}}>"
SHIFTED = "!quant.uniform<i8:f32, 5.000000e-01:-7>"


@pytest.fixture(params=["torch_mlir", "iree.compiler"])
def ir(request):
    return import_module(f"{request.param}.ir")


@contextmanager
def body(ir, *types):
    """Gives the block of a function, which upstream and tosalint must both accept in the end."""
    arguments = ", ".join(f"%a{n}: tensor<{text}>" for n, text in enumerate(types))
    with ir.Context(), ir.Location.unknown():
        module = ir.Module.parse(f"func.func @main({arguments}) {{ return }}")
        block = module.body.operations[0].regions[0].blocks[0]
        with ir.InsertionPoint.at_block_terminator(block):
            yield block
        module.operation.verify()
        assert not tosalint.verify(module).diagnostics


def ones(*shape, dtype=np.float32):
    return np.ones(shape, dtype)


def spelled(made):
    values = made if isinstance(made, tuple) else [made]
    return " ".join(str(value.type).removeprefix("tensor<").removesuffix(">") for value in values)


def test_each_op_has_a_builder_and_the_stub_is_current():
    names = [name.removeprefix("tosa.") for name in own_rules() if name.startswith("tosa.")]
    assert all(callable(getattr(build, name)) for name in names)
    assert list(inspect.signature(build.mul).parameters)[:3] == ["input1", "input2", "shift"]
    assert Path(build.__file__).with_suffix(".pyi").read_text() == stub(), "run `make docs`"


@pytest.mark.parametrize(
    ("given", "make", "wanted"),
    [
        ("?x9x9x4xf32", lambda x: build.conv2d(x, ones(2, 3, 3, 4), None, stride=2), "?x4x4x2xf32"),
        ("1x3x3x4xi8", lambda x: build.conv2d(x, ones(2, 3, 3, 4, dtype="i1"), None), "1x1x1x2xi32"),
        ("1x1x1x4xi16", lambda x: build.conv2d(x, ones(2, 1, 1, 4, dtype="i1"), [1, 2]), "1x1x1x2xi48"),
        ("?x4xf16", lambda x: build.add(build.mul(x, 0.5), 1), "?x4xf16"),
        ("?x4xi8", lambda x: build.mul(x, x), "?x4xi32"),
        ("?x4xf32", lambda x: build.select(build.greater(x, 0), x, 0), "?x4xf32"),
        ("?x4xf32", lambda x: build.concat([x, ones(3, 2)], axis=1), "3x6xf32"),
        ("?x4xf32", lambda x: build.pad(x, [0, 0, 1, 2]), "?x7xf32"),
        ("?x4xf32", lambda x: build.reshape(x, [build.dim(x, axis=0), 2, 2]), "?x2x2xf32"),
        ("?x4xf32", lambda x: build.argmax(x, axis=0), "4xi32"),
        ("?x4xf32", lambda x: build.cast(x, out_type="bf16"), "?x4xbf16"),
        ("4xi8", lambda x: build.clamp(x, min_val=0), "4xi8"),
        ("4xui8", lambda x: build.clamp(x, min_val=200), "4xui8"),
        ("4xf16", lambda x: build.clamp(x, max_val=1e9), "4xf16"),
        ("4xi32", lambda x: build.rescale(x, 1 << 30, 31, out_type=SHIFTED), f"4x{SHIFTED}"),
        ("2xi8", lambda x: build.rescale(x, np.array([9, 8]), np.array([20, 21]), out_type="i8"), "2xi8"),
        ("2xf32", lambda x: build.cond_if(True, [x], build.abs, build.exp), "2xf32"),
        ("2xi48", lambda x: build.rescale(x, [9, 8], [20, 21], out_type="i16"), "2xi16"),
        ("2xi8", lambda x: build.rescale(x, 9, 20, out_type="i8", input_unsigned=True, input_zp=200), "2xi8"),
        (f"4x{SHIFTED}", lambda x: build.table(x, ones(256, dtype="i1")), "4xi8"),
        ("1x5x3xf32", lambda x: build.gather(x, [[0, 4]]), "1x2x3xf32"),
        ("1x4x4xf32", build.rfft2d, "1x4x3xf32 1x4x3xf32"),
        ("2x64xf32", lambda x: build.cast_to_block_scaled(x, out_type="f4E2M1FN"), "2x64xf4E2M1FN 2x2xf8E8M0FNU"),
        ("2x64xf32", lambda x: build.cast_from_block_scaled(*build.cast_to_block_scaled(x, out_type="f8E5M2")), "2x64xf32"),
        ("2x64xf32", lambda x: build.reshape_block_scaled(build.cast_to_block_scaled(x, out_type="f8E5M2"), [4, 32]), "4x32xf8E5M2 4x1xf8E8M0FNU"),
        ("1x2x2x3xi8", lambda x: build.resize(x, [2, 1, 2, 1], [0, 0], [1, 1], mode="BILINEAR"), "1x4x4x3xi32"),
        ("6xf32", lambda x: build.reshape(x, build.slice_shape(build.const_shape([9, 2, 3]), 1, 2)), "2x3xf32"),
        ("6xf32", lambda x: build.custom([x], operator_name="A", domain_name="b", out_type=["i8", "tensor<2xf32>"]), "*xi8 2xf32"),
        (f"2x3x4x{PER_AXIS.format(0)}", lambda x: build.transpose(x, perms=[0, 2, 1]), f"2x4x3x{PER_AXIS.format(0)}"),
        (f"2x3x4x{PER_AXIS.format(0)}", lambda x: build.reshape(x, [2, 12]), f"2x12x{PER_AXIS.format(0)}"),
    ],
)  # fmt: skip
def test_result_types(ir, given, make, wanted):
    with body(ir, given) as block:
        assert spelled(make(*block.arguments)) == wanted


@pytest.mark.parametrize(
    ("given", "make", "words"),
    [
        ("?x4xf32", lambda x: build.add(x, ones(1, 5)), "broadcast"),
        ("?x4xf32", lambda x: build.add(x, np.ones((1, 4))), "element-type"),
        ("?x4xf32", lambda x: build.reshape(x, [0, -1]), "value-range"),
        ("4xi32", lambda x: build.intdiv(x, np.arange(4, dtype="i4")), "divisor other than 0"),
        ("4xi32", lambda x: build.add(x, 0.5), "must fit in i32"),
        ("4xf16", lambda x: build.add(x, 1e9), "must fit in f16"),
        ("4xi8", lambda x: build.clamp(x, min_val=300), "must fit in i8"),
        ("4xi8", lambda x: build.variable(sym_name="v", var_shape=[2], type="i8"), "in a module"),
        ("4xi8", lambda x: build.variable_read(name="v"), "unknown-symbol"),
        (f"4x{SHIFTED}", lambda x: build.maximum(x, 0), "plain number"),
        (f"4x{SHIFTED}", lambda x: build.concat([x, ones(1, dtype="i1")], axis=0), "upstream"),
        (f"3x2x{PER_AXIS.format(1)}", lambda x: build.reshape(x, [2, 3]), "scales"),
        (f"2x2x{PER_AXIS.format(1)}", lambda x: build.transpose(x, perms=[1, 0]), "scales"),
        (f"4x2x{PER_AXIS.format(1)}", lambda x: build.reshape(x, [2, 2, 2]), "scales"),
        (f"3x2x{PER_AXIS.format(1)}", lambda x: build.reverse(x, axis=1), "scales"),
        (f"3x2x{PER_AXIS.format(1)}", lambda x: build.slice(x, [0, 1], [3, 1]), "scales"),
        ("4xf32", lambda x: build.op("tosa.reverse", x, axes=0), "did you mean 'axis'"),
        ("4xf32", lambda x: build.op("tosa.add", x), "takes the operands"),
        ("4xf32", lambda x: build.op("acme.norm", x), "no rule"),
        ("4xf32", lambda x: build.add(x, "x"), "must be a number or a tensor"),
        ("4xf32", lambda x: build.cond_if(np.True_, [x], build.abs, lambda x: ones(5)), "region"),
        ("4xf32", lambda x: build.while_loop([x], build.abs, build.logical_not), "element-type"),
    ],
)
def test_a_refusal_inserts_nothing(ir, given, make, words):
    with body(ir, given) as block:
        with pytest.raises((ValueError, TypeError), match=words):
            make(*block.arguments)
        assert len(block.operations) == 1
        assert not list(block.arguments[0].uses)


@pytest.mark.parametrize(
    ("array", "out_type", "text"),
    [
        (np.arange(4, dtype=">i2").reshape(2, 2).T, None, "[[0, 2], [1, 3]]> : tensor<2x2xi16>"),
        (np.array([True, False]), None, "[true, false]> : tensor<2xi1>"),
        (np.array([200, 1], "u1"), None, "[200, 1]> : tensor<2xui8>"),
        (np.float32(2), None, "2.000000e+00> : tensor<f32>"),
        (np.array([-3, 2], ml_dtypes.int4), None, "[-3, 2]> : tensor<2xi4>"),
        (np.array([1.5, -2], ml_dtypes.bfloat16), None, "[1.500000e+00, -2.000000e+00]> : tensor<2xbf16>"),
        (np.array([1.5, -2], ml_dtypes.float8_e4m3fn), None, "[1.500000e+00, -2.000000e+00]> : tensor<2xf8E4M3FN>"),
        (np.array([1.5, -2], ml_dtypes.float4_e2m1fn), None, "[1.500000e+00, -2.000000e+00]> : tensor<2xf4E2M1FN>"),
        (np.array([-(2**40), 2]), "i48", "[-1099511627776, 2]> : tensor<2xi48>"),
        (np.array([-5, 2], "i1"), SHIFTED, "[-5, 2]> : tensor<2xi8>"),
        (np.array([200, 2], "u1"), "!quant.uniform<u8:f32, 0.5>", "[200, 2]> : tensor<2xui8>"),
        ([1, 2], "!tosa.mxint8", "tensor<2x!tosa.mxint8> : [1 : i8, 2 : i8]>"),
        ([[1, 2]], "f16", "[[1.000000e+00, 2.000000e+00]]> : tensor<1x2xf16>"),
    ],
)  # fmt: skip
def test_constants(ir, array, out_type, text):
    with body(ir):
        assert f"dense<{text}" in str(build.const(array, out_type=out_type).owner)


def test_a_pad_and_a_rescale_take_the_zero_point_of_the_type(ir):
    with body(ir, f"4x{SHIFTED}") as block:
        x = block.arguments[0]
        for made, position in (
            (build.pad(x, [1, 1]), 2),
            (build.rescale(x, 9, 9, out_type="i32"), 3),
        ):
            assert "dense<-7>" in str(made.owner.operands[position].owner)


def test_regions(ir):
    with body(ir, "?x4xf32", "i32") as block:
        x, count = block.arguments
        count, y = build.while_loop(
            [count, x],
            lambda count, y: build.greater(count, 0),
            lambda count, y: (build.sub(count, 1), build.tanh(y)),
        )
        z = build.cond_if(
            build.equal(count, 0),
            [y],
            lambda y: build.reduce_sum(y, axis=0),
            lambda y: ones(1, 4),
        )
        assert spelled((count, y, z)) == "i32 ?x4xf32 1x4xf32"


def test_a_value_from_a_refused_region_is_refused(ir):
    made = []
    with body(ir, "4xf32") as block:
        with pytest.raises(TypeError):
            build.cond_if(True, block.arguments, lambda x: made.append(build.abs(x)), None)
        with pytest.raises(ValueError, match="has been erased"):
            build.exp(made[0])


def test_no_note_stands_in_the_bindings(ir):
    func = import_module(ir.__name__.replace(".ir", ".dialects.func"))
    refused = pytest.raises(tosalint.DiagnosticError)
    with ir.Context(), ir.Location.unknown(), ir.loc_tracebacks(), refused as raised:
        module = ir.Module.create()
        with ir.InsertionPoint(module.body):
            define = func.FuncOp.from_py_func(ir.Type.parse("tensor<4xf32>"), name="main")
            define(lambda x: build.add(x, ones(5)))
    assert {note.path for note in raised.value.diagnostic.notes[:1]} == {__file__}
    assert "func.py" not in str(raised.value)


def test_variables(ir):
    with body(ir, "2xf32") as block:
        top = ir.InsertionPoint(block.owner)
        build.variable(sym_name="v", var_shape=[2], type="f32", initial_value=[1, 2], ip=top)
        assert build.variable_write(block.arguments[0], name="v") is None
        assert spelled(build.variable_read(name="v")) == "2xf32"


def test_a_users_rule(ir):
    rule = signature("tosa.custom:Halve", "[N, 2*C] -> [N, C]")
    with body(ir, "?x8xf32") as block:
        names = {"operator_name": "Halve", "domain_name": "acme", "out_type": "f32"}
        assert (
            spelled(build.op("tosa.custom", *block.arguments, rules=[rule], **names)) == "?x4xf32"
        )
    with ir.Context() as context, ir.Location.unknown():
        context.allow_unregistered_dialects = True
        module, rule = ir.Module.create(), signature("acme.tile", "[N] -> [N * times]")
        with ir.InsertionPoint(module.body):
            assert spelled(build.op("acme.tile", ones(3), times=2, rules=[rule])) == "6xf32"


def shrunk(x, kernel):
    return build.tanh(build.max_pool2d(x, kernel=[kernel, 1]))


def test_dynamic_sizes_are_followed_but_never_trusted(ir):
    with body(ir, "1x?x8x2xf32") as block:
        short, shorter = shrunk(block.arguments[0], 3), shrunk(block.arguments[0], 5)
        with pytest.raises(tosalint.DiagnosticError, match="dim-mismatch"):
            build.concat([short, shorter], axis=3)
        shorter.owner.operands[0] = short
        assert spelled(build.concat([short, shorter], axis=3)) == "1x?x8x4xf32"


def test_builders_keep_no_context_alive(ir):
    with body(ir, "?x?x8x2xf32") as block:
        y = build.conv2d(block.arguments[0], build.const(ones(2, 3, 1, 2)), None, stride=[2, 1])
        context = weakref.ref(build.add(y, y).context)
    del block, y
    gc.collect()
    assert context() is None


def test_a_diagnostic_quotes_the_line_and_its_callers(ir):
    refused = pytest.raises(tosalint.DiagnosticError)
    with body(ir, "1x2x8x2xf32") as block, ir.loc_tracebacks(), refused as raised:
        shrunk(block.arguments[0], 3)
    found = raised.value.diagnostic
    assert (found.path, found.line) == (__file__, shrunk.__code__.co_firstlineno + 1)
    assert str(found).splitlines()[1:3] == [
        "  return build.tanh(build.max_pool2d(x, kernel=[kernel, 1]))",
        "                    ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~",
    ]
    assert "note: called from here\n  shrunk(block.arguments[0], 3)\n" in str(found)


def test_the_example_front_end():
    script = ROOT / "examples" / "compiler" / "frontend.py"
    text = subprocess.run(
        [sys.executable, script], capture_output=True, check=True, text=True
    ).stdout
    assert all(f"tosa.{name} " in text for name in ("conv2d", "conv3d", "conv2d_block_scaled"))
    assert "@main(%arg0: tensor<?x4x?x?x3xf32>) -> tensor<?x?x?x8xf32>" in text
