"""From batch 1 to any batch, as JAX's `vmap` does it: a rule for each family of ops."""

from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate, groupby
from math import prod

from tosalint.graph.attributes import Elements
from tosalint.graph.ops import UNREALIZED_CAST, Block, Op, Value
from tosalint.graph.types import TensorType
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.core.batching import Batching
from tosalint.transforms.casts import keeps_types
from tosalint.transforms.resize.batch_tensors import BatchTensors
from tosalint.transforms.resize.constants import MOST_ELEMENTS
from tosalint.transforms.resize.model import Model, Sizes, axis_of, body_of, sizes_of
from tosalint.transforms.resize.refusal import RefusalError
from tosalint.transforms.resize.samples import batched, condition_of

_MOST_RANK = 6
"""That of the level 8K. To stay within it, dims are merged where the batch needs an axis."""
_MOST_COPIES = 1024

Groups = list[list[int]]


def _groups(keys: Sequence[Hashable]) -> Groups:
    """The axes, in runs of equal keys if there is no room for one more. None goes with any key."""
    if len(keys) < _MOST_RANK:
        return [[axis] for axis in range(len(keys))]
    first = next((key for key in keys if key is not None), None)
    filled = list(accumulate(keys, lambda last, key: last if key is None else key, initial=first))
    return [list(run) for _, run in groupby(range(len(keys)), lambda axis: filled[axis + 1])]


def _merged(sizes: Sizes, groups: Groups) -> Sizes:
    return tuple(prod(sizes[axis] for axis in group) for group in groups)


def stacked_model(model: Model, arguments: Sequence[int], batch: int | None) -> Rewriter:
    """Raises RefusalError."""
    return _Batcher(model, arguments, batch).run()


class _Batcher:
    def __init__(self, model: Model, arguments: Sequence[int], batch: int | None) -> None:
        self._model, self._rewriter = model, model.rewriter()
        self._varying = batched(model, arguments)
        self._tensors = BatchTensors(model, self._rewriter, batch, self._varying)
        self._rules: dict[Batching | None, Callable[[Op], None]] = {
            "elementwise": self._elementwise,
            "rows": self._rows,
            **dict.fromkeys(("planes", "window", "transposed window", "resampling"), self._folded),
            **dict.fromkeys(("sum", "reduction", "search", "reverse", "concat"), self._along),
            "pad": lambda op: self._listed(op, "padding", (0, 0)),
            "tile": lambda op: self._listed(op, "multiples", (1,)),
            "slice": lambda op: self._listed(op, "start", (0,)),
            "transpose": self._transpose,
            "reshape": self._reshape,
            **dict.fromkeys(("product", "transposed product"), self._product),
            "gather": self._gather,
        }

    def run(self) -> Rewriter:
        model, rewriter = self._model, self._rewriter
        for op in model.ops:
            for block in op.blocks():
                self._define(block.arguments)
            if model.role(op) == "terminator":
                self._terminator(op, model.blocks[op])
            elif callee := model.callee(op):
                self._hand_over(op, body_of(callee).arguments)
                self._define(op.results)
            elif model.kind(op) in ("branch", "loop"):
                is_loop = model.kind(op) == "loop"
                self._hand_over(op, op.results if is_loop else op.operands)
                self._define(op.results)
            elif model.kind(op) == "state":
                self._state(op)
            elif not op.is_function and self._sees_batch(op):
                self._op(op)
        for function in model.functions:
            rewriter.restate_signature(function)
        for op in model.result.root.walk():
            if "var_shape" in op.attributes and op.symbol in self._varying:
                self._variable(op)
        return rewriter

    def _sees_batch(self, op: Op) -> bool:
        return any(value in self._varying for inner in op.walk() for value in inner.operands)

    def _op(self, op: Op) -> None:
        rule = self._rules.get(self._model.kind(op))
        varying = {n for n, value in enumerate(op.operands) if value in self._varying}
        if rule and varying <= set(self._model.data(op)):
            rule(op)
        elif op.name == UNREALIZED_CAST and keeps_types(op):
            self._rewriter.replace(op, *op.operands)
        else:
            self._sample_by_sample(op)

    def _define(self, values: Sequence[Value]) -> None:
        for value in values:
            if value in self._varying:
                self._rewriter.set_dims(value, self._tensors.folded(sizes_of(value)))

    def _hand_over(self, op: Op, targets: Sequence[Value]) -> None:
        self._tensors.fold(op, [n for n, target in enumerate(targets) if target in self._varying])

    def _terminator(self, op: Op, block: Block) -> None:
        parent = block.parent
        if parent is self._model.function:
            self._tensors.fold(op, range(len(op.operands)))
            if any(prod(sizes_of(value)[:1]) > 1 for value in op.operands):
                self._rewriter.note(
                    "joined the samples along dim 0 of a result, though it is not 1", op
                )
        elif parent.is_function:
            self._hand_over(op, op.operands)
        elif self._model.kind(parent) == "branch" or block is not parent.regions[0][0]:
            self._hand_over(op, parent.results)
        elif condition_of(self._model, parent) in self._varying:
            flags = self._tensors.view(op, op.operands[0], self._tensors.apart(()))
            new = self._rewriter.before(op)
            anyone = new.reshape(new.reduce_any(flags, axis=0), sizes_of(op.operands[0]))
            self._rewriter.set_operand(op, 0, anyone)

    def _state(self, op: Op) -> None:
        if op.variable in self._varying:
            self._folded(op)

    def _variable(self, op: Op) -> None:
        shape, initial = op.attributes["var_shape"], op.attributes.get("initial_value")
        assert isinstance(shape, Elements)
        if (batch := self._tensors.batch) is None:
            raise RefusalError(op, "holds a state for each sample, so the batch must be static")
        dims = self._tensors.folded(tuple(shape.integers() or ()))
        self._rewriter.update(op, var_shape=Elements.listing([dim or 0 for dim in dims]))
        if isinstance(initial, Elements):
            one = list(initial.stored or ())
            if not one or (len(one) > 1 and len(one) * batch > MOST_ELEMENTS):
                raise RefusalError(
                    op, "has an initial value that is elided, or too large to repeat"
                )
            values = one * batch if len(one) > 1 else one
            repeated = Elements(initial.type.with_dims(dims), lambda: values)
            self._rewriter.update(op, initial_value=repeated)
        self._rewriter.note("gave each sample a state of its own", op)

    def _folded(self, op: Op) -> None:
        self._tensors.fold(op, self._model.data(op))
        self._define(op.results)

    def _has_room(self, op: Op, groups: Groups) -> bool:
        """If one more axis would take the op past the level, it is run for each sample instead."""
        is_full = len(groups) == _MOST_RANK and self._tensors.batch is not None
        if is_full:
            self._sample_by_sample(op)
        return not is_full

    def _apart(self, op: Op, groups: Groups, may_broadcast: bool = False) -> None:
        """Give the batch an axis of its own, before those of the operands and results."""
        tensors = self._tensors
        for position in self._model.data(op):
            sizes = _merged(sizes_of(value := op.operands[position]), groups)
            if may_broadcast and value not in self._varying:
                self._rewriter.set_operand(op, position, tensors.view(op, value, (1, *sizes)))
            else:
                self._rewriter.set_operand(
                    op, position, tensors.stacked(op, value, tensors.apart(sizes))
                )
        is_dropped = self._model.kind(op) == "search"
        for value in op.results:
            sizes = _merged((1,) * is_dropped + sizes_of(value), groups)
            self._rewriter.set_dims(value, tensors.apart(sizes[is_dropped:]))

    def _rows(self, op: Op) -> None:
        if len(sizes_of(op.results[0])) > 1:
            self._folded(op)
        else:
            self._apart(op, [[0]])

    def _elementwise(self, op: Op) -> None:
        positions, result = self._model.data(op), sizes_of(op.results[0])
        operands = [op.operands[position] for position in positions]
        # The only dim of a vector may be one of channels or blocks.
        if len(result) < 2 or any(
            sizes_of(value)[0] != (result[0] if value in self._varying else 1) for value in operands
        ):
            columns = zip(*map(sizes_of, operands), strict=True)
            keys: list[Hashable] = [
                tuple(size > 1 for size in column) if max(column) > 1 else None
                for column in columns
            ]
            keys[-1:] = ["channels"] if op.attributes.get("per_channel") else keys[-1:]
            if self._has_room(op, groups := _groups(keys)):
                self._apart(op, groups, may_broadcast=True)
        else:
            self._tensors.fold(op, [n for n in positions if op.operands[n] in self._varying])
            self._define(op.results)

    def _along(self, op: Op) -> None:
        if axis_of(op):
            self._folded(op)
        else:
            self._apart(op, _groups([axis > 0 for axis in range(len(sizes_of(op.operands[0])))]))
            self._rewriter.update(op, axis=1)

    def _listed(self, op: Op, name: str, neutral: Sizes) -> None:
        """For an op with a list whose `neutral` entries leave an axis alone."""
        rewriter = self._rewriter
        before, after = sizes_of(op.operands[0]), sizes_of(op.results[0])
        if before[:1] == after[:1] and before:
            self._folded(op)
            dims = self._tensors.folded(after)
        else:
            pairs = enumerate(zip(before, after, strict=True))
            groups = _groups([old == new or str(axis) for axis, (old, new) in pairs])
            if not self._has_room(op, groups):
                return
            self._apart(op, groups)
            old, step = self._model.amounts(op, name), len(neutral)
            kept = (entry for group in groups for entry in old[group[0] * step :][:step])
            rewriter.update(op, **{name: [*neutral, *kept]})
            dims = self._tensors.apart(_merged(after, groups))
        if self._model.kind(op) == "slice":
            rewriter.update(op, size=dims)

    def _transpose(self, op: Op) -> None:
        perms, sizes = self._model.entries(op, "perms"), sizes_of(op.operands[0])
        if perms[:1] == (0,):
            self._folded(op)
            return
        runs = [[axis] for axis in perms]
        if len(perms) >= _MOST_RANK:
            places = {
                axis: n for n, axis in enumerate(a for a in range(len(perms)) if sizes[a] > 1)
            }
            moved = enumerate(axis for axis in perms if axis in places)
            steps = groupby(moved, lambda pair: places[pair[1]] - pair[0])
            runs = [[axis for _, axis in run] for _, run in steps]
        tensors, groups = self._tensors, sorted(runs)
        if not self._has_room(op, groups):
            return
        self._rewriter.set_operand(
            op, 0, tensors.view(op, op.operands[0], tensors.apart(_merged(sizes, groups)))
        )
        self._rewriter.update(op, perms=[0, *(groups.index(run) + 1 for run in runs)])
        self._rewriter.set_dims(op.results[0], tensors.apart(_merged(sizes, runs)))

    def _reshape(self, op: Op) -> None:
        self._rewriter.update(op, shape=self._tensors.folded(sizes_of(op.results[0])))
        self._define(op.results)

    def _into_rows(self, op: Op, positions: Sequence[int]) -> bool:
        """If the other operands are one shared matrix, the samples can be more rows of these."""
        others = [op.operands[n] for n in self._model.data(op) if n not in positions]
        if any(value in self._varying for value in others) or sizes_of(op.results[0])[0] > 1:
            return False
        tensors = self._tensors
        for position in positions:
            value = op.operands[position]
            self._rewriter.set_operand(
                op, position, tensors.stacked(op, value, (1, *tensors.folded(sizes_of(value)[1:])))
            )
        for value in op.results:
            self._rewriter.set_dims(value, (1, *tensors.folded(sizes_of(value)[1:])))
        return True

    def _product(self, op: Op) -> None:
        data = self._model.data(op)
        left, right = data[: len(data) // 2], data[len(data) // 2 :]
        if self._into_rows(op, left):
            return
        if sizes_of(op.operands[right[0]])[0] == sizes_of(op.results[0])[0]:
            self._folded(op)
        elif any(op.operands[position] in self._varying for position in right):
            self._sample_by_sample(op)
        else:  # one matrix serves the whole batch
            self._tensors.fold(op, left)
            self._define(op.results)

    def _gather(self, op: Op) -> None:
        if not self._into_rows(op, self._model.data(op)[-1:]):
            self._folded(op)

    def _sample_by_sample(self, op: Op) -> None:
        tensors, rewriter, batch = self._tensors, self._rewriter, self._tensors.batch
        is_plain = op.results and all(isinstance(value.type, TensorType) for value in op.results)
        if op.regions or not is_plain or (op.dialect != "tosa" and op.template.form != "generic"):
            raise RefusalError(op, "is not known to tosalint, so it cannot be given a batch")
        if batch is None or batch > _MOST_COPIES:
            message = (
                f"must run once for each sample, which needs a static batch up to {_MOST_COPIES}"
            )
            raise RefusalError(op, message)

        new = rewriter.before(op)

        def sample(value: Value, index: int) -> Value:
            if value not in self._varying:
                return value
            count = prod(sizes := sizes_of(value))
            row = new.slice(tensors.view(op, value, (batch, count)), (index, 0), (1, count))
            return new.reshape(row, sizes)

        copies = [new.copy(op, [sample(v, n) for v in op.operands]) for n in range(batch)]
        for value, parts in zip(op.results, zip(*copies, strict=True), strict=True):
            rows = [new.reshape(part, sizes_of(value) or (1,)) for part in parts]
            rewriter.substitute(value, new.concat(*rows, axis=0))
        rewriter.erase(op)
        rewriter.note("ran an op once for each sample, as it has no form for a batch", op)
