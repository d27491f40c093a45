"""Inputs that drive a first layer to its extremes: high where a weight is positive, or low."""

from collections.abc import Iterator

import numpy as np

from tosalint.evaluate.program import Program
from tosalint.graph.arrays import Array
from tosalint.graph.ops import Op, Value
from tosalint.ranges.findings import Ranges
from tosalint.ranges.rules import RULES
from tosalint.rules.core.facts import static_part
from tosalint.rules.core.site import Site
from tosalint.solver.forms import resolve

_MOST_CHANNELS = 8
_MOST_LAYERS = 4
_LAYERS = ("conv2d", "conv3d", "depthwise_conv2d", "transpose_conv2d", "matmul", "matmul_t")


def sign_patterns(program: Program, ranges: Ranges) -> Iterator[tuple[int, Array]]:
    """An argument's number, and which of its elements are to be high."""
    frame = next(frame for frame in program.analysis.roots if frame.owner is program.function)
    layers = 0
    for op in (op for op in program.entry.ops if op.name.removeprefix("tosa.") in _LAYERS):
        path, site = _path_to_argument(op.operands[0], program, ranges), frame.sites.get(op)
        weights, result = ranges.intervals.get(op.operands[1]), ranges.intervals.get(op.results[0])
        if not (path and site and weights and result and weights.is_point):
            continue
        shapes = [static_part(fact) for fact in site.facts[:2]]
        if any(dims is None or None in dims for dims in shapes):
            continue
        data, dims = ([size or 1 for size in shape or ()] for shape in shapes)
        zero_point = ranges.intervals[op.operands[-1]].ends[0]
        is_positive = np.broadcast_to(weights.low > zero_point, dims)
        low, high, _ = result.last(1).at_rank(1)
        doubted = [d.place[-1] for doubts in ranges.doubts.values() for d in doubts if d.place]
        for order, is_raised in ((np.argsort(high)[::-1], True), (np.argsort(low), False)):
            channels = dict.fromkeys([*(c for c in doubted[:2] if c < len(high)), *order.tolist()])
            for channel in [*channels][:_MOST_CHANNELS]:
                pattern = _pattern(site, is_positive, channel, data) == is_raised
                yield path[-1].index, _traced_back(pattern, path, program)
        if (layers := layers + 1) == _MOST_LAYERS:
            return


def _pattern(site: Site, is_positive: Array, channel: int, dims: list[int]) -> Array:
    """The signs of one output channel's weights, repeated all over the input."""
    name = site.op.name
    if "matmul" in name:
        rows = is_positive.mT if name == "tosa.matmul" else is_positive
        return np.broadcast_to(rows.reshape(-1, *rows.shape[-2:])[0, channel], dims)
    is_depthwise = name == "tosa.depthwise_conv2d"
    signs = (
        is_positive[..., channel % is_positive.shape[-1]] if is_depthwise else is_positive[channel]
    )
    for number, axis in enumerate(site.axes):
        sizes = [size if isinstance(size := resolve(field), int) else 1 for field in axis.window]
        size, kernel, stride, dilation, before, _ = sizes
        if name == "tosa.transpose_conv2d":
            taps = (kernel - 1 - np.arange(size) * stride) % kernel
        else:  # the first window that needs no padding meets each tap in its place
            taps = (np.arange(size) - -before % stride) // dilation % kernel
        signs = signs.take(taps, number)
    return np.broadcast_to(signs, dims)


def _path_to_argument(value: Value, program: Program, ranges: Ranges) -> list[Value]:
    """Through the ops that keep the number of elements. Empty if there is no such path."""
    path = [value]
    while isinstance(op := path[-1].owner, Op):
        is_view = program.analysis.registry.role(op) == "view"
        if not (is_view or (op.name in RULES and RULES[op.name].is_elementwise)):
            return []
        varying = (
            v for v in op.operands if v in ranges.intervals and not ranges.intervals[v].is_point
        )
        path.append(next(varying, op.operands[0]))
    return path


def _traced_back(pattern: Array, path: list[Value], program: Program) -> Array:
    frame = next(frame for frame in program.analysis.roots if frame.owner is program.function)
    for value in path:
        if isinstance(op := value.owner, Op) and op.name == "tosa.transpose":
            dims = [size or 1 for size in static_part(frame.facts[value]) or ()]
            if np.prod(dims) == pattern.size:
                pattern = pattern.reshape(dims).transpose(
                    np.argsort(frame.sites[op].integers("perms"))
                )
    return pattern
