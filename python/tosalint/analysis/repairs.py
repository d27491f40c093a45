"""Plans the stride repairs as plain descriptions, which text and IR can both carry out."""

from collections.abc import Sequence
from typing import NamedTuple

from tosalint.analysis.frames import by_owner, common, reachable
from tosalint.analysis.walker import Analysis, Options
from tosalint.graph.attributes import spell_array, spell_indices
from tosalint.graph.ops import Op
from tosalint.graph.types import Dims, ShapeType, TensorType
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
            self.pad = spell_array(edit.pad)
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
        attributes = {"values": spell_indices(values)}
        return self._add("tosa.const_shape", (), attributes, ShapeType(len(values)))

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


def plan_repairs(plain: Analysis) -> list[Repair]:
    """A repair for each op where floor mode is the one thing that the model can mean."""
    if not plain.findings:
        return []
    root, partial = plain.root, plain.options.partial
    repairable, attempted = set(root.walk()), set[Op]()

    def note_attempt(op: Op, _: object, site: Site | None) -> None:
        attempted.update([op] if site and site.repair else [])

    while True:
        options = Options(partial, detailed=True, repairable=repairable, observer=note_attempt)
        analysis = Analysis(root, options)
        edits = _edits(analysis)
        doubtful = {site.op for site, edit in edits if edit is None}
        # An error that goes away when the rounding is left open speaks against floor mode.
        either = Analysis(root, Options(partial, repairable=repairable, rounding_open=True))
        regardless = {(finding.op, finding.code) for finding in either.findings}
        for op, code, *_ in analysis.findings:
            if (op, code) not in regardless and op not in attempted:
                doubtful |= {site.op for site, _ in edits} & _deciding(op)
        if not doubtful:
            repairs = [Repair(site, edit) for site, edit in edits if edit]
            return sorted(repairs, key=lambda repair: repair.op.number)
        repairable -= doubtful  # the sizes after these are unknown again, so plan afresh


def _edits(analysis: Analysis) -> list[tuple[Site, Edit | None]]:
    """Each repaired op, with the edit that serves all calls of its function if there is one."""
    found: list[tuple[Site, Edit | None]] = []
    for frames in by_owner(reachable(analysis.roots)).values():
        sites = {op: site for frame in frames for op, site in frame.sites.items() if site.repair}
        for op, site in sites.items():
            each = [frame.sites.get(op) for frame in frames]
            edits = [other.repair.edit for other in each if other and other.repair]
            if len(edits) == len(frames) and len({(edit.pad, edit.cuts) for edit in edits}) == 1:
                kept = zip(*(edit.kept for edit in edits), strict=True)
                found.append((site, edits[0]._replace(kept=tuple(common(k) or () for k in kept))))
            else:
                found.append((site, None))
    return found


def _deciding(op: Op) -> set[Op]:
    """The ops whose spatial sizes reach this one with no declared type in between."""
    found, stack = set(), [op]
    while stack:
        for value in stack.pop().operands:
            written, maker = value.type, value.owner
            is_open = isinstance(written, TensorType) and None in (written.dims or (1, None))[1:]
            if is_open and isinstance(maker, Op) and maker not in found:
                found.add(maker)
                stack.append(maker)
    return found
