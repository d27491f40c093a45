"""Runs the rules over a graph in program order."""

import sys
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tosalint.analysis.calls import Calls
from tosalint.analysis.findings import Finding, Remark
from tosalint.analysis.frames import Frame
from tosalint.analysis.recovery import Failures
from tosalint.analysis.symbols import SymbolTable, has_sound_body, holds_symbols
from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Signature
from tosalint.graph.ops import MAX_NESTING, Block, Op, Value
from tosalint.rules import RULES, tensors
from tosalint.rules.facts import Fact, Tensor, declared, mapped, static_part, symbols_in
from tosalint.rules.registry import Rule
from tosalint.rules.site import Site
from tosalint.rules.violation import Violation
from tosalint.solver.forms import Symbol, now, resolve
from tosalint.solver.solver import Solver

_PYTHON_FRAMES = 2 * MAX_NESTING * 12  # calls stop at MAX_NESTING, and regions nest as deep again

Observer = Callable[[Op, Sequence[Fact], Site | None], None]
"""Sees each op with its operands after its check; the Site is None if it has no rule."""


class Options(NamedTuple):
    partial: bool = False
    """The root is a part of a module, so a symbol may be defined elsewhere."""
    detailed: bool = False
    """Check each op on its own, with no cache, and keep its Site."""
    repairable: Container[Op] = ()
    """Go on as if the stride remainders of these ops had been repaired."""
    rounding_open: bool = False
    """Leave the output sizes of those ops unknown, as if they might round either way."""
    keep_branches: bool = False
    """Require what any branch requires, as a model with static sizes must meet it all."""
    entries: Mapping[Op, Sequence[Fact] | None] | None = None
    """Start only from these functions, with these arguments."""
    observer: Observer | None = None

    @classmethod
    def for_entry(
        cls, function: Op, arguments: Sequence[Fact], partial: bool, observer: Observer
    ) -> "Options":
        """To learn all that one function asks of its arguments."""
        entries = {function: arguments}
        return cls(partial, detailed=True, keep_branches=True, entries=entries, observer=observer)


def _is_whole_story(key: tuple[object, ...], site: Site) -> bool:
    """Whether a cache key says all about the operands: an unranked one may have a known rank."""
    ranked = all(not isinstance(fact, Tensor) or fact.dims is not None for fact in site.facts)
    return ranked and key[1:] == tuple(site.facts)


class Analysis:
    def __init__(self, root: Op, options: Options | None = None) -> None:
        self.root, self.options = root, options or Options()
        self.solver = Solver()
        self.repairable, self.rounding_open = self.options.repairable, self.options.rounding_open
        self.signature: Signature | None = None
        self.roots: list[Frame] = []
        """The frames that hold whoever calls: modules, and functions that others can reach."""
        self.callees: dict[Op, Op] = {}
        self.tables: dict[Op, SymbolTable] = {}
        """The table that each function is in."""
        self._failures = Failures()
        self._outcomes: dict[tuple[object, ...], tuple[list[Fact], list[Symbol]]] = {}
        self._calls = Calls(self.solver, self._run_function)
        self._call_stack: list[tuple[Op, Sequence[Fact]]] = []
        self._unfollowed: set[Op] = set()
        self._active: list[Op] = []
        self._checked: set[Op | Block] = set()
        self._frame = Frame(root)
        self._depth = 0
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + _PYTHON_FRAMES)
        try:
            self._table = SymbolTable(root, root.name != "func.func" and not self.options.partial)
            self._run_module(root)
        finally:
            sys.setrecursionlimit(limit)

    @property
    def findings(self) -> list[Finding]:
        return self._failures.findings()

    @property
    def followed_all_calls(self) -> bool:
        return not (self._unfollowed or self._calls.approximated)

    def _run_module(self, module: Op) -> None:
        table, entries = self._table, self.options.entries
        self.tables.update(dict.fromkeys(table.functions, table))
        if module.name != "func.func":
            self._frame = Frame(module)
            self.roots.append(self._frame)
            for block in module.blocks():
                self._run_block(block, None)
        starts = [function for function in table.functions if not table.is_internal(function)]
        if entries is not None:
            starts = [function for function in table.functions if function in entries]
        # Uncalled functions go first: their sizes are the real ones, and the call budget is finite.
        for function in sorted(starts, key=lambda found: found.symbol in table.call_targets):
            self.roots.append(self._run_function(function, (entries or {}).get(function)))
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
        self._active.append(function)
        entry, *later = list(function.blocks()) or [Block(function)]
        returned = self._run_block(entry, arguments)
        frame.arguments = [frame.facts[value] for value in entry.arguments]
        last = entry.ops[-1] if entry.ops else function
        if last.name == "func.return" and last not in self._failures.ops:
            frame.returned = returned
        for block in later:
            with self.branch():
                self._run_block(block, None)
        self._active.pop()
        self._frame, self.signature = outer
        return frame

    def _run_block(self, block: Block, arguments: Sequence[Fact] | None) -> list[Fact]:
        facts, outcomes = self._frame.facts, self._outcomes
        self._checked.add(block)
        self._depth += 1
        for index, value in enumerate(block.arguments):
            facts[value] = declared(value.type) if arguments is None else arguments[index]
        for op in block.ops:
            key = (op.template, *map(facts.get, op.operands))
            results, symbols = outcomes.get(key) or (None, ())
            if results is None or (symbols and any(s.value is not None for s in symbols)):
                results = self._check(op, key)
            for value in op.results:
                facts[value] = results[value.index]
        self._depth -= 1
        return [self._fact(value) for value in block.ops[-1].operands] if block.ops else []

    def _fact(self, value: Value) -> Fact:
        frame = self._frame
        if value not in frame.facts:  # used before its definition, or defined outside the graph
            frame.facts[value] = declared(value.type)
        return frame.ranked.get(value) or frame.facts[value]

    def _check(self, op: Op, key: tuple[object, ...]) -> list[Fact]:
        operands, rule = [self._fact(value) for value in op.operands], RULES.get(op.name)
        born, site = now(), None
        if rule is None:
            self._run_foreign(op)
        else:
            site = self._apply(rule, op, operands)
        if self.options.observer:
            self.options.observer(op, operands, site)
        if site is None or site.violations:
            results = [declared(value.type) for value in op.results]
            if site:
                self._failures.lose(op.results, results, op)
            return results
        results = [mapped(fact, resolve) for fact in site.results if fact is not None]
        if results and static_part(results[0]) is None:
            self._failures.pass_on(op.operands, op.results[0], results[0])
        if self.options.detailed:
            self._frame.sites[op] = site
        elif rule and not rule.contextual and _is_whole_story(key, site):
            self._remember(key, operands, results, born)
        return results

    def _remember(
        self, key: tuple[object, ...], operands: list[Fact], results: list[Fact], born: int
    ) -> None:
        symbols = symbols_in(*results)
        if any(symbol.number > born for symbol in symbols):
            return  # another op like this one would make an unknown of its own
        if symbols or symbols_in(*operands):
            self.solver.trail.store(self._outcomes, key, (results, symbols))
        else:
            self._outcomes[key] = (results, symbols)

    def _apply(self, rule: Rule, op: Op, operands: list[Fact]) -> Site:
        mark, site = self.solver.trail.mark(), Site(op, operands, self)
        self.solver.begin(op)
        with site.independently():
            site.bind(rule)
            if op.name.startswith("tosa."):
                tensors.operands(site)
            rule.check(site)
            pairs = zip(site.results, op.results, strict=True)
            site.results = [fact or declared(value.type) for fact, value in pairs]
            if op.name.startswith("tosa."):
                tensors.results(site)
        if site.violations:
            calls = [self._called_with(*call) for call in reversed(self._call_stack)]
            self._failures.record(op, site.violations, self._frame.facts, calls)
            self.solver.trail.rollback(mark)
            for block in op.blocks():
                if block not in self._checked:
                    with self.branch():
                        self._run_block(block, None)
        return site

    def _run_foreign(self, op: Op) -> None:
        if op in self.tables:
            return
        if holds_symbols(op):
            outer = self._table, self._frame
            self._table = SymbolTable(op, complete=op.name == "builtin.module")
            self._run_module(op)
            self._table, self._frame = outer
            return
        for block in op.blocks():
            with self.branch():
                self._run_block(block, None)

    def _called_with(self, call: Op, arguments: Sequence[Fact]) -> Remark:
        given = ", ".join(map(str, arguments)) or "no arguments"
        return Remark(call, f"@{self.callees[call].symbol} is called here with {given}")

    # What follows serves the rules; see Surroundings.

    def symbol(self, name: str) -> Op | None:
        found = self._table.symbols.get(name)
        if found is None and self._table.complete:
            from difflib import get_close_matches

            close = get_close_matches(name, self._table.symbols, n=1)
            help = f"did you mean @{close[0]}?" if close else None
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
        if callee in self._active or self._depth > MAX_NESTING:
            self._unfollowed.add(callee)
            return None
        nested = bool(self._call_stack)
        self._call_stack.append((call, arguments))
        self._frame.calls[call], returned = self._calls.call(callee, arguments, nested)
        self._call_stack.pop()
        self.solver.begin(call)
        return returned

    def ranked(self, value: Value, fact: Tensor) -> None:
        self._failures.pass_on([value], value, fact)
        self.solver.trail.store(self._frame.ranked, value, fact)
