"""`tosalint-opt --verify-values`."""

from pathlib import Path

import pytest

from support import function, process, tosalint_opt, write

VECTOR = "tensor<8xf32>"
SINE = function(
    f"%x: {VECTOR}",
    f"%same = tosa.identity %x : ({VECTOR}) -> {VECTOR}",
    f"%y = tosa.sin %same : ({VECTOR}) -> {VECTOR}",
    f"%z = tosa.exp %y : ({VECTOR}) -> {VECTOR}",
    returns=f"%z : {VECTOR}",
)
PLUGIN = '''
from torch_mlir import ir
from torch_mlir.dialects import tosa
from tosalint import build
from tosalint.plugin import module_pass

@module_pass("acme-nudge")
def nudge(module, by: float = 0.5):
    """Add a little to each sine."""
    for op in ir.get_ops_of_type(module, tosa.SinOp):
        with ir.InsertionPoint(op), op.location:
            op.result.replace_all_uses_with(build.add(build.sin(op.operands[0]), [by]))
'''


def nudged(*flags):
    plugin = f"--plugin={write(PLUGIN, 'acme.py')}"
    return process("tosalint-opt", write(SINE), plugin, "--verify-values", *flags)


def test_honest_passes_write_what_they_write_without_the_flag():
    passes = ("--tosalint-infer-shapes", "--canonicalize", "--cse")
    verified = tosalint_opt(write(SINE), "--verify-values", *passes)
    assert verified == tosalint_opt(write(SINE), *passes)
    assert verified.status == 0


@pytest.mark.parametrize("printing", [(), ("--mlir-print-debuginfo",)])
def test_the_pass_that_changes_the_values_is_named_and_nothing_is_written(printing):
    done = nudged("--cse", "--acme-nudge", "--canonicalize", "-o", "out.mlir", *printing)
    assert (done.status, Path("out.mlir").exists()) == (1, False)
    assert done.err.startswith("model.mlir:3:8: error: 'tosa.add' op is the first to go wrong")
    assert "the values change in the pass acme-nudge" in done.err


def test_errors_within_the_tolerance_do_not_add_up_unseen():
    assert nudged("--rtol=0.015", "--acme-nudge=by=0.01").status == 0
    assert nudged("--rtol=0.015", "--acme-nudge=by=0.01", "--acme-nudge=by=0.01").status == 1


def test_a_pass_whose_output_cannot_run_fails_unless_that_is_ignored():
    flags = (write(SINE), "--verify-values", "-p", "func.func(tosa-to-linalg)")
    done = tosalint_opt(*flags)
    assert done.status == 1
    assert "after the pass tosa-to-linalg are unknown" in done.err
    assert tosalint_opt(*flags, "--ignore=cannot-run").status == 0


def test_a_model_is_verified_from_the_pass_that_mends_it():
    stride = Path(__file__).parents[3] / "examples/stride.mlir"
    flags = (stride, "--verify-values", "--input-range=2=0:0", "--tosalint-fix-strides", "--cse")
    assert tosalint_opt(*flags).status == 0


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--rtol=1"], "needs '--verify-values'"),
        (["--verify-values", "--rtol=much"], "invalid float value"),
        (["--verify-values", "--input-range=3=0:1", "--cse"], "there is no argument 3"),
    ],
)
def test_bad_flags(flags, says):
    done = tosalint_opt(write(SINE), *flags)
    assert (done.status, says in done.err) == (1, True)
