"""Makes a stride divide its span. `tosalint fix` applies what the help text describes."""

from __future__ import annotations

from collections.abc import Sequence

from tosalint.diagnostics.text import listed
from tosalint.graph.attributes import Number
from tosalint.graph.ops import Op
from tosalint.rules.core.facts import mapped, static_part
from tosalint.rules.core.site import Site
from tosalint.rules.core.spatial import Axis, Edit, StrideRepair
from tosalint.rules.tosa.axes import is_pool
from tosalint.shapes.window import Pads, Window, pad_and_cut, pads_for_steps, same_pads, steps_of
from tosalint.solver.bounds import provably
from tosalint.solver.forms import Size, numbers_of, remainder, resolve
from tosalint.solver.progression import brief

FLOOR, CEIL, SAME, SAME_LOWER = "floor mode", "ceil mode", "SAME padding", "SAME_LOWER padding"
"""The ways in which frameworks deal with a remainder."""
UNCLEAR = "unclear"
PADDINGS = {"same": SAME, "fixed": FLOOR}
"""The answers of `--padding`."""
_STATED = {"SAME": SAME, "SAME_UPPER": SAME, "SAME_LOWER": SAME_LOWER, "VALID": FLOOR}
_STATED |= {"EXPLICIT": FLOOR, "NOTSET": FLOOR}


def stated_mode(op: Op) -> str | None:
    """What a framework's attributes say, where an exporter has left them on the op."""
    modes = set()
    for name, value in op.attributes.items():
        word = value.upper() if isinstance(value, str) else ""
        match name.rpartition(".")[2]:
            case "ceil_mode" if isinstance(value, bool | Number):
                modes.add(CEIL if (value.value if isinstance(value, Number) else value) else FLOOR)
            case "ceil_mode" | "rounding_type":
                modes.add({"CEIL": CEIL, "FLOOR": FLOOR}.get(word, UNCLEAR))
            case "auto_pad":
                modes.add(_STATED.get(word, UNCLEAR))
            case "padding" if word:
                modes.add(_STATED.get(word, UNCLEAR))
    # SAME leaves no remainder to round, and ceil mode goes with any fixed pads.
    return next((m for m in (UNCLEAR, SAME, SAME_LOWER, CEIL, FLOOR) if m in modes), None)


def left_over(axis: Axis) -> int:
    stride = resolve(axis.window.stride)
    return (remainder(axis.window.span(), stride) or 0) if isinstance(stride, int) else 0


def _leaving(axis: Axis, rest: int) -> Window[int] | None:
    """The window at some large size that leaves this remainder, which alone decides the pads."""
    width = axis.window.size - axis.window._replace(before=0, after=0).span()
    if not (known := numbers_of([width, axis.window.stride, *axis.window[-2:]])):
        return None
    kernel, stride, before, after = known
    size = kernel + (rest - before - after) % stride
    return Window(size, kernel, stride, 1, before, after)


def has_same_pads(axis: Axis) -> bool:
    """Whether SAME padding gives these pads at the sizes that leave no remainder."""
    window = _leaving(axis, 0)
    return window is not None and same_pads(window) == window[-2:]


def _pads(axis: Axis, rest: int, mode: str) -> Pads | None:
    if mode == FLOOR:  # the one mode that needs no known kernel
        pads = numbers_of(axis.window[-2:])
        return (pads[0], pads[1] - rest) if pads else None
    if mode == UNCLEAR or (window := _leaving(axis, rest)) is None:
        return None
    if mode == CEIL:
        return pads_for_steps(window, steps_of(window, ceil=True, drop_last=rest > 0))
    if remainder(axis.window.size, window.stride) is None:
        return window[-2:] if mode == SAME and has_same_pads(axis) else None
    return same_pads(window, lower=mode == SAME_LOWER)


def _padded(site: Site, axes: Sequence[Axis], modes: Sequence[str]) -> StrideRepair | None:
    if not any(rests := [*map(left_over, axes)]):
        return None
    old, new = list[Size](), list[int]()
    cuts, repaired = [], []
    for axis, rest, mode in zip(axes, rests, modes, strict=True):
        if (pads := _pads(axis, rest, mode)) is None:
            return None
        size, kernel, stride, dilation, *given = axis.window
        before, (after, cut) = pads[0], pad_and_cut(pads[1])
        if not provably(size - cut, low=1):
            return None
        if is_pool(site) and not provably(kernel - after, low=1):
            return None
        old += map(resolve, given)
        new += before, after
        cuts.append(cut)
        window = Window(size - cut, kernel, stride, dilation, before, after)
        repaired.append(axis._replace(window=window))
    kept = []
    for name in ("input", "input_data", "input_scale"):
        if name in site:
            dims = static_part(mapped(site.fact(name), resolve)) or ()
            kept.append(tuple(d and d - cut for d, cut in zip(dims, (0, *cuts, 0), strict=True)))
    edit = Edit(None if new == old else tuple(new), tuple(cuts), tuple(kept), "pad" in site)
    return StrideRepair(edit, repaired)


def in_mode(site: Site, axes: Sequence[Axis], mode: str) -> StrideRepair | None:
    """Refit the ends, so that the op computes what a framework does in that mode."""
    return _padded(site, axes, [mode] * len(axes))


def may_be_same(site: Site, axes: Sequence[Axis]) -> bool:
    """Whether the pads may be those that TensorFlow writes for SAME at a size that it lacks."""
    written = site.tensor_type("output").dims
    is_open = written is None or any(
        size is None and left_over(axis) for axis, size in zip(axes, written[1:], strict=False)
    )
    return is_open and all(map(has_same_pads, axes))


def is_ambiguous(site: Site, axes: Sequence[Axis]) -> bool:
    """Whether SAME and fixed pads, which TensorFlow writes alike, need different repairs."""
    if stated_mode(site.op) or not may_be_same(site, axes):
        return False
    same, fixed = in_mode(site, axes, SAME), in_mode(site, axes, FLOOR)
    return same is not None and fixed is not None and same.edit != fixed.edit


def repair_of(site: Site, axes: Sequence[Axis]) -> StrideRepair | None:
    """The repair in the mode that the op names, or else the one that the analysis is asked for."""
    asked = site.analyser.repairable.get(site.op)
    usual = asked if asked == SAME and may_be_same(site, axes) else FLOOR
    return in_mode(site, axes, stated_mode(site.op) or usual)


def advice(site: Site, axes: Sequence[Axis]) -> str | None:
    written = site.tensor_type("output").dims
    wanted = written[1:-1] if written and len(written) == len(axes) + 2 else (None,) * len(axes)
    options, mode = [], stated_mode(site.op) or FLOOR
    if is_ambiguous(site, axes) and site.analyser.is_from_tensorflow:
        for word, way in PADDINGS.items():
            if repair := in_mode(site, axes, way):
                options.append(f"{repair.edit}, as `fix --padding={word}` does")
    elif repair := in_mode(site, axes, mode):
        modes = [
            CEIL if size is not None and size - 1 == output else FLOOR
            for size, output in zip(wanted, repair.outputs(), strict=True)
        ]
        up = _padded(site, axes, modes) if mode == FLOOR and CEIL in modes else None
        if up and up.edit != repair.edit:
            repair, mode = up, CEIL
        sizes = [
            f"{axis.output} = {brief(size)}"
            for axis, size in zip(axes, repair.outputs(), strict=True)
            if size is not None and left_over(axis)
        ]
        options.append(f"{repair.edit} for {listed(sizes)}, as a framework's {mode} does")
    nearest = [f"{axis.word} {legal}" for axis in axes if (legal := _nearest(axis))]
    if nearest:
        options.append(f"change the input to {listed(nearest)}")
    return "; or ".join(options) or None


def _nearest(axis: Axis) -> str:
    size, stride = resolve(axis.window.size), resolve(axis.window.stride)
    if not (isinstance(size, int) and isinstance(stride, int) and (rest := left_over(axis))):
        return ""
    below = size - rest
    return listed([str(legal) for legal in (below, below + stride) if legal >= 1], "or")
