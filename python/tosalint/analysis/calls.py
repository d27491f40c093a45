"""Decides how closely a callee is looked at, so that no call tree takes long."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tosalint.analysis.frames import Frame
from tosalint.graph.ops import Op
from tosalint.graph.types import Type
from tosalint.rules.core.facts import Fact, Tensor, declared, mapped, symbols_in, unify, varying
from tosalint.solver.bounds import Interval, bounds
from tosalint.solver.forms import Size, Symbol, now, resolve, substitute, symbols_of
from tosalint.solver.solver import Solver
from tosalint.tuples import NamedTuple

_LEAST_BUDGET = 10_000
_BUDGET_PER_VALUE = 10
"""How often, on average, a function is checked again in nested calls with their own sizes."""
_MOST_SYMBOLS = 8


class _Outcome(NamedTuple):
    frame: Frame
    arguments: list[Fact]
    returned: list[Fact] | None
    local: dict[Symbol, Interval]
    """The symbols that each call must get afresh."""
    is_whole: bool
    """Whether the forms of the arguments and results say all that the callee asks and gives."""


class Calls:
    def __init__(self, solver: Solver, run: Callable[[Op, Sequence[Fact]], Frame]) -> None:
        self.approximations = 0
        self._doubts = 0
        self._solver = solver
        self._run = run
        self._budget = _LEAST_BUDGET
        self._seen: set[Op] = set()
        self._faulted: set[Op] = set()
        self._exact: dict[tuple[object, ...], _Outcome] = {}
        self._general: dict[tuple[object, ...], _Outcome] = {}

    def call(
        self, callee: Op, arguments: Sequence[Fact], data: tuple[object, ...], nested: bool
    ) -> tuple[Frame, Sequence[Fact] | None]:
        """`data` are the constants among the arguments that the callee is known to look into."""
        key = (callee, data, *arguments)
        is_spent = nested and self._budget <= 0 and callee in self._seen
        known = self._exact.get(key)
        # Unknowns of the callee's own are tied to the arguments by conditions, so those need a run.
        if known and (is_spent or not known.local):
            self._doubts += not known.is_whole
            self.approximations += bool(known.local) and not known.is_whole
            return known.frame, self._reuse(known, arguments)
        if is_spent:
            general, mark = self._generally(callee, arguments), self._solver.trail.mark()
            returned = self._reuse(general, arguments)
            if returned is not None or general.returned is None or callee in self._faulted:
                has_data = any(data) or any(fact != varying(fact) for fact in arguments)
                self._doubts += not general.is_whole
                self.approximations += has_data or not general.is_whole or returned is None
                return general.frame, returned
            # These sizes do not fit, and only a run of their own shows where.
            self._solver.trail.rollback(mark)
            self._faulted.add(callee)
        outcome = self._outcome(now(), callee, arguments)
        work = len(outcome.frame.facts)
        self._budget += -work * nested if callee in self._seen else work * _BUDGET_PER_VALUE
        self._seen.add(callee)
        if symbols_in(*arguments):
            self._solver.trail.store(self._exact, key, outcome)
        else:
            self._exact[key] = outcome
        return outcome.frame, outcome.returned

    def _generally(self, callee: Op, arguments: Sequence[Fact]) -> _Outcome:
        """Check the callee with unknown sizes, so that a call's sizes can be put in afterwards."""
        shapes = [mapped(varying(fact), lambda _: 0) for fact in arguments]
        key = (callee, *shapes)
        if key not in self._general:
            mark, born = self._solver.trail.mark(), now()
            entry = next(callee.blocks()).arguments
            unknown = [
                _forgotten(fact, value.type) for fact, value in zip(shapes, entry, strict=True)
            ]
            self._general[key] = self._outcome(born, callee, unknown)
            self._solver.trail.rollback(mark)
        return self._general[key]

    def _outcome(self, born: int, callee: Op, arguments: Sequence[Fact]) -> _Outcome:
        before = self._marks()
        frame = self._run(callee, arguments)
        arguments = [mapped(fact, resolve) for fact in arguments]
        returned = (
            None if frame.returned is None else [mapped(f, self._tamed) for f in frame.returned]
        )
        symbols = symbols_in(*arguments, *(returned or ()))
        local = {s: Interval(s.low, s.high) for s in symbols if s.number > born}
        # What a branch asks of a size is forgotten at its end.
        self._doubts += any(op.regions for block in callee.blocks() for op in block.ops)
        return _Outcome(frame, arguments, returned, local, before == self._marks())

    def _marks(self) -> tuple[int, ...]:
        return self._solver.postponed, self._doubts, self.approximations

    def _tamed(self, size: Size) -> Size:
        """Each level of calls could double the unknowns in a sum, so a long one becomes one."""
        size = resolve(size)
        if len(symbols_of(size)) <= _MOST_SYMBOLS:
            return size
        self.approximations += 1
        return self._solver.unknown(*bounds(size))

    def _reuse(self, outcome: _Outcome, arguments: Sequence[Fact]) -> list[Fact] | None:
        fresh = {symbol: self._solver.unknown(*limits) for symbol, limits in outcome.local.items()}

        def renamed(size: Size) -> Size:
            return substitute(size, lambda symbol: fresh.get(symbol) or symbol.form())

        if outcome.returned is None:
            return None
        for given, taken in zip(arguments, outcome.arguments, strict=True):
            if unify(self._solver, given, mapped(taken, renamed)) is None:
                return None
        return [mapped(fact, renamed) for fact in outcome.returned]


def _forgotten(fact: Fact, written: Type) -> Fact:
    """What the written type says, at the rank of the fact."""
    general = declared(written)
    if isinstance(general, Tensor) and general.dims is None:
        return mapped(fact, lambda _: Solver.unknown())
    return general
