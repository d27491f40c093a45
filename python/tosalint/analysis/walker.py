"""Runs the rules over a graph in program order."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING

from tosalint.analysis.constants import Constants
from tosalint.analysis.findings import Finding, Remark, upstream_rejects
from tosalint.analysis.frames import Frame
from tosalint.analysis.recovery import Failures
from tosalint.analysis.result import Options, Result
from tosalint.analysis.symbols import SymbolTable, has_sound_body, holds_symbols, table_of
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.progress import stage
from tosalint.diagnostics.text import MOST_SUGGESTIONS, suggestion
from tosalint.graph.attributes import Signature
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import MODULE, RETURN_OF, Block, Op, Value
from tosalint.graph.recursion import descend
from tosalint.graph.types import TensorType
from tosalint.rules.core import combinations, kinds, well_formed
from tosalint.rules.core.data import Constant
from tosalint.rules.core.description import Description
from tosalint.rules.core.facts import Fact, Tensor, declared, mapped, sizes_in, symbols_in
from tosalint.rules.core.registry import Registry
from tosalint.rules.core.site import Site
from tosalint.rules.core.value_bounds import check_constants
from tosalint.rules.core.violation import Violation
from tosalint.solver.forms import Size, now
from tosalint.solver.solver import Solver

if TYPE_CHECKING:
    from tosalint.analysis.calls import Calls
    from tosalint.analysis.provenance import Provenance
Key = tuple[object, ...]
_MOST_CALL_DEPTH = 1000


def analyse(root: Op, registry: Registry, options: Options | None = None) -> Result:
    return _Walker(root, registry, options or Options()).result()


def _is_whole_story(key: Key, site: Site) -> bool:
    """Whether a cache key says all about the operands: an unranked one may have a known rank."""
    unranked = [fact for fact in site.facts if isinstance(fact, Tensor) and fact.dims is None]
    return not unranked and key[1 : len(site.facts) + 1] == tuple(site.facts)


def _weight_key(op: Op) -> Key | None:
    """The rule of a constant reads no data unless it has one element, so weights go by type."""
    values = constant_of(op.results[0]) if op.name == "tosa.const" and op.results else None
    is_weight = values and values.count > 1 and "values" in op.attributes and not op.regions
    return (values.type, *op.template.result_types) if values and is_weight else None


class _Walker:
    def __init__(self, root: Op, registry: Registry, options: Options) -> None:
        self.root, self.registry, self.options = root, registry, options
        self.solver = options.solver or Solver()
        self.repairable, self.rounding_open = self.options.repairable, self.options.rounding_open
        self.signature: Signature | None = None
        self.roots: list[Frame] = []
        self.callees: dict[Op, Op] = {}
        self._memo = None if options.detailed or options.observer else options.memo
        self._failures = Failures()
        self._outcomes: dict[Key, tuple[list[Fact], list[Size], Site]] = {}
        """The results, those of their sizes that a later op may settle, and the site."""
        self._failed_alike: dict[Key, Site] = {}
        self._call_stack: list[tuple[Frame, Op, Sequence[Fact]]] = []
        self._constants = Constants(registry)
        self._warnings: dict[object, Finding] = {}
        self._unfollowed: set[Op] = set()
        self._active: set[Op] = set()
        self._checked: set[Op | Block] = set()
        self._frame = Frame(root)
        self._depth, self._latest = 0, root
        self._table = options.table or table_of(root, registry, options.partial)
        self.tables = ChainMap({}, self._table.owners)

    @cached_property
    def _around_entries(self) -> set[Op]:
        """A function may hold a module, and that an entry."""
        entries = self.options.entries or {}
        if all(entry in self.tables for entry in entries):
            return set()
        holders = (op for op in self.root.walk() if op.is_function)
        return {op for op in holders if any(inner in entries for inner in op.walk())}

    @cached_property
    def _calls(self) -> Calls:
        from tosalint.analysis.calls import Calls

        return Calls(self.solver, self._run_function)

    @cached_property
    def _provenance(self) -> Provenance:
        from tosalint.analysis.provenance import Provenance

        return Provenance(self.registry)

    def result(self) -> Result:
        with stage(lambda: f"inferring shapes, op {self._latest.number:,}"):
            self._run_module(self.root)
        is_rough = bool(self.callees) and bool(self._unfollowed or self._calls.approximations)
        return Result(
            self.root,
            self.registry,
            self.options,
            self._failures.findings(),
            list(self._warnings.values()),
            frozenset(self._failures.ops),
            self.roots,
            self.callees,
            self.tables,
            self.solver,
            followed_all_calls=not is_rough,
        )

    def _run_module(self, module: Op) -> None:
        table, entries = self._table, self.options.entries
        if module is not self.root:
            self.tables.update(table.owners)
        if not module.is_function:
            self._frame = Frame(module)
            self.roots.append(self._frame)
            for block in table.loose:
                self._run_block(block, None)
        if entries is None:
            starts = [function for function in table.functions if not table.is_internal(function)]
        else:
            starts = [function for function in entries if function in table.owners]
        # Uncalled functions go first: their sizes are the real ones, and the call budget is finite.
        for function in sorted(starts, key=lambda found: found.symbol in table.call_targets):
            self.roots.append(self._run_function(function, (entries or {}).get(function)))
        for function in self._around_entries:
            if function in table.owners and function not in self._checked:
                self._run_function(function, None)
        if entries is None:
            self._run_leftovers([f for f in table.functions if table.is_internal(f)])

    def _run_leftovers(self, functions: list[Op]) -> None:
        """Check with their declared types the functions that some call did not lead into."""
        while functions:
            waiting = []
            for function in functions:
                if function in self._checked and function not in self._unfollowed:
                    waiting.append(function)
                else:
                    self.roots.append(self._run_function(function, None))
            functions = waiting if len(waiting) < len(functions) else []

    def _run_function(self, function: Op, arguments: Sequence[Fact] | None) -> Frame:
        outer, frame = (self._frame, self.signature), Frame(function)
        self._frame, self.signature = frame, function.signature
        self._checked.add(function)
        self._active.add(function)
        entry, *later = list(function.blocks()) or [Block(function)]
        returned = self._run_block(entry, arguments)
        frame.arguments = [frame.facts[value] for value in entry.arguments]
        last = entry.ops[-1] if entry.ops else function
        is_return = last.name in RETURN_OF.values() and not last.template.is_unread
        if is_return and last not in self._failures.ops:
            frame.returned = returned
        for block in later:
            with self.branch():
                self._run_block(block, None)
        self._active.discard(function)
        self._frame, self.signature = outer
        return frame

    def _run_block(self, block: Block, arguments: Sequence[Fact] | None) -> list[Fact]:
        return descend(self._depth, self._run_ops, block, arguments)

    def _run_ops(self, block: Block, arguments: Sequence[Fact] | None) -> list[Fact]:
        facts, sites, outcomes = self._frame.facts, self._frame.sites, self._outcomes
        self._checked.add(block)
        self._depth += 1
        for index, value in enumerate(block.arguments):
            facts[value] = declared(value.type) if arguments is None else arguments[index]
        read_operands, fact_of = self.registry.read_operands, facts.get
        settled = self.solver.settled
        for op in block.ops:
            template, operands = op.template, op.operands
            key: Key = (template,)
            for operand in operands:
                key += (fact_of(operand),)
            known = outcomes.get(key)
            if known is None and (positions := read_operands(template.name, len(operands))):
                for position in positions:
                    key += position, self.constant(operands[position])
                known = outcomes.get(key)
            if known is None or (known[1] and any(settled(s) is not s for s in known[1])):
                results = self._check(op, key)
            else:
                results, _, sites[op] = known
            for value in op.results:
                facts[value] = results[value.index]
        self._depth -= 1
        return [self._fact(value) for value in block.ops[-1].operands] if block.ops else []

    def _fact(self, value: Value) -> Fact:
        frame = self._frame
        if value not in frame.facts:  # used before its definition, or defined outside the graph
            frame.facts[value] = declared(value.type)
        return frame.ranked.get(value) or frame.facts[value]

    def _check(self, op: Op, key: Key) -> list[Fact]:
        self._latest, by_type = op, _weight_key(op)
        if by_type and (known := self._outcomes.get(by_type)):
            # Whoever reads a site's data must get this op's own.
            own = self._frame.sites[op] = Site(op, (), self)
            own.bind(self.registry.schemas[op.name])
            own.results = [*known[0]]
            self._outcomes[key] = known[0], [], own
            return known[0]
        operands, rule = [self._fact(value) for value in op.operands], self.registry.of(op)
        if self._memo and (recalled := self._memo.recall(key, op, operands, self)):
            results, self._frame.sites[op] = recalled
            self._outcomes[key] = (results, [], recalled[1])
            return results
        born, site = now(), None
        if rule is None:
            self._run_foreign(op)
        else:
            site = self._apply(rule, op, operands, key)
            if site.is_well_formed:
                self._frame.sites[op] = site
        if self.options.observer:
            self.options.observer(op, operands, site)
        if site is None or site.violations:
            results = [declared(value.type) for value in op.results]
            if site:
                self._failures.lose(op.results, results, op)
            return results
        results = [fact for fact in site.results if fact is not None]
        if symbols_in(*results):
            results = [mapped(fact, self.solver.settled) for fact in results]
        if results and isinstance(results[0], Tensor) and results[0].dims is None:
            self._failures.pass_on(op.operands, op.results[0], results[0])
        if rule and self._serves_others(rule, key, site):
            self._remember(key, site, results, born)
            if by_type and not site.objection:
                self._remember(by_type, site, results, born)
        return results

    def _serves_others(self, rule: Description, key: Key, site: Site) -> bool:
        is_unique = rule.contextual or self.options.detailed or site.is_excused
        return not is_unique and _is_whole_story(key, site)

    def _remember(self, key: Key, site: Site, results: list[Fact], born: int) -> None:
        symbols = symbols_in(*results)
        if any(symbol.number > born for symbol in symbols):
            return  # another op like this one would make an unknown of its own
        if symbols or symbols_in(*site.facts):
            unknown: list[Size] = [
                s for fact in results for s in sizes_in(fact) if not isinstance(s, int)
            ]
            self.solver.trail.store(self._outcomes, key, (results, unknown, site))
        else:
            self._outcomes[key] = (results, [], site)
            if self._memo:
                self._memo.keep(key, results, site)

    def _run_rule(self, rule: Description, op: Op, operands: list[Fact]) -> Site:
        site = Site(op, operands, self)
        self.solver.begin(op)
        with site.independently():
            site.bind(rule.schema)
            if rule.is_tosa:
                well_formed.operands(site)
            kinds.require_kinds(site, rule.takes)
            if rule.types and not site.violations:
                with site.independently():
                    combinations.require_row(site, rule.types)
            try:
                rule.check(site)
            finally:
                if rule.reads:
                    check_constants(site, rule.requires, rule.reads)
            pairs = zip(site.results, op.results, strict=True)
            site.results = [fact or declared(value.type) for fact, value in pairs]
            if rule.role == "view" and isinstance(viewed := site.results[0], Tensor):
                site.results[0] = viewed._replace(
                    constant=site.tensor(next(iter(site.operand_index))).constant
                )
            if rule.is_tosa:
                well_formed.results(site)
            if site.violations and self._are_waived(op, site.violations):
                site.is_excused = True
                site.violations.clear()
        return site

    def _are_waived(self, op: Op, violations: Sequence[Violation]) -> bool:
        is_waived = self.options.is_waived
        return is_waived is not None and all(is_waived(op, found.code) for found in violations)

    def _site(self, rule: Description, op: Op, operands: list[Fact], key: Key) -> Site:
        """An op that fails as an earlier one did gets the same violations."""
        is_usual = not (self.options.observer or op in self.repairable)
        earlier = self._failed_alike.get(key) if self._failed_alike and is_usual else None
        if earlier and not self._are_waived(op, earlier.violations):
            return earlier
        mark = self.solver.trail.mark()
        site = self._run_rule(rule, op, operands)
        if rule.contextual or not site.violations:
            return site
        if any(found.message.count("?") > 1 for found in site.violations):
            from tosalint.analysis.conflicts import with_formulas

            self.solver.trail.rollback(mark)
            return with_formulas(partial(self._run_rule, rule, op, operands), self._frame)
        names_others = any(v.culprit or v.restrictors or v.unknown_from for v in site.violations)
        is_static = not (names_others or symbols_in(*site.facts))
        if is_usual and is_static and site.is_well_formed and self._serves_others(rule, key, site):
            self._failed_alike[key] = site
        return site

    def _apply(self, rule: Description, op: Op, operands: list[Fact], key: Key) -> Site:
        mark = self.solver.trail.mark()
        site = self._site(rule, op, operands, key)
        if site.objection and not site.violations:
            self._warnings[op] = upstream_rejects(op, site.objection)
        if site.violations:
            calls = [self._called_with(*call[1:]) for call in reversed(self._call_stack)]
            callers = [call[:2] for call in self._call_stack]
            trace = partial(self._provenance.remarks, op, frame=self._frame, callers=callers)
            self._failures.record(op, site.violations, trace, calls)
            self.solver.trail.rollback(mark)
            for block in op.blocks():
                if block not in self._checked:
                    with self.branch():
                        self._run_block(block, None)
        return site

    def _run_foreign(self, op: Op) -> None:
        if op.is_function or holds_symbols(op):
            outer = self._table, self._frame, self.signature
            self._table, self.signature = SymbolTable(op, self.registry, op.name == MODULE), None
            self._run_module(op)
            self._table, self._frame, self.signature = outer
            return
        # An op that was not understood may be a function, with returns of its own.
        signature, self.signature = self.signature, None
        for block in op.blocks():
            with self.branch():
                self._run_block(block, None)
        self.signature = signature

    def _called_with(self, call: Op, arguments: Sequence[Fact]) -> Remark:
        given = ", ".join(map(str, arguments)) or "no arguments"
        return Remark(call, f"@{self.callees[call].symbol} is called here with {given}")

    # What follows serves the rules; see Analyser.

    @cached_property
    def is_from_tensorflow(self) -> bool:
        from tosalint.graph.exporters import is_from_tensorflow

        return is_from_tensorflow(self.root)

    def symbol(self, name: str) -> Op | None:
        found = self._table.symbols.get(name)
        if found is None and self._table.complete:
            is_early = len(self._failures.ops) < MOST_SUGGESTIONS
            symbols = (f"@{symbol}" for symbol in self._table.symbols)
            help = suggestion(f"@{name}", symbols) if is_early else None
            message = f"refers to @{name}, which this module does not declare"
            raise Violation(Code.UNKNOWN_SYMBOL, message, help=help)
        return found

    @contextmanager
    def branch(self) -> Iterator[None]:
        mark = self.solver.trail.mark()
        try:
            yield
        finally:
            if not self.options.keep_branches:
                self.solver.trail.rollback(mark)

    def run(self, block: Block, arguments: Sequence[Fact]) -> list[Fact]:
        yielded = self._run_block(block, arguments)
        self.solver.begin(block.parent)
        return yielded

    def call(self, call: Op, callee: Op, arguments: Sequence[Fact]) -> Sequence[Fact] | None:
        self.callees[call] = callee
        if not has_sound_body(callee):
            return None
        # Recursion ends at run time, so following it here would reach sizes that never occur.
        if callee in self._active or self._depth > _MOST_CALL_DEPTH:
            self._unfollowed.add(callee)
            why = "recursive" if callee in self._active else f"over {_MOST_CALL_DEPTH} levels deep"
            self._report_limit(call, callee, f"is {why}")
            return None
        nested, before = bool(self._call_stack), self._calls.approximations
        data = self._data_for(call, callee)
        self._call_stack.append((self._frame, call, arguments))
        self._frame.calls[call], returned = self._calls.call(callee, arguments, data, nested)
        self._call_stack.pop()
        if self._calls.approximations > before:
            self._report_limit(call, callee, "is part of a call tree that is too large to follow")
        self.solver.begin(call)
        return returned

    def _data_for(self, call: Op, callee: Op) -> tuple[Constant | None, ...]:
        return tuple(self.constant(call.operands[n]) for n in self._constants.asked.get(callee, ()))

    def _report_limit(self, call: Op, callee: Op, cause: str) -> None:
        types = [written for side in callee.signature or () for written in side]
        is_open = any(isinstance(found, TensorType) and not found.is_static for found in types)
        if is_open or any(self._data_for(call, callee)):
            lost = "sizes" if is_open else "constants"
            message = f"{cause}, so @{callee.symbol} is not checked in full with this call's {lost}"
            self.stopped(call, cause, message)

    def stopped(self, op: Op, cause: str, message: str) -> None:
        # One error stands for each cause, so it must not be one that is waived.
        if not (self.options.is_waived and self.options.is_waived(op, Code.ANALYSIS_LIMIT)):
            help = "if the op is right, waive this: `// tosalint: ignore[analysis-limit]`"
            self._warnings.setdefault(cause, Finding(op, Code.ANALYSIS_LIMIT, message, help=help))

    def constant(self, value: Value) -> Constant | None:
        if found := self._constants.direct.get(value):
            return found
        return self._constants.behind(value, self._frame, [call[:2] for call in self._call_stack])

    def ranked(self, value: Value, fact: Fact) -> None:
        self._failures.pass_on([value], value, fact)
        self.solver.trail.store(self._frame.ranked, value, fact)
