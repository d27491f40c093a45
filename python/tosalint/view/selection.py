"""Chooses what to draw, so that a picture stays legible and is laid out in seconds."""

from collections import Counter, deque
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, pairwise

from tosalint.diagnostics.text import counted
from tosalint.view.scene import Edge, Node, Scene, Trail

_MOST_ROWS = 2000
"""That arrows may cross in all. Graphviz places a hidden node on each, which is what takes time."""
_MOST_ARROWS = 64
"""That are followed from one node."""
_MOST_STUBS = 4
_LONG = 12
_MOST_LONG = 2
"""Arrows from one node that cross more than `_LONG` rows, as from an attention mask."""
_Steps = Collection[tuple[Node | None, Node | None]]
"""The ends of the arrows on the trails."""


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


def _too_long(nodes: Sequence[Node], edges: Sequence[Edge], steps: _Steps) -> set[Edge]:
    """The arrows on a trail are the last to go."""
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
    for edge in sorted(edges, key=lambda edge: (edge[:2] not in steps, spans[edge])):
        long[edge.source] += spans[edge] > _LONG
        if long[edge.source] > _MOST_LONG or crossed + spans[edge] - 1 > _MOST_ROWS:
            cut.add(edge)
        else:
            crossed += spans[edge] - 1
    return cut


def _bridged(trail: Trail, chosen: set[Node], gaps: dict[object, Node]) -> list[Node]:
    """With a stub for each stretch that is not drawn, which other trails may share."""
    stretches = [[*nodes] for _, nodes in groupby(trail, key=chosen.__contains__)]
    drawn: list[Node] = []
    for number, stretch in enumerate(stretches):
        later = drawn[-1] if drawn else None
        earlier = stretches[number + 1][0] if number + 1 < len(stretches) else None
        if stretch[0] in chosen:
            drawn += filter(None, stretch)
        elif beside := later or earlier:
            count = counted(len(stretch), "op") if all(stretch) else "many ops"
            gap = Node("stub", beside.op, beside.group, text=f"gap: {count} not drawn")
            drawn.append(gaps.setdefault((later, earlier, later and gap.text), gap))
    return drawn


def scene_of(nodes: Sequence[Node], drawable: set[Node], trails: Sequence[Trail]) -> Scene:
    """An arrow that leaves the chosen nodes, or that is too long, ends in a stub."""
    chosen, involved = set(nodes), {node for trail in trails for node in trail}
    steps = {(source, target) for trail in trails for target, source in pairwise(trail)}
    gaps: dict[object, Node] = {}
    bridged = [_bridged(trail, chosen, gaps) for trail in trails]
    firsts = {
        n: next((e for e in n.edges if e.source is n and e.target in chosen), None) for n in nodes
    }

    def is_folded(edge: Edge) -> bool:
        """A constant that is drawn stays folded into most of its many users."""
        source, target, _ = edge
        return source.kind == "constant" and target not in involved and edge != firsts.get(source)

    inside = [e for n in nodes for e in n.edges if e.target is n and e.source in chosen]
    inside = [edge for edge in inside if not is_folded(edge)]
    cut = _too_long(nodes, inside, steps)
    edges, stubs = [edge for edge in inside if edge not in cut], [*gaps.values()]
    bridges = (pair for trail in bridged for pair in pairwise(trail) if not chosen.issuperset(pair))
    edges += dict.fromkeys(Edge(source, target, None) for target, source in bridges)

    def stub(node: Node, text: str) -> Node:
        stubs.append(Node("stub", node.op, node.group, text=text))
        return stubs[-1]

    for node in nodes:
        lost = [
            edge
            for edge in node.edges
            if edge in cut
            or (edge[:2] not in steps and any(e in drawable and e not in chosen for e in edge[:2]))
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
    return Scene([*nodes, *stubs], edges, bridged)
