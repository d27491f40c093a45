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
from tosalint.graph.attributes import Enumerator, Integers, Number, SymbolName
from tosalint.graph.locations import spell_frame
from tosalint.graph.ops import Op, Value
from tosalint.graph.types import OtherType
from tosalint.reports.memory import peak_memory
from tosalint.reports.module_shapes import spell_count
from tosalint.syntax.spelling import entry_value
from tosalint.view.dot import as_svg, title_of
from tosalint.view.paths import file_name, shareable
from tosalint.view.picture import Fault, Picture
from tosalint.view.scene import Node, as_written

Rows = list[tuple[str, str]]
_MOST_CHARACTERS = 200
_MOST_READ = 5000
_MOST_ROWS = 40
_MOST_FAULTS = 1000
_MOST_FUNCTIONS = 20
_PLAIN = (bool, str, Number, Integers, Enumerator, SymbolName, OtherType)
"""The attributes that are shown even if the file has no text for them."""


def _short(text: str) -> str:
    kept, gap, _ = text[:_MOST_READ].partition("\0")  # a gap stands for the bulk of a weight
    text = shareable(kept) + " ..." * bool(gap)
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]} ..."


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


def _sections(picture: Picture, node: Node) -> dict[str, Rows]:
    op = node.op
    if node.value:
        return {"Result": [_value_row(picture, f"argument {node.value.index}", node.value)]}
    spelled = op.template.spelled
    names = [n for n, v in op.attributes.items() if n in spelled or isinstance(v, _PLAIN)]
    return {
        "Operands": [_value_row(picture, *named) for named in picture.named_operands(op)],
        "Results": [(value.name or "result", picture.shapes.shape(value)) for value in op.results],
        "Attributes": [(name, entry_value(op.template, name)) for name in names],
        "Costs": picture.shapes.cost_rows(op),
        "Origin": _origin_rows(picture, op),
    }


def _spelled(sections: dict[str, Rows]) -> list[object]:
    def cut(rows: Rows) -> Rows:
        return [*rows[:_MOST_ROWS], ("...", "")] if len(rows) > _MOST_ROWS else rows

    return [
        [title, [[*map(_short, row)] for row in cut(rows)]]
        for title, rows in sections.items()
        if rows
    ]


def _node_record(picture: Picture, node: Node) -> dict[str, object] | None:
    if node.kind == "stub":
        return None
    layers = [] if node.value else picture.shapes.layers.get(node.op, [])
    made_from = None if node.value else origin(node.op, picture.document)
    return {
        "title": _short(title_of(node) if node.value else node.op.name or title_of(node)),
        "line": picture.line_of(node),
        "origin": made_from and shareable(made_from),
        "sections": _spelled(_sections(picture, node)),
        "macs": float(min(sum(layer.least[0] * layer.calls for layer in layers), 2**1000)),
        "bytes": float(min(max((layer.least[1] for layer in layers), default=0), 2**1000)),
    }


def _fault_record(fault: Fault, numbers: dict[Node | None, int]) -> dict[str, object]:
    diagnostic = fault.diagnostic
    notes = zip(diagnostic.notes, fault.notes, strict=True)
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "line": diagnostic.line,
        "message": shareable(diagnostic.message),
        "details": [*map(shareable, diagnostic.details)],
        "notes": [[shareable(n.message), n.line, numbers.get(node)] for n, node in notes],
        "help": diagnostic.help and shareable(diagnostic.help),
        "node": numbers.get(fault.node),
        "trails": [[numbers.get(node) for node in trail] for trail in fault.trails],
    }


def _totals(picture: Picture) -> dict[str, Rows]:
    """They would leave out the ops at fault, so a graph with errors has none."""
    shapes, totals = picture.shapes, {}
    for frame, table in (
        [] if shapes.analysis.failed else [*shapes.tables.items()][:_MOST_FUNCTIONS]
    ):
        peak = peak_memory(shapes.analysis, frame, shapes.spellers[frame])
        place = f", on line {picture.document.position(peak.op).line}" if peak.op else ""
        totals[f"@{_short(frame.owner.symbol or '')}"] = [
            ("parameters", spell_count(table.parameters)),
            ("multiply-accumulates", spell_count(table.macs)),
            ("peak bytes", spell_count(peak.size) + place),
        ]
    return totals


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def as_page(picture: Picture) -> str:
    nodes, edges = picture.scene
    numbers: dict[Node | None, int] = {node: number for number, node in enumerate(nodes)}
    data = {
        "nodes": [_node_record(picture, node) for node in nodes],
        "edges": [[numbers[edge.source], numbers[edge.target]] for edge in edges],
        "faults": [_fault_record(fault, numbers) for fault in picture.faults[:_MOST_FAULTS]],
        "faultCount": len(picture.faults),
        "totals": _spelled(_totals(picture)),
        "isDynamic": any(
            isinstance(t.activation_bytes, str) for t in picture.shapes.tables.values()
        ),
        "focus": numbers.get(picture.focus),
    }
    svg = as_svg(picture, with_caption=False)
    page, style, *scripts = (
        files("tosalint.view").joinpath(name).read_text(encoding="utf-8")
        for name in ("page.html", "page.css", "camera.js", "panel.js", "page.js")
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
