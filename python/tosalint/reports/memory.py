"""The most bytes of activations that are live at once, when the ops run in program order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tosalint.analysis.findings import Finding, Remark
from tosalint.analysis.formulas import Speller
from tosalint.analysis.frames import Frame
from tosalint.analysis.result import Result
from tosalint.analysis.symbols import has_sound_body, holds_symbols
from tosalint.diagnostics.codes import Code
from tosalint.graph.ops import Block, Op, Region, Value
from tosalint.graph.recursion import descend
from tosalint.reports.costs import Count, bytes_of, keeps_constant
from tosalint.rules.core.facts import declared
from tosalint.solver.bounds import bounds, provably
from tosalint.solver.forms import Size, resolve, terms_of, total
from tosalint.solver.operations import MOST_TERMS
from tosalint.solver.solver import Solver

_MOST_RIVALS = 8
"""With dynamic sizes, each of several ops can be the peak for some input."""
_MOST_NOTES = 3


@dataclass(eq=False)
class _Buffer:
    """The memory of a value and of its reshapes. A constant has None instead."""

    value: Value
    size: Size


_Buffers = list[_Buffer | None]


class _Moment(NamedTuple):
    size: Size
    op: Op
    run: "_Run"
    step: int


class Peak(NamedTuple):
    size: Count
    op: Op | None
    """None if it depends on the dynamic sizes."""
    largest: Sequence[tuple[Value, Count]] = ()
    """Of the values that are live there."""


def _add_rival(rivals: list[_Moment], moment: _Moment) -> None:
    """Keep the moments that no other is sure to reach, and of equal ones the first."""
    if len(rivals) > _MOST_RIVALS or any(provably(r.size - moment.size, 0) for r in rivals):
        return
    rivals[:] = [*(r for r in rivals if not provably(moment.size - r.size, 0)), moment]


def _size(buffers: Iterable[_Buffer]) -> Size:
    return total(buffer.size for buffer in buffers)


def _used_by(op: Op) -> Sequence[Value]:
    return [value for inner in op.walk() for value in inner.operands] if op.regions else op.operands


class _Model:
    def __init__(self, analysis: Result) -> None:
        self.analysis = analysis
        self._calls: dict[tuple[object, ...], tuple[_Run, _Buffers]] = {}
        self.moments: list[_Moment] = []
        """Of each op, with only what its own run counts."""
        self.nestings: list[tuple[_Run, _Run, Size]] = []
        """A run, a finished run inside it, and what the outer run holds meanwhile."""

    def enter(self, frame: Frame) -> "_Run":
        arguments = [self.buffer(frame, value) for value in next(frame.owner.blocks()).arguments]
        run = _Run(self, frame, {}, 0)
        run.through(frame.owner.regions[0], [*arguments], arguments)
        return run

    def buffer(self, frame: Frame, value: Value) -> _Buffer:
        fact = frame.facts.get(value) or declared(value.type)  # an error can hide an op
        return _Buffer(value, resolve(bytes_of(self.analysis.solver, fact)))

    def call(
        self, frame: Frame, given: _Buffers, owned: set[_Buffer], depth: int
    ) -> tuple["_Run", _Buffers]:
        """Calls that share and free their arguments alike are one run, as a tree can be huge."""
        firsts = {buffer: index for index, buffer in reversed([*enumerate(given)])}
        key = frame, *(buffer and (firsts[buffer], buffer in owned) for buffer in given)
        if key not in self._calls:
            values = next(frame.owner.blocks()).arguments
            own = {buffer: self.buffer(frame, values[n]) for buffer, n in firsts.items() if buffer}
            arguments = [buffer and own[buffer] for buffer in given]
            run = _Run(self, frame, {}, depth + 1)
            run.through(frame.owner.regions[0], arguments, [own[b] for b in own if b in owned])
            self._calls[key] = run, arguments
        run, arguments = self._calls[key]
        outside = dict(zip(arguments, given, strict=True))
        for buffer in run.results:
            if buffer and buffer not in outside:
                outside[buffer] = _Buffer(buffer.value, buffer.size)
        return run, [outside.get(buffer) for buffer in run.results]


class _Run:
    """One pass through a region. It counts what it makes, and what it is handed to free."""

    def __init__(
        self, model: _Model, frame: Frame, buffers: dict[Value, _Buffer | None], depth: int
    ) -> None:
        self._model, self._frame, self._buffers, self._depth = model, frame, buffers, depth
        self.rivals: list[_Moment] = []
        self.results: _Buffers = []
        self._born: dict[_Buffer, int] = {}
        self._freed: dict[_Buffer, int] = {}
        self._uses = Counter[Value]()
        self._accumulators: set[Value] = set()
        self._uses_left = Counter[_Buffer]()
        self._live: Size = 0
        self._step = 0

    def live_at(self, step: int) -> list[_Buffer]:
        return [b for b, born in self._born.items() if born <= step <= self._freed.get(b, step)]

    def through(self, region: Region, arguments: _Buffers, owned: Iterable[_Buffer]) -> None:
        descend(self._depth, self._through, region, arguments, owned)

    def _through(self, region: Region, arguments: _Buffers, owned: Iterable[_Buffer]) -> None:
        self._uses.update(value for block in region for op in block.ops for value in _used_by(op))
        inside = {v for b in region for op in b.ops for i in op.walk() for v in i.results}
        for value in self._uses.keys() - inside - {*region[0].arguments}:
            if captured := self._buffers.get(value):
                self._uses_left[captured] += self._uses[value]
        self._bind(region[0].arguments, arguments)
        self._own(owned)
        start = _Moment(self._live, region[0].parent, self, 0)
        self._free(self._spent(self._born))
        for block in region:
            if block is not region[0]:
                self._bind(block.arguments, made := self._new(block.arguments))
                self._own(made)
            self._accumulators.update(filter(None, map(self._accumulator_of, block.ops)))
            for op in block.ops:
                self._step += 1
                self._op(op, block)
        _add_rival(self.rivals, start)  # last, so that an op is named if it needs as much

    def _accumulator_of(self, op: Op) -> Value | None:
        """A device rescales a convolution's sums as it makes them, and never stores them."""
        analysis = self._model.analysis
        if op.name != "tosa.rescale" or op in analysis.failed:
            return None
        sums, maker = op.operands[0], op.operands[0].owner
        if not isinstance(maker, Op) or self._uses[sums] != 1 or maker in analysis.failed:
            return None
        site, rule = self._frame.sites.get(maker), analysis.registry.of(maker)
        is_ahead = sums not in self._buffers  # and so in this very region
        return sums if is_ahead and site and site.axes and rule and rule.macs else None

    def _new(self, values: Sequence[Value]) -> _Buffers:
        return [self._model.buffer(self._frame, value) for value in values]

    def _bind(self, values: Sequence[Value], buffers: _Buffers) -> None:
        for value, buffer in zip(values, buffers, strict=True):
            self._buffers[value] = buffer
            if buffer:
                self._uses_left[buffer] += self._uses[value]

    def _own(self, buffers: Iterable[_Buffer | None]) -> None:
        for buffer in buffers:
            if buffer and buffer not in self._born:
                self._born[buffer] = self._step
                self._change(buffer.size)

    def _spent(self, buffers: Iterable[_Buffer | None]) -> set[_Buffer]:
        ours = {b for b in buffers if b and b in self._born and b not in self._freed}
        return {buffer for buffer in ours if self._uses_left[buffer] <= 0}

    def _free(self, buffers: set[_Buffer]) -> None:
        self._freed.update(dict.fromkeys(buffers, self._step))
        self._change(-_size(buffers))

    def _change(self, amount: Size) -> None:
        self._live += amount
        if len(terms_of(self._live)) > MOST_TERMS:  # nobody could read such a formula
            self._live = Solver.unknown()

    def _read_by(self, op: Op) -> Iterator[Value]:
        for value in _used_by(op):
            yield from (
                value.maker.operands if value in self._accumulators and value.maker else [value]
            )

    def _op(self, op: Op, block: Block) -> None:
        analysis = self._model.analysis
        # An op whose error is ignored may lack the operands that its role implies.
        role = None if op in analysis.failed else analysis.registry.role(op)
        if not self._accumulators.isdisjoint(op.results):
            return
        used = [self._buffers.get(value) for value in self._read_by(op)]
        self._uses_left.subtract(buffer for buffer in used if buffer)
        is_definition = op.regions and (op.is_function or holds_symbols(op))
        if role == "constant" or is_definition or (keeps_constant(role) and used[0] is None):
            return
        callee = analysis.callees.get(op)
        if frame := self._frame.calls.get(op):
            run, results = self._model.call(frame, used, self._spent(used), self._depth)
            self._nest(run, self._spent(used))
        elif role == "view" and "perms" not in op.attributes:  # a transpose moves its elements
            results = used[:1]
        else:
            results = self._new(op.results)
            if callee and has_sound_body(callee):  # a recursion has no known depth
                _add_rival(self.rivals, _Moment(Solver.unknown(), op, self, self._step))
            for region in filter(None, op.regions):
                self._region(op, region, used)
        if op is block.ops[-1]:
            self.results = used
        if len(results) != len(op.results):  # a callee that ends in a branch
            results = self._new(op.results)
        self._bind(op.results, results)
        given = set(used)
        self._own(buffer for buffer in results if buffer not in given)
        # A call's and a branch's inputs are freed inside, as if their ops stood here.
        is_inlined = frame or op.name == "tosa.cond_if"
        spent = self._spent([*used, *results])
        gone = _size(spent - set(results)) if is_inlined else 0
        moment = _Moment(self._live - gone, op, self, self._step)
        fused = [value.maker for value in op.operands if value in self._accumulators]
        self._model.moments += [moment, *(moment._replace(op=maker) for maker in fused if maker)]
        _add_rival(self.rivals, moment)
        self._free(spent)

    def _region(self, op: Op, region: Region, used: _Buffers) -> None:
        values, run = (
            region[0].arguments,
            _Run(self._model, self._frame, self._buffers, self._depth + 1),
        )
        name = None if op in self._model.analysis.failed else op.name
        if name == "tosa.cond_if":
            handed = self._spent(used)
            run.through(region, used[1 : len(op.operands)], handed)
        elif name == "tosa.while_loop":
            body = op.regions[1][0]
            # From the second turn on a value has memory of its own, unless it is only passed on.
            changes = [
                new is not old
                for new, old in zip(body.ops[-1].operands, body.arguments, strict=True)
            ]
            made = self._new(values)
            arguments = [made[n] if change else used[n] for n, change in enumerate(changes)]
            kept = {*arguments, *used[len(op.operands) :]}
            handed, carried = self._spent(used) - kept, [b for b in made if b and b in kept]
            if region[0] is not body:  # all of them must outlive the condition
                run._uses_left.update(carried)
            run.through(region, arguments, carried)
        else:
            handed, made = set(), self._new(values)
            run.through(region, made, filter(None, made))
        self._nest(run, handed)

    def _nest(self, run: "_Run", handed: set[_Buffer]) -> None:
        held = self._live - _size(handed)
        self._model.nestings.append((self, run, held))
        for moment in run.rivals:
            _add_rival(self.rivals, moment._replace(size=moment.size + held))


def least(size: Size) -> int:
    """For the smallest legal input."""
    return bounds(size).low or 0


def live_memory(analysis: Result, frame: Frame) -> dict[Op, Size]:
    """While each op runs. An op that runs several times has the most, for the smallest input."""
    model = _Model(analysis)
    outside: dict[_Run, Size] = {model.enter(frame): 0}
    for outer, inner, held in reversed(model.nestings):
        outside[inner] = max(outside[outer] + held, outside.get(inner, 0), key=least)
    live: dict[Op, Size] = {}
    for size, op, run, _ in model.moments:
        live[op] = max(outside[run] + size, live.get(op, 0), key=least)
    return live


def peak_memory(analysis: Result, frame: Frame, speller: Speller) -> Peak:
    run = _Model(analysis).enter(frame)
    sizes = [speller.size(moment.size) for moment in run.rivals]
    if "?" in sizes or len(sizes) > _MOST_RIVALS:
        return Peak("?", None)
    if len(sizes) > 1:
        return Peak(f"max({', '.join(map(str, sizes))})", None)
    _, op, inner, step = run.rivals[0]
    live = [(buffer.value, speller.size(buffer.size)) for buffer in inner.live_at(step)]
    live.sort(key=lambda pair: -pair[1] if isinstance(pair[1], int) else 0)
    return Peak(sizes[0], op, [pair for pair in live[:_MOST_NOTES] if pair[1]])


def over_limit(size: int, op: Op, largest: Sequence[tuple[Value, Count]], limit: int) -> Finding:
    message = f"needs {size:,} bytes of live activations, but the limit is {limit:,}"
    remarks = [
        Remark(maker, f"{value.name or 'this result'} takes {taken:,} of them")
        for value, taken in largest
        if (maker := value.maker) and isinstance(taken, int)
    ]
    return Finding(op, Code.MEMORY_LIMIT, message, remarks=remarks)
