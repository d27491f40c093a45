"""What keeps a run from taking the whole machine, or for ever."""

import os
from collections.abc import Sequence
from functools import cache
from math import inf, prod

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.evaluate.call import StoppedError
from tosalint.graph.ops import Op

MOST_STEPS = 20_000
"""Of one loop."""
MOST_DEPTH = 1000
"""Of calls."""
_WORKING_BYTES = 32
"""For each element of a tensor: a kernel holds up to four copies of 64 bits."""


@cache
def _most_elements() -> float:
    if not hasattr(os, "sysconf"):
        return inf
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // _WORKING_BYTES


def require_room(op: Op, what: str, dims: Sequence[int]) -> None:
    if prod(dims) > _most_elements():
        message = (
            f"{what} {'x'.join(map(str, dims))} is too large to run: it has {prod(dims):,} "
            f"elements, and this machine's memory allows {_most_elements():,}"
        )
        raise StoppedError(Finding(op, Code.CANNOT_RUN, message))
