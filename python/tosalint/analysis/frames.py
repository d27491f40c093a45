"""What one run through a function found, and what holds for all runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tosalint.graph.ops import Op, Value
from tosalint.graph.types import Dims
from tosalint.rules.core.facts import Fact
from tosalint.rules.core.site import Site


class Frame:
    def __init__(self, owner: Op) -> None:
        self.owner = owner
        """A function, or the module whose other ops these are."""
        self.facts: dict[Value, Fact] = {}
        """Each as it stood when the value was made: a type never rests on a later op."""
        self.ranked: dict[Value, Fact] = {}
        """What a use has shown of a value whose type says less."""
        self.calls: dict[Op, Frame] = {}
        self.sites: dict[Op, Site] = {}
        """Of the well-formed ops. Like ops share one, unless the analysis is detailed."""
        self.arguments: Sequence[Fact] = ()
        self.returned: Sequence[Fact] | None = None


def reachable(roots: Iterable[Frame]) -> list[Frame]:
    """The roots and the frames that they call, each once and after all of its callers."""
    order: list[Frame] = []
    seen: set[Frame] = set()
    stack = [(root, False) for root in roots]
    while stack:
        frame, finished = stack.pop()
        if finished:
            order.append(frame)
        elif frame not in seen:
            seen.add(frame)
            stack.append((frame, True))
            stack += [(callee, False) for callee in frame.calls.values()]
    return order[::-1]


def by_owner(frames: Iterable[Frame]) -> dict[Op, list[Frame]]:
    groups: dict[Op, list[Frame]] = {}
    for frame in frames:
        groups.setdefault(frame.owner, []).append(frame)
    return groups


def common(shapes: Sequence[Dims | None]) -> Dims | None:
    """The most that all of these shapes agree on."""
    ranked = [dims for dims in shapes if dims is not None]
    if len(ranked) < len(shapes) or len({len(dims) for dims in ranked}) != 1:
        return None
    return tuple(sizes[0] if len(set(sizes)) == 1 else None for sizes in zip(*ranked, strict=True))
