"""How the framework padded each window, as far as the old sizes show it.

TOSA needs strides that divide exactly, so an exporter shortens the end pad, or slices the input.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

from tosalint.features.resize.model import Model, sizes_of
from tosalint.features.resize.request import Choices, QuestionError, RefusalError
from tosalint.graph.ops import Op, Value
from tosalint.rules.tosa.axes import is_pool
from tosalint.shapes.frameworks import tosa_window
from tosalint.shapes.window import Window
from tosalint.solver.forms import resolve

Pads = tuple[int, int]
"""Before and after; a negative second one cuts rows off the input."""

FLOOR, CEIL, SAME = "floor", "ceil", "same"
"""The readings of a window. The first two pad both ends alike."""
_TENSORFLOW_MARKS = ("tf.entry_function", "tf_saved_model.exported_names")


@lru_cache(maxsize=4096)
def rounded(window: Window[int], ceil: bool = False) -> Pads | None:
    """None if no window fits."""
    size, kernel, stride, dilation, *pads = window
    lists = (1, size, 1), [kernel], [stride], [dilation], pads
    try:
        found = tosa_window(*lists, ceil=ceil, drop_last_in_padding=ceil)
    except ValueError:
        return None
    kept = found.slice_size[1] if found.slice_size else size
    return found.pad[0], found.pad[1] - size + (kept or 0)


def pads_for(reading: str, window: Window[int], size: int) -> Pads | None:
    if reading != SAME:
        return rounded(window._replace(size=size, after=window.before), reading == CEIL)
    steps = (size - 1) // window.stride
    total = steps * window.stride - window._replace(size=size, before=0, after=0).span()
    return max(total, 0) // 2, total - max(total, 0) // 2


class Sliding(NamedTuple):
    """A window op as the framework had it."""

    windows: list[Window[int]]
    """With the sizes before any cut, which shows as a negative end pad."""
    readings: frozenset[str]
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


class Survey:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._is_tensorflow = any(mark in model.function.attributes for mark in _TENSORFLOW_MARKS)
        self._paths: dict[tuple[Op, int], set[Op]] = defaultdict(set)
        """For each slice or pad that the exporter has fitted to a stride: the ops up to there."""
        self.ops = {op: self._read(op) for op in model.ops if model.kind(op) == "window"}
        strided = [found for found in self.ops.values() if found.is_strided]
        shown = {"same" for found in strided if found.readings == {SAME}}
        if not self._is_tensorflow:  # there, such pads are a padding layer that was folded in
            shown |= {
                "symmetric"
                for found in strided
                if found.readings and SAME not in found.readings and found.is_padded
            }
        self._framework = shown.pop() if len(shown) == 1 else None
        self._pools: dict[tuple[object, ...], set[str]] = defaultdict(set)
        for found in strided:
            readings = found.readings - ({SAME} if self._framework == "symmetric" else set())
            if found.is_pool and len(readings) == 1:
                self._pools[found.layer] |= readings

    def is_fitted(self, op: Op, axis: int) -> bool:
        """Whether the end of this axis of a slice or pad is the exporter's work."""
        if (path := self._paths.get((op, axis))) is None:
            return False
        users = self._model.users
        inner = (step for step in path if step not in self.ops)
        if any(user not in path for step in inner for user in users[step.results[0]]):
            raise RefusalError(op, f"fits dim {axis} to a window's stride, but has other users too")
        return True

    def _read(self, op: Op) -> Sliding:
        site, windows, has_pad_op = self._model.sites[op], [], False
        for index, axis in enumerate(site.axes, 1):
            fields = [size for size in map(resolve, axis.window) if isinstance(size, int)]
            if len(fields) < len(axis.window):
                raise RefusalError(op, "has a window that is only known when the model runs")
            cut, is_padded = self._cut(op, index, window := Window(*fields))
            windows.append(window._replace(size=window.size + cut, after=window.after - cut))
            has_pad_op |= is_padded

        def fits(reading: str) -> bool:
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

    def reading(self, op: Op, choices: Choices) -> tuple[str, str]:
        """For an op whose readings differ at the new size: the one to take, and the assumption."""
        found = self.ops[op]
        readings, alike = set(found.readings), self._pools.get(found.layer, set())
        if SAME in readings:
            if self._framework == "symmetric" or (self._framework and found.is_padded):
                padding, why = self._framework, "as other windows of the model show"
            elif len(alike) == 1:
                padding, why = "same" if SAME in alike else "symmetric", "as like pools show"
            elif choices.padding:
                padding, why = choices.padding, "as asked"
            else:
                raise _either_padding(op, found)
            if padding == "same":
                return SAME, f"assumed TensorFlow's SAME padding, {why}"
            if len(readings := readings - {SAME}) == 1:
                kind = "symmetric padding" if found.is_padded else "no padding (VALID)"
                return readings.pop(), f"assumed {kind}, {why}"
        shown = alike - {SAME}
        if len(shown) == 1:
            reading = min(shown)
            return reading, f"assumed {reading} mode, as like pools show"
        if choices.rounding:
            return choices.rounding, f"assumed {choices.rounding} mode, as asked"
        if any(CEIL in readings for readings in self._pools.values()):
            message = "may round down or up, as another pool does; the two differ at the new size"
            raise QuestionError(op, message, "say which with --pooling=floor or --pooling=ceil")
        return FLOOR, "assumed that pools round down; if they round up, use --pooling=ceil"


def _either_padding(op: Op, found: Sliding) -> QuestionError:
    other = "symmetric padding" if found.is_padded else "no padding (VALID)"
    message = f"fits both TensorFlow's SAME and {other}, which differ at the new size"
    return QuestionError(op, message, "say which with --padding=same or --padding=symmetric")


def uneven_pads(window: Window[int], size: int) -> Sequence[Pads | None]:
    """For pads that fit no reading: what each end pad gives that the exporter may have had."""
    ends = range(max(window.after, 0), window.after + window.stride)
    return [rounded(window._replace(size=size, after=after)) for after in ends]
