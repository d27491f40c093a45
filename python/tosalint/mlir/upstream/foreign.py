"""Has upstream check the ops of other dialects that it knows, among stand-ins for all others."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from tosalint.analysis.findings import Finding, Remark
from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Number
from tosalint.graph.ops import MODULE, Op, Value
from tosalint.graph.types import UNKNOWN
from tosalint.mlir import bundled
from tosalint.mlir.bindings import Mlir, knows
from tosalint.mlir.guard import EndedError, guarded
from tosalint.mlir.locations import parser_line
from tosalint.mlir.parse import ParseError, parse_unverified
from tosalint.mlir.upstream.structure import Explanation, explained, explanations
from tosalint.mlir.upstream.verifier import rejections
from tosalint.mlir.upstream.wording import UNDEFINED_VALUE
from tosalint.syntax.printer import Printer
from tosalint.syntax.reader import Reader
from tosalint.syntax.spelling import spell_dictionary

_MOST_PARSES = 12
_PARSES_PER_CONTEXT = 200
_FRAME_ATTRIBUTES = ("sym_name", "sym_visibility", "function_type")


class _StandIns(Printer):
    def __init__(self, reader: Reader, shown: set[Op], muted: set[Op]) -> None:
        super().__init__(reader)
        self._shown, self._muted = shown, muted

    def _op(self, op: Op, depth: int) -> None:
        if op in self._shown:
            self._verbatim(op, depth)
        elif op.name == "arith.constant" and isinstance(op.attributes.get("value"), Number):
            self._generic(op, depth)  # upstream's verifiers look at constant indices
        elif _is_frame(op):
            names = [name for name in _FRAME_ATTRIBUTES if name in op.attributes]
            # An op may ask for a flag on its module, such as `gpu.container_module`.
            names += [name for name, text in op.template.spelled.items() if text == "unit"]
            head = f'"{MODULE if op.name == MODULE else "func.func"}"()'
            self._frame(op, head, f"{spell_dictionary(op.template, names)} : () -> ()", depth)
        else:
            self._stand_in(op, depth)

    def _stand_in(self, op: Op, depth: int) -> None:
        used = [v for v in op.operands if op not in self._muted and _is_typed(v) and v.owner]
        head = f'"tosalint.op"({", ".join(map(self._names, used))})'
        inputs = ", ".join(value.type.text for value in used)
        results = ", ".join(v.type.text if _is_typed(v) else "none" for v in op.results)
        tail = f" : ({inputs}) -> ({results})"
        if op.name in self._reader.schemas and not op.template.is_unread:
            self._frame(op, head, tail, depth)
        else:
            self._add(self._results(op) + head + tail, op)


class _Apart(Printer):
    """Each op in a module of its own. Upstream misses their operands only when it has read all."""

    def __init__(self, reader: Reader, shown: set[Op]) -> None:
        super().__init__(reader)
        self._shown = shown

    def _op(self, op: Op, depth: int) -> None:
        for inner in filter(self._shown.__contains__, op.walk()):
            self._add("module {", inner)
            self._verbatim(inner, depth)
            self._add("}", inner)


def _is_frame(op: Op) -> bool:
    return (op.is_function or op.name == MODULE) and not op.template.is_unread


def _is_typed(value: Value) -> bool:
    return value.type is not UNKNOWN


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


def _shown(root: Op, is_foreign: Callable[[Op], bool], known: set[Op]) -> set[Op]:
    """The known ops whose text upstream can judge: all that they use has a type there."""
    shown: set[Op] = set()
    printed: set[object] = set()

    ends = {block.ops[-1] for op in known for block in op.blocks() if block.ops}

    def can_stand_in(unknown: Op) -> bool:
        """Not for what may be a terminator, whose operands upstream would look at."""
        return bool(unknown.results) and not unknown.regions and unknown not in ends

    def is_judged(op: Op, inside: set[object]) -> bool:
        for inner in op.walk():
            if inner in known:
                inside.update([inner, *inner.blocks()])
            elif inner.template.form == "broken" or (is_foreign(inner) and not can_stand_in(inner)):
                return False
        uses = (value for inner in op.walk() if inner in known for value in inner.operands)
        return all(
            v.owner and (_is_typed(v) or v.owner in inside or v.owner in printed) for v in uses
        )

    stack = root.children()[::-1]
    while stack:
        op, inside = stack.pop(), set[object]()
        if not is_foreign(op):
            stack += op.children()[::-1]
        elif op in known and is_judged(op, inside):
            shown.update(inner for inner in op.walk() if inner in inside)
            printed |= inside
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


def _answer(reader: Reader, context: Mlir, printer: Printer, shown: set[Op]) -> _Answer:
    def number_on(line: int | None, otherwise: int = reader.root.number) -> int:
        return op.number if (op := printer.owner(line or 0)) else otherwise

    try:
        parsed = parse_unverified(reader.weights.refilled(printer.text(reader.root)), context)
    except ParseError as error:
        if isinstance(printer, _Apart) and UNDEFINED_VALUE.match(error.message):
            return _Answer()
        return _Answer(_Objection(number_on(error.line), error.message))
    if isinstance(printer, _Apart):  # a verifier may look at the ops around
        return _Answer()
    rejected = []
    for handle, message, notes in rejections(parsed.root):
        number = number_on(parser_line(handle.location))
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
    findings: list[Finding] = []
    muted: set[Op] = set()

    def read(choose: Callable[[], set[Op]], printer: Callable[[set[Op]], Printer]) -> _Answer:
        """The parser stops at its first fault, so it tries again without that op."""
        while len(muted) < _MOST_PARSES and (shown := choose()):
            answer = _survived(shown, lambda some: _answer(reader, context, printer(some), some))
            if answer.unreadable is None:
                return answer
            op, message = ops[answer.unreadable.op], f"cannot be read: {answer.unreadable.message}"
            if not has_fault(op):
                findings.append(Finding(op, Code.SYNTAX_ERROR, message))
            if op in muted or _is_frame(op):
                break
            muted.add(op)
        return _Answer()

    # Inside and behind an unknown op, types are missing, but the syntax can still be checked.
    unjudged = known - _shown(root, is_foreign, known) if len(known) < len(foreign) else ()
    plain = {op for op in unjudged if op.results and not op.regions}
    answer = read(
        lambda: _shown(root, is_foreign, known - muted), lambda some: _StandIns(reader, some, muted)
    )
    read(lambda: plain - muted, lambda some: _Apart(reader, some))
    for number, message, notes in answer.rejected:
        remarks = [Remark(ops[at], text) for at, text in notes]
        findings.append(Finding(ops[number], Code.INVALID_IR, message, remarks=remarks))
    return Verdict(
        explained(root, answer.explanations),
        [found for found in findings if not _is_frame(found.op)],
        [op for op in foreign if op.name not in names],
    )
