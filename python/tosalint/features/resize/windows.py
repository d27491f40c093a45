"""Convolutions and pools at a new size."""

from tosalint.features.resize.extents import Extent, Factor, Shape, new_sizes, unchanged
from tosalint.features.resize.flow import Doubt, Flow
from tosalint.features.resize.model import sizes_of
from tosalint.features.resize.padding import SAME, Pads, Sliding, pads_for, uneven_pads
from tosalint.features.resize.request import EXPORT_AGAIN, QuestionError, RefusalError
from tosalint.graph.ops import Op
from tosalint.shapes.window import Window, positions, refit
from tosalint.solver.forms import resolve

_USUAL_KERNEL = 2


def _parts(flow: Flow, op: Op) -> tuple[Extent, Shape, Extent]:
    """The batch, the input's spatial dims, and the output's channels."""
    batch, *spatial, channels = flow.shape(op.operands[0])
    if flow.job.is_batch and any(extent.changes for extent in spatial):
        raise flow.mixing(op, "slides over the batch")
    operands = flow.model.sites[op].operand_index
    if (weight := operands.get("weight", operands.get("weight_data"))) is None:
        return batch, tuple(spatial), channels
    is_depthwise = "M" in flow.model.sites[op].letters
    flow.contract(op, "the channels", channels, weight, -2 if is_depthwise else -1)
    return batch, tuple(spatial), Extent.of(sizes_of(op.results[0])[-1])


def _words(flow: Flow, op: Op) -> list[str]:
    return [axis.word for axis in flow.model.sites[op].axes]


def window(flow: Flow, op: Op) -> Shape:
    batch, spatial, channels = _parts(flow, op)
    sliding, old_sizes = flow.job.survey.ops[op], sizes_of(op.results[0])[1:-1]
    is_whole = _covers_input(sliding) and any(extent.changes for extent in spatial)
    if is_whole and _is_global(flow, op, sliding):
        return batch, *_global_pool(flow, op, sliding, spatial), channels
    pads, outputs, flat, kept = _new_pads(flow, op, sliding, spatial), [], [], []
    for index, (old, extent) in enumerate(zip(sliding.windows, spatial, strict=True)):
        before, end = pads.get(index, (old.before, max(old.after, 0)))
        after, cut = refit(0, -end)
        new = old._replace(size=extent.new - cut, before=before, after=after)
        flat += [before, after]
        kept.append(new.size)
        size = positions(new.span() // new.stride)
        if old.stride == 1 and old_sizes[index] == extent.old:
            outputs.append(extent)
        else:
            overhang = max(old_sizes[index] - extent.old, 0)
            is_guess = op in flow.job.second_readings
            factor = Factor(old_sizes[index], size, overhang=overhang, is_guess=is_guess)
            outputs.append(Extent.single(factor))
    if _may_be_adaptive(sliding) and new_sizes(tuple(outputs)) == old_sizes:
        _require_fixed(flow, op, spatial)
    is_changed = flow.editor.set_list(op, "pad", flat)
    if is_cut := tuple(kept) != new_sizes(spatial):
        for position in flow.model.data(op):
            value = op.operands[position]
            dims = batch.new, *kept, flow.shape(value)[-1].new
            flow.editor.patch.set_operand(
                op, position, flow.editor.slice(op, value, (0,) * len(dims), dims)
            )
    if is_changed or is_cut:
        flow.editor.note("fitted the pads or the input of a window to its stride", op)
    return batch, *outputs, channels


def _new_pads(flow: Flow, op: Op, sliding: Sliding, spatial: Shape) -> dict[int, Pads]:
    """For each axis that changes."""
    changing = {n: (sliding.windows[n], e.new) for n, e in enumerate(spatial) if e.changes}

    def under(reading: str | None) -> tuple[Pads | None, ...]:
        return tuple(_pads(op, reading, *axis) for axis in changing.values())

    outcomes = {under(reading) for reading in sliding.readings} or {under(None)}
    if len(outcomes) > 1:
        reading, assumption = flow.job.survey.reading(op, flow.job.choices)
        flow.editor.note(assumption, op)
        outcomes = {under(reading)}
    elif sliding.readings == {SAME} and any((n - w.size) % w.stride for w, n in changing.values()):
        # TFLite's converter folds a padding layer into a convolution, and the result looks alike.
        flow.editor.note("assumed that pads which equal TensorFlow's SAME are not fixed", op)
    found = {}
    for (index, (old, size)), pads in zip(changing.items(), outcomes.pop(), strict=True):
        if pads is None:
            word = _words(flow, op)[index]
            raise RefusalError(
                op, f"would get {word} {size}, too small for its kernel {old.kernel}"
            )
        found[index] = pads
    return found


def _pads(op: Op, reading: str | None, old: Window[int], size: int) -> Pads | None:
    if reading and old.stride > 1:
        return pads_for(reading, old, size)
    first, *others = uneven_pads(old, size)
    if any(other != first for other in others):
        message = (
            f"has the pads {old.before} and {max(old.after, 0)}, which are neither symmetric nor "
            "SAME, so the end pad that the exporter may have shortened is not known"
        )
        raise RefusalError(op, message, EXPORT_AGAIN)
    return first


def _may_be_adaptive(sliding: Sliding) -> bool:
    """Whether a pool cuts its input into equal parts, larger than layers usually ask for."""
    is_tiling = all(w.kernel == w.stride and w.before == w.after == 0 for w in sliding.windows)
    is_large = any(window.kernel > _USUAL_KERNEL for window in sliding.windows)
    return sliding.is_pool and is_tiling and is_large and not _covers_input(sliding)


def _require_fixed(flow: Flow, op: Op, spatial: Shape) -> None:
    is_mean = "acc_type" in op.attributes
    if is_mean and any(e.changes for e in spatial) and flow.job.choices.whole_pools != "fixed":
        message = "may be an adaptive pool, whose kernel would follow the new size"
        raise QuestionError(op, message, "if its kernel is fixed, say so with --pooling=fixed")


def _spans(window: Window[int]) -> bool:
    return window.kernel == window.size > 1 and window.before == window.after == 0


def _covers_input(sliding: Sliding) -> bool:
    """Whether each axis of a pool is either left alone or taken whole, and one is taken whole."""
    others = [window for window in sliding.windows if not _spans(window)]
    is_rest_alone = all(w.kernel == 1 and 1 in (w.stride, w.size) for w in others)
    return sliding.is_pool and len(others) < len(sliding.windows) and is_rest_alone


def _is_global(flow: Flow, op: Op, sliding: Sliding) -> bool:
    job = flow.job
    alike = (found for found in job.survey.ops.values() if found.layer == sliding.layer)
    if op in job.second_readings or not all(map(_covers_input, alike)):
        return False
    if job.choices.whole_pools:
        return job.choices.whole_pools == "global"
    kernel = "x".join(str(window.kernel) for window in sliding.windows)
    message = (
        f"covers its whole input, so it is a global pool or has a fixed kernel of {kernel}; "
        "both work at the new size, with different results"
    )
    help = "say which with --pooling=global or --pooling=fixed"
    flow.doubts[op] = Doubt("pool", QuestionError(op, message, help))
    return True


def _global_pool(flow: Flow, op: Op, sliding: Sliding, spatial: Shape) -> Shape:
    pairs = list(zip(sliding.windows, spatial, strict=True))
    kernel = [extent.new if _spans(old) else 1 for old, extent in pairs]
    stride = [e.new if _spans(old) and old.stride > 1 else old.stride for old, e in pairs]
    if flow.editor.set_list(op, "kernel", kernel):
        flow.editor.set_list(op, "stride", stride)
        flow.editor.note("assumed that a pool as large as its input is global", op)
    return tuple(Extent() if _spans(old) else extent for old, extent in pairs)


def transposed_window(flow: Flow, op: Op) -> Shape:
    batch, spatial, channels = _parts(flow, op)
    outputs = list(unchanged(sizes_of(op.results[0])[1:-1]))
    for index, (axis, extent) in enumerate(zip(flow.model.sites[op].axes, spatial, strict=True)):
        size = resolve(axis.window._replace(size=extent.new).transposed_size())
        kernel = resolve(axis.window.kernel)
        assert isinstance(size, int) and isinstance(kernel, int)
        if size < 1:
            raise RefusalError(op, f"would have an output {axis.word} of {size}")
        outputs[index] = Extent.single(Factor(outputs[index].old, size, overhang=kernel))
    return batch, *outputs, channels
