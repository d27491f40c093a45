"""Passes from plugins, in `tosalint-opt` and in `passes.pipeline`."""

import re

import pytest
from torch_mlir import ir

from support import SPLIT, process, tosalint_opt, write
from tosalint import build, passes
from tosalint.plugin import module_pass

PLUGIN = '''
from __future__ import annotations

import os
from typing import Literal

from torch_mlir import ir, rewrite
from torch_mlir.dialects import tosa

from tosalint import build
from tosalint.plugin import module_pass, signature

twice = signature("acme.twice", "[N] -> [2 * N]")


def replace_abs(module, make):
    for op in ir.get_ops_of_type(module, tosa.AbsOp):
        with ir.InsertionPoint(op):
            op.result.replace_all_uses_with(make(op.operands[0]))
        op.erase()


@module_pass("to-exp")
def to_exp(module: OnlyForTypeCheckers, times: int = 1):
    """Replace each abs.

    This paragraph is left out of the list.
    """

    def make(x):
        for _ in range(times):
            x = build.exp(x)
        return x

    replace_abs(module, make)


@module_pass("by-pattern")
def by_pattern(module, axis=0):
    def reverse(op, rewriter):
        with rewriter.ip:
            rewriter.replace_op(op, [build.reverse(op.operands[0], axis=axis)])

    patterns = rewrite.RewritePatternSet()
    patterns.add(tosa.AbsOp, reverse)
    rewrite.walk_and_apply_patterns(module, patterns.freeze())


@module_pass("double")
def double(module):
    replace_abs(module, lambda x: build.op("acme.twice", x))


@module_pass("complain")
def complain(module):
    for op in ir.get_ops_of_type(module, tosa.AbsOp):
        op.location.emit_error("no abs here")


@module_pass("crash")
def crash(module):
    raise KeyError("lost")


@module_pass("abort")
def abort(module):
    os.abort()


@module_pass("traced")
def traced(module):
    (op,) = ir.get_ops_of_type(module, tosa.AbsOp)
    with ir.loc_tracebacks(), ir.InsertionPoint(op):
        build.reverse(op.operands[0], axis=3)


@module_pass("echo")
def echo(
    module,
    needed: float,
    sizes: list[int] | None = None,
    mode: Literal["a", "b"] = "a",
    is_on=False,
    label="",
):
    module.attributes["acme.echo"] = ir.StringAttr.get(f"{needed} {sizes} {mode} {is_on} {label}")
'''
MODEL = """func.func @main(%x: tensor<4xf32>) -> tensor<?xf32> {
  %y = tosa.abs %x : (tensor<4xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
"""
TORCH = """func.func @main(%x: !torch.vtensor<[5],f32>) -> !torch.vtensor<[5],f32> {
  %y = torch.aten.exp %x : !torch.vtensor<[5],f32> -> !torch.vtensor<[5],f32>
  return %y : !torch.vtensor<[5],f32>
}
"""


@pytest.fixture
def opt(tmp_path):
    write(PLUGIN, "acme.py")

    def run(*flags, model=MODEL):
        write(model, "model.mlir")
        return tosalint_opt("model.mlir", f"--plugin={tmp_path}/acme.py", *flags)

    return run


def test_among_other_passes_with_dumps_and_times(opt):
    pipeline = "builtin.module(tosalint-verify, func.func(cse, to-exp{times=3}), tosalint-verify)"
    flags = ("--mlir-print-ir-after=to-exp", "--mlir-timing", "--split-input-file")
    done = opt("-p", pipeline, *flags, model=MODEL + SPLIT + MODEL)
    assert (done.status, done.out.count("tosa.exp")) == (0, 6), done.err
    assert done.err.count("IR Dump After to-exp") == 2
    assert re.search(r"%\)  to-exp", done.err)


def test_a_more_precise_value_is_cast_for_each_user_that_needs_the_old_type(opt):
    model = MODEL.replace("  return", "  %z = arith.negf %y : tensor<?xf32>\n  return")
    done = opt("--to-exp", model=model)
    assert done.status == 0, done.err
    assert "tosa.exp %arg0 : (tensor<4xf32>) -> tensor<4xf32>" in done.out
    assert re.search(r"arith.negf %cast\S* : tensor<\?xf32>", done.out)


def test_a_plugin_gets_the_whole_bindings_in_the_command(opt):
    write(MODEL, "model.mlir")
    done = process("tosalint-opt", "model.mlir", "--plugin=acme.py", "--by-pattern")
    assert (done.status, "tosa.reverse" in done.out) == (0, True), done.err


@pytest.mark.parametrize("flags", [(), ("--mlir-print-debuginfo",)])
def test_a_builders_refusal_stands_at_the_op(opt, flags):
    done = opt("--by-pattern=axis=3", *flags)
    assert (done.status, done.out) == (1, "")
    assert re.match(r"model.mlir:2:8: error: .*\[axis-range\]\n  +%y = tosa.abs", done.err), (
        done.err
    )
    assert "note: in the pass 'by-pattern'" in done.err
    assert "<tosalint>" not in done.err


def test_the_rules_are_checked_after_it(opt):
    model = MODEL.replace("?", "4")
    done = opt("--double", "--cse", "--allow-unregistered-dialect", model=model)
    assert done.status == 1
    assert re.search(r"(?s)model.mlir:3:.*signature-mismatch.*after the pass 'double'", done.err)


def test_an_emitted_error_fails_the_pass_and_can_be_expected(opt):
    assert opt("--complain")[:2] == (1, "")
    marked = MODEL.replace("  %y", "  // expected-error @below {{no abs here}}\n  %y")
    assert opt("--complain", "--verify-diagnostics", model=marked).status == 0


def test_an_exception_has_its_file_and_line(opt):
    line = PLUGIN.splitlines().index('    raise KeyError("lost")') + 1
    done = opt("--crash", "--mlir-print-ir-after-failure")
    assert (done.status, f"acme.py:{line}: 'lost'" in done.err) == (1, True), done.err
    assert "IR Dump After crash Failed" in done.err


def test_options(opt):
    done = opt("-p", 'echo{needed=0.5 sizes={1, 2} mode=b is-on label="two words"}')
    assert '"0.5 [1, 2] b True two words"' in done.out, done.err


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        ("echo", "needs the option 'needed'"),
        ("echo{needed=x}", "'echo{needed}' is 'x', but must be a number"),
        ("echo{needed=1 mode=c}", "must be a or b"),
        ("to-exp{time=2}", "has no option 'time'; it takes times"),
        ("by-patern", "by-pattern"),
    ],
)
def test_a_wrong_pipeline(opt, pipeline, message):
    done = opt("-p", pipeline)
    assert (done.status, message in done.err) == (1, True), done.err


def test_the_list_of_passes(opt):
    listing = opt("--list-passes").out
    assert re.search(r"--to-exp +Replace each abs.\n +times=1\n", listing)
    assert all(f"--{name}" in listing for name in ("tosalint-verify", "tosa-to-linalg", "cse"))


def test_no_implicit_module(opt):
    assert opt("--to-exp", "--no-implicit-module").out.startswith("func.func @main")
    assert opt("--no-implicit-module", model=f"module {{{MODEL}}}").out.startswith("module")
    done = opt("--no-implicit-module", model=MODEL + MODEL.replace("main", "other"))
    assert (done.status, "2 top-level ops" in done.err) == (1, True)


def test_lowering_from_torch(opt):
    lower = ("--torch-backend-to-tosa-backend-pipeline", "--tosalint-verify")
    assert "tosa.exp %arg0 : (tensor<5xf32>)" in opt(*lower, model=TORCH).out
    assert re.search(
        r"model.mlir:2:.*target-feature", opt(*lower, "--target=TOSA-1.0+INT", model=TORCH).err
    )
    half = opt("--convert-torch-to-tosa", "--verify-roundtrip", model=TORCH).out
    assert "torch_c." in half
    assert opt("--cse", model=half).out == half


@module_pass("append-sum")
def append_sum(module, axis: int = 0):
    block = module.regions[0].blocks[0].operations[0].regions[0].blocks[0]
    with ir.InsertionPoint.at_block_terminator(block):
        build.reduce_sum(block.arguments[0], axis=axis)


def test_in_python(opt):
    with ir.Context():
        module = ir.Module.parse(MODEL)
        text = "builtin.module(to-exp{times=2}, func.func(cse), append-sum, tosalint-infer-shapes)"
        passes.pipeline(text, plugins=["./acme.py", append_sum]).run(module.operation)
        assert (str(module).count("tosa.exp"), str(module).count("reduce_sum")) == (2, 1)
        with pytest.raises(ir.MLIRError, match=r"(?s)axis-range.*in the pass 'append-sum'"):
            passes.pipeline("append-sum{axis=2}", plugins=[append_sum]).run(module.operation)
        with pytest.raises(ir.MLIRError, match="target-feature"):
            passes.pipeline("tosalint-verify", target="TOSA-1.0+INT").run(module.operation)
        with pytest.raises(ValueError, match="no-such-pass"):
            passes.pipeline("no-such-pass")


def test_names_that_are_taken():
    with pytest.raises(ValueError, match="cannot name a pass"):
        module_pass("tosalint-mine")
    with pytest.raises(ValueError, match="as one of upstream's is"):
        passes.pipeline("cse", context=ir.Context(), plugins=[module_pass("cse")(lambda m: None)])


def test_a_bare_flag_nests_a_pass_for_any_kind_of_function(opt):
    done = opt("--tosa-to-linalg", model=MODEL.replace("?", "4"))
    assert (done.status, "linalg.generic" in done.out) == (0, True), done.err


def test_a_crash_names_the_pass():
    write(PLUGIN, "acme.py")
    done = process("tosalint-opt", write(MODEL), "--plugin=acme.py", "--to-exp", "--abort")
    assert done.status == 1
    assert "(SIGABRT) in the pass 'abort'" in done.err


def test_a_traceback_in_a_pass_leaves_out_the_launcher():
    write(PLUGIN, "acme.py")
    done = process("tosalint-opt", write(MODEL), "--plugin=acme.py", "--traced")
    assert re.search(r"acme.py:\d+:\d+: error: .*\[axis-range\]", done.err), done.err
    assert "made from" not in done.err
