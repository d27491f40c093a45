"""The text that upstream gets: the ops that it is to judge, among stand-ins for all others."""

from collections.abc import Callable, Iterable, Sequence

from tosalint.graph.attributes import Number
from tosalint.graph.ops import MODULE, Block, Op, Value
from tosalint.graph.types import UNKNOWN
from tosalint.graph.uses import outer_values
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.parse import ParseError, parse_unverified
from tosalint.mlir.upstream.wording import OTHER_TYPE
from tosalint.syntax.printer import Printer
from tosalint.syntax.reader import Reader
from tosalint.syntax.spelling import spell_dictionary, spell_results

_FRAME_ATTRIBUTES = ("sym_name", "sym_visibility", "function_type")
_OPEN = "!tosalint.open"


def is_frame(op: Op) -> bool:
    return (op.is_function or op.name == MODULE) and not op.template.is_unread


def _definitions(values: Iterable[Value], type_of: Callable[[Value], str]) -> list[str]:
    """An op's results may share a name, so they are defined together."""
    lines = []
    for group in dict.fromkeys(
        tuple(v.owner.results) if isinstance(v.owner, Op) else (v,) for v in values
    ):
        names, types = spell_results([v.name or "" for v in group]), ", ".join(map(type_of, group))
        lines.append(f'{names}"tosalint.op"() : () -> ({types})')
    return lines


class _Probe(Printer):
    """Only upstream's parser knows which types the custom syntax of an op gives its operands."""

    def types(self, op: Op, values: Sequence[Value], context: Mlir) -> dict[Value, str]:
        """Each value has a type of its own at first, and each complaint corrects one of those."""
        found: dict[Value, str] = {}
        every = [r for v in values for r in (v.owner.results if isinstance(v.owner, Op) else [v])]
        numbers = {value: number for number, value in enumerate(every)}
        while any(value not in found for value in values):
            self._lines = _definitions(values, lambda v: found.get(v, f"{_OPEN}{numbers[v]}"))
            self._owners = []
            self._verbatim(op, 0)
            try:
                parse_unverified(self._reader.weights.refilled(self._whole()), context)
                break
            except ParseError as error:
                wrong = OTHER_TYPE.search(error.in_full)
            if not (wrong and wrong["defined"].startswith(_OPEN)):
                break
            found[every[int(wrong["defined"].removeprefix(_OPEN))]] = wrong["used"]
        return {value: found[value] for value in values if value in found}

    def _ops(self, block: Block, depth: int) -> None:
        """Each op inside gets its own turn."""


class StandIns(Printer):
    def __init__(self, reader: Reader, shown: set[Op], muted: set[Op], context: Mlir) -> None:
        super().__init__(reader)
        self.uprooted: set[Op] = set()
        """The ops that are printed without the ops around them."""
        self._shown, self._muted, self._context = shown, muted, context
        self._apart: list[tuple[str, Op | None]] = []
        self._probe = _Probe(reader)
        self._learned: dict[tuple[Op | None, Value], str] = {}
        self._rebound: dict[Value, Op] = {}
        """The outer values that take their types from their uses inside a stand-in."""

    def text(self, root: Op) -> str:
        text = super().text(root)
        if not self._learned:
            return text
        # The definitions came before their types were known.
        self._lines, self._owners, self._apart = [], [], []
        return super().text(root)

    def _whole(self) -> str:
        self._lines[:0] = [line for line, _ in self._apart]
        self._owners[:0] = [owner for _, owner in self._apart]
        return super()._whole()

    def _op(self, op: Op, depth: int) -> None:
        if op in self._shown:
            if untyped := [value for value in op.operands if self._lacks_type(value)]:
                for value, text in self._probe.types(op, untyped, self._context).items():
                    self._learned[self._rebound.get(value), value] = text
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

    def _is_typed(self, value: Value) -> bool:
        return value.type is not UNKNOWN and value not in self._rebound

    def _lacks_type(self, value: Value) -> bool:
        is_spelled = value.maker in self._shown and value not in self._rebound
        is_learned = (self._rebound.get(value), value) in self._learned
        return not (self._is_typed(value) or is_spelled or is_learned)

    def _type(self, value: Value) -> str:
        if self._is_typed(value):
            return value.type.text
        return self._learned.get((self._rebound.get(value), value), "none")

    def _stand_in(self, op: Op, depth: int) -> None:
        used = [v for v in op.operands if op not in self._muted and self._is_typed(v) and v.owner]
        head = f'"tosalint.op"({", ".join(map(self._names, used))})'
        inputs, results = (", ".join(map(self._type, values)) for values in (used, op.results))
        tail = f" : ({inputs}) -> ({results})"
        if op.name in self._reader.schemas and not op.template.is_unread:
            return self._frame(op, head, tail, depth)
        if op.regions and op.template.form != "broken" and not self._shown.isdisjoint(op.walk()):
            self._inside(op, depth)
        self._add(self._results(op) + head + tail, op)

    def _inside(self, op: Op, depth: int) -> None:
        """In a module of its own before all else, as the op may use the outer names anew."""
        before, start = self._rebound, len(self._lines)
        self.uprooted.update(op.walk())
        outer = [value for value in outer_values(op) if value.owner]
        # What looks like an operand of an opaque op may be an argument of its region.
        doubtful = set(op.operands) if op.template.is_unread else ()
        self._rebound = before | {v: op for v in outer if v in doubtful or not self._is_typed(v)}
        self._add(" ".join(["module {", *_definitions(outer, self._type)]), op)
        self._regions(op, '"tosalint.op"()', " : () -> () }", depth)
        self._apart += zip(self._lines[start:], self._owners[start:], strict=True)
        del self._lines[start:], self._owners[start:]
        self._rebound = before
