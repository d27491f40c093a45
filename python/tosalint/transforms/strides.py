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
from tosalint.graph.exporters import is_from_tensorflow
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import Dims
from tosalint.rewrite.builder import Builder
from tosalint.rewrite.rewriter import Patch, Rewriter
from tosalint.rules.core.facts import sizes_in
from tosalint.rules.core.site import Site
from tosalint.rules.core.spatial import Edit
from tosalint.rules.tosa.stride_repair import (
    PADDINGS,
    in_mode,
    is_ambiguous,
    left_over,
)
from tosalint.solver.solver import causes_of
from tosalint.transforms.checked import Checked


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


def repair_strides(model: Checked, padding: str | None) -> Plan:
    """Changes nothing if the model does not show how it pads. Other errors stay."""
    plan = Plan([], []) if model.document.faults() else plan_repairs(model.result, padding)
    if plan.repairs and not plan.questions:
        model.commit(repaired(model.result, plan.repairs), despite_errors=True)
    return plan


def repaired(result: Result, repairs: Sequence[Repair]) -> Patch:
    rewriter = Rewriter(result.root, result.registry)
    for site, edit in repairs:
        op, new = site.op, rewriter.before(site.op)
        if edit.pad:
            rewriter.update(op, pad=edit.pad)
        for position, dims in enumerate(edit.kept if any(edit.cuts) else ()):
            value, start = op.operands[position], new.shape([0] * len(dims))  # or the input's scale
            kept = new.slice(value, start, _size(new, value, dims, (0, *edit.cuts, 0)))
            rewriter.set_operand(op, position, kept)
    return rewriter.finish()


def _size(new: Builder, value: Value, dims: Dims, cuts: Sequence[int]) -> Value:
    pairs = list(zip(dims, cuts, strict=True))
    if all(dim or not cut for dim, cut in pairs):
        return new.shape(dims)
    # A size of -1 runs to the end, so a cut from a dynamic dim has to be computed.
    whole = [dim + cut if dim else (value, axis) for axis, (dim, cut) in enumerate(pairs)]
    return new.sub_shape(whole, cuts)


def plan_repairs(plain: Result, padding: str | None = None) -> Plan:
    """A repair for each op whose rounding the rest of the model does not contradict."""
    if not plain.errors:
        return Plan([], [])
    root, registry = plain.root, plain.registry
    repairable, attempted = dict.fromkeys(root.walk(), PADDINGS[padding or "fixed"]), set[Op]()
    must_ask, questions = padding is None and is_from_tensorflow(root), list[Finding]()

    def note_attempt(op: Op, _: object, site: Site | None) -> None:
        attempted.update([op] if site and site.repair else [])

    while True:
        options = plain.options._replace(
            detailed=True, repairable=repairable, observer=note_attempt
        )
        analysis = analyse(root, registry, options)
        edits = _edits(analysis)
        if must_ask and not questions:
            questions = [_question(site) for site, _ in edits if is_ambiguous(site, site.axes)]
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


def _question(site: Site) -> Finding:
    message = "may have TensorFlow's SAME padding or fixed pads, which differ at this size"
    repairs = ((word, in_mode(site, site.axes, mode)) for word, mode in PADDINGS.items())
    details = [f"{word}: {repair.edit}" for word, repair in repairs if repair]
    help = (
        "say which with --padding=same or --padding=fixed (as for VALID); "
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
