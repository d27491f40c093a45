"""The shapes and costs of a whole module, with dynamic sizes as formulas. It may have errors."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tosalint.analysis.entry import declared_arguments
from tosalint.analysis.formulas import ArgumentDims, Speller, spell_shape
from tosalint.analysis.frames import Frame, reachable
from tosalint.analysis.provenance import Provenance
from tosalint.analysis.result import Result
from tosalint.analysis.symbols import has_sound_body
from tosalint.analysis.walker import analyse
from tosalint.graph.ops import Op, Value
from tosalint.reports.costs import Costs, Count, Layer, costs
from tosalint.reports.memory import least, live_memory
from tosalint.rules.core.facts import Fact, Shape, Tensor
from tosalint.rules.core.site import Site

_MOST_SHAPES = 3


class Live(NamedTuple):
    """The bytes of activations while an op runs."""

    size: Count
    least: int
    """For the smallest legal input."""


def spell_count(count: Count) -> str:
    return f"{count:,}" if isinstance(count, int) else count


def _spell_fact(fact: Fact, speller: Speller) -> str:
    dims = speller.shape(fact)
    if isinstance(fact, Shape):
        return spell_shape(dims)
    if not isinstance(fact, Tensor):
        return str(fact)
    words = ["*"] if dims is None else [f"({d})" if " " in str(d) else str(d) for d in dims]
    has_formula = any(word not in "*?" and not word.isdigit() for word in words)
    return (" x " if has_formula else "x").join([*words, str(fact.element)])


class ModuleShapes:
    def __init__(self, plain: Result, only: Op | None = None) -> None:
        """With `only`, of that function and its callees."""
        starts = [frame for frame in plain.roots if has_sound_body(frame.owner)]
        starts = starts if only is None else [frame for frame in starts if frame.owner is only]
        entries = {
            op: declared_arguments(op) for op in ([only] if only else (f.owner for f in starts))
        }
        dims = {function: ArgumentDims(arguments) for function, arguments in entries.items()}
        watchers = {
            op: dims[start.owner]
            for start in starts
            if dims[start.owner].sizes
            for frame in reachable([start])
            for op in frame.sites
        }

        def observe(op: Op, operands: Sequence[Fact], site: Site | None) -> None:
            if op in watchers:
                watchers[op].observe(op, operands, site)

        options = plain.options.for_entry(plain.root, (), observe)._replace(entries=entries)
        self.analysis = analyse(plain.root, plain.registry, options)
        self.roots = [f for f in self.analysis.roots if only is None or f.owner is only]
        self.spellers: dict[Frame, Speller] = {}
        for root in self.roots:
            speller = Speller(dims.get(root.owner) or ArgumentDims(()))
            self.spellers.update(dict.fromkeys(reachable([root]), speller))
        self._frames: dict[Value, list[Frame]] = {}
        for frame in self.spellers:
            for value in frame.facts:
                self._frames.setdefault(value, []).append(frame)
        self._provenance = Provenance(plain.registry)

    def shape(self, value: Value) -> str:
        """As in `1x8x8x3xf32`. A callee's value has one for each way that it is called."""
        spelled = {
            _spell_fact(frame.ranked.get(value) or frame.facts[value], self.spellers[frame]): None
            for frame in self._frames.get(value, ())
        }
        shown = [*spelled][:_MOST_SHAPES] + ["..."] * (len(spelled) > _MOST_SHAPES)
        return " or ".join(shown) or str(value.type)

    def constant(self, value: Value) -> float | None:
        """The one element of a constant."""
        fact = next((frame.facts[value] for frame in self._frames.get(value, ())), None)
        return fact.constant if isinstance(fact, Tensor) else None

    @cached_property
    def tables(self) -> dict[Frame, Costs]:
        functions = (root for root in self.roots if root.owner.is_function)
        return {root: costs(self.analysis, root, self.spellers[root]) for root in functions}

    @cached_property
    def layers(self) -> dict[Op, list[Layer]]:
        found: dict[Op, list[Layer]] = {}
        for row in (row for table in self.tables.values() for row in table.rows):
            found.setdefault(row.op, []).append(row)
        return found

    @cached_property
    def live(self) -> dict[Op, Live]:
        found: dict[Op, Live] = {}
        for root in (root for root in self.tables if has_sound_body(root.owner)):
            for op, size in live_memory(self.analysis, root).items():
                if op not in found or least(size) > found[op].least:
                    found[op] = Live(self.spellers[root].size(size), least(size))
        return found

    def cost_rows(self, op: Op) -> list[tuple[str, str]]:
        """A name and a figure for each cost that the op has."""
        layers = self.layers.get(op, [])[:_MOST_SHAPES]
        columns: dict[str, list[Count]] = {
            "parameters": [layer.parameters for layer in layers],
            "multiply-accumulates": [layer.macs for layer in layers],
            "result bytes": [layer.activation_bytes for layer in layers],
            "calls": [layer.calls for layer in layers if layer.calls > 1],
        }
        return [
            (name, " or ".join(dict.fromkeys(map(spell_count, counts))))
            for name, counts in columns.items()
            if any(counts)
        ]

    @cached_property
    def _callers(self) -> dict[Frame, tuple[Frame, Op]]:
        calls = (
            (callee, frame, call) for frame in self.spellers for call, callee in frame.calls.items()
        )
        return {callee: (frame, call) for callee, frame, call in reversed([*calls])}

    def trails(self, op: Op) -> Iterator[tuple[Iterator[Value], Value]]:
        """For each number in a fault of the op, the values that have handed it on, and the last."""
        for frame in self._frames.get(op.operands[0], ()) if op.operands else ():
            site = frame.sites.get(op)
            if site and site.violations:
                callers, inner = [], frame
                while inner in self._callers:
                    callers.append(self._callers[inner])
                    inner = callers[-1][0]
                for source in (source for found in site.violations for source in found.sources):
                    asked = op, source, frame, callers[::-1]
                    yield self._provenance.trail(*asked), self._provenance.setter(*asked)
                return
