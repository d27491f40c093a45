"""Carries new sizes through a model, op by op."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.recursion import descend
from tosalint.rules.core.batching import Batching
from tosalint.transforms.resize import layout, slices, windows
from tosalint.transforms.resize.extents import Extent, Origin, Shape, new_sizes, unchanged
from tosalint.transforms.resize.means import Means
from tosalint.transforms.resize.model import body_of, sizes_of
from tosalint.transforms.resize.propagation import Job, Propagation
from tosalint.transforms.resize.refusal import RefusalError, UnknownError
from tosalint.transforms.resize.resampling import resampling

_RULES: dict[Batching | None, Callable[[Propagation, Op], Shape]] = {
    "elementwise": layout.elementwise,
    "sum": layout.reduction,
    "reduction": layout.reduction,
    "search": layout.search,
    "reverse": layout.reverse,
    "concat": layout.concat,
    "pad": layout.pad,
    "slice": slices.sliced,
    "tile": layout.tile,
    "transpose": layout.transpose,
    "reshape": layout.reshape,
    "window": windows.window,
    "transposed window": windows.transposed_window,
    "resampling": resampling,
    "product": layout.product,
    "transposed product": partial(layout.product, inner=2),
    "gather": layout.gather,
}
_TWO_SIDED = ("product", "transposed product", "gather")


def traced(job: Job, arguments: Mapping[int, Shape]) -> Propagation:
    """Runs until no open size is found to change any more. Raises RefusalError."""
    wanted_sizes: dict[Origin, Extent] = {}
    while True:
        job.reader.forks.clear()
        run = Propagation(job, wanted_sizes)
        try:
            _Tracer(run).run(arguments)
        except RefusalError:
            # What follows a size that is still wrong, or not known, may fail for that reason alone.
            if not (run.new_wanted_sizes or run.unproved):
                raise
        if not run.new_wanted_sizes:
            break
        wanted_sizes.update(run.new_wanted_sizes)
    if run.unknown:
        raise run.unknown
    for refusal in run.unproved.values():
        raise refusal
    for origin, size in run.unmet.items():
        if size in run.changing_sizes and not job.is_batch:
            message = f"makes {size} rows, and nothing tells if that follows a dim of the same size"
            raise UnknownError(origin.op, message)
    return run


class _Tracer:
    def __init__(self, run: Propagation) -> None:
        self._run, self._model, self._means = run, run.model, Means(run)
        self._calls: dict[Op, tuple[list[object], list[Shape] | None]] = {}
        self._depth = 0

    def run(self, arguments: Mapping[int, Shape]) -> None:
        run, function = self._run, self._model.function
        body = body_of(function)
        for index, shape in arguments.items():
            value = body.arguments[index]
            run.define(value, shape, [*self._model.users(value), function][0])
        last = body.ops[-1]
        for position, shape in enumerate(self._block(body)):
            self._means.end_sum(last, position)
            value = last.operands[position]
            is_baked = value in self._model.constants and not any(e.changes for e in shape)
            if is_baked and run.changing_sizes.intersection(sizes_of(value)):
                assert isinstance(value.owner, Op)
                message = "gives a result that no input has a part in, but that has its size"
                raise UnknownError(value.owner, message)
        run.rewriter.restate_signature(function)

    def _block(self, block: Block) -> list[Shape]:
        self._depth += 1
        for op in block.ops[:-1]:
            if op.regions or self._model.callee(op):
                descend(self._depth, self._op, op)
            else:
                self._op(op)
        self._depth -= 1
        return self._operands(block.ops[-1])

    def _operands(self, op: Op) -> list[Shape]:
        return [self._run.operand(op, position) for position in range(len(op.operands))]

    def _op(self, op: Op) -> None:
        run, model, kind = self._run, self._model, self._model.kind(op)
        if kind in ("branch", "loop"):
            self._regions(op, is_loop=kind == "loop")
        elif callee := model.callee(op):
            self._call(op, callee)
        elif step := run.job.scans.get(op):
            if op is step.slice:
                shape = run.operand(step.pad)
                step.move(run.rewriter, new_sizes(shape))
                run.define(op.results[0], shape, op)
                self._means.accumulate(op, shape[step.axis])
        elif kind in ("rows", "planes"):
            self._leading(op, kind)
        elif kind not in _RULES or (kind in _TWO_SIDED and len(model.data(op)) != 2):
            self._require_fixed(op, [value for inner in op.walk() for value in inner.operands])
        else:
            data = model.data(op)
            self._require_fixed(op, [v for n, v in enumerate(op.operands) if n not in data])
            run.define(op.results[0], _RULES[kind](run, op), op)
            self._means.follow(op)

    def _require_fixed(self, op: Op, values: Sequence[Value]) -> None:
        for value in filter(self._run.changes, values):
            dims = "x".join(map(str, new_sizes(self._run.shape(value))))
            message = f"would get {dims} for its {value.type}, and nothing tells what it does then"
            raise UnknownError(op, message)

    def _leading(self, op: Op, kind: Batching) -> None:
        """For an op that treats alike all indices of its first dims."""
        count = 1 if kind == "planes" else len(sizes_of(op.operands[0])) - 1
        shapes = self._operands(op)
        pairs = zip(op.operands, shapes, strict=True)
        self._require_fixed(op, [v for v, shape in pairs if any(e.changes for e in shape[count:])])
        first = self._met(op, [shape[:count] for shape in shapes])
        for value in op.results:
            self._run.define(value, first + unchanged(sizes_of(value)[count:]), op)

    def _met(self, op: Op, shapes: Sequence[Shape]) -> Shape:
        columns = enumerate(zip(*shapes, strict=True))
        return tuple(self._run.meet(op, f"dim {axis}", column) for axis, column in columns)

    def _bind(self, op: Op, targets: Sequence[Value], shapes: Sequence[Shape], sources: Op) -> None:
        values = sources.operands[len(sources.operands) - len(targets) :]
        for target, shape, source in zip(targets, shapes, values, strict=False):
            self._run.define(target, shape, op)
            self._means.hand_on(source, target)

    def _regions(self, op: Op, is_loop: bool) -> None:
        given = self._operands(op)[0 if is_loop else 1 :]
        yields = []
        for block in op.blocks():
            self._bind(op, block.arguments, given, op)
            yields.append(self._block(block))
        if is_loop:
            yields[0] = given
        results = [self._met(op, pair) for pair in zip(*yields, strict=True)]
        self._bind(op, op.results, results, op.regions[1][0].ops[-1])

    def _call(self, op: Op, callee: Op) -> None:
        given, body = self._operands(op), body_of(callee)
        key: list[object] = [[e.settled() for e in shape] for shape in given]
        if callee not in self._calls:
            self._calls[callee] = key, None
            self._bind(op, body.arguments, given, op)
            self._calls[callee] = key, self._block(body)
            self._run.rewriter.restate_signature(callee)
        earlier, results = self._calls[callee]
        if results is None or earlier != key:
            message = f"calls @{callee.symbol} again, and one body cannot serve both calls"
            raise RefusalError(op, message, "inline the calls first, as with --inline")
        self._bind(op, op.results, results, body.ops[-1])
