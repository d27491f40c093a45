"""Convolutions and pools at a new size."""

from tosalint.graph.ops import Op
from tosalint.shapes.window import Pads, Window, pad_and_cut, positions, steps_of
from tosalint.solver.forms import resolve
from tosalint.transforms.resize import readings
from tosalint.transforms.resize.extents import Extent, Factor, Shape, new_sizes, unchanged
from tosalint.transforms.resize.model import sizes_of
from tosalint.transforms.resize.padding import Sliding, pads_for, spans, uneven_pads
from tosalint.transforms.resize.propagation import Propagation
from tosalint.transforms.resize.readings import Reading
from tosalint.transforms.resize.refusal import RefusalError, UnknownError

_USUAL_KERNEL = 2


def _parts(run: Propagation, op: Op) -> tuple[Extent, Shape, Extent]:
    """The batch, the input's spatial dims, and the output's channels."""
    batch, *spatial, channels = run.shape(op.operands[0])
    if run.job.is_batch and any(extent.changes for extent in spatial):
        raise run.mixing(op, "slides over the batch")
    operands = run.model.sites[op].operand_index
    if (weight := operands.get("weight", operands.get("weight_data"))) is None:
        return batch, tuple(spatial), channels
    is_depthwise = "M" in run.model.sites[op].letters
    run.contract(op, "the channels", channels, weight, -2 if is_depthwise else -1)
    return batch, tuple(spatial), Extent.of(sizes_of(op.results[0])[-1])


def _words(run: Propagation, op: Op) -> list[str]:
    return [axis.word for axis in run.model.sites[op].axes]


def window(run: Propagation, op: Op) -> Shape:
    batch, spatial, channels = _parts(run, op)
    sliding, old_sizes = run.job.padding_style.ops[op], sizes_of(op.results[0])[1:-1]
    if any(e.changes for e in spatial) and _follows_input(run, op, sliding, spatial):
        return batch, *_adaptive_pool(run, op, sliding, spatial), channels
    pads, outputs, flat, kept = _new_pads(run, op, sliding, spatial), [], [], []
    for index, (old, extent) in enumerate(zip(sliding.windows, spatial, strict=True)):
        before, end = pads.get(index, (old.before, max(old.after, 0)))
        after, cut = pad_and_cut(end)
        new = old._replace(size=extent.new - cut, before=before, after=after)
        flat += [before, after]
        kept.append(new.size)
        size = positions(steps_of(new))
        if old.stride == 1 and old_sizes[index] == extent.old:
            outputs.append(extent)
        else:
            overhang = max(old_sizes[index] - extent.old, 0)
            factor = Factor(old_sizes[index], size, overhang=overhang)
            outputs.append(Extent.single(factor))
    is_changed = run.rewriter.update(op, pad=flat)
    if is_cut := tuple(kept) != new_sizes(spatial):
        for position in run.model.data(op):
            value = op.operands[position]
            dims = batch.new, *kept, run.shape(value)[-1].new
            run.rewriter.set_operand(
                op, position, run.rewriter.before(op).slice(value, (0,) * len(dims), dims)
            )
    if is_changed or is_cut:
        run.rewriter.note("fitted the pads or the input of a window to its stride", op)
    return batch, *outputs, channels


def _new_pads(run: Propagation, op: Op, sliding: Sliding, spatial: Shape) -> dict[int, Pads]:
    """For each axis that changes."""
    changing = {n: (sliding.windows[n], e.new) for n, e in enumerate(spatial) if e.changes}

    def under(reading: Reading | None) -> tuple[Pads | None, ...]:
        return tuple(_pads(op, reading, *axis) for axis in changing.values())

    reader, padding_style = run.reader, run.job.padding_style
    order = -1 if sliding.layer in padding_style.rounding_up else 1
    roundings = {r: under(r) for r in readings.ROUNDING.readings[::order] if r in sliding.readings}
    answer = reader.answer(readings.ROUNDING, op, roundings)
    symmetric = {roundings[answer]} if answer else set(roundings.values())
    kinds = {
        kind: symmetric if kind == readings.SYMMETRIC else {under(kind)}
        for kind in padding_style.paddings(sliding)
    }
    reading = reader.ask(readings.PADDING, op, kinds) if kinds else None
    if reading == readings.SYMMETRIC:
        reading = reader.ask(readings.ROUNDING, op, roundings)
    found = {}
    for (index, (old, size)), pads in zip(changing.items(), under(reading), strict=True):
        if pads is None:
            word = _words(run, op)[index]
            raise RefusalError(
                op, f"would get {word} {size}, too small for its kernel {old.kernel}"
            )
        found[index] = pads
    return found


def _pads(op: Op, reading: Reading | None, old: Window[int], size: int) -> Pads | None:
    if reading and old.stride > 1:
        return pads_for(reading, old, size)
    first, *others = uneven_pads(old, size)
    if any(other != first for other in others):
        message = (
            f"has the pads {old.before} and {max(old.after, 0)}, which are neither symmetric nor "
            "SAME, so the end pad that the exporter may have shortened is not known"
        )
        raise UnknownError(op, message)
    return first


def _may_be_adaptive(sliding: Sliding) -> bool:
    """Whether a pool cuts its input into equal parts, larger than layers usually ask for."""
    is_tiling = all(w.kernel == w.stride and w.before == w.after == 0 for w in sliding.windows)
    is_large = any(window.kernel > _USUAL_KERNEL for window in sliding.windows)
    return sliding.is_pool and is_tiling and is_large


def _follows_input(run: Propagation, op: Op, sliding: Sliding, spatial: Shape) -> bool:
    """Whether a pool's kernel grows with its input."""
    if sliding.covers_input:
        offered = readings.GLOBAL, readings.KERNEL
        if sliding.layer in run.job.padding_style.partial_layers:  # the last of several like pools
            return run.reader.choose(readings.WHOLE_POOL, op, *offered[::-1]) == readings.GLOBAL
        pairs = zip(sliding.windows, spatial, strict=True)
        if all(extent.new <= old.kernel for old, extent in pairs if spans(old)):
            return True  # a fixed kernel takes it all too, or fails
        return run.reader.choose(readings.WHOLE_POOL, op, *offered) == readings.GLOBAL
    if "acc_type" not in op.attributes or not _may_be_adaptive(sliding):
        return False
    offered = readings.KERNEL, readings.ADAPTIVE
    return run.reader.choose(readings.TILING_POOL, op, *offered) == readings.ADAPTIVE


def _adaptive_pool(run: Propagation, op: Op, sliding: Sliding, spatial: Shape) -> Shape:
    kernel, stride, outputs = [], [], []
    for old, extent in zip(sliding.windows, spatial, strict=True):
        count = old.size // old.kernel
        if old.kernel > 1 and extent.new % count:
            message = f"would cut {extent.new} rows into {count} uneven parts, which no pool does"
            run.put_off(UnknownError(op, message))
        kernel.append(max(extent.new // count, 1) if old.kernel > 1 else 1)
        stride.append(kernel[-1] if min(old.kernel, old.stride) > 1 else old.stride)
        outputs.append(Extent.of(count) if old.kernel > 1 else extent)
    if run.rewriter.update(op, kernel=kernel):
        run.rewriter.update(op, stride=stride)
        run.rewriter.note("changed the kernel of a pool with its input", op)
    return tuple(outputs)


def transposed_window(run: Propagation, op: Op) -> Shape:
    batch, spatial, channels = _parts(run, op)
    outputs = list(unchanged(sizes_of(op.results[0])[1:-1]))
    for index, (axis, extent) in enumerate(zip(run.model.sites[op].axes, spatial, strict=True)):
        size = resolve(axis.window._replace(size=extent.new).transposed_size())
        kernel = resolve(axis.window.kernel)
        assert isinstance(size, int) and isinstance(kernel, int)
        if size < 1:
            raise RefusalError(op, f"would have an output {axis.word} of {size}")
        outputs[index] = Extent.single(Factor(outputs[index].old, size, overhang=kernel))
    return batch, *outputs, channels
