"""What the rules share for ops of which only the shapes are known."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from tosalint.graph.ops import Block
from tosalint.graph.schema import Schema
from tosalint.rules.core.boundaries import as_written
from tosalint.rules.core.description import Check, Description, Role
from tosalint.rules.core.site import Site

_ANY_VALUES = Schema.parse("*input:any -> *output:any")._replace(is_foreign=True)


class UndecidedError(Exception):
    """Ends a rule with no verdict, so that the op keeps its declared types."""


def describe_foreign(
    names: str, check: Check, role: Role = "computation", *, has_regions: bool = False
) -> list[Description]:
    def decided(site: Site) -> None:
        with suppress(UndecidedError):
            check(site)

    return [Description(name, _ANY_VALUES, decided, role, has_regions) for name in names.split()]


def check_blocks(site: Site, blocks: Sequence[Block] | None = None) -> None:
    """For regions that may never run, and whose arguments have their declared types."""
    for block in site.op.blocks() if blocks is None else blocks:
        with site.analyser.branch():
            site.analyser.run(block, as_written(block.arguments))
