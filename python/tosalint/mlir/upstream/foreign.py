"""Has upstream check the ops of other dialects that it knows, among stand-ins for all others."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from itertools import count

from tosalint.analysis.findings import Finding, Remark
from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Number
from tosalint.graph.ops import MODULE, Op, Value
from tosalint.graph.types import UNKNOWN
from tosalint.mlir import bundled
from tosalint.mlir.bindings import Mlir, knows
from tosalint.mlir.locations import parser_line
from tosalint.mlir.parse import ParseError, parse_unverified
from tosalint.mlir.upstream.structure import explain
from tosalint.mlir.upstream.verifier import rejections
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
        elif is_frame(op):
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


def is_frame(op: Op) -> bool:
    return (op.is_function or op.name == MODULE) and not op.template.is_unread


def _is_typed(value: Value) -> bool:
    return value.type is not UNKNOWN


@cache
def _numbered_context(_number: int) -> Mlir:
    _numbered_context.cache_clear()
    return bundled.new_context(allow_unregistered=True)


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


def foreign_findings(
    root: Op, reader: Reader, is_foreign: Callable[[Op], bool]
) -> tuple[list[Finding], list[Op]]:
    """Upstream's objections, and the ops that it does not know. Also calls `explain`."""
    foreign = [op for op in root.walk() if is_foreign(op) and op.template.form != "broken"]
    context = shared_context()
    names = {name for name in {op.name for op in foreign} if knows(context, name)}
    offsets = sorted(fault.offset for fault in reader.faults)

    def has_fault(op: Op) -> bool:
        return bisect_left(offsets, op.start) < bisect_left(offsets, op.end)

    known = {op for op in foreign if op.name in names and not has_fault(op)}
    unknown = [op for op in foreign if op.name not in names]
    findings: list[Finding] = []
    muted: set[Op] = set()
    while len(muted) < _MOST_PARSES and (shown := _shown(root, is_foreign, known - muted)):
        printer = _StandIns(reader, shown, muted)
        try:
            parsed = parse_unverified(reader.weights.refilled(printer.text(root)), context)
        except ParseError as error:
            op = printer.owner(error.line) or root
            if not has_fault(op):
                findings.append(Finding(op, Code.SYNTAX_ERROR, f"cannot be read: {error.message}"))
            if op in muted or is_frame(op):
                break
            muted.add(op)
            continue
        for handle, message, notes in rejections(parsed.root):
            op = printer.owner(parser_line(handle.location) or 0) or root
            remarks = [
                Remark(printer.owner(parser_line(at) or 0) or op, text) for at, text in notes
            ]
            findings.append(Finding(op, Code.INVALID_IR, message, remarks=remarks))
        # With static types alone, nothing can flow.
        if "?" in reader.text or "*" in reader.text:
            sound = shown - {found.op for found in findings}
            explain(parsed.root, printer.owner, sound)
            root.known_samples = None  # the templates have changed
        break
    return findings, unknown
