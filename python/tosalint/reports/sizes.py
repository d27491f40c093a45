"""Reads the legal input sizes off the constraints that the rules have stated."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tosalint.analysis.entry import InputShapes, declared_arguments, entry_function, entry_points
from tosalint.analysis.findings import Locator, Remark
from tosalint.analysis.formulas import ArgumentDims, Speller
from tosalint.analysis.result import Options, Result
from tosalint.analysis.symbols import has_sound_body, table_of
from tosalint.analysis.walker import analyse
from tosalint.diagnostics.record import Diagnostic, Note
from tosalint.diagnostics.text import listed
from tosalint.graph.ops import Op
from tosalint.rules.core.facts import Fact, Tensor, declared, mapped, symbols_in
from tosalint.rules.core.registry import Registry
from tosalint.rules.core.site import Site
from tosalint.solver.conditions import Application, Condition
from tosalint.solver.forms import Size, Symbol, resolve, symbols_of
from tosalint.solver.progression import Progression


@dataclass(frozen=True)
class DimSizes:
    """The legal values of one dynamic dim: min, min + step, ... up to max."""

    arg: int
    axis: int
    name: str
    min: int
    max: int | None
    step: int
    reasons: tuple[Note, ...]
    """The ops that narrow the values, in program order."""

    def __str__(self) -> str:
        return f"{self.name}: {Progression(self.min, self.max, self.step)}"


@dataclass(frozen=True)
class FunctionSizes:
    """Which input sizes one function accepts."""

    name: str
    satisfiable: bool
    """False only if it is proved that no size is legal."""
    exact: bool
    """Whether `dims` describes the legal inputs completely."""
    dims: tuple[DimSizes, ...]
    conditions: tuple[str, ...]
    results: tuple[tuple[int | str, ...] | None, ...]
    """Each result's dims as numbers or formulas of the inputs; None if it has no known rank."""
    diagnostics: tuple[Diagnostic, ...]
    """Why no size is legal."""


def _positive(size: Size) -> Progression:
    values = Progression.of(size)
    if values.low is not None and values.low >= 1:
        return values
    form = resolve(size)
    constant = form if isinstance(form, int) else form.constant
    return values._replace(low=(constant - 1) % values.step + 1)


def _is_external(site: Site, registry: Registry) -> bool:
    if (role := registry.role(site.op)) != "call" or site.violations:
        return role == "external"
    callee = site.analyser.symbol(site.symbol_name("callee"))
    return callee is None or not has_sound_body(callee)


class _History:
    """Watches the analysis for the ops that narrow a dim, and those that hide what they need."""

    def __init__(self, dims: ArgumentDims, registry: Registry) -> None:
        self.dims, self._registry = dims, registry
        self.values = {place: _positive(size) for place, size in dims.sizes.items()}
        self.reasons: dict[tuple[int, int], list[Remark]] = {place: [] for place in dims.sizes}
        self.opaque: dict[str, Op] = {}
        self._places: dict[Symbol, set[tuple[int, int]]] = {}
        for place in dims.sizes:
            self._watch(place)

    def observe(self, op: Op, operands: Sequence[Fact], site: Site | None) -> None:
        self.dims.observe(op, operands, site)
        if symbols_in(*operands) and (site is None or _is_external(site, self._registry)):
            self.opaque.setdefault(op.name, op)
        if site is None:
            return
        changed, trail = site.solver.changed, site.solver.trail
        for place in {place for symbol in changed for place in self._places.get(symbol, ())}:
            self._watch(place)
            if (values := _positive(self.dims.sizes[place])) != self.values[place]:
                trail.store(self.values, place, values)
                trail.append(self.reasons[place], Remark(op, f"'{op.name}' needs {values}"))
        changed.clear()

    def _watch(self, place: tuple[int, int]) -> None:
        for symbol in symbols_of(resolve(self.dims.sizes[place])):
            self._places.setdefault(symbol, set()).add(place)


def _symbols(condition: Condition) -> list[Symbol]:
    return [s for size in condition.claim.sizes() for s in symbols_of(resolve(size))]


def _binding(conditions: list[Condition], inputs: set[Symbol]) -> list[Condition]:
    """The waiting conditions that can rule out an input."""
    uses = Counter(symbol for condition in conditions for symbol in set(_symbols(condition)))
    kept = []
    for condition in reversed(conditions):
        claim = condition.claim
        own = symbols_of(resolve(claim.result)) if isinstance(claim, Application) else ()
        if len(own) == 1 and uses[own[0]] == 1 and own[0] not in inputs and not own[0].causes:
            uses.subtract(
                set(_symbols(condition))
            )  # it only defines a value that is free to follow
        else:
            kept.append(condition)
    users: dict[Symbol, list[Condition]] = {}
    for condition in kept:
        for symbol in _symbols(condition):
            users.setdefault(symbol, []).append(condition)
    reached, linked = list(inputs), set[Condition]()
    for symbol in reached:
        for condition in users.pop(symbol, ()):
            reached += _symbols(condition) if condition not in linked else []
            linked.add(condition)
    return [condition for condition in conditions if condition in linked]


def legal_sizes(result: Result, name: str | None, locator: Locator) -> list[FunctionSizes]:
    """Of each public function, or of the named one. Raises RequestError for a wrong name."""
    root, registry = result.root, result.registry
    chosen = entry_points(root) if name is None else [entry_function(root, name)]
    options = result.options._replace(table=table_of(root, registry, result.options.partial))
    return [_of_function(root, registry, options, function, locator) for function in chosen]


def _of_function(
    root: Op, registry: Registry, options: Options, function: Op, locator: Locator
) -> FunctionSizes:
    arguments = declared_arguments(function)
    history = _History(ArgumentDims(arguments), registry)
    options = options.for_entry(function, arguments, history.observe)
    analysis, dims = analyse(root, registry, options), history.dims
    name = function.symbol or ""
    if errors := tuple(finding.diagnostic(locator) for finding in analysis.errors):
        return FunctionSizes(name, False, True, (), (), (), errors)

    def at(op: object) -> str:
        line = locator.position(op).line if isinstance(op, Op) else None
        return f"'{op.name}'" + (f" on line {line}" if line else "") if isinstance(op, Op) else ""

    speller = Speller(dims)
    frame = next(frame for frame in analysis.roots if frame.owner is function)
    outputs = function.signature.results if function.signature else ()
    shapes = [speller.shape(fact) for fact in frame.returned or map(declared, outputs)]
    inputs = set(symbols_in(*(mapped(fact, resolve) for fact in arguments)))
    conditions = list(speller.relations)
    for condition in _binding(analysis.solver.waiting(), inputs):
        conditions.append(f"{condition.claim.spell(speller)}, for {at(condition.cause)}")
    conditions += speller.helper_limits()
    conditions += [
        f"{at(op)} accepts its sizes, which tosalint cannot know" for op in history.opaque.values()
    ]
    conditions += [
        f"argument {arg} is unranked, and must have a shape that its users accept"
        for arg, fact in enumerate(arguments)
        if isinstance(fact, Tensor) and fact.dims is None
    ]
    if dims.sizes and not analysis.followed_all_calls:
        conditions.append("the recursive or deeply nested calls accept their sizes")

    found = []
    for place, (low, high, step) in history.values.items():
        reasons = tuple(remark.note(locator) for remark in history.reasons[place])
        found.append(DimSizes(*place, dims.name(place), low or 1, high, step, reasons))
    results = tuple(None if shape is None else tuple(shape) for shape in shapes)
    return FunctionSizes(name, True, not conditions, (*found,), (*conditions,), results, ())


def nearest_sizes(legal: FunctionSizes, shapes: InputShapes) -> str | None:
    """Advice for shapes that the function does not accept."""
    advice = []
    for dim in legal.dims:
        size = shapes[dim.arg][dim.axis] if dim.arg in shapes else None
        values = Progression(dim.min, dim.max, dim.step)
        if size is not None and (near := values.nearest(size)) != [size]:
            if dim.min == dim.max:
                advice.append(f"the model is written for {dim.name} {dim.min} only, not {size}")
            else:
                nearest = listed([str(value) for value in near])
                advice.append(f"the nearest legal {dim.name} to {size}: {nearest}; all: {values}")
    if not advice and legal.conditions:
        advice.append(f"the sizes must meet: {'; '.join(legal.conditions)}")
    return "; ".join(advice) or None
