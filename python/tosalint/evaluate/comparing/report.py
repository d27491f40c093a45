"""Puts the first op that goes wrong into words."""

from collections.abc import Sequence

from tosalint.analysis.findings import Finding, Remark
from tosalint.diagnostics.codes import Code
from tosalint.evaluate.comparing.blame import Pair, changed_attributes
from tosalint.evaluate.comparing.pairing import Likeness
from tosalint.evaluate.comparing.verdict import Verdict
from tosalint.graph.attributes import Enumerator, Integers, Number
from tosalint.graph.ops import Op
from tosalint.syntax.spelling import entry_value

_SPELLED = (bool, Number, Integers, Enumerator)


def _change(name: str, ours: Op, theirs: Op) -> str:
    if not all(isinstance(op.attributes[name], _SPELLED) for op in (ours, theirs)):
        return f"{name} differs"
    return f"{name} is {entry_value(ours.template, name)}, not {entry_value(theirs.template, name)}"


def _changes(pair: Pair, likeness: Likeness) -> list[str]:
    """Between two ops of one kind."""
    ours, theirs = pair.ours.op, pair.theirs.op
    if not (ours and theirs and ours.name == theirs.name):
        return []
    changes = [_change(name, ours, theirs) for name in changed_attributes(ours, theirs)]
    if len(pair.ours.operands) == len(ours.operands) == len(theirs.operands):
        for number, operand in enumerate(pair.operands()):
            if not likeness.same_values(*operand):
                name = ours.operands[number].name
                changes.append(f"operand {number}{f', {name},' if name else ''} has other values")
    return changes


def _how(pair: Pair, likeness: Likeness) -> str:
    ours, theirs = pair
    if likeness.same_values(*pair):
        return "it has the right values in the wrong order"
    if ours.shape == theirs.shape and ours.array is not None and theirs.array is not None:
        element = likeness.element(ours.element, theirs.element)
        if difference := likeness.tolerance.difference(ours.array, theirs.array, element):
            return f"it {difference.summary}"
    if ours.size != theirs.size:
        return "no tensor of the original has its values"
    return "it has other values than its partner"


def mismatch(pair: Pair, likeness: Likeness, effects: Sequence[str]) -> Verdict:
    """`effects` say what has come of it."""
    assert pair.ours.op
    message = f"is the first to go wrong: {_how(pair, likeness)}"
    details = [*_changes(pair, likeness), *effects]
    finding = Finding(pair.ours.op, Code.VALUE_MISMATCH, message, details)
    return Verdict("differs", finding, partner=partner_remark(pair.theirs.op))


def partner_remark(op: Op | None) -> Remark | None:
    return Remark(op, f"its partner in the original is this '{op.name}'") if op else None
