"""A row for each op of a function: its shapes and what it costs."""

from collections import Counter
from typing import NamedTuple

from tosalint.analysis.formulas import Speller
from tosalint.analysis.frames import Frame, reachable
from tosalint.analysis.result import Result
from tosalint.graph.ops import Op, Value
from tosalint.rules.core.description import Description, Role
from tosalint.rules.core.facts import Fact, Tensor
from tosalint.rules.core.registry import Registry
from tosalint.rules.core.site import Site
from tosalint.shapes import ImplicitGemm, implicit_gemm
from tosalint.solver.bounds import bounds
from tosalint.solver.forms import Size, resolve, total
from tosalint.solver.operations import product
from tosalint.solver.solver import Solver

Count = int | str
"""A number, a formula of the inputs, or `?`."""
Dims = list[Count] | None


class Layer(NamedTuple):
    op: Op
    calls: int
    """How often its function is called with these shapes."""
    inputs: list[Dims]
    outputs: list[Dims]
    parameters: Count
    macs: Count
    activation_bytes: Count
    gemm: ImplicitGemm | str | None
    """For a convolution: its matrix product, or why it has none."""
    least: tuple[int, int]
    """The MACs and the activation bytes for the smallest legal input."""


class Costs(NamedTuple):
    rows: list[Layer]
    parameters: Count
    macs: Count
    activation_bytes: Count


def _elements(solver: Solver, fact: Fact) -> Size:
    if not isinstance(fact, Tensor):
        return 0
    return Solver.unknown() if fact.dims is None else product(solver, *fact.dims)


def bytes_of(solver: Solver, fact: Fact) -> Size:
    return _elements(solver, fact) * fact.element.bytes if isinstance(fact, Tensor) else 0


def keeps_constant(role: Role | None) -> bool:
    """Whether such an op's result is still the stored constant that its operand is."""
    return role in ("view", "conversion")


def stored_values(owner: Op, registry: Registry) -> dict[Value, Value]:
    """Each constant and each mere view of one, with that constant."""
    stored: dict[Value, Value] = {}
    for op in owner.walk():
        role = registry.role(op)
        if role == "constant":
            stored.update((value, value) for value in op.results)
        elif keeps_constant(role) and op.results and op.operands and op.operands[0] in stored:
            stored[op.results[0]] = stored[op.operands[0]]
    return stored


def _gemm(site: Site, rule: Description) -> ImplicitGemm | str | None:
    if not (site.axes and rule.macs):
        return None
    if not rule.is_matrix_product:
        return "not one matrix product"

    def known(*sizes: Size) -> list[int | None]:
        return [size if isinstance(size, int) else None for size in map(resolve, sizes)]

    sizes, kernel, *lists = (known(*f) for f in zip(*(a.window for a in site.axes), strict=True))
    if any(None in values for values in lists):
        return "pad, stride or dilation is not constant"
    strides, dilations, before, after = ([value or 0 for value in values] for values in lists)
    batch, channels, filters = known(*(site.letters[letter] for letter in ("N", "IC", "OC")))
    pads = [pad for pair in zip(before, after, strict=True) for pad in pair]
    try:
        image, weight = [batch, *sizes, channels], [filters, *kernel, channels]
        return implicit_gemm(image, weight, strides, dilations, pads)
    except ValueError as error:
        return str(error)


class _Table:
    def __init__(self, analysis: Result, speller: Speller, only_windows: bool) -> None:
        self._registry, solver = analysis.registry, analysis.solver
        self.rows: list[Layer] = []
        self.sums: tuple[list[Size], list[Size], list[Size]] = ([], [], [])
        self._solver, self._speller, self._only_windows = solver, speller, only_windows
        self._failed = analysis.failed
        self._counted: set[Value] = set()

    def add(self, frame: Frame, calls: int) -> None:
        stored = stored_values(frame.owner, self._registry)
        for op in frame.owner.walk():
            # A nested module has frames of its own.
            is_leaf = (
                op.results
                and op.results[0] in frame.facts
                and not (op.regions or op in frame.calls)
            )
            if is_leaf and self._registry.role(op) != "constant" and op not in self._failed:
                self._add_op(op, frame, calls, stored)

    def _add_op(self, op: Op, frame: Frame, calls: int, stored: dict[Value, Value]) -> None:
        site, rule = frame.sites.get(op), self._registry.of(op)
        outputs = [frame.facts[value] for value in op.results]
        if not any(isinstance(fact, Tensor) for fact in outputs):
            return
        if self._only_windows and not (site and site.axes):
            return
        names = list(site.operand_index) if site else [""] * len(op.operands)
        parameters = rule.parameters.split() if rule else []
        data = [
            value
            for name, value in zip(names, op.operands, strict=True)
            if isinstance(frame.facts[value], Tensor) and name not in parameters
        ]
        is_stored = op.results[0] in stored
        weights = {} if is_stored else {stored[v]: frame.facts[v] for v in data if v in stored}
        letters = rule.macs.split() if rule else []
        macs = product(self._solver, *(site.letters[n] for n in letters)) if site and letters else 0
        activations = 0 if is_stored else total(bytes_of(self._solver, fact) for fact in outputs)
        counted = {value: _elements(self._solver, fact) for value, fact in weights.items()}
        self.sums[0].extend(n for value, n in counted.items() if value not in self._counted)
        self.sums[1].append(macs * calls)
        self.sums[2].append(activations * calls)
        self._counted.update(weights)
        spell = self._speller
        counts = (total(counted.values()), macs, activations)
        inputs = [spell.shape(frame.ranked.get(value) or frame.facts[value]) for value in data]
        weight_count, mac_count, size = map(spell.size, counts)
        shapes, gemm = (
            [spell.shape(fact) for fact in outputs],
            _gemm(site, rule) if site and rule else None,
        )
        least = bounds(macs).low or 0, bounds(activations).low or 0
        row = Layer(op, calls, inputs, shapes, weight_count, mac_count, size, gemm, least)
        self.rows.append(row)


def costs(analysis: Result, entry: Frame, speller: Speller, only_windows: bool = False) -> Costs:
    """For a detailed analysis. An op that breaks its rule has no row."""
    table = _Table(analysis, speller, only_windows)
    calls = Counter([entry])
    for frame in reachable(list(calls)):
        table.add(frame, calls[frame])
        for callee in frame.calls.values():
            calls[callee] += calls[frame]
    parameters, macs, activations = (speller.size(total(column)) for column in table.sums)
    return Costs(table.rows, parameters, macs, activations)
