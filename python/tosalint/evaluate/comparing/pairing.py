"""Finds the tensors of the original that have the values of a tensor of the changed graph."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tosalint.evaluate.comparing.fingerprint import Sketch
from tosalint.evaluate.comparing.trace import Tensor
from tosalint.evaluate.tolerance import Tolerance
from tosalint.graph.arrays import Array, dtype_of, epsilon_of
from tosalint.graph.types import Element

_MOST_CANDIDATES = 12
"""On either side of a tensor, so that many like tensors do not take quadratic time."""


def coarsest(*elements: Element) -> Element:
    """The float with the fewest digits, or the first if there is no float."""
    floats = [element for element in elements if dtype_of(element).kind == "f"]
    return max(floats, key=epsilon_of, default=elements[0])


class Likeness:
    def __init__(self, tolerance: Tolerance, noise: Sequence[Element]) -> None:
        """`noise` are the types whose rounding reaches every float."""
        self.tolerance, self._noise = tolerance, noise
        self._tolerances: dict[tuple[Tensor, Element], tuple[float, float]] = {}

    def element(self, ours: Element, theirs: Element) -> Element:
        """The type that sets the default tolerance."""
        found = coarsest(ours, theirs)
        return coarsest(found, *self._noise) if dtype_of(found).kind == "f" else found

    def same_values(self, ours: Tensor, theirs: Tensor) -> bool:
        """In any order."""
        sketches = ours.fingerprint.ascending, theirs.fingerprint.ascending
        return self._agree(ours, theirs, *sketches, is_sorted=True)

    def same_order(self, ours: Tensor, theirs: Tensor) -> bool:
        sketches = ours.fingerprint.in_order, theirs.fingerprint.in_order
        return self.same_values(ours, theirs) and self._agree(ours, theirs, *sketches)

    def _agree(
        self, ours: Tensor, theirs: Tensor, got: Sketch, wanted: Sketch, is_sorted: bool = False
    ) -> bool:
        if ours.size != theirs.size or ours.is_float != theirs.is_float:
            return False
        if got.digest == wanted.digest or not ours.is_float:
            return got.digest == wanted.digest
        rtol, atol = self._settled(theirs, ours.element)
        # Most candidates fail at one number, which is much quicker to test.
        last, other = got.samples[-1].item(), wanted.samples[-1].item()
        if abs(last - other) > atol + rtol * abs(other):
            return False
        if not _are_close(got.samples, wanted.samples, rtol, atol):
            return False
        if ours.array is None or theirs.array is None:
            return True
        flat = ours.array.ravel(), theirs.array.ravel()
        one, another = map(np.sort, flat) if is_sorted else flat
        return _are_close(one, another, rtol, atol)

    def _settled(self, theirs: Tensor, ours: Element) -> tuple[float, float]:
        if (theirs, ours) not in self._tolerances:
            typical = theirs.fingerprint.ascending.samples.astype(np.float64)
            element = self.element(ours, theirs.element)
            self._tolerances[theirs, ours] = self.tolerance.settled(typical, element)
        return self._tolerances[theirs, ours]


def _are_close(got: Array, wanted: Array, rtol: float, atol: float) -> bool:
    with np.errstate(all="ignore"):
        return np.allclose(got, wanted.astype(np.float64), rtol, atol, equal_nan=True)


class Partners(NamedTuple):
    in_any_order: Sequence[Tensor]
    in_order: Sequence[Tensor]


def has_same_dims(ours: Tensor, theirs: Tensor) -> bool:
    return [dim for dim in ours.shape if dim != 1] == [dim for dim in theirs.shape if dim != 1]


def _rank(tensor: Tensor) -> tuple[int, bool, float, bytes]:
    """Tensors with close values have close ranks."""
    sketch = tensor.fingerprint.ascending
    if not tensor.is_float:
        return tensor.size, False, 0, sketch.digest
    finite = sketch.samples[np.isfinite(sketch.samples)]
    with np.errstate(over="ignore"):
        return tensor.size, True, float(np.abs(finite).sum(dtype=np.float64)), sketch.digest


class Pairing:
    def __init__(self, original: Sequence[Tensor], likeness: Likeness) -> None:
        self.likeness = likeness
        ranks = {tensor: _rank(tensor) for tensor in original}
        self._original, self._ranks = (
            sorted(original, key=ranks.__getitem__),
            sorted(ranks.values()),
        )
        self._equal = defaultdict[bytes, list[Tensor]](list)
        for tensor in original:
            self._equal[tensor.fingerprint.in_order.digest].append(tensor)
        self._known: dict[Tensor, Partners] = {}

    def _alike(self, tensor: Tensor) -> Iterator[Tensor]:
        place = bisect_left(self._ranks, _rank(tensor))
        near = self._original[max(place - _MOST_CANDIDATES, 0) : place + _MOST_CANDIDATES]
        equal = self._equal.get(tensor.fingerprint.in_order.digest, [])[:_MOST_CANDIDATES]
        for other in dict.fromkeys([*equal, *near]):
            # A small tensor can equal one of the many constants by chance.
            if other.varies >= tensor.varies and self.likeness.same_values(tensor, other):
                yield other

    def partners(self, tensor: Tensor) -> Partners:
        if tensor not in self._known:
            alike = list(self._alike(tensor))
            in_order = [other for other in alike if self.likeness.same_order(tensor, other)]
            self._known[tensor] = Partners(alike, in_order)
        return self._known[tensor]

    def is_new(self, tensor: Tensor) -> bool:
        return not self.partners(tensor).in_any_order

    def is_shuffled(self, tensor: Tensor) -> bool:
        """Whether the original has these values and these dims, but only in another order."""
        alike, in_order = self.partners(tensor)
        return not in_order and any(has_same_dims(tensor, other) for other in alike)

    def is_suspect(self, tensor: Tensor) -> bool:
        return self.is_new(tensor) or self.is_shuffled(tensor)
