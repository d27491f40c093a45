"""What keeps a run from taking the whole machine, or for ever."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from math import inf, prod
from pathlib import Path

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
_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}
"""By the controller, which has no name in version 2 of Linux's control groups."""


def container_limits(root: Path) -> Iterator[int]:
    """In bytes, of the control groups that the process is in. A container sees only the top one."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if name := _LIMIT_FILES.get(controllers):
                group = Path(path.lstrip("/"))
                for folder in (group, *group.parents):
                    with suppress(OSError, ValueError):  # no such group here, or "max"
                        yield int(
                            (root / "sys/fs/cgroup" / controllers / folder / name).read_text()
                        )


@cache
def _most_elements() -> float:
    if sys.platform == "win32":
        return inf
    import resource

    physical = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    soft = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    limits = [limit for limit in soft if limit != resource.RLIM_INFINITY]
    return min([physical, *limits, *container_limits(Path("/"))]) // _WORKING_BYTES


def require_room(op: Op, what: str, dims: Sequence[int]) -> None:
    if prod(dims) > _most_elements():
        message = (
            f"{what} {'x'.join(map(str, dims))} is too large to run: it has {prod(dims):,} "
            f"elements, and this machine's memory allows {_most_elements():,}"
        )
        raise StoppedError(Finding(op, Code.CANNOT_RUN, message))
