"""The window rule and its help against windows counted one by one."""

import re

from hypothesis import given
from hypothesis import strategies as st

from support import INFER, diagnostics, function, tensor, tosalint_opt, write

ops = st.sampled_from(["conv2d", "depthwise_conv2d", "max_pool2d", "transpose_conv2d"])
axes = st.tuples(st.integers(1, 4), st.integers(1, 3), st.integers(1, 2), *[st.integers(0, 3)] * 2)


def counted(op, size, axis):
    """The output height, or None if TOSA forbids the window."""
    kernel, stride, dilation, before, after = axis
    if op == "transpose_conv2d":
        written = {row * stride + tap for row in range(size) for tap in range(kernel)}
        return before + max(written) + 1 + after
    if op == "max_pool2d" and max(before, after) >= kernel:
        return None
    reach = (kernel - 1) * (1 if op == "max_pool2d" else dilation)
    ends = [start + reach for start in range(-before, size + after - reach, stride)]
    return len(ends) if ends and ends[-1] == size + after - 1 else None


def module(op, size, axis, output=None):
    kernel, stride, dilation, before, after = axis
    image, result = tensor([1, size, 1, 1]), tensor([1, output, 1, 1])
    lists = [f"pad = array<i64: {before}, {after}, 0, 0>", f"stride = array<i64: {stride}, 1>"]
    if op == "max_pool2d":
        call = f"%x {{{', '.join(lists)}, kernel = array<i64: {kernel}, 1>}} : ({image})"
        return function(
            f"%x: {image}", f"%y = tosa.{op} {call} -> {result}", returns=f"%y : {result}"
        )
    weight = tensor([kernel, 1, 1, 1] if op == "depthwise_conv2d" else [1, kernel, 1, 1])
    if op == "transpose_conv2d":
        lists[0] = f"out_{lists[0]}"
    else:
        lists.append(f"dilation = array<i64: {dilation}, 1>")
    one = "tensor<1xf32>"
    call = f"%x, %w, %z, %z, %z {{{', '.join(lists)}, acc_type = f32}}"
    line = f"%y = tosa.{op} {call} : ({image}, {weight}, {one}, {one}, {one}) -> {result}"
    return function(f"%x: {image}, %w: {weight}, %z: {one}", line, returns=f"%y : {result}")


@given(ops, st.integers(1, 14), axes)
def test_static_input(op, size, axis):
    done, wanted = tosalint_opt(write(module(op, size, axis)), INFER), counted(op, size, axis)
    assert done.status == (wanted is None)
    assert wanted is None or f"-> tensor<1x{wanted}x1x1xf32> {{" in done.out


@given(ops, axes, st.integers(1, 12))
def test_dynamic_input_with_a_declared_output(op, axis, output):
    possible = any(counted(op, size, axis) == output for size in range(1, 60))
    assert bool(diagnostics(module(op, None, axis, output))) != possible


@given(ops, st.integers(1, 14), axes)
def test_what_the_help_suggests_verifies(op, size, axis):
    for found in diagnostics(module(op, size, axis)):
        help = found["help"] or ""
        for legal in re.findall(r"\d+", "".join(re.findall(r"(?:to|input) height (.*)", help))):
            assert diagnostics(module(op, int(legal), axis)) == []
        if "floor mode" in help:
            pad = re.search(r"array<i64: \d+, (\d+)", help)
            cut = re.search(r"slice the input to 1x(\d+)", help)
            repaired = (*axis[:4], int(pad[1]) if pad else axis[4])
            output = int(re.search(r"OH = (\d+)", help)[1])
            assert diagnostics(module(op, int(cut[1]) if cut else size, repaired, output)) == []
