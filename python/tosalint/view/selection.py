"""Chooses what to draw, so that a picture stays legible and is laid out in seconds."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence

from tosalint.diagnostics.text import counted
from tosalint.view.scene import Edge, Node, Scene

_MOST_ROWS = 2000
"""That arrows may cross in all. Graphviz places a hidden node on each, which is what takes time."""
_MOST_ARROWS = 64
"""That are followed from one node."""
_MOST_STUBS = 4
_LONG = 12
_MOST_LONG = 2
"""Arrows from one node that cross more than `_LONG` rows, as from an attention mask."""


def surroundings(seeds: Iterable[Node], drawable: set[Node], most: int) -> set[Node]:
    """The seeds, the earlier ones first, and then the nodes that are nearest to them."""
    chosen = dict.fromkeys([*dict.fromkeys(seeds)][:most])
    queue = deque(chosen)
    while queue and len(chosen) < most:
        for edge in queue.popleft().edges[:_MOST_ARROWS]:
            for node in (edge.source, edge.target):
                if node in drawable and node not in chosen and len(chosen) < most:
                    chosen[node] = None
                    # The users of one constant have nothing else in common.
                    queue += [] if node.kind == "constant" else [node]
    return set(chosen)


def _too_long(nodes: Sequence[Node], edges: Sequence[Edge]) -> set[Edge]:
    rows = dict.fromkeys(nodes, 0)
    for source, target, _ in edges:
        rows[target] = max(rows[target], rows[source] + 1)
    lowest: dict[Node, int] = {}
    for source, target, _ in reversed(edges):  # a side branch stands right above its user
        row = lowest.get(target, rows[target]) - 1
        lowest[source] = min(lowest.get(source, row), row)
    rows |= lowest
    spans = {edge: abs(rows[edge.target] - rows[edge.source]) for edge in edges}
    crossed, cut, long = 0, set(), Counter[Node]()
    for edge in sorted(edges, key=spans.__getitem__):
        long[edge.source] += spans[edge] > _LONG
        if long[edge.source] > _MOST_LONG or crossed + spans[edge] - 1 > _MOST_ROWS:
            cut.add(edge)
        else:
            crossed += spans[edge] - 1
    return cut


def scene_of(nodes: Sequence[Node], drawable: set[Node], involved: set[Node]) -> Scene:
    """An arrow that leaves the chosen nodes, or that is too long, ends in a stub."""
    chosen = set(nodes)
    firsts = {
        n: next((e for e in n.edges if e.source is n and e.target in chosen), None) for n in nodes
    }

    def is_folded(edge: Edge) -> bool:
        """A constant that is drawn stays folded into most of its many users."""
        source, target, _ = edge
        return source.kind == "constant" and target not in involved and edge != firsts.get(source)

    inside = [e for n in nodes for e in n.edges if e.target is n and e.source in chosen]
    inside = [edge for edge in inside if not is_folded(edge)]
    cut = _too_long(nodes, inside)
    edges, stubs = [edge for edge in inside if edge not in cut], []

    def stub(node: Node, text: str) -> Node:
        stubs.append(Node("stub", node.op, node.group, text=text))
        return stubs[-1]

    for node in nodes:
        lost = [
            edge
            for edge in node.edges
            if edge in cut or any(end in drawable and end not in chosen for end in edge[:2])
        ]
        lost = [edge for edge in lost if not is_folded(edge)]
        inputs = [edge for edge in lost if edge.target is node and edge.value]
        for edge in inputs[:_MOST_STUBS]:
            name = edge.value.name if edge.value else None
            edges.append(edge._replace(source=stub(node, name or "...")))
        if rest := inputs[_MOST_STUBS:]:
            edges.append(Edge(stub(node, counted(len(rest), "more input")), node, None))
        if users := [edge for edge in lost if edge.source is node]:
            edges.append(users[0]._replace(target=stub(node, f"to {counted(len(users), 'op')}")))
    return Scene([*nodes, *stubs], edges)
