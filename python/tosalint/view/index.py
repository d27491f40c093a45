"""Every op and argument, drawn or not, for the page's search and links."""

from tosalint.analysis.findings import origin
from tosalint.graph.ops import MODULE, Block, Op, Value
from tosalint.view.dot import title_of
from tosalint.view.paths import shortened
from tosalint.view.picture import Picture
from tosalint.view.scene import Graph, Node


class Index:
    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        self._graph = Graph(picture.shapes, False) if picture.is_one_function else picture.graph
        self._nodes = [
            node
            for node in self._graph.nodes
            if node.op.name != MODULE or picture.graph.of.get(node.op) in picture.faults_at
        ]
        self._numbers = {node.value or node.op: n for n, node in enumerate(self._nodes)}
        self._words: dict[str, int] = {}

    def number(self, item: Node | Op | None) -> int | None:
        key = item.value or item.op if isinstance(item, Node) else item
        return self._numbers.get(key) if key else None

    def _word(self, text: str | None) -> int:
        return self._words.setdefault(text or "", len(self._words))

    def _holders(self, node: Node) -> list[Node]:
        """What stands for a folded node: a constant's users, and a function's first nodes."""
        if node.op.is_function:
            return self._graph.starts(node.op)
        return [edge.target for edge in node.edges if edge.source is node]

    def _types(self, node: Node, value: Value) -> list[str]:
        """As it is inferred, and as the file has it."""
        shapes = self._picture.shapes.shape(value).split(" or ")
        owner = value.owner
        read = (owner.source or owner).arguments if isinstance(owner, Block) else None
        read = node.op.as_read.results if read is None else read
        written = (found.type.text for found in read[value.index : value.index + 1] or [value])
        return [*(s if "<" in s else f"tensor<{s}>" for s in shapes), *written]

    def _entry(self, node: Node, box: int | None) -> list[object]:
        values, op = [node.value] if node.value else node.op.results, node.op
        types = dict.fromkeys(text for value in values for text in self._types(node, value))
        is_folded = box is None and node in self._graph.folded
        title = title_of(node)
        return [
            box,
            *self._picture.lines_of(node),
            self._word(f"tosa.{title}" if op.dialect == "tosa" and not node.value else title),
            self._word(None if node.value else origin(op, self._picture.document)),
            self._word(self._picture.verdict(node)),
            [self._word(value.name) for value in values if value.name],
            [*map(self._word, types)],
            [*map(self.number, self._holders(node))] if is_folded else [],
        ]

    def record(self) -> dict[str, object]:
        """search.js names the fields. A text is a number in `words`, since most texts repeat."""
        drawn = enumerate(self._picture.scene.nodes)
        boxes = {node.value or node.op: n for n, node in drawn if node.kind != "stub"}
        entries = [self._entry(node, boxes.get(node.value or node.op)) for node in self._nodes]
        return {"entries": entries, "words": [*map(shortened, self._words)]}
