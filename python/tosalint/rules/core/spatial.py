"""What the rule of a window op finds out, for the transforms that build on it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tosalint.diagnostics.text import listed
from tosalint.graph.attributes import spell_array
from tosalint.graph.types import Dims
from tosalint.rules.core.facts import spell_list
from tosalint.shapes.window import Window, positions
from tosalint.solver.forms import Size, divide, resolve
from tosalint.tuples import NamedTuple

if TYPE_CHECKING:
    from tosalint.rules.core.formula import Formula


class Axis(NamedTuple):
    word: str
    input: str
    output: str
    """The letters of the input and output sizes."""
    window: Window[Size]
    names: tuple[str, ...]
    """What each field of the window is called; empty for one that the op does not have."""

    def formula(self) -> Window[Formula]:
        from tosalint.rules.core.formula import ONE, Formula

        fields = zip(self.names, self.window, strict=True)
        return Window(*(Formula.named(name, size) if name else ONE for name, size in fields))


class Edit(NamedTuple):
    """A repair in plain numbers."""

    pad: tuple[int, ...] | None
    """The new pad, if it changes."""
    cuts: tuple[int, ...]
    """The rows to drop from the end of each spatial axis."""
    kept: tuple[Dims, ...]
    """What remains of the input and, for conv2d_block_scaled, of its scale."""
    pad_is_operand: bool

    def __str__(self) -> str:
        steps = []
        if self.pad:
            spelled = spell_list(self.pad) if self.pad_is_operand else spell_array(self.pad)
            steps.append(f"use `pad = {spelled}`")
        if any(self.cuts):
            shape = "x".join("?" if dim is None else str(dim) for dim in self.kept[0])
            steps.append(f"slice the input{' and its scale' * (len(self.kept) > 1)} to {shape}")
        return listed(steps)


class StrideRepair(NamedTuple):
    edit: Edit
    axes: list[Axis]

    def outputs(self) -> list[Size | None]:
        steps = (divide(resolve(a.window.span()), resolve(a.window.stride)) for a in self.axes)
        return [None if count is None else positions(count) for count in steps]
