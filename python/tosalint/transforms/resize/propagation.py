"""One run through a model with new sizes: the shape of each value, and where dims must agree."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tosalint.analysis.findings import Remark
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op, Value
from tosalint.transforms.resize import constants
from tosalint.transforms.resize.extents import (
    Extent,
    Factor,
    Origin,
    Shape,
    new_sizes,
    regrouped,
    unchanged,
)
from tosalint.transforms.resize.model import Model, sizes_of
from tosalint.transforms.resize.padding import PaddingStyle
from tosalint.transforms.resize.readings import Reader
from tosalint.transforms.resize.refusal import EXPORT_AGAIN, RefusalError, UnknownError
from tosalint.transforms.resize.scans import Step


class Job(NamedTuple):
    model: Model
    padding_style: PaddingStyle
    scans: Mapping[Op, Step]
    reader: Reader
    is_batch: bool = False
    """Whether the one factor that changes is the batch, whose samples must not mix."""


def _cannot_split(_factor: Factor, _major: int) -> None:
    return None


class Propagation:
    def __init__(self, job: Job, wanted_sizes: dict[Origin, Extent]) -> None:
        self.job, self.model, self.rewriter = job, job.model, job.model.rewriter()
        self.wanted_sizes = wanted_sizes
        """What earlier runs have found the open sizes to be."""
        self.new_wanted_sizes: dict[Origin, Extent] = {}
        self.reader = job.reader
        self.unknown: UnknownError | None = None
        self.unproved: dict[Origin, RefusalError] = {}
        """The open sizes that cannot stay as they are."""
        self.unmet: dict[Origin, int] = {}
        """The open sizes that no other dim has confirmed."""
        self.changing_sizes: set[int] = set()
        self.positions: dict[Value, int] = {}
        """The constants that count along a changing dim, with their last position."""
        self.gains: dict[Op, tuple[int, int]] = {}
        """For each tosa.resize, the product of its numerators, old and new."""
        self._shapes: dict[Value, Shape] = {}
        self._constants: dict[tuple[Op, int], Shape] = {}

    def define(self, value: Value, shape: Shape, op: Op) -> None:
        changing = [factor for extent in shape for factor in extent.factors if factor.changes]
        if self.job.is_batch and len(changing) > 1:
            raise self.mixing(op, "pairs each sample with the others")
        grown = next((f for f in changing if f.old == 1 < f.new and not f.is_restored), None)
        if grown:
            message = (
                f"has a dim of 1 that would become {grown.new}; exporters drop the ops on such a "
                "dim, so the model no longer says what to do along it"
            )
            help = "export the model at a size where that dim is larger than 1"
            self.put_off(UnknownError(op, message, help))
        self.changing_sizes.update(factor.old for factor in changing)
        self.changing_sizes.update(extent.old for extent in shape if extent.changes)
        self._shapes[value] = shape
        self.rewriter.set_dims(value, new_sizes(shape))

    def put_off(self, refusal: UnknownError) -> None:
        """Go on while readings are at stake, as a later op may rule them out."""
        if all(fork.is_answered for fork in self.reader.forks.values()):
            raise refusal
        self.unknown = self.unknown or refusal

    def shape(self, value: Value) -> Shape:
        return self._shapes[value] if value in self._shapes else unchanged(sizes_of(value))

    def changes(self, value: Value) -> bool:
        return any(extent.changes for extent in self._shapes.get(value, ()))

    def open(self, origin: Origin, size: int) -> Extent:
        """A size that is written in the model, or what it has been found to stand for."""
        return self.wanted_sizes.get(origin) or Extent.single(Factor(size, size, origin=origin))

    def operand(self, op: Op, position: int = 0) -> Shape:
        """A constant's dims are open, and each user gets a constant of its own if they change."""
        value = op.operands[position]
        if (elements := constant_of(value)) is None:
            return self.shape(value)
        if (op, position) not in self._constants:
            sizes = enumerate(sizes_of(value))
            shape = tuple(self.open(Origin(op, axis, position), size) for axis, size in sizes)
            self._constants[op, position] = shape
            if any(extent.changes for extent in shape):
                values = constants.stretched(elements, shape, self.job.is_batch)
                if values is None:
                    raise _baked_in(op, value, new_sizes(shape))
                new = self.rewriter.before(op).const_like(value, new_sizes(shape), values)
                self.rewriter.set_operand(op, position, new)
                self.rewriter.note("extended the pattern of a constant to the new size", op)
                if constants.is_positions(elements):
                    self.positions[new] = int(values[-1])
        return self._constants[op, position]

    def mixing(self, op: Op, how: str) -> RefusalError:
        help = "if the samples are meant to be independent, export the model with batch 1"
        return RefusalError(op, f"{how}, so the samples of the batch may mix", help)

    def meet(self, op: Op, what: str, extents: Sequence[Extent]) -> Extent:
        """The one extent of dims that were equal, and must be so again."""
        ranked = sorted(extents, key=lambda e: (not e.changes, e.is_open, -len(e.factors)))
        for other in ranked[1:]:
            self._agree(op, what, ranked[0], other)
        return ranked[0]

    def _agree(self, op: Op, what: str, best: Extent, other: Extent) -> None:
        if other.is_open and best.changes and self._demand(best, other):
            return
        if best.new != other.new:
            sizes = f"{best.new} in one operand and {other.new} in another"
            raise RefusalError(op, f"would get {sizes} for {what}, where both had {best.old}")
        if self.job.is_batch and _rows_of_sample(best) != _rows_of_sample(other):
            raise self.mixing(op, f"has the batch at two places within {what}")
        for one, witness in ((best, other), (other, best)):
            if not any(factor.origin in self.unmet for factor in witness.factors):
                for origin in filter(None, (factor.origin for factor in one.factors)):
                    self.unmet.pop(origin, None)

    def _demand(self, best: Extent, other: Extent) -> bool:
        """Have the open factors of `other` follow in the next run; gives whether any does."""
        pieces = regrouped((best,), [factor.old for factor in other.factors], _cannot_split)
        is_new = False
        for factor, piece in zip(other.factors, pieces or (), strict=False):
            if factor.origin and piece.changes and factor.origin not in self.wanted_sizes:
                before, behind = (Extent.of(size).factors for size in factor.around)
                whole = Extent((*before, *piece.settled().factors, *behind))
                self.new_wanted_sizes.setdefault(factor.origin, whole)
                is_new = True
        return is_new

    def contract(self, op: Op, what: str, extent: Extent, weight: int, axis: int) -> None:
        """A dim that is multiplied with one of another operand, and summed."""
        value = op.operands[weight]
        other = self.shape(value)[axis]
        if self.job.is_batch and (extent.changes or other.changes):
            raise self.mixing(op, "sums over the batch")
        if value in self.model.constants and not other.is_open and extent.new != other.new:
            raise RefusalError(
                op,
                f"would get {extent.new} for {what}, but its weight has {other.new}",
                remarks=made_here(value, "the weight"),
            )
        self.meet(op, what, [extent, other])


def _rows_of_sample(extent: Extent) -> int:
    """How many elements lie between one sample and the next."""
    rows = 1
    for factor in reversed(extent.factors):
        if factor.changes:
            return rows
        rows *= factor.old
    return 0


def made_here(value: Value, name: str) -> list[Remark]:
    maker = value.owner
    return [Remark(maker, f"{name} is made here, as {value.type}")] if isinstance(maker, Op) else []


def _baked_in(op: Op, value: Value, sizes: Sequence[int]) -> RefusalError:
    needed = "x".join(map(str, sizes))
    message = f"has a constant {value.type} that is made for the old size, and would need {needed}"
    help = f"{EXPORT_AGAIN}, or resize it before its constants are folded, as by `simplify`"
    return RefusalError(op, message, help, made_here(value, "the constant"))
