"""Makes windows round down where a stride leaves a remainder."""

from collections.abc import Sequence
from typing import NamedTuple

from tosalint.analysis.frames import by_owner, common, reachable
from tosalint.analysis.influence import deciding
from tosalint.analysis.result import Result
from tosalint.analysis.walker import analyse
from tosalint.features.reshaping import joined_shape
from tosalint.graph.attributes import Integers
from tosalint.graph.ops import Op, Value
from tosalint.graph.patch import Patch
from tosalint.graph.types import Dims, TensorType
from tosalint.rules.facts import sizes_in
from tosalint.rules.site import Site
from tosalint.rules.spatial import Edit
from tosalint.rules.tosa.stride_repair import left_over
from tosalint.solver.solver import causes_of


class Repair(NamedTuple):
    site: Site
    edit: Edit


def repaired(root: Op, repairs: Sequence[Repair]) -> Patch:
    patch = Patch(root)
    for site, edit in repairs:
        op = site.op
        if edit.pad and edit.pad_is_operand:
            patch.set_operand(op, site.operand_index["pad"], patch.shape(op, edit.pad))
        elif edit.pad:
            patch.set_attributes(op, pad=Integers(edit.pad, 64))
        if any(edit.cuts):
            start = patch.shape(op, [0] * len(edit.kept[0]))
            for position, dims in enumerate(edit.kept):  # the input and its scale come first
                value = op.operands[position]
                assert isinstance(value.type, TensorType)
                operands = (value, start, _size(patch, op, value, dims, (0, *edit.cuts, 0)))
                kept = patch.insert(op, "tosa.slice", operands, value.type.with_dims(dims))
                patch.set_operand(op, position, kept)
    return patch


def _size(patch: Patch, op: Op, value: Value, dims: Dims, cuts: Sequence[int]) -> Value:
    if all(dim is not None or not cut for dim, cut in zip(dims, cuts, strict=True)):
        return patch.shape(op, [dim or -1 for dim in dims])
    # A size of -1 runs to the end, so a cut from a dynamic dim has to be computed.
    joined = joined_shape(patch, op, [(value, axis) for axis in range(len(dims))])
    return patch.insert(op, "tosa.sub_shape", [joined, patch.shape(op, cuts)], joined.type)


def plan_repairs(plain: Result) -> list[Repair]:
    """A repair for each op where floor mode is the one thing that the model can mean."""
    if not plain.errors:
        return []
    root, registry = plain.root, plain.registry
    repairable, attempted = set(root.walk()), set[Op]()

    def note_attempt(op: Op, _: object, site: Site | None) -> None:
        attempted.update([op] if site and site.repair else [])

    while True:
        options = plain.options._replace(
            detailed=True, repairable=repairable, observer=note_attempt
        )
        analysis = analyse(root, registry, options)
        edits = _edits(analysis)
        doubtful = {site.op for site, edit in edits if edit is None}
        # An error that goes away when the rounding is left open speaks against floor mode.
        either = analyse(root, registry, options._replace(rounding_open=True, observer=None))
        regardless = {finding[:2] for finding in either.errors}
        failing = [
            f.op for f in analysis.errors if f[:2] not in regardless and f.op not in attempted
        ]
        doubtful |= {site.op for site, _ in edits} & deciding(analysis, failing)
        # So does a later op that, for this rounding alone, restricts a size such as the batch.
        narrowed = _narrowed([site for site, _ in edits], either)
        doubtful |= narrowed.keys() & deciding(analysis, set().union(*narrowed.values()))
        if not doubtful:
            repairs = [Repair(site, edit) for site, edit in edits if edit]
            return sorted(repairs, key=lambda repair: repair.site.op.number)
        repairable -= doubtful  # the sizes after these are unknown again, so plan afresh


def _edits(analysis: Result) -> list[tuple[Site, Edit | None]]:
    """Each repaired op, with the edit that serves all calls of its function if there is one."""
    found: list[tuple[Site, Edit | None]] = []
    for frames in by_owner(reachable(analysis.roots)).values():
        sites = {
            op: site
            for frame in frames
            for op, site in frame.sites.items()
            if site.repair and not site.violations
        }
        for op, site in sites.items():
            each = [frame.sites.get(op) for frame in frames]
            edits = [
                other.repair.edit
                for other in each
                if other and other.repair and not other.violations
            ]
            if len(edits) == len(frames) and len({(edit.pad, edit.cuts) for edit in edits}) == 1:
                kept = zip(*(edit.kept for edit in edits), strict=True)
                found.append((site, edits[0]._replace(kept=tuple(common(k) or () for k in kept))))
            else:
                found.append((site, None))
    return found


def _narrowed(sites: Sequence[Site], either: Result) -> dict[Op, set[Op]]:
    """For repaired ops: who restricts their other dims, but would not with the rounding open."""
    others = {op: site for frame in reachable(either.roots) for op, site in frame.sites.items()}
    found = {}
    for site in sites:
        if other := others.get(site.op):
            uneven = {n for n, axis in enumerate(other.axes, 1) if left_over(axis)}
            ours, theirs = (
                causes_of(dim for n, dim in enumerate(sizes_in(s.facts[0])) if n not in uneven)
                for s in (site, other)
            )
            if ops := {op for op in ours if isinstance(op, Op) and op not in theirs}:
                found[site.op] = ops
    return found
