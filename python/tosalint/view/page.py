"""One HTML file with the picture, all that is known about its ops, and the script to explore it."""

import json
import os
import re
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

from tosalint.analysis.findings import origin
from tosalint.analysis.frames import Frame, reachable
from tosalint.graph.attributes import Enumerator, Integers, Number, SymbolName
from tosalint.graph.locations import spell_frame
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import OtherType
from tosalint.reports.memory import Peak, peak_memory
from tosalint.reports.module_shapes import spell_count
from tosalint.syntax.spelling import entry_value
from tosalint.view.dot import as_svg, group_numbers, title_of
from tosalint.view.index import Index
from tosalint.view.paths import file_name, shareable, shortened
from tosalint.view.picture import Fault, Picture
from tosalint.view.scene import Group, Node, as_written

Rows = list[tuple[str, str]]
_MOST_ROWS = 40
_MOST_FAULTS = 1000
_MOST_FUNCTIONS = 20
_PLAIN = (bool, str, Number, Integers, Enumerator, SymbolName, OtherType)
"""The attributes that are shown even if the file has no text for them."""


def _origin_rows(picture: Picture, op: Op) -> Rows:
    document = picture.document
    location = document.location(op)
    name, frames = location.stack(document.position(op)) if location else (None, [])
    places = (spell_frame(frame._replace(path=file_name(frame.path or ""))) for frame in frames)
    stack = [("called from" if n else "made at", place) for n, place in enumerate(places)]
    return [*([("layer", name)] if name else []), *stack]


def _value_row(picture: Picture, name: str, value: Value) -> tuple[str, str]:
    constant = picture.shapes.constant(value)
    words = [as_written(value).name, picture.shapes.shape(value)]
    return name, " : ".join(filter(None, words)) + (
        "" if constant is None else f" = {constant:.10g}"
    )


def _range_rows(picture: Picture, node: Node) -> Rows:
    if (ranges := picture.ranges) is None:
        return []
    values = [node.value] if node.value else [*node.op.results, *node.op.operands]
    rows = {as_written(value).name or "result": ranges.range(value) for value in values}
    verdict = None if node.value else ranges.verdict(node.op)
    return [(name, text) for name, text in {"verdict": verdict, **rows}.items() if text]


def _sections(picture: Picture, node: Node) -> dict[str, Rows]:
    op = node.op
    if node.value:
        row = _value_row(picture, f"argument {node.value.index}", node.value)
        return {"Result": [row], "Ranges": _range_rows(picture, node)}
    spelled, live = op.template.spelled, picture.shapes.live.get(op)
    names = [n for n, v in op.attributes.items() if n in spelled or isinstance(v, _PLAIN)]
    return {
        "Operands": [_value_row(picture, *named) for named in picture.named_operands(op)],
        "Results": [(value.name or "result", picture.shapes.shape(value)) for value in op.results],
        "Ranges": _range_rows(picture, node),
        "Attributes": [(name, entry_value(op.template, name)) for name in names],
        "Costs": [
            *picture.shapes.cost_rows(op),
            *([("live bytes", spell_count(live.size))] if live and live.size != "?" else []),
        ],
        "Origin": _origin_rows(picture, op),
    }


def _spelled(sections: dict[str, Rows]) -> list[object]:
    def cut(rows: Rows) -> Rows:
        return [*rows[:_MOST_ROWS], ("...", "")] if len(rows) > _MOST_ROWS else rows

    return [
        [title, [[*map(shortened, row)] for row in cut(rows)]]
        for title, rows in sections.items()
        if rows
    ]


def _node_record(
    picture: Picture, node: Node, groups: dict[Group, int]
) -> dict[str, object] | None:
    if node.kind == "stub":
        return None
    layers = [] if node.value else picture.shapes.layers.get(node.op, [])
    live = None if node.value else picture.shapes.live.get(node.op)
    made_from = None if node.value else origin(node.op, picture.document)
    return {
        "title": shortened(title_of(node) if node.value else node.op.name or title_of(node)),
        "line": picture.line_of(node),
        "origin": made_from and shareable(made_from),
        "group": node.group and groups[node.group],
        "sections": _spelled(_sections(picture, node)),
        "macs": float(min(sum(layer.least[0] * layer.calls for layer in layers), 2**1000)),
        "bytes": float(min(live.least if live else 0, 2**1000)),
    }


def _fault_record(fault: Fault, numbers: dict[Node | None, int], index: Index) -> dict[str, object]:
    diagnostic = fault.diagnostic
    notes = zip(diagnostic.notes, fault.notes, strict=True)
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "line": diagnostic.line,
        "message": shareable(diagnostic.message),
        "details": [*map(shareable, diagnostic.details)],
        "notes": [[shareable(n.message), n.line, index.number(node)] for n, node in notes],
        "help": diagnostic.help and shareable(diagnostic.help),
        "node": numbers.get(fault.node),
        "trails": [[numbers.get(node) for node in trail] for trail in fault.trails],
    }


def _total(picture: Picture, frame: Frame, peak: Peak, index: Index) -> dict[str, object]:
    table, live = picture.shapes.tables[frame], picture.shapes.live
    ops = (op for inner in reachable([frame]) for op in inner.sites if op in live)
    op = peak.op or max(ops, key=lambda op: live[op].least, default=None)
    return {
        "title": f"@{shortened(frame.owner.symbol or '')}",
        "parameters": spell_count(table.parameters),
        "macs": spell_count(table.macs),
        "peak": spell_count(peak.size),
        "peakEntry": index.number(op),
        "isPeakFixed": peak.op is not None,
    }


def _totals(picture: Picture, index: Index) -> list[dict[str, object]]:
    """They would leave out the ops at fault, so a graph with errors has none."""
    shapes = picture.shapes
    return [
        _total(picture, frame, peak_memory(shapes.analysis, frame, shapes.spellers[frame]), index)
        for frame in ([] if shapes.analysis.failed else [*shapes.tables][:_MOST_FUNCTIONS])
    ]


def _group_record(group: Group, groups: dict[Group, int], index: Index) -> dict[str, object]:
    return {
        "title": shortened(group.title),
        "parent": group.parent and groups[group.parent],
        "entry": None if group.op.symbol else index.number(group.op),
    }


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def as_page(picture: Picture) -> str:
    nodes, edges, _ = picture.scene
    index, groups = Index(picture), group_numbers(nodes)
    numbers: dict[Node | None, int] = {node: number for number, node in enumerate(nodes)}
    data = {
        "nodes": [_node_record(picture, node, groups) for node in nodes],
        "groups": [_group_record(group, groups, index) for group in groups],
        "index": index.record(),
        "hasRanges": picture.ranges is not None,
        "isOneFunction": picture.is_one_function,
        "hasFailed": bool(picture.shapes.analysis.failed),
        "edges": [[numbers[edge.source], numbers[edge.target]] for edge in edges],
        "faults": [_fault_record(f, numbers, index) for f in picture.faults[:_MOST_FAULTS]],
        "faultCount": len(picture.faults),
        "totals": _totals(picture, index),
        "isDynamic": any(
            isinstance(t.activation_bytes, str) for t in picture.shapes.tables.values()
        ),
        "focus": numbers.get(picture.focus),
    }
    svg = as_svg(picture, with_caption=False)
    page, style, *scripts = (
        files("tosalint.view").joinpath(name).read_text(encoding="utf-8")
        for name in ("page.html", "page.css", "camera.js", "search.js", "panel.js", "page.js")
    )
    script = "\n".join(scripts)
    return Template(page).substitute(
        name=escape(shareable(os.path.basename(picture.document.piece.source.name))),
        extent=escape(picture.extent or ""),
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        style=style,
        script=script,
        # A browser would show Graphviz's titles, which are the numbers of the nodes.
        svg=re.sub(r"<title>[^<]*</title>\n|<!-- [^<>]* -->\n", "", svg[svg.index("<svg") :]),
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
    )
