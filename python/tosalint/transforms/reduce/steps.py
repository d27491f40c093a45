"""Tries each way to make a model smaller, until none keeps the failure."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Literal, NamedTuple, TypeVar, get_args

from tosalint.analysis.result import Result
from tosalint.analysis.structure import inexact_types, structure_faults
from tosalint.analysis.symbols import functions_in
from tosalint.analysis.walker import analyse
from tosalint.graph.ops import MODULE, Op
from tosalint.graph.types import UNKNOWN
from tosalint.rewrite.rewriter import Rewriter
from tosalint.syntax.heads import OF_HEAD
from tosalint.target.names import ATTRIBUTE
from tosalint.transforms.cut.symbols import members
from tosalint.transforms.reduce.halving import dispensable
from tosalint.transforms.reduce.stand_ins import (
    ONES,
    VARIED,
    ZEROS,
    Weight,
    data_in,
    is_splat,
    replace_data,
)
from tosalint.transforms.reduce.thinning import Thinner, without_members

T = TypeVar("T")
_SHORT = 16
Trace = Literal["locations", "comments with paths", "external resources"]
"""What a text tells about where it came from, apart from its graph."""
TRACES: frozenset[Trace] = frozenset(get_args(Trace))


class Candidate(NamedTuple):
    root: Op
    hidden: frozenset[Trace] = frozenset()


def _faults(result: Result) -> set[tuple[Op, str]]:
    structure = [*structure_faults(result.root, result.registry), *inexact_types(result)]
    return {(f.op.as_read, f.code) for f in (*result.errors, *result.warnings, *structure)}


class Reduction:
    def __init__(self, result: Result, fails: Callable[[Candidate], bool]) -> None:
        """`fails` sees no candidate with a fault that the model lacks."""
        self._registry, self._options, self._fails = result.registry, result.options, fails
        self._known, self._failed = _faults(result), {op.as_read for op in result.failed}
        self.best = Candidate(result.root)
        """The smallest so far that fails."""

    def run(self) -> None:
        self._hide_all()
        self._remove_ops()
        for pattern in (ONES, ZEROS, VARIED):
            self._shrink(self._replaceable(), partial(self._with_data, self.best, pattern))
        self._shrink(self.annotations(), partial(self._unannotated, self.best))
        best = self.best
        self._shrink(
            sorted(TRACES - best.hidden), lambda more: Candidate(best.root, best.hidden | {*more})
        )

    def _adopt(self, candidate: Candidate) -> bool:
        # The type of a value may stand only in a syntax that is not known.
        if any(f.signature and UNKNOWN in f.signature.inputs for f in functions_in(candidate.root)):
            return False
        faults = _faults(analyse(candidate.root, self._registry, self._options)) - self._known
        # An op's error may have been an echo of one that is gone.
        if any(op not in self._failed for op, _ in faults) or not self._fails(candidate):
            return False
        self.best = candidate
        return True

    def _shrink(self, items: Sequence[T], without: Callable[[set[T]], Candidate]) -> None:
        dispensable(items, lambda gone: self._adopt(without(gone)))

    def _hide_all(self) -> None:
        """Mostly this holds. Then the candidates are small, and an early end gives away nothing."""
        plain = self._with_data(self.best, ONES, self._replaceable())
        self._adopt(Candidate(self._unannotated(plain, self.annotations(plain.root)).root, TRACES))

    # Ops.

    def _remove_ops(self) -> None:
        while True:
            before = self._size()
            self._remove_members()
            for function in functions_in(self.best.root):
                self._thin(function.as_read, bridges=True)
                self._thin(function.as_read, bridges=False)
                self._leave_region(function.as_read)
            if self._size() >= before:
                return

    def _size(self) -> tuple[int, int]:
        """Less after each step that gains anything."""
        ops = self.best.root.walk()
        return sum(bool(op.operands or op.regions) for op in ops), len(ops)

    def _remove_members(self) -> None:
        root, hidden = self.best
        if len(ops := members(root)) > 1:

            def holds(gone: set[Op]) -> bool:
                smaller = without_members(root, self._registry, gone)
                has_function = bool(functions_in(smaller)) or not functions_in(root)
                return has_function and self._adopt(Candidate(smaller, hidden))

            dispensable(ops, holds)

    def _thinner(self, as_read: Op) -> Thinner | None:
        function = next((f for f in functions_in(self.best.root) if f.as_read is as_read), None)
        return Thinner(self.best.root, self._registry, function) if function else None

    def _thin(self, as_read: Op, bridges: bool) -> None:
        if thinner := self._thinner(as_read):
            hidden, without = self.best.hidden, thinner.without
            self._shrink(thinner.ops, lambda gone: Candidate(without(gone, bridges), hidden))

    def _leave_region(self, as_read: Op) -> None:
        thinner = self._thinner(as_read)
        for block in thinner.regions if thinner else ():
            if thinner and self._adopt(self.best._replace(root=thinner.only(block))):
                return

    # Data and annotations.

    def own_weights(self) -> list[Weight]:
        """The constants of the best candidate that are as in the model, and more than a splat."""
        return [
            (op, name)
            for (op, name), found in data_in(self.best.root).items()
            if found is op.as_read.attributes.get(name) and not is_splat(found)
        ]

    def _replaceable(self) -> list[Weight]:
        """A short list may steer an op that no rule can check, as the pads of old TOSA do."""
        root = self.best.root
        read = {v.owner for op in root.walk() if op.as_read in self._failed for v in op.operands}
        lists = {
            weight
            for weight, found in data_in(root).items()
            if weight[0] in read and found.type.element.is_int(32, 64) and found.count <= _SHORT
        }
        return [weight for weight in self.own_weights() if weight not in lists]

    def _with_data(
        self, base: Candidate, pattern: Sequence[int], weights: Collection[Weight]
    ) -> Candidate:
        rewriter = Rewriter(base.root, self._registry)
        replace_data(rewriter, weights, pattern)
        return base._replace(root=rewriter.finish().root)

    def annotations(self, root: Op | None = None) -> list[tuple[Op, str]]:
        """The attributes that mean nothing to TOSA, such as a converter's metadata."""
        found, ops = [], (root or self.best.root).walk()
        # An op of another dialect may be invalid without that dialect's attribute on its module.
        prefixes = tuple({f"{op.dialect}." for op in ops} - {"tosa."})
        for op in ops:
            rule = self._registry.of(op)
            if op.is_function or op.name == MODULE:
                own = {*OF_HEAD[:3], ATTRIBUTE}
            elif rule and rule.is_tosa and not op.template.is_unread:
                # An op that breaks its rule may be in an old form, with other attributes.
                is_broken = op.as_read in self._failed
                own = {
                    *rule.schema.fields,
                    *(n for n in op.attributes if is_broken and "." not in n),
                }
            else:
                continue
            found += [
                (op, name)
                for name in op.attributes
                if name not in own and not name.startswith(prefixes)
            ]
        return found

    def _unannotated(self, base: Candidate, gone: Collection[tuple[Op, str]]) -> Candidate:
        rewriter = Rewriter(base.root, self._registry)
        for op, name in gone:
            attributes = dict(rewriter.current(op).attributes)
            del attributes[name]
            rewriter.respell(op, op.name, None, attributes)
        return base._replace(root=rewriter.finish().root)
