"""Runs the range rules over a function in program order, through regions and calls."""

from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from itertools import count

import numpy as np

from tosalint.analysis.frames import Frame, reachable
from tosalint.analysis.result import Result
from tosalint.analysis.walker import analyse
from tosalint.diagnostics.progress import stage
from tosalint.evaluate.call import StoppedError
from tosalint.evaluate.inputs import Range
from tosalint.graph.arrays import Array, dtype_of, element_of
from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.recursion import descend
from tosalint.ranges import zero_points
from tosalint.ranges.findings import Ranges
from tosalint.ranges.interval import (
    Interval,
    anything,
    between,
    exactly,
    stored,
)
from tosalint.ranges.known import ELIDED, UNWRITTEN, Known, Origins, State, Variables, origins_of
from tosalint.ranges.rules import FLOW_RULES, RULES
from tosalint.ranges.rules.variables import declaration, initial_variables
from tosalint.ranges.step import Doubt, Rule, Step
from tosalint.ranges.visit import Visit
from tosalint.rules.core.facts import Fact, Shape, Tensor
from tosalint.rules.core.site import Site
from tosalint.rules.core.value_bounds import Bounds
from tosalint.solver.forms import resolve

_MOST_REVISITS = 10_000
"""So many visits to ops are spent on the steps of loops, and thrice as many on all repeats."""
_PLAIN_ROUNDS = 3
_ELEMENTS_PER_OP = 20_000

Filled = Callable[[Op], Array | None]
"""What stands in for the elided data of a constant."""


def ranges_of(
    analysis: Result,
    function: Op,
    given: Mapping[int, Range | Array] | None = None,
    filled: Filled | None = None,
    last: Op | None = None,
    skipped: Container[Op] = (),
) -> Ranges:
    """An argument that is not given can be any value of its type, and so can a faulty op's result.

    `given` is by argument number, and must suit the types; see `checked_inputs`. Nothing
    need be found after `last`, which is an op of the function outside its regions.
    The `skipped` ops can give any value too, and their verdicts mean nothing.
    """
    if not any(frame.owner is function for frame in analysis.roots):  # known only from its calls
        options = analysis.options._replace(entries={function: None}, memo=None)
        analysis = analyse(analysis.root, analysis.registry, options)
    with np.errstate(all="ignore"):
        walker = _Walker(analysis, function, filled or (lambda _op: None), last, skipped)
        return walker.run(given or {})


class _Walker:
    def __init__(
        self,
        analysis: Result,
        function: Op,
        filled: Filled,
        last: Op | None,
        skipped: Container[Op],
    ) -> None:
        self._analysis, self._function, self._filled = analysis, function, filled
        self._skipped = skipped
        self._frame = next(frame for frame in analysis.roots if frame.owner is function)
        self._frames = reachable([self._frame])
        owners = sorted({frame.owner for frame in self._frames}, key=lambda owner: owner.number)
        ops = [op for owner in owners for op in owner.walk()[1:]]
        self.found = Ranges(ops)
        self._reads = Counter(value for op in ops for value in op.operands)
        self._unread = Counter[Value]()
        self._allowance, self._latest, self._depth = len(ops), function, 0
        self._visits = 0
        self._required: dict[Site, list[Bounds]] = {}
        self._values: dict[Value, Known] = {}
        self._deciding: Origins = frozenset()
        self._last_calls: dict[Frame, tuple[State, Origins, State]] = {}
        self._abandoned: set[Op] = set()
        self.variables: Variables = initial_variables(analysis, function, ops)
        self._last = None if self.variables else last

    def run(self, given: Mapping[int, Range | Array]) -> Ranges:
        """Variables keep their values from call to call, so the function is a loop's body too."""
        for frame in self._frames:
            self.found.requiring.update(
                op for op, site in frame.sites.items() if self._bounds(op, site)
            )
        arguments = []
        for value in next(self._function.blocks()).arguments:
            element, what = element_of(value.type), given.get(value.index)
            interval = anything(element)
            if element and what is not None:
                dtype = np.float64 if interval.is_real else interval.low.dtype
                ends = between(*np.array(what, dtype)) if isinstance(what, tuple) else exactly(what)
                interval = stored(ends, element)
            arguments.append(Known(interval, element, frozenset([value.index])))
        state = State([], self.variables)
        with stage(lambda: f"bounding op {self._latest.number:,}"):
            for rounds in count():
                self.variables = state.variables
                self._run_function(self._frame, arguments)
                if state.holds(after := State([], self.variables)):
                    break
                state = state | after if rounds < _PLAIN_ROUNDS else state.widened(after)
        return self.found

    def _bounds(self, op: Op, site: Site) -> list[Bounds]:
        if site not in self._required:
            rule = self._analysis.registry.of(op)
            self._required[site] = list(rule.requires(site)) if rule and not site.violations else []
        return self._required[site]

    def _run_function(self, frame: Frame, arguments: Sequence[Known]) -> list[Known]:
        outer = self._frame, self._values
        self._frame, self._values = frame, {}
        entry, *later = frame.owner.blocks()
        returned = self.run_block(entry, [known.anew() for known in arguments], None)
        self._run_blindly(later, origins_of(arguments))
        self._frame, self._values = outer
        return returned

    def _run_blindly(self, blocks: Sequence[Block], origins: Origins) -> None:
        """Blocks that may run in any order and any number of times, with any arguments."""
        for block in blocks:
            self._forget_variables()
            flag = Known(anything(None), None, origins)
            self.run_block(block, [_any_value(value, origins) for value in block.arguments], flag)
            self._forget_variables()

    def _forget_variables(self) -> None:
        self.variables = State([], self.variables).unbounded().variables

    def _define(self, value: Value, known: Known) -> None:
        element = element_of(value.type)
        if element and known.interval.low.dtype != dtype_of(element):  # spelled in two ways
            known.interval, known.element = stored(known.interval, element), element
        self.found.work += 1 + known.interval.low.size // _ELEMENTS_PER_OP
        known.interval = _for_shape(known.interval.compact(), self._frame.facts.get(value))
        self._values[value], self._unread[value] = known, self._reads[value]
        earlier = self.found.intervals.get(value)
        self.found.intervals[value] = earlier | known.interval if earlier else known.interval

    def _run_ops(self, block: Block, arguments: Sequence[Known]) -> list[Known]:
        for value, known in zip(block.arguments, arguments, strict=False):
            self._define(value, known)
        for op in block.ops:
            self._latest, operands = op, [self.known(value) for value in op.operands]
            self._visits += 1
            for value, known in zip(op.results, self._run_op(op, operands), strict=True):
                self._define(value, known)
            for value, known in zip(op.operands, operands, strict=True):
                self._unread[value] -= 1
                if not self._unread[value]:
                    known.cases = {}
            if op is self._last:
                break
        return [self.known(value) for value in block.ops[-1].operands] if block.ops else []

    def _run_op(self, op: Op, operands: list[Known]) -> Sequence[Known]:
        site = self._frame.sites.get(op)
        origins = origins_of(operands)
        if op in self._skipped:
            return [_any_value(value, origins | {ELIDED}) for value in op.results]
        is_sound = site and not (site.is_excused or site.violations or op in self._analysis.failed)
        is_added = op.name in self._analysis.registry.added
        if is_sound and op.name in FLOW_RULES and not is_added:
            return FLOW_RULES[op.name](self, op, operands)
        if site and is_sound and op.name in RULES and not is_added:
            elements = [element_of(value.type) for value in (*op.operands, *op.results)]
            try:
                if all(elements):
                    return self._apply(op, site, RULES[op.name], operands)
            except StoppedError:  # a type that has no meaning here, or elided data
                if not operands:
                    return [self._elided(op)]
        if op in self.found.requiring or (op.dialect == "tosa" and not is_sound and op.results):
            self._doubt(op, [Doubt("its types or attributes leave it no meaning")], origins)
        if op.name == "tosa.variable_write" or op in self._analysis.callees:
            self._abandon(op)
        if not op.is_function:
            self._run_blindly(list(op.blocks()), origins)
        return [_any_value(value, origins) for value in op.results]

    def _elided(self, constant: Op) -> Known:
        self.found.has_elided, array = True, self._filled(constant)
        known = _any_value(constant.results[0], frozenset([ELIDED]))
        return known if array is None else Known(exactly(array), known.element)

    def _apply(self, op: Op, site: Site, rule: Rule, operands: list[Known]) -> list[Known]:
        description = self._analysis.registry.of(op)
        parameters = description.parameters if description else ""
        visit = Visit(Step(op, site, self._bounds(op, site)), rule, operands, parameters)
        results = visit.results(self._reads)
        if visit.doubts:
            self._doubt(op, visit.doubts, visit.doubted_origins())
        if visit.is_fed:
            self.found.fed.add(op)
        for value, number in visit.hints:
            if value.maker is self._function:
                self.found.hints[value.index, number] = None
        for mismatch in zero_points.mismatches(op, site, operands):
            self.found.mismatches.setdefault((op, mismatch.operand), mismatch)
        return results

    def _doubt(self, op: Op, doubts: list[Doubt], origins: Origins) -> None:
        self.found.doubts[op] = doubts
        self.found.suspects[op] = (
            self.found.suspects.get(op, frozenset()) | origins | self._deciding
        )

    def _abandon(self, start: Op) -> None:
        """Give up on all that a call can lead to."""
        self._forget_variables()
        waiting = [start]
        for op in waiting:
            callee = self._analysis.callees.get(op)
            if callee and callee not in self._abandoned:
                self._abandoned.add(callee)
                waiting += callee.walk()
            values = [*op.results, *(value for block in op.blocks() for value in block.arguments)]
            if (
                self._analysis.registry.role(op) != "constant"
                or op.results[0] not in self.found.intervals
            ):
                self.found.intervals.update((v, anything(element_of(v.type))) for v in values)
            if op in self.found.requiring:
                self._doubt(op, [Doubt("it is in a call that is not followed")], frozenset())

    # What follows serves the flow rules; see Machine.

    @property
    def is_tired(self) -> bool:
        return self._visits > self._allowance + _MOST_REVISITS

    @property
    def is_exhausted(self) -> bool:
        return self._visits > 3 * (self._allowance + _MOST_REVISITS)

    def known(self, value: Value) -> Known:
        return self._values.get(value) or _any_value(value, frozenset([ELIDED]))

    def run_block(
        self, block: Block, arguments: Sequence[Known], flag: Known | None
    ) -> list[Known]:
        outer = self._deciding
        self._deciding, self._depth = outer | (flag.origins if flag else outer), self._depth + 1
        # A level takes more frames here than in the analysis, so it counts double.
        yielded = descend(2 * self._depth, self._run_ops, block, arguments)
        self._deciding, self._depth = outer, self._depth - 1
        return yielded

    def run_call(self, call: Op, arguments: Sequence[Known]) -> Sequence[Known]:
        frame = self._frame.calls.get(call)
        if frame is None or frame.returned is None or len(frame.owner.regions[0]) > 1:
            self._abandon(call)
            origins = origins_of(arguments)
            return [_any_value(value, origins) for value in call.results]
        before, last = State(arguments, self.variables), self._last_calls.get(frame)
        if last and self.is_tired and last[0].holds(before) and self._deciding <= last[1]:
            after = last[2]
        else:
            if last and self.is_exhausted:
                before = (before | last[0]).unbounded()
            self.variables = before.variables
            after = State(self._run_function(frame, before.values), self.variables)
            self._last_calls[frame] = before, self._deciding, after
        self.variables = after.variables
        return [known.anew() for known in after.values]

    def read(self, op: Op) -> Known:
        variable = declaration(self._analysis, self._function, op)
        if variable is None:
            return _any_value(op.results[0], frozenset([ELIDED]))
        known = self.variables[variable].anew()
        if "initial_value" not in variable.attributes:
            self.found.requiring.add(op)
        if UNWRITTEN in known.origins:
            known.origins -= {UNWRITTEN}
            self._doubt(op, [Doubt("the variable may not have been written")], known.origins)
        return known

    def write(self, op: Op, known: Known) -> None:
        if (variable := declaration(self._analysis, self._function, op)) in self.variables:
            assert variable is not None
            written = known.anew()
            written.origins |= self._deciding
            self.variables = {**self.variables, variable: written}


def _any_value(value: Value, origins: Origins) -> Known:
    return Known(anything(element := element_of(value.type)), element, origins)


def _for_shape(interval: Interval, fact: Fact | None) -> Interval:
    """An interval varies only along the dims that are known to have its size."""
    dims = fact.dims if isinstance(fact, Tensor) else None
    dims = (len(fact.entries),) if isinstance(fact, Shape) else dims or ()
    interval = interval.last(len(dims))
    return interval.over(
        a for a in range(-interval.low.ndim, 0) if resolve(dims[a]) != interval.shape[a]
    )
