"""Control flow, calls, state and dynamic sizes; and the ways to ask for a resize."""

from pathlib import Path

import numpy as np
import pytest
from torch_mlir import ir
from torch_mlir.passmanager import PassManager

import tosalint as library
from exporter import assert_same, computed, export, noise, resize
from support import function, normal_form, tosalint, tosalint_opt, write
from tosalint import passes

ROW, FLAG = "tensor<1x3xf32>", "tensor<1x1xi1>"
ONE = "tensor<1x1xf32>"


def constant(name, value, written):
    return f'{name} = "tosa.const"() {{values = dense<{value}> : {written}}} : () -> {written}'


def is_below(limit, row):
    return [
        f"%sum = tosa.reduce_sum {row} {{axis = 1 : i32}} : ({ROW}) -> {ONE}",
        constant("%limit", limit, ONE),
        f"%flag = tosa.greater %limit, %sum : ({ONE}, {ONE}) -> {FLAG}",
    ]


def region(arguments, *lines):
    return "{\n" + f"^bb0({arguments}):\n" + "\n".join(lines) + "\n}"


def unary(name, source):
    return [f"%r = tosa.{name} {source} : ({ROW}) -> {ROW}", f"tosa.yield %r : {ROW}"]


BRANCH = function(
    f"%x: {ROW}",
    *is_below(1.0, "%x"),
    f'%y = "tosa.cond_if"(%flag, %x) ({region(f"%a: {ROW}", *unary("exp", "%a"))}, '
    f"{region(f'%b: {ROW}', *unary('sin', '%b'))}) : ({FLAG}, {ROW}) -> {ROW}",
    returns=f"%y : {ROW}",
)
DOUBLING = [f"%r = tosa.add %b, %b : ({ROW}, {ROW}) -> {ROW}", f"tosa.yield %r : {ROW}"]
LOOP = function(
    f"%x: {ROW}",
    f'%y = "tosa.while_loop"(%x) ('
    f"{region(f'%a: {ROW}', *is_below(9.0, '%a'), f'tosa.yield %flag : {FLAG}')}, "
    f"{region(f'%b: {ROW}', *DOUBLING)}) : ({ROW}) -> {ROW}",
    returns=f"%y : {ROW}",
)
COUNT = "tensor<i32>"
CARRIED = f"%i: {COUNT}, %state: {ROW}, %step: {ROW}"
TYPES = f"{COUNT}, {ROW}, {ROW}"
RECURRENCE = function(
    f"%x: {ROW}",
    constant("%first", 1, COUNT),
    constant("%zeros", 0.0, ROW),
    '%y:3 = "tosa.while_loop"(%first, %zeros, %x) ('
    + region(
        CARRIED,
        constant("%four", 4, COUNT),
        f"%go = tosa.greater %four, %i : ({COUNT}, {COUNT}) -> tensor<i1>",
        "tosa.yield %go : tensor<i1>",
    )
    + ", "
    + region(
        CARRIED,
        constant("%one", 1, COUNT),
        f"%next = tosa.add %i, %one : ({COUNT}, {COUNT}) -> {COUNT}",
        f"%new = tosa.add %state, %step : ({ROW}, {ROW}) -> {ROW}",
        f"tosa.yield %next, %new, %step : {TYPES}",
    )
    + f") : ({TYPES}) -> ({TYPES})",
    returns=f"%y#1 : {ROW}",
)
SAMPLES = np.array([[0.1, 0.2, 0.1], [2, 1, 0.5], [5, 5, 5]], np.float32)


@pytest.mark.parametrize(
    ("text", "framework"),
    [
        (BRANCH, lambda row: np.exp(row) if row.sum() < 1 else np.sin(row)),
        (LOOP, lambda row: row * 2 ** np.ceil(np.log2(9 / row.sum())).clip(0)),
        (RECURRENCE, lambda row: 3 * row),
    ],
    ids=["branch", "loop", "recurrence"],
)
def test_each_sample_takes_its_own_way_through_control_flow(text, framework):
    done = resize(text, (3, 3))
    assert done.status == 0, done.err
    assert_same(computed(done.out, SAMPLES), np.stack([framework(row) for row in SAMPLES]))


def test_a_loop_carries_a_state_of_the_new_length():
    values = noise((1, 5))
    assert_same(computed(resize(RECURRENCE, (1, 5)).out, values), 3 * values)


def test_a_callee_follows_its_caller():
    callee = function(f"%a: {ROW}", unary("abs", "%a")[0], returns=f"%r : {ROW}", name="layer")
    calls = [f"%{out} = call @layer(%{into}) : ({ROW}) -> {ROW}" for into, out in ("xy", "yz")]
    text = function(f"%x: {ROW}", *calls, returns=f"%z : {ROW}") + callee.replace("@", "private @")
    assert resize(text, (4, 7)).out == text.replace("1x3x", "4x7x")


def test_each_sample_gets_a_state_of_its_own():
    body = [
        f"%old = tosa.variable_read @total : {ROW}",
        f"%new = tosa.add %old, %x : ({ROW}, {ROW}) -> {ROW}",
        f"tosa.variable_write @total, %new : {ROW}",
    ]
    variable = f"tosa.variable @total = dense<[[1.0, 2.0, 3.0]]> : {ROW}\n"
    text = variable + function(f"%x: {ROW}", *body, returns=f"%new : {ROW}")
    twice = text.replace("1x3x", "2x3x").replace(
        "[1.0, 2.0, 3.0]", "[1.0, 2.0, 3.0], [1.0, 2.0, 3.0]"
    )
    assert normal_form(resize(text, (2, 3)).out) == normal_form(twice)
    assert "the batch must be static" in resize(text, (None, 3)).err


def test_an_op_with_no_rule_runs_for_each_sample_but_keeps_its_other_sizes():
    names = 'operator_name = "a", domain_name = "b", implementation_attrs = ""'
    line = f"%y = tosa.custom %x {{{names}}} : ({ROW}) -> {ROW}"
    text = function(f"%x: {ROW}", line, returns=f"%y : {ROW}")
    assert resize(text, (3, 3)).out.count("tosa.custom") == 3
    assert "model.mlir:2:8: error: 'tosa.custom' op would get 1x4" in resize(text, (1, 4)).err


def network(net, x):
    return net.mean(net.conv(x, 3, 2), 1, 2)


NETWORK = export(network, (1, 8, 8, 2))


@pytest.mark.parametrize("batch", [3, None])
def test_a_dynamic_batch_is_kept_or_chosen_while_other_dims_move(batch):
    done = resize(resize(NETWORK, (None, 8, 8, 2)).out, (batch, 11, 6, 2))
    assert f"%x: tensor<{batch or '?'}x11x6x2xf32>" in done.out
    static = tosalint("specialize", write(done.out), "--input-shape=0=3x11x6x2").out
    images = noise((3, 11, 6, 2))
    assert_same(computed(static, images), computed(export(network, images.shape), images))


def test_an_argument_without_a_shape_is_shared_by_the_samples_or_named_in_the_refusal():
    line = f"%z = tosa.add %x, %y : ({ROW}, {ROW}) -> {ROW}"
    text = function(f"%x: {ROW}, %y: {ROW}", line, returns=f"%z : {ROW}")
    done = resize(text, (2, 3))
    assert f"(%x: tensor<2x3xf32>, %y: {ROW})" in done.out
    assert "left argument 1 as it is" in done.err
    assert "help: argument 1 is still" in resize(text, (1, 5)).err


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ([], "no input shape is given"),
        (["--input-shape=0=2x8x8"], "must have 4 sizes, not 3"),
        (["--input-shape=0=1x?x8x2"], "only its batch, dim 0, can be dynamic"),
        (["--input-shape=1=2"], "there is no argument 1"),
        (["--input-shape=0=2x8x8x2", "--pooling=floor,ceil"], "floor and ceil exclude each other"),
        (["--input-shape=0=2x8x8x2", "--pooling=up"], "must be floor, ceil, global, fixed or"),
        (["--input-shape=0=2x8x8x2", "--assume=mean@x"], "must be usual, same"),
    ],
)
def test_a_bad_request_is_named(flags, says):
    done = tosalint("resize", write(NETWORK), *flags)
    assert (done.status, done.out, says in done.err) == (2, "", True), done.err


def test_a_refusal_writes_nothing_and_the_old_size_changes_nothing():
    assert resize(NETWORK, (1, 8, 8, 5), "-o", "out.mlir").status == 1
    assert not Path("out.mlir").exists()
    assert normal_form(resize(NETWORK, (1, 8, 8, 2)).out) == normal_form(NETWORK)


@pytest.mark.parametrize(
    ("text", "dims"), [(NETWORK, (4, 11, 6, 2)), (BRANCH, (3, 3)), (LOOP, (None, 3))], ids=range(3)
)
def test_the_function_the_pass_and_the_flag_do_what_the_command_does(text, dims):
    done = resize(text, dims)
    wanted = normal_form(done.out)
    with ir.Context():
        module = ir.Module.parse(text)
        report = library.resize(module, {0: dims})
        assert (report.ok, str(module)) == (True, wanted)
        assert len(report.notes) == done.err.count("note:") > 0
        module, manager = ir.Module.parse(text), PassManager("any")
        manager.add(passes.Resize({0: dims}))
        manager.run(module.operation)
        assert str(module) == wanted
    shape = "x".join(str(dim or "?") for dim in dims)
    piped = tosalint_opt(write(text), f"--tosalint-resize=input-shape=0={shape} padding=same")
    assert (normal_form(piped.out), piped.err.count("note:")) == (wanted, len(report.notes))


def test_a_refusal_leaves_a_live_module_as_it_was():
    with ir.Context():
        module = ir.Module.parse(NETWORK)
        report = library.resize(module, {0: (4, 9, 9, 5)})
        assert [found.code for found in report.diagnostics] == ["cannot-resize"]
        assert str(module) == normal_form(NETWORK)
