"""A picture in Graphviz's language, and as Graphviz lays it out."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.progress import stage
from tosalint.diagnostics.record import concise
from tosalint.diagnostics.text import counted, printable
from tosalint.graph.attributes import Integers, SymbolName
from tosalint.graph.ops import Value
from tosalint.view.paths import shareable
from tosalint.view.picture import Picture
from tosalint.view.scene import Group, Node, as_written

_QUICK_LINES = 1000
_MOST_CHARACTERS = 64
_MOST_LINES = 6
_GREY = "#57606a"
_COLOURS = {
    "op": ("#ffffff", "#8c959f"),
    "heavy": ("#ddebff", "#4c83cf"),
    "argument": ("#dcf5e3", "#3f9a5c"),
    "constant": ("#eff1f3", "#8c959f"),
    "stub": ("#ffffff", "#afb8c1"),
    "warning": ("#fff3c4", "#9a6700"),
    "error": ("#ffe2e0", "#cf222e"),
}
_VERDICTS = {"proved": "#1a7f37", "unknown": "#8a5c00", "fails": "#cf222e"}
_FUNCTION = 'class="function" color="#8c959f"'
_REGION = 'class="region" style="rounded,filled" color="#1b7c83" fillcolor="#1b7c8312" penwidth=2'
_FONT = 'fontname="Arial,sans-serif"'
_HEAD = f"""digraph tosalint {{
graph [{_FONT} fontsize=13 ranksep=0.22 nodesep=0.3 pad=0.2 labeljust=l labelloc=t
  style=rounded]
node [{_FONT} fontsize=13 shape=box style="rounded,filled" height=0.3 margin="0.14,0.05"]
edge [{_FONT} fontsize=10.5 arrowsize=0.6 color="#8c959f" fontcolor="{_GREY}"]"""


def _text(text: str, most: int = _MOST_CHARACTERS) -> str:
    """For a label in Graphviz's HTML, where a backslash starts an escape too."""
    text = shareable(text)
    text = text if len(text) <= most else f"{text[: most - 3]}..."
    return escape(text, quote=False).replace("\\", "\\\\") or " "


def title_of(node: Node) -> str:
    if node.kind == "stub" or node.value:
        return node.text or (node.value and node.value.name) or "argument"
    attributes = node.op.attributes.values()
    symbol = node.op.symbol or next((a.name for a in attributes if isinstance(a, SymbolName)), None)
    name = node.op.name.removeprefix("tosa.") or "unreadable"
    return f"{name} @{symbol}" if symbol else name


def class_of(picture: Picture, node: Node) -> str:
    if faults := picture.faults_at.get(node):
        return faults[0].diagnostic.severity
    rule = picture.shapes.analysis.registry.of(node.op)
    return "heavy" if node.kind == "op" and rule and rule.macs else node.kind


def _small_print(picture: Picture, node: Node, users: dict[Node, set[Node]]) -> list[str]:
    """The constants that are folded into an op, and how its window moves."""
    shapes, rule = picture.shapes, picture.shapes.analysis.registry.of(node.op)
    if node.kind == "stub":
        return []
    if node.value or node.kind == "constant":
        unused = node not in users
        return [shapes.shape(node.value or node.op.results[0])] if unused else []
    hidden = rule.parameters.split() if rule else []
    lines = []
    for name, value in picture.named_operands(node.op):
        maker = picture.graph.of.get(as_written(value))
        is_folded = maker and maker.kind == "constant" and node not in users.get(maker, ())
        if is_folded and name not in hidden and not (rule and name == rule.result_shape):
            lines.append(f"{name}: {shapes.shape(value)}")
    for name in ("kernel", "stride", "perms"):
        found = node.op.attributes.get(name)
        if isinstance(found, Integers) and (name != "stride" or set(found.values) != {1}):
            lines.append(f"{name}: {', '.join(map(str, found.values))}")
    return lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "..."]


def _node(picture: Picture, node: Node, number: int, users: dict[Node, set[Node]]) -> str:
    kind = class_of(picture, node)
    fill, border = _COLOURS[kind]
    small = [(line, _GREY) for line in _small_print(picture, node, users)]
    if verdict := picture.verdict(node):
        small.append((verdict, _VERDICTS[verdict]))
    codes = dict.fromkeys(fault.diagnostic.code for fault in picture.faults_at.get(node, ()))
    small += [(f"line {picture.line_of(node)}: {code}", border) for code in codes]
    rows = [_text(title_of(node))]
    rows += [
        f'<font point-size="10" color="{colour}">{_text(line)}</font>' for line, colour in small
    ]
    cells = "".join(f"<tr><td>{row}</td></tr>" for row in rows)
    label = f'<table border="0" cellspacing="0" cellpadding="1">{cells}</table>'
    style = ' style="rounded,dashed"' if kind == "stub" else " penwidth=2" if codes else ""
    classes = f"{kind} {verdict}" if verdict else kind
    look = f'class="{classes}" fillcolor="{fill}" color="{border}"{style}'
    return f'n{number} [id="n{number}" {look} label=<{label}>]'


def _arrow_label(picture: Picture, value: Value) -> str:
    bound = picture.ranges.range(value, unbounded=None) if picture.ranges else None
    lines = filter(None, (picture.shapes.shape(value), bound))
    return f"label=<{'<br/>'.join(f' {_text(line)} ' for line in lines)}>"


def group_numbers(nodes: list[Node]) -> dict[Group, int]:
    numbers: dict[Group, int] = {}
    for node in nodes:
        group = node.group
        while group and group not in numbers:
            numbers[group] = len(numbers)
            group = group.parent
    return numbers


def _grouped(nodes: list[Node], spelled: list[str]) -> Iterator[str]:
    members: dict[Group | None, list[Group | str]] = {None: []}
    for node, text in zip(nodes, spelled, strict=True):
        member: Group | str = text
        group = node.group
        while group and group not in members:
            members[group] = [member]
            member, group = group, group.parent
        members[group].append(member)
    stack = members[None][::-1]
    numbers = group_numbers(nodes)
    while stack:
        if isinstance(member := stack.pop(), Group):
            stack += ["}", *reversed(members[member])]
            number, look = numbers[member], _FUNCTION if member.op.symbol else _REGION
            label = f"label=<<b>{_text(member.title)}</b>>"
            member = f'subgraph cluster_{number} {{ graph [id="g{number}" {look} {label}]'
        yield member


def _caption(picture: Picture) -> str:
    """A picture without a page has no other place for the messages."""
    lines = [concise(fault.diagnostic) for fault in picture.faults[:_MOST_LINES]]
    if (rest := len(picture.faults) - _MOST_LINES) > 0:
        lines.append(f"and {counted(rest, 'more diagnostic')}")
    name = picture.document.piece.source.name
    lines = [line.removeprefix(f"{printable(name)}:").strip() for line in lines]
    return "".join(
        f'{_text(line, 200)}<br align="left"/>' for line in [*lines, picture.extent] if line
    )


def as_dot(picture: Picture, with_caption: bool = True) -> str:
    nodes, edges, _ = picture.scene
    numbers = {node: number for number, node in enumerate(nodes)}
    users: dict[Node, set[Node]] = {}
    for edge in edges:
        users.setdefault(edge.source, set()).add(edge.target)
    lines = [_HEAD, *_grouped(nodes, [_node(picture, n, numbers[n], users) for n in nodes])]
    for number, (source, target, value) in enumerate(edges):
        look = _arrow_label(picture, value) if value else "style=dashed"
        lines.append(f'n{numbers[source]} -> n{numbers[target]} [id="e{number}" {look}]')
    if with_caption and (caption := _caption(picture)):
        lines.append(f"label=<{caption}>")
    return "\n".join([*lines, "}\n"])


@contextmanager
def _without_standard_error() -> Iterator[None]:
    """The Fontconfig in pygraphviz's wheels warns of what is new in the system's settings."""
    kept = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def as_svg(picture: Picture, with_caption: bool = True) -> str:
    """Raises RequestError if Graphviz is missing."""
    try:
        from pygraphviz import AGraph  # type: ignore[import-untyped]
    except ImportError:
        raise RequestError(
            "a .html or .svg picture needs pygraphviz, which is tosalint's extra `view`: run "
            "`pip install '.[view]'` in a clone, or `pip install pygraphviz`; .dot needs no extra"
        ) from None
    text = as_dot(picture, with_caption)
    is_large = text.count("\n") > _QUICK_LINES
    with stage("laying out the graph", is_long_call=is_large), _without_standard_error():
        laid_out: bytes = AGraph(string=text).draw(format="svg", prog="dot")
    return laid_out.decode()
