"""Has upstream check the ops of other dialects that it knows, among stand-ins for all others."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from tosalint.analysis.findings import Finding, Remark
from tosalint.diagnostics.codes import Code
from tosalint.graph.ops import Op
from tosalint.mlir import bundled
from tosalint.mlir.bindings import Mlir, knows
from tosalint.mlir.guard import EndedError, guarded
from tosalint.mlir.locations import parser_line
from tosalint.mlir.parse import ParseError, parse_unverified
from tosalint.mlir.upstream.stand_ins import StandIns, is_frame
from tosalint.mlir.upstream.structure import Explanation, explained, explanations
from tosalint.mlir.upstream.verifier import rejections
from tosalint.mlir.upstream.wording import SURROUNDINGS
from tosalint.syntax.reader import Reader

_MOST_PARSES = 12
_PARSES_PER_CONTEXT = 200


@cache
def _numbered_context(_number: int) -> Mlir:
    _numbered_context.cache_clear()
    context = bundled.new_context(allow_unregistered=True)
    context.enable_multithreading(False)  # a child process would wait for threads that it lacks
    return context


_uses = count()


def shared_context() -> Mlir:
    """A context is slow to make and never frees what it has seen, so a few files share one."""
    return _numbered_context(next(_uses) // _PARSES_PER_CONTEXT)


def _shown(is_foreign: Callable[[Op], bool], readable: set[Op], unknown: set[Op]) -> set[Op]:
    """Upstream looks at an op's terminators, so those must be shown too."""
    shown: set[Op] = set()
    for op in sorted(readable, key=lambda op: op.number, reverse=True):
        ends = (block.ops[-1] for block in op.blocks() if block.ops)
        is_whole = all(end in shown or end in unknown or not is_foreign(end) for end in ends)
        is_broken = any(inner.template.form == "broken" for inner in op.children())
        if is_whole and not is_broken and all(value.owner for value in op.operands):
            shown.add(op)
    return shown


class _Objection(NamedTuple):
    """Ops go by their numbers, which mean the same in the process that has asked upstream."""

    op: int
    message: str
    notes: Sequence[tuple[int, str]] = ()


class _Answer(NamedTuple):
    unreadable: _Objection | None = None
    rejected: Sequence[_Objection] = ()
    explanations: Mapping[int, Explanation] = {}


class Verdict(NamedTuple):
    root: Op
    """With what upstream has read in the opaque ops."""
    findings: Sequence[Finding] = ()
    unknown: Sequence[Op] = ()
    """These and the findings are of the graph as it was read."""


def _answer(reader: Reader, context: Mlir, shown: set[Op], muted: set[Op]) -> _Answer:
    printer = StandIns(reader, shown, muted, context)

    def number_on(line: int | None, otherwise: int = reader.root.number) -> int:
        return op.number if (op := printer.owner(line or 0)) else otherwise

    try:
        parsed = parse_unverified(reader.weights.refilled(printer.text(reader.root)), context)
    except ParseError as error:
        return _Answer(_Objection(number_on(error.line), error.message))
    rejected = []
    for handle, message, notes in rejections(parsed.root):
        line = parser_line(handle.location)
        if printer.owner(line or 0) in printer.uprooted and SURROUNDINGS.search(message):
            continue
        number = number_on(line)
        placed = [(number_on(parser_line(at), number), text) for at, text in notes]
        rejected.append(_Objection(number, message, placed))
    # With static types alone, nothing can flow.
    if "?" not in reader.text and "*" not in reader.text:
        return _Answer(None, rejected)
    unsound = {objection.op for objection in rejected}
    sound = [op for op in shown if op.number not in unsound]
    return _Answer(None, rejected, explanations(parsed.root, printer.owner, sound))


def _survived(shown: set[Op], ask: Callable[[set[Op]], _Answer]) -> _Answer:
    """An op on which upstream crashes counts as one that it cannot read."""

    def attempt(ops: set[Op]) -> _Answer | EndedError:
        try:
            return guarded(lambda: ask(ops))
        except EndedError as ending:
            if not ending.is_crash:
                raise
            return ending

    if isinstance(outcome := attempt(shown), _Answer):
        return outcome
    outermost: list[Op] = []
    for op in sorted(shown, key=lambda op: op.number):
        if not outermost or op.start >= outermost[-1].end:
            outermost.append(op)

    def crashes_up_to(last: Op) -> bool:
        return isinstance(attempt({op for op in shown if op.start < last.end}), EndedError)

    culprit = outermost[bisect_left(outermost, True, hi=len(outermost) - 1, key=crashes_up_to)]
    return _Answer(_Objection(culprit.number, f"{outcome}; check its operands and their types"))


def ask_upstream(reader: Reader, is_foreign: Callable[[Op], bool]) -> Verdict:
    root, context = reader.root, shared_context()
    ops = {op.number: op for op in root.walk()}
    foreign = [op for op in ops.values() if is_foreign(op) and op.template.form != "broken"]
    names = {name for name in {op.name for op in foreign} if knows(context, name)}
    offsets = sorted(fault.offset for fault in reader.faults)

    def has_fault(op: Op) -> bool:
        return bisect_left(offsets, op.start) < bisect_left(offsets, op.end)

    known = {op for op in foreign if op.name in names and not has_fault(op)}
    unknown = [op for op in foreign if op.name not in names]
    findings: list[Finding] = []
    answer, muted = _Answer(), set[Op]()
    # The parser stops at its first fault, so it tries again without that op.
    while len(muted) < _MOST_PARSES and (shown := _shown(is_foreign, known - muted, set(unknown))):
        answer = _survived(shown, lambda some: _answer(reader, context, some, muted))
        if answer.unreadable is None:
            break
        op, message = ops[answer.unreadable.op], f"cannot be read: {answer.unreadable.message}"
        if not has_fault(op):
            findings.append(Finding(op, Code.SYNTAX_ERROR, message))
        if op in muted or is_frame(op):
            break
        muted.add(op)
    for number, message, notes in answer.rejected:
        remarks = [Remark(ops[at], text) for at, text in notes]
        findings.append(Finding(ops[number], Code.INVALID_IR, message, remarks=remarks))
    return Verdict(
        explained(root, answer.explanations),
        [found for found in findings if not is_frame(found.op)],
        unknown,
    )
