"""Sorts the requested shapes into what is dynamic, what is the batch, and all other dims."""

from collections.abc import Mapping
from typing import NamedTuple

from tosalint.analysis.entry import given_arguments
from tosalint.diagnostics.errors import RequestError
from tosalint.graph.ops import Op
from tosalint.graph.types import Dims, TensorType, dims_of, spell_dims
from tosalint.transforms.resize.model import Sizes

_TRIAL_BATCH = 2
"""A dynamic batch that stays so is fixed to this meanwhile: the least at which samples can mix."""


class Plan(NamedTuple):
    old: dict[int, Sizes]
    """The shapes of the tensor arguments, with a size for each dynamic dim."""
    sized: dict[int, Sizes]
    """The same with all new dims but the batch."""
    batched: list[int]
    """The arguments whose batch changes."""
    batch: int | None

    @property
    def old_batch(self) -> int:
        return self.old[self.batched[0]][0]

    def at_batch(self, batch: int) -> dict[int, Sizes]:
        return {index: (batch, *self.sized[index][1:]) for index in self.batched}


def changes_static_dim(function: Op, shapes: Mapping[int, Dims]) -> bool:
    """Raises RequestError for an argument that has no shape."""
    arguments = next(function.blocks()).arguments
    return bool(given_arguments(function, shapes)[1]) or any(
        new is None and old is not None
        for index, dims in shapes.items()
        for old, new in zip(dims_of(arguments[index].type) or (), dims, strict=False)
    )


def planned(function: Op, shapes: Mapping[int, Dims]) -> Plan:
    """Raises RequestError."""
    old: dict[int, Sizes] = {}
    new: dict[int, Dims] = {}
    for index, value in enumerate(next(function.blocks()).arguments):
        if not isinstance(value.type, TensorType):
            continue
        dims = shapes.get(index, value.type.dims)
        written = dims if value.type.dims is None else value.type.dims
        if dims is None or written is None or None in dims[1:]:
            raise RequestError(
                f"argument {index} would be tensor<{spell_dims(dims)}{value.type.element}>, "
                "but only its batch, dim 0, can be dynamic; give it the other sizes"
            )
        if dims[:1] == (None,) and not any(given[:1] == (None,) for given in shapes.values()):
            raise RequestError(f"argument {index} is {value.type}; give it a shape too")
        if len(dims) != len(written):
            raise RequestError(
                f"argument {index} is {value.type}, so its shape must have {len(written)} sizes, "
                f"not {len(dims)}"
            )
        pairs = zip(written, dims, strict=True)
        old[index] = tuple(before or after or _TRIAL_BATCH for before, after in pairs)
        new[index] = dims
    batched = [
        index for index in old if old[index][:1] != new[index][:1] and _has_batch(index, old, new)
    ]
    if len(batches := {(old[index][0], new[index][0]) for index in batched}) > 1:
        found = ", ".join(f"{old[n][0]} to {new[n][0] or '?'} in argument {n}" for n in batched)
        raise RequestError(f"the batch must change alike in all arguments, but goes from {found}")
    sized = {
        index: tuple(
            size or 0 for size in (old[index][:1] + dims[1:] if index in batched else dims)
        )
        for index, dims in new.items()
    }
    return Plan(old, sized, batched, batches.pop()[1] if batches else None)


def _has_batch(index: int, old: Mapping[int, Sizes], new: Mapping[int, Dims]) -> bool:
    """Dim 0 of a mask, say, changes as a later dim does, and is unlike the first argument's."""
    later = {pair for n in old for pair in zip(old[n][1:], new[n][1:], strict=True)}
    first = next(sizes[0] for sizes in old.values() if sizes)
    return old[index][0] == first or (old[index][0], new[index][0]) not in later
