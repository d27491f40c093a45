"""The layouts that cost least, by minimum cuts.

A tensor costs an op for each layout that its maker or a user has it in, after the first. One cut
finds the best set of movers to take one layout; a group of movers gets a cut for each layout that
its neighbours have. With two layouts, such as NCHW and NHWC, the outcome is the best there is.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple

import networkx
from networkx.algorithms.flow import boykov_kolmogorov

from tosalint.graph.types import Dims
from tosalint.transforms.simplify.layout.movers import Mover, allows
from tosalint.transforms.simplify.permutations import (
    Perms,
    element_order,
    in_order,
    inverse,
    permuted,
)

OP = 1_000_000
"""What an op costs. All else decides between equal counts of ops."""
_TRANSPOSE = 1000
"""What a transpose costs more than a reshape, beside a little for the size of its tensor."""
_MOST_LAYOUTS = 8

Layouts = Mapping[Mover, Perms]


class Holder(NamedTuple):
    """The maker or a user of a tensor."""

    mover: Mover | None
    perms: Perms
    """The transpose that it has the tensor through."""

    def layout(self, layouts: Layouts) -> Perms:
        return permuted(self.perms, layouts[self.mover]) if self.mover else self.perms


class Tensor(NamedTuple):
    dims: Dims
    holders: list[Holder]
    price: int
    """Of one more op on it."""

    def charges(self, layout: Perms) -> Iterator[tuple[object, int]]:
        """Each is paid once, however many holders incur it."""
        yield layout, self.price
        size = prod(dim or 2 for dim in self.dims).bit_length()
        yield ("order", element_order(layout, self.dims)), _TRANSPOSE + size


def best_layouts(tensors: Sequence[Tensor]) -> dict[Mover, Perms]:
    """Of the movers that should change."""
    chosen: dict[Mover, Perms] = {}
    for group, aligned, offers in _groups(tensors):
        layouts = first = {mover: in_order(mover.rank) for mover in aligned}
        cost = _cost(group, layouts)
        for offer, _ in offers.most_common(_MOST_LAYOUTS) if len(offers) > 1 else ():
            offered = {mover: permuted(perms, offer) for mover, perms in aligned.items()}
            offered = {m: new if allows(m, new) else layouts[m] for m, new in offered.items()}
            trial = layouts | {mover: offered[mover] for mover in _takers(group, layouts, offered)}
            if (lower := _cost(group, trial)) < cost - _TRANSPOSE // 2:
                layouts, cost = trial, lower
        chosen |= {mover: layout for mover, layout in layouts.items() if layout != first[mover]}
    return chosen


def _groups(tensors: Sequence[Tensor]) -> Iterator[tuple[list[Tensor], Layouts, Counter[Perms]]]:
    """The tensors that movers tie together, and layouts in which the movers agree.

    They still agree after one more transpose of all. The counter has the transposes that would
    suit some holder as it is now.
    """
    held: dict[Mover, list[tuple[int, Perms]]] = defaultdict(list)
    for index, tensor in enumerate(tensors):
        for mover, perms in tensor.holders:
            if mover:
                held[mover].append((index, perms))
    seen: set[int] = set()
    for start in range(len(tensors)):
        group, aligned, offers = [], dict[Mover, Perms](), Counter[Perms]()
        stack = [(start, in_order(len(tensors[start].dims)))]
        while stack:
            index, layout = stack.pop()
            if index in seen:
                continue
            seen.add(index)
            group.append(tensors[index])
            for mover, perms in tensors[index].holders:
                offers[permuted(inverse(layout), perms)] += 1
                if mover and mover not in aligned:
                    aligned[mover] = permuted(inverse(perms), layout)
                    stack += ((n, permuted(view, aligned[mover])) for n, view in held[mover])
        if aligned:
            yield group, aligned, offers


def _cost(group: Sequence[Tensor], layouts: Layouts) -> int:
    return sum(
        price
        for tensor in group
        for _, price in {c for h in tensor.holders for c in tensor.charges(h.layout(layouts))}
    )


def _takers(group: Sequence[Tensor], now: Layouts, offered: Layouts) -> list[Mover]:
    """The fewest movers that give the least cost by taking the offer."""
    # Each price is due if any of its movers stays, or if any of them moves.
    if_staying, if_moving = Counter[frozenset[object]](), Counter[frozenset[object]]()
    for tensor in group:
        staying, moving, certain = defaultdict(set), defaultdict(set), set()
        for holder in tensor.holders:
            old, new = (tensor.charges(holder.layout(layouts)) for layouts in (now, offered))
            for before, after in zip(old, new, strict=True):
                if before == after:
                    certain.add(before)
                else:
                    staying[before].add(holder.mover)
                    moving[after].add(holder.mover)
        for prices, charges in ((if_staying, staying), (if_moving, moving)):
            for charge in (charge for charge in charges if charge not in certain):
                prices[frozenset(charges[charge])] += charge[1]
    graph: networkx.DiGraph[object] = networkx.DiGraph()
    graph.add_nodes_from(["stay", "move"])
    # An edge without a capacity cannot be cut.
    for movers, price in if_staying.items():
        graph.add_edge(node := len(graph), "move", capacity=price)
        graph.add_edges_from((mover, node) for mover in movers)
    for movers, price in if_moving.items():
        graph.add_edge("stay", node := len(graph), capacity=price)
        graph.add_edges_from((node, mover) for mover in movers)
    _, (_, moved) = networkx.minimum_cut(graph, "stay", "move", flow_func=boykov_kolmogorov)
    return [mover for mover in now if mover in moved]
