"""Plans the stride repairs as plain descriptions, which text and IR can both carry out."""

from collections.abc import Sequence
from typing import NamedTuple

from tosalint.analysis.frames import by_owner, reachable
from tosalint.analysis.walker import Analysis, Options
from tosalint.graph.ops import Op
from tosalint.graph.types import Dims, ShapeType
from tosalint.rules.site import Site
from tosalint.rules.stride_repair import Edit


class Existing(NamedTuple):
    """An operand of the window op, as it was."""

    position: int


class NewOp(NamedTuple):
    """An op to insert before the window op. An int refers to an earlier one."""

    name: str
    operands: tuple[int | Existing, ...]
    attributes: dict[str, str]
    result: ShapeType | Dims
    """A tensor has the element type and encoding of the first operand."""


class Repair:
    def __init__(self, site: Site, edit: Edit) -> None:
        self.op = site.op
        self.summary = str(edit)
        self.new_ops: list[NewOp] = []
        self.operands: dict[int, int] = {}
        """Which new op replaces the operand at a position."""
        self.pad: str | None = None
        """The new value of the pad attribute."""
        if edit.pad and edit.pad_is_operand:
            self.operands[site.operand_index["pad"]] = self._constant(edit.pad)
        elif edit.pad:
            self.pad = f"array<i64: {', '.join(map(str, edit.pad))}>"
        if any(edit.cuts):
            start = self._constant([0] * len(edit.kept[0]))
            for position, dims in enumerate(edit.kept):  # the input and its scale come first
                operands = (Existing(position), start, self._size(position, dims, edit.cuts))
                self.operands[position] = self._add("tosa.slice", operands, {}, dims)

    def _add(
        self,
        name: str,
        operands: Sequence[int | Existing],
        attributes: dict[str, str],
        result: ShapeType | Dims,
    ) -> int:
        self.new_ops.append(NewOp(name, tuple(operands), attributes, result))
        return len(self.new_ops) - 1

    def _constant(self, values: Sequence[int]) -> int:
        dense = f"dense<{list(values)}> : tensor<{len(values)}xindex>"
        return self._add("tosa.const_shape", (), {"values": dense}, ShapeType(len(values)))

    def _size(self, position: int, dims: Dims, cuts: Sequence[int]) -> int:
        cuts, shape = (0, *cuts, 0), ShapeType(len(dims))
        if all(dim is not None or not cut for dim, cut in zip(dims, cuts, strict=True)):
            return self._constant([dim or -1 for dim in dims])
        # A size of -1 runs to the end, so a cut from a dynamic dim has to be computed.
        whole = [
            self._add("tosa.dim", [Existing(position)], {"axis": f"{axis} : i32"}, ShapeType(1))
            for axis in range(len(dims))
        ]
        joined = self._add("tosa.concat_shape", whole, {}, shape)
        return self._add("tosa.sub_shape", [joined, self._constant(cuts)], {}, shape)


def plan_repairs(root: Op, partial: bool = False) -> list[Repair]:
    """A repair for each op that needs the same one however its function is called."""
    analysis = Analysis(root, Options(partial, detailed=True, repairing=True))
    repairs = []
    for frames in by_owner(reachable(analysis.roots)).values():
        for op, site in frames[0].sites.items():
            others = [frame.sites.get(op) for frame in frames]
            edits = {other and other.repair and other.repair.edit for other in others}
            if site.repair and len(edits) == 1:
                repairs.append(Repair(site, site.repair.edit))
    return sorted(repairs, key=lambda repair: repair.op.number)
