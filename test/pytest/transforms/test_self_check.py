"""A rewrite that changes the values is not written. The faults here are planted."""

from pathlib import Path

import pytest

from simplifying import model, noise
from support import tosalint, write
from tosalint import build as b
from tosalint.rewrite.rewriter import pattern
from tosalint.transforms.fit import plain_forms
from tosalint.transforms.resize import steps
from tosalint.transforms.simplify import idle


def refused_unless_unverified(text, *command):
    done = tosalint(*command, write(text), "-o", "out.mlir")
    assert (done.status, "[value-mismatch]" in done.err) == (1, True), done.err
    assert not Path("out.mlir").exists()
    assert tosalint(*command, "model.mlir", "-o", "out.mlir", "--no-verify").status == 0


def test_simplify(monkeypatch):
    monkeypatch.setitem(idle._NEUTRAL, "tosa.add", 1)
    refused_unless_unverified(model(lambda x: b.abs(b.add(x, 1)), "4xf32"), "simplify")


def test_fix_for_a_target(monkeypatch):
    drop = pattern("tosa.clamp")(lambda op, rewriter: rewriter.replace(op, op.operands[0]))
    monkeypatch.setattr(plain_forms, "split_wide_clamp", drop)
    text = model(lambda x: b.clamp(x, min_val=0, max_val=6), "4xi32")
    refused_unless_unverified(text, "fix", "--target=TOSA-1.0+INT")


@pytest.mark.parametrize("batch", ["5", "?"])
def test_a_change_of_batch(monkeypatch, batch):
    stacked = steps.stacked_model

    def with_wrong_axis(*arguments):
        rewriter = stacked(*arguments)
        rewriter.update(next(op for op in rewriter.walk() if op.name == "tosa.reverse"), axis=0)
        return rewriter

    monkeypatch.setattr(steps, "stacked_model", with_wrong_axis)
    text = model(lambda x: b.reverse(b.pow(x, 3.0), axis=1), "1x4xf32")
    refused_unless_unverified(text, "resize", f"--input-shape=0={batch}x4")


@pytest.mark.parametrize("old", [1, 3])
def test_a_right_change_of_batch_needs_no_note(old):
    text = model(lambda x: b.tanh(b.mul(x, noise(1, 4))), f"{old}x4xf32")
    done = tosalint("resize", write(text), "--input-shape=0=7x4")
    assert (done.status, "not compared" in done.err) == (0, False)


def test_given_inputs_are_used_and_must_suit():
    text = model(lambda x: b.identity(b.intdiv(100, x)), "4xi32")
    undefined = tosalint("simplify", write(text), "-o", "-", "--input-range=0=0:0")
    assert (undefined.status, "was not compared" in undefined.err) == (0, True)
    assert "agree" in tosalint("simplify", "model.mlir", "-o", "-", "--input-range=0=1:9").err
    assert tosalint("simplify", "model.mlir", "-o", "-", "--input-range=3=1:9").status == 2


@pytest.mark.parametrize(
    ("body", "element"),
    [
        (lambda x: b.pow(x, 3.0), "f32"),
        (lambda x: b.mul(b.add(x, 2**31 - 1), x, shift=1), "i32"),
        (lambda x: b.intdiv(x, b.sub(x, x)), "i32"),
        (lambda x: b.gather(noise(1, 3, 2), b.add(x, 1000)), "i32"),
    ],
)
def test_a_batch_is_compared_though_both_models_break_a_require(body, element):
    done = tosalint("resize", write(model(body, f"1x4x{element}")), "--input-shape=0=3x4")
    assert (done.status, "not compared" in done.err) == (0, False), done.err
