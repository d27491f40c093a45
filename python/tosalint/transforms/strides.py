"""Makes windows round as their framework did where a stride leaves a remainder."""

from collections.abc import Sequence
from typing import NamedTuple

from tosalint.analysis.findings import Finding
from tosalint.analysis.frames import by_owner, common, reachable
from tosalint.analysis.influence import deciding
from tosalint.analysis.result import Result
from tosalint.analysis.walker import analyse
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError
from tosalint.graph.attributes import Integers
from tosalint.graph.ops import MODULE, Op, Value
from tosalint.graph.patch import Patch
from tosalint.graph.types import Dims, TensorType
from tosalint.rules.core.facts import sizes_in
from tosalint.rules.core.site import Site
from tosalint.rules.core.spatial import Edit
from tosalint.rules.tosa.stride_repair import (
    FLOOR,
    SAME,
    in_mode,
    left_over,
    may_be_same,
    stated_mode,
)
from tosalint.solver.solver import causes_of
from tosalint.transforms.wildcards import joined_shape

PADDINGS = {"same": SAME, "fixed": FLOOR}
_TENSORFLOW_MARKS = ("tf.", "tfl.", "tf_saved_model.")


class Repair(NamedTuple):
    site: Site
    edit: Edit


class Plan(NamedTuple):
    repairs: list[Repair]
    questions: list[Finding]
    """If there are any, the repairs are a guess."""


def check_padding(padding: str | None) -> str | None:
    if padding not in (None, *PADDINGS):
        raise RequestError(f"padding is '{padding}', but must be same or fixed")
    return padding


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


def plan_repairs(plain: Result, padding: str | None = None) -> Plan:
    """A repair for each op whose rounding the rest of the model does not contradict."""
    if not plain.errors:
        return Plan([], [])
    root, registry = plain.root, plain.registry
    repairable, attempted = dict.fromkeys(root.walk(), PADDINGS[padding or "fixed"]), set[Op]()
    must_ask, questions = padding is None and _is_from_tensorflow(root), list[Finding]()

    def note_attempt(op: Op, _: object, site: Site | None) -> None:
        attempted.update([op] if site and site.repair else [])

    while True:
        options = plain.options._replace(
            detailed=True, repairable=repairable, observer=note_attempt
        )
        analysis = analyse(root, registry, options)
        edits = _edits(analysis)
        if must_ask and not questions:
            questions = [_question(site) for site, _ in edits if _is_ambiguous(site)]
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
            return Plan(sorted(repairs, key=lambda repair: repair.site.op.number), questions)
        # The sizes after these are unknown again, so plan afresh.
        repairable = {op: mode for op, mode in repairable.items() if op not in doubtful}


def _is_from_tensorflow(root: Op) -> bool:
    frames = (op for op in root.walk() if op.is_function or op.name == MODULE)
    return any(name.startswith(_TENSORFLOW_MARKS) for op in frames for name in op.attributes)


def _is_ambiguous(site: Site) -> bool:
    if stated_mode(site.op) or not may_be_same(site, site.axes):
        return False
    same = in_mode(site, site.axes, SAME)
    return same is not None and site.repair is not None and same.edit != site.repair.edit


def _question(site: Site) -> Finding:
    message = "may have TensorFlow's SAME padding or fixed pads, which differ at this size"
    repairs = ((word, in_mode(site, site.axes, mode)) for word, mode in PADDINGS.items())
    details = [f"{word}: {repair.edit}" for word, repair in repairs if repair]
    help = (
        "say which with --padding=same or --padding=fixed (as for VALID) of `tosalint fix`; "
        'for one op alone, give it the attribute padding = "SAME" or "EXPLICIT"'
    )
    return Finding(site.op, Code.STRIDE_REMAINDER, message, details, help=help)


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
        # With the rounding open, a size hangs on all windows before it, so most are left alone.
        dims = enumerate(sizes_in(site.facts[0]))
        uneven = {n for n, axis in enumerate(site.axes, 1) if left_over(axis)}
        restricted = {n for n, dim in dims if n not in uneven and causes_of([dim])}
        if restricted and (other := others.get(site.op)):
            ours, theirs = (
                causes_of(dim for n, dim in enumerate(sizes_in(s.facts[0])) if n in restricted)
                for s in (site, other)
            )
            if ops := {op for op in ours if isinstance(op, Op) and op not in theirs}:
                found[site.op] = ops
    return found
