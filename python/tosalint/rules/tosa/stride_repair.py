"""Makes a stride divide its span. `tosalint fix` applies what the help text describes."""

from collections.abc import Sequence

from tosalint.diagnostics.text import listed
from tosalint.rules.facts import mapped, static_part
from tosalint.rules.site import Site
from tosalint.rules.spatial import Axis, Edit, StrideRepair
from tosalint.rules.tosa.axes import is_pool
from tosalint.shapes.window import refit
from tosalint.solver.bounds import provably
from tosalint.solver.forms import remainder, resolve
from tosalint.solver.progression import brief


def left_over(axis: Axis) -> int:
    stride = resolve(axis.window.stride)
    return (remainder(axis.window.span(), stride) or 0) if isinstance(stride, int) else 0


def _shortened(site: Site, axes: Sequence[Axis], excesses: list[int]) -> StrideRepair | None:
    pads = [resolve(pad) for axis in axes for pad in (axis.window.before, axis.window.after)]
    old = tuple(pad for pad in pads if isinstance(pad, int))
    if not any(excesses) or len(old) != len(pads):
        return None
    new, cuts, repaired = list(old), [], []
    for n, (axis, excess) in enumerate(zip(axes, excesses, strict=True)):
        after, cut = refit(old[2 * n + 1], excess)
        window = axis.window._replace(size=axis.window.size - cut, after=after)
        if not provably(window.size, low=1):
            return None
        if is_pool(site) and not provably(window.kernel - after, low=1):
            return None
        new[2 * n + 1] = after
        cuts.append(cut)
        repaired.append(axis._replace(window=window))
    kept = []
    for name in ("input", "input_data", "input_scale"):
        if name in site:
            dims = static_part(mapped(site.fact(name), resolve)) or ()
            kept.append(tuple(d and d - cut for d, cut in zip(dims, (0, *cuts, 0), strict=True)))
    edit = Edit(None if tuple(new) == old else tuple(new), tuple(cuts), tuple(kept), "pad" in site)
    return StrideRepair(edit, repaired)


def floor_mode(site: Site, axes: Sequence[Axis]) -> StrideRepair | None:
    """Drop what no window reads, so that the op computes what a framework's floor mode does."""
    return _shortened(site, axes, [left_over(axis) for axis in axes])


def advice(site: Site, axes: Sequence[Axis]) -> str | None:
    written = site.tensor_type("output").dims
    wanted = written[1:-1] if written and len(written) == len(axes) + 2 else (None,) * len(axes)
    options = []
    if floor := floor_mode(site, axes):
        rounds_up = [
            size is not None and size - 1 == output and left_over(axis) > 0
            for axis, size, output in zip(axes, wanted, floor.outputs(), strict=True)
        ]
        excesses = [
            left_over(axis) - (resolve(axis.window.stride) if up else 0)
            for axis, up in zip(axes, rounds_up, strict=True)
        ]
        repair = _shortened(site, axes, [n for n in excesses if isinstance(n, int)]) or floor
        sizes = [
            f"{axis.output} = {brief(size)}"
            for axis, size in zip(axes, repair.outputs(), strict=True)
            if size is not None and left_over(axis)
        ]
        mode = "floor" if repair.edit == floor.edit else "ceil"
        options.append(f"{repair.edit} for {listed(sizes)}, as a framework's {mode} mode does")
    nearest = [f"{axis.word} {_nearest(axis)}" for axis in axes if _nearest(axis)]
    if nearest:
        options.append(f"change the input to {listed(nearest)}")
    return "; or ".join(options) or None


def _nearest(axis: Axis) -> str:
    size, stride = resolve(axis.window.size), resolve(axis.window.stride)
    if not (isinstance(size, int) and isinstance(stride, int) and left_over(axis)):
        return ""
    below = size - left_over(axis)
    return listed([str(legal) for legal in (below, below + stride) if legal >= 1], "or")
