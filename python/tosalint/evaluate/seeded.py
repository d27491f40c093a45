"""Random values that suit the ops that read them, and are the same on every machine."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import inf, prod, sqrt
from typing import NamedTuple
from zlib import crc32

import numpy as np

from tosalint.analysis.frames import reachable
from tosalint.analysis.result import Result
from tosalint.evaluate.inputs import Range
from tosalint.graph.arrays import Array, block_scaled, dtype_of, element_of, held, limits_of
from tosalint.graph.attributes import Elements
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import Element
from tosalint.rules.core.description import Description
from tosalint.rules.core.site import Site
from tosalint.rules.core.value_bounds import Bounds
from tosalint.solver.forms import resolve

_WIDE_INTEGERS = (-100, 100)
"""For types of over 16 bits, whose whole range would overflow the first sum."""
_FAR_INTEGERS, _FAR_FLOATS = (-1000, 1000), (-8.0, 8.0)
"""Beyond the limits of a byte, and the turns of activations such as ReLU6."""
_ROOTS = ("tosa.pow", "tosa.rsqrt", "tosa.log", "tosa.reciprocal")

_Draw = Callable[[Sequence[int], Element, Range, Sequence[int]], Array]


class _Reader(NamedTuple):
    op: Op
    operand: str
    rule: Description
    site: Site


class Seeded:
    def __init__(self, analysis: Result) -> None:
        self._analysis = analysis
        self._weights: dict[Op, Array | None] = {}

    def argument(
        self, value: Value, dims: Sequence[int], ends: Range | None, seed: int, is_extreme: bool
    ) -> Array:
        element, key = element_of(value.type), [seed, value.index]
        assert element is not None
        draw = _with_ends if is_extreme else uniform
        if ends is not None:
            return draw(dims, element, ends, key)
        if dtype_of(element).kind == "f":
            ends = _FAR_FLOATS if is_extreme else (-1.0, 1.0)
        elif element.bits > 16:
            ends = _FAR_INTEGERS if is_extreme else _WIDE_INTEGERS
        ends = self._as_parameter(value, element) or ends or limits_of(element)
        ends = max(ends[0], limits_of(element)[0]), min(ends[1], limits_of(element)[1])
        return self._suited(value, dims, element, ends, key, draw)

    def _as_parameter(self, value: Value, element: Element) -> Range | None:
        """What keeps a zero point legal, and a scale from overflowing or leaving only zeros."""
        readers = list(self._readers(value))
        if any(reader.operand.endswith("_zp") for reader in readers) and not element.is_int(8):
            return 0, 0
        for _, operand, _, site in readers:
            if operand == "multiplier":
                return limits_of(element)[1] // 2, limits_of(element)[1]
            if operand == "shift" and "multiplier" in site:
                return site.element("multiplier").bits - 1, site.element("multiplier").bits + 3
            if operand == "shift":
                return 0, 3
        return None

    def weight(self, op: Op, seed: int) -> Array | None:
        """For a constant or variable whose data is elided."""
        if op not in self._weights:
            self._weights[op] = self._weight(op, seed)
        return self._weights[op]

    def _weight(self, op: Op, seed: int) -> Array | None:
        if (elements := _resource(op)) is None or element_of(elements.type) is None:
            return None
        dims, element = [dim or 0 for dim in elements.type.dims or ()], elements.type.element
        key = [seed, crc32(str(elements.type).encode()), self._ordinals.get(op, op.number)]
        if not op.results:
            return uniform(dims, element, (0, 0), key)
        readers = list(self._readers(op.results[0]))
        ends = self._sensible(readers, elements.count, element)
        values = self._suited(op.results[0], dims, element, ends, key, uniform)
        is_table = any(reader.operand == "table" for reader in readers)
        return np.sort(values) if is_table else values

    def _sensible(self, readers: list[_Reader], count: int, element: Element) -> Range:
        """Such that the activations neither die out nor overflow."""
        if dtype_of(element).kind == "f":
            for _, operand, rule, site in readers:
                outputs = resolve(site.letters.get("OC", site.letters.get("W", 1)))
                if rule.macs and operand in ("weight", "weight_data", "b"):
                    spread = sqrt(3 * (outputs if isinstance(outputs, int) else 1) / count)
                    return -spread, spread
            is_factor = any(r.op.name == "tosa.mul" or self._is_radicand(r.op) for r in readers)
            return (0.5, 1.5) if is_factor or element.name == "f8E8M0FNU" else (-0.1, 0.1)
        least, most = limits_of(element)
        for _, operand, _, site in readers:
            if operand == "multiplier":
                return most // 2, most
            if operand == "shift" and "multiplier" in site:
                return (site.element("multiplier").bits + 7,) * 2
            if operand == "table" and element.bits > 8:
                return 0, 127  # exporters put one byte of a wider function in each such table
            if operand.endswith("_zp") or operand == "shift":
                return 0, 0
        return max(least, -127), min(most, 127)

    def _is_radicand(self, op: Op) -> bool:
        """Also if the op adds an epsilon to a variance first."""
        later = self._readers(op.results[0]) if op.name == "tosa.add" else ()
        return op.name in _ROOTS or any(reader.op.name in _ROOTS for reader in later)

    def _suited(
        self,
        value: Value,
        dims: Sequence[int],
        element: Element,
        ends: Range,
        key: list[int],
        draw: _Draw,
    ) -> Array:
        low, high = ends
        for bounds in self._required_of(value):
            if bounds.is_distinct:
                return held(np.arange(prod(dims)).reshape(dims) % (dims or [1])[-1], element)
            most = bounds.high if isinstance(bounds.high, int | float) else inf
            low, high = max(low, 1 if bounds.is_nonzero else bounds.low), min(high, most)
        return draw(dims, element, (low, high) if low <= high else ends, key)

    def _required_of(self, value: Value) -> Iterator[Bounds]:
        for _, operand, rule, site in self._readers(value):
            yield from (b for b in rule.requires(site) if b.subject == operand and not b.where_zero)

    def _readers(self, value: Value) -> Iterator[_Reader]:
        """The ops that do more with a value than to move or convert it."""
        waiting = [value]
        for moved in waiting:
            for reader in self._uses.get(moved, ()):
                if reader.rule.role in ("view", "conversion") or reader.op.name == "tosa.slice":
                    waiting += reader.op.results
                else:
                    yield reader

    @cached_property
    def _uses(self) -> dict[Value, list[_Reader]]:
        frames, uses = reachable(self._analysis.roots), dict[Value, list[_Reader]]()
        for op, site in {op: site for f in frames for op, site in f.sites.items()}.items():
            if rule := self._analysis.registry.of(op):
                for name, position in site.operand_index.items():
                    uses.setdefault(op.operands[position], []).append(_Reader(op, name, rule, site))
        return uses

    @cached_property
    def _ordinals(self) -> dict[Op, int]:
        """By type and first use, so that a pass may move a constant and leave it its values."""
        seen, ordinals = Counter[str](), {}
        for value in self._uses:
            if isinstance(op := value.owner, Op) and (elements := _resource(op)):
                ordinals[op] = seen[str(elements.type)]
                seen[str(elements.type)] += 1
        return ordinals


def _resource(op: Op) -> Elements | None:
    found = (value for value in op.attributes.values() if isinstance(value, Elements))
    return next((elements for elements in found if elements.is_resource), None)


def _with_ends(dims: Sequence[int], element: Element, ends: Range, key: Sequence[int]) -> Array:
    """Every other integer is at an end of its range, which chance alone would seldom give."""
    values = np.array(uniform(dims, element, ends, key))
    if values.dtype.kind != "f":
        values.flat[::4], values.flat[2::4] = ends
    return values


def uniform(dims: Sequence[int], element: Element, ends: Range, key: Sequence[int]) -> Array:
    """From the generator's raw bits, which unlike its distributions no release of NumPy changes."""
    (low, high), bits = ends, np.random.PCG64(key).random_raw(prod(dims)).reshape(dims)
    if dtype_of(element).kind != "f":
        span = int(high) - int(low) + 1
        offsets = bits % np.uint64(span) if span < 2**64 else bits
        return held(np.add(offsets, np.uint64(int(low) % 2**64)).astype(np.int64), element)
    share = np.asarray(bits >> np.uint64(11)) * 2.0**-53
    values = np.clip(low * (1 - share) + high * share, low, high)
    if element.block:
        return block_scaled(values, element)
    rounded = held(np.asarray(values), element)
    # Rounding can carry a value past an end that the type does not have.
    is_inside = (rounded >= np.float64(low)) & (rounded <= np.float64(high))
    middle = held(np.asarray(low / 2 + high / 2), element)
    return rounded if is_inside.all() else np.where(is_inside, rounded, middle)
