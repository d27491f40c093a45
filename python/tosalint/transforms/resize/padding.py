"""How the framework padded each window, as far as the old sizes show it.

TOSA needs strides that divide exactly, so an exporter shortens the end pad, or slices the input.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from tosalint.graph.ops import Op, Value
from tosalint.rules.tosa.axes import is_pool
from tosalint.shapes.window import Pads, Window, pads_for_steps, same_pads, steps_of
from tosalint.solver.forms import numbers_of
from tosalint.transforms.resize.model import Model, sizes_of
from tosalint.transforms.resize.readings import CEIL, FIXED, FLOOR, SAME, SYMMETRIC, Reading
from tosalint.transforms.resize.refusal import RefusalError

_TENSORFLOW_MARKS = ("tf.entry_function", "tf_saved_model.exported_names")


def rounded(window: Window[int], ceil: bool = False) -> Pads | None:
    """None if no window fits, or none reaches the input."""
    before, after = pads_for_steps(window, steps := steps_of(window, ceil, drop_last=True))
    return (before, after) if steps >= 0 and window.size + min(after, 0) > 0 else None


def pads_for(reading: Reading, window: Window[int], size: int) -> Pads | None:
    if reading == FIXED:
        return rounded(window._replace(size=size, after=max(window.after, 0)))
    if reading != SAME:
        return rounded(window._replace(size=size, after=window.before), reading == CEIL)
    return same_pads(window._replace(size=size))


class Sliding(NamedTuple):
    """A window op as the framework had it."""

    windows: list[Window[int]]
    """With the sizes before any cut, which shows as a negative end pad."""
    readings: frozenset[Reading]
    """Those that give its pads: SAME, or symmetric pads with FLOOR or CEIL."""
    is_pool: bool
    name: str

    @property
    def layer(self) -> tuple[object, ...]:
        return self.name, *((window.kernel, window.stride) for window in self.windows)

    @property
    def is_strided(self) -> bool:
        return any(window.stride > 1 for window in self.windows)

    @property
    def is_padded(self) -> bool:
        return any(max(window.before, window.after) > 0 for window in self.windows)

    @property
    def covers_input(self) -> bool:
        """Whether each axis of a pool is either left alone or taken whole, and one is whole."""
        others = [window for window in self.windows if not spans(window)]
        is_rest_alone = all(w.kernel == 1 and 1 in (w.stride, w.size) for w in others)
        return self.is_pool and len(others) < len(self.windows) and is_rest_alone


def spans(window: Window[int]) -> bool:
    return window.kernel == window.size > 1 and window.before == window.after == 0


class PaddingStyle:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._is_tensorflow = any(mark in model.function.attributes for mark in _TENSORFLOW_MARKS)
        self._paths: dict[tuple[Op, int], set[Op]] = defaultdict(set)
        """For each slice or pad that the exporter has fitted to a stride: the ops up to there."""
        self.windows_after: dict[tuple[Op, int], Window[int]] = {}
        """For each axis of a pad that leads to a window."""
        self.ops = {op: self._read(op) for op in model.ops if model.kind(op) == "window"}
        strided = [found for found in self.ops.values() if found.is_strided]
        shows_same = any(found.readings == {SAME} for found in strided)
        shows_pytorch = any(f.readings and SAME not in f.readings and f.is_padded for f in strided)
        self._prefers_same = self._is_tensorflow or shows_same
        # In TensorFlow, symmetric pads are a padding layer that was folded in.
        self.may_be_same = self._prefers_same or not shows_pytorch
        self.rounding_up = {f.layer for f in strided if f.readings - {SAME} == {CEIL}}
        self.partial_layers = {f.layer for f in self.ops.values() if not f.covers_input}

    def may_be_one_sided(self, before: int, after: int) -> bool:
        """Darknet's Keras ports pad only the start, which looks like a shortened symmetric pad."""
        return self._is_tensorflow and (before, after) == (1, 0)

    def paddings(self, found: Sliding) -> list[Reading]:
        """The kinds of padding that fit a window, the usual one first."""
        kinds = [SYMMETRIC] if found.readings - {SAME} else []
        if SAME in found.readings and self.may_be_same:
            is_usual = not kinds or (self._prefers_same and found.is_padded)
            kinds.insert(0 if is_usual else 1, SAME)
            return kinds if FLOOR in found.readings else [*kinds, FIXED]
        is_one_sided = any(self.may_be_one_sided(w.before, w.after) for w in found.windows)
        return [*kinds, FIXED] if kinds and is_one_sided else kinds

    def is_fitted(self, op: Op, axis: int) -> bool:
        """Whether the end of this axis of a slice or pad is the exporter's work."""
        if (path := self._paths.get((op, axis))) is None:
            return False
        users = self._model.users
        inner = (step for step in path if step not in self.ops)
        if any(user not in path for step in inner for user in users(step.results[0])):
            raise RefusalError(op, f"fits dim {axis} to a window's stride, but has other users too")
        return True

    def _read(self, op: Op) -> Sliding:
        site, windows, has_pad_op = self._model.sites[op], [], False
        for index, axis in enumerate(site.axes, 1):
            if not (fields := numbers_of(axis.window)):
                raise RefusalError(op, "has a window that is only known when the model runs")
            cut, is_padded = self._cut(op, index, window := Window(*fields))
            for step in self._leading_to(op.operands[0], index):
                if self._model.kind(step[0]) == "pad":
                    self.windows_after[step] = window
            windows.append(window._replace(size=window.size + cut, after=window.after - cut))
            has_pad_op |= is_padded

        def fits(reading: Reading) -> bool:
            chosen = (window for window in windows if window.stride > 1 or reading == SAME)
            return all(pads_for(reading, w, w.size) == (w.before, w.after) for w in chosen)

        possible = [FLOOR, *[SAME] * (not has_pad_op)]
        possible += [CEIL] * (is_pool(site) and not self._is_tensorflow)
        return Sliding(windows, frozenset(filter(fits, possible)), is_pool(site), op.name)

    def _cut(self, user: Op, axis: int, window: Window[int]) -> tuple[int, bool]:
        """The rows that the exporter took off before a window, and whether a pad op leads in."""
        model, cut, path = self._model, 0, [user]
        if window.stride == 1 or window.after:
            return 0, False
        for op, at in self._leading_to(user.operands[0], axis):
            path.append(op)
            if model.kind(op) not in ("slice", "pad"):
                continue
            removed = sizes_of(op.operands[0])[at] - sizes_of(op.results[0])[at]
            if removed > 0:
                if model.entries(op, "start")[at] or cut + removed >= window.stride:
                    break
                cut += removed
                self._paths[op, at].update(path)
            elif removed < 0:
                before, after = model.amounts(op, "padding")[2 * at : 2 * at + 2]
                # Both torch-mlir's average pool and upstream's folding of a slice shorten a pad op.
                is_known = self._is_tensorflow or is_pool(model.sites[user])
                is_short = 0 < before - after < window.stride - cut and not (cut and after)
                if is_known and is_short and 2 * before <= window.kernel * window.dilation:
                    cut += before - after
                    self._paths[op, at].update(path)
                return cut, True
        return cut, False

    def _leading_to(self, value: Value, axis: int) -> Iterator[tuple[Op, int]]:
        """Backwards through the ops that hand an axis on, each with that axis in its result."""
        model = self._model
        for op in model.makers(value):
            kind = model.kind(op)
            if (
                kind not in ("slice", "pad", "transpose", "reshape")
                and model.role(op) != "conversion"
            ):
                return
            yield op, axis
            if kind == "transpose":
                axis = model.entries(op, "perms")[axis]
            elif kind == "reshape":
                before, after = sizes_of(op.operands[0]), sizes_of(op.results[0])
                wanted = prod(after[:axis]), after[axis]
                same = [n for n, size in enumerate(before) if (prod(before[:n]), size) == wanted]
                if not same:
                    return
                axis = same[0]


def uneven_pads(window: Window[int], size: int) -> Sequence[Pads | None]:
    """For pads that fit no reading: what each end pad gives that the exporter may have had."""
    ends = range(max(window.after, 0), window.after + window.stride)
    return [rounded(window._replace(size=size, after=after)) for after in ends]
