"""tosalint.shapes against windows counted one by one, and Shaped."""

from math import prod

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from torch_mlir import ir

from support import process
from tosalint import Shaped
from tosalint.shapes import conv_shape, implicit_gemm, pool_shape, pool_shape_ceil, tosa_window

axis = st.tuples(st.integers(1, 12), *[st.integers(1, 3)] * 3, *[st.integers(0, 3)] * 2)


def starts(size, kernel, stride, dilation, before, after, ceil=False):
    """Where each window starts. Rounding up keeps one that hangs over the end of the padding."""
    found, start, reach = [], -before, (kernel - 1) * dilation
    while start + reach < size + after + (stride - 1 if ceil else 0):
        found.append(start)
        start += stride
    return found


def lists(axes):
    sizes, kernel, strides, dilations, before, after = zip(*axes, strict=True)
    return (
        sizes,
        kernel,
        (strides, dilations, [p for pair in zip(before, after, strict=True) for p in pair]),
    )


@given(st.lists(axis, min_size=1, max_size=3), st.integers(1, 3))
def test_floor_mode(axes, groups):
    sizes, kernel, options = lists(axes)
    counts, image = [len(starts(*one)) for one in axes], np.array([2, *sizes, 4 * groups])
    if not all(counts):
        with pytest.raises(ValueError, match="no window fits"):
            pool_shape(image, kernel, *options)
        return
    assert pool_shape(image, kernel, *options) == (2, *counts, 4 * groups)
    assert conv_shape(image, [*kernel, 4, 5 * groups], *options, groups) == (2, *counts, 5 * groups)
    gemm = implicit_gemm(image, [5, *kernel, None], *options)
    assert (gemm.m, gemm.n, gemm.k) == (2 * prod(counts), 5, 4 * groups * prod(kernel))


@given(axis, st.booleans(), st.booleans())
def test_the_tosa_window_reads_the_same_elements(one, ceil, drop):
    size, kernel, stride, dilation, before, _ = one
    wanted = starts(*one, ceil=ceil)
    wanted = wanted[:-1] if ceil and drop and wanted and wanted[-1] >= size else wanted
    assume(wanted and wanted[-1] + (kernel - 1) * dilation >= 0)
    arguments = ([1, size, 1], [kernel], *lists([one])[2])
    if ceil:
        assert pool_shape_ceil(*arguments, drop_last_in_padding=drop) == (1, len(wanted), 1)
    pad, sliced = tosa_window(*arguments, ceil=ceil, drop_last_in_padding=drop)
    kept = sliced[1] if sliced else size
    assert pad[0] == before
    assert starts(kept, kernel, stride, dilation, *pad) == wanted
    assert wanted[-1] + (kernel - 1) * dilation == kept + pad[1] - 1
    assert kept == size or pad[1] == 0


def test_unknown_sizes():
    assert conv_shape([None, None, 8, None], [3, 3, 4, None], [2, 1], [1, 1], [0] * 4) == (
        None,
        None,
        6,
        None,
    )
    assert tosa_window([None, None, 3], [3], [1], [1], [1, 1]) == ((1, 1), None)
    gemm = implicit_gemm([None, 8, 4], [6, 1, 4], [1], [1], [0, 0])
    assert (gemm.m, gemm.sub_batch, gemm.kind) == (None, None, "1x1-stride-1")
    assert gemm.check_tile(4, 3, 2, 2).runs is None
    assert gemm.check_tile(4, 4, 2, 4).failing == ("n", "k")


@given(st.integers(1, 200), st.integers(2**22, 2**31 - 2), st.booleans())
def test_sub_batch(batch, sample, output_is_larger):
    channels = (1, sample) if output_is_larger else (sample, 1)
    gemm = implicit_gemm([batch, 1, channels[0]], [channels[1], 1, channels[0]], [1], [1], [0, 0])
    fitting = [n for n in range(1, batch + 1) if batch % n == 0 and n * sample < 2**31 - 1]
    assert gemm.sub_batch == gemm.m == max(fitting)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"input": [8, 4]}, r"input \[8, 4\] has rank 2, but needs rank 3"),
        ({"filter": [3, 3, 4, 6]}, "has rank 4, but needs the input's rank 3"),
        ({"strides": [1, 1]}, r"strides \[1, 1\] has length 2, but needs length 1"),
        ({"paddings": [0]}, "needs length 2"),
        ({"strides": [0]}, r"strides\[0\] is 0, but must be at least 1"),
        ({"dilations": [1.5]}, r"dilations\[0\] is 1.5, but must be an integer"),
        ({"num_groups": 0}, "num_groups is 0"),
        ({"num_groups": 2}, r"input has 4 channels, but needs .* = 2 \* 4 = 8"),
        ({"filter": [3, 1, 6], "num_groups": 4}, "filter has 6 output channels"),
    ],
)
def test_errors_name_the_argument(change, message):
    good = {"input": [1, 8, 4], "filter": [3, 4, 6], "strides": [1], "dilations": [1]}
    with pytest.raises((ValueError, TypeError), match=message):
        conv_shape(**good | {"paddings": [0, 0]} | change)


def test_importing_loads_no_bindings():
    script = "import sys, tosalint.shapes, tosalint.build, tosalint.passes; print(*sys.modules)"
    loaded = process("python", "-c", script).out.split()
    assert "tosalint.shapes" in loaded
    assert not {"torch_mlir", "numpy"} & set(loaded)


def test_shaped():
    with ir.Context():
        texts = (
            "tensor<2x?x3x4xf16>",
            "memref<2x5x3x4xi16, 1>",
            "vector<[4]xindex>",
            "tensor<*xindex>",
        )
        a, b, c, d = (Shaped.from_type(ir.Type.parse(text)) for text in texts)
        assert [x.kind for x in (a, b, c, d)] == ["tensor", "memref", "vector", "tensor"]
        assert (a.rank, a.num_dynamic_dims, a.num_elements, b.num_elements) == (4, 1, None, 120)
        assert (list(a), list(reversed(a))) == ([2, None, 3, 4], [4, 3, None, 2])
        assert (a.dim_size(0), a.is_dynamic_dim(1), c.is_static, d.rank) == (2, True, False, None)
        assert a.matching_suffix(b) == (3, 4)
        assert not a.has_matching_suffix(d)
        assert a.has_matching_element_type_width(b)
        assert not c.has_matching_element_type_width(d)
        changed = [str(x.with_element_type(ir.F32Type.get()).to_type()) for x in (b, c, d)]
        assert changed == ["memref<2x5x3x4xf32, 1>", "vector<[4]xf32>", "tensor<*xf32>"]
        with pytest.raises(TypeError, match="type is f32, but must be a tensor"):
            Shaped.from_type(ir.F32Type.get())
        with pytest.raises(IndexError, match="i is 4"):
            a.dim_size(4)
