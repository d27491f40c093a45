"""What an analysis is asked, and what it found."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from tosalint.analysis.findings import Finding, Waived
from tosalint.analysis.frames import Frame
from tosalint.analysis.symbols import SymbolTable
from tosalint.graph.ops import Op
from tosalint.rules.core.facts import Fact
from tosalint.rules.core.registry import Registry
from tosalint.rules.core.site import Site
from tosalint.solver.solver import Solver
from tosalint.tuples import NamedTuple

if TYPE_CHECKING:
    from tosalint.analysis.memo import Memo
Observer = Callable[[Op, Sequence[Fact], Site | None], None]
"""Sees each op with its operands after its check; the Site is None if it has no rule."""


class Options(NamedTuple):
    partial: bool = False
    """The root is a part of a module, so a symbol may be defined elsewhere."""
    detailed: bool = False
    """Check each op on its own, with no cache, and keep its Site."""
    repairable: Mapping[Op, str] = {}
    """Go on as if these ops' stride remainders had been repaired, by default in this mode."""
    rounding_open: bool = False
    """Leave the output sizes of those ops unknown, as if they might round either way."""
    keep_branches: bool = False
    """Require what any branch requires, as a model with static sizes must meet it all."""
    entries: Mapping[Op, Sequence[Fact] | None] | None = None
    """Start only from these functions, with these arguments."""
    observer: Observer | None = None
    is_waived: Waived | None = None
    """A waived fault does not fail its op, if the rule could still give the results."""
    table: SymbolTable | None = None
    """That of the root, for many analyses of it."""
    memo: Memo | None = None
    """For a text that is checked again and again, with one registry."""
    solver: Solver | None = None
    """That of earlier analyses, whose symbols are among the `entries`."""

    def for_entry(self, function: Op, arguments: Sequence[Fact], observer: Observer) -> Options:
        """To learn all that one function asks of its arguments."""
        entries = {function: arguments}
        return self._replace(detailed=True, keep_branches=True, entries=entries, observer=observer)


class Result(NamedTuple):
    root: Op
    registry: Registry
    options: Options
    errors: Sequence[Finding]
    warnings: Sequence[Finding]
    failed: frozenset[Op]
    """The ops that break their rule, also those whose error would be an echo."""
    roots: Sequence[Frame]
    """The frames that hold whoever calls: modules, and functions that others can reach."""
    callees: Mapping[Op, Op]
    tables: Mapping[Op, SymbolTable]
    """The table that each function is in."""
    solver: Solver
    followed_all_calls: bool
