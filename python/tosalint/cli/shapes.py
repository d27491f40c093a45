"""`tosalint shapes`."""

import csv
import re
import sys
from argparse import Namespace
from typing import Any

from tosalint.analysis.findings import origin
from tosalint.cli.output import print_json, say
from tosalint.cli.settings import settings_for
from tosalint.diagnostics.record import Report, RequestError
from tosalint.diagnostics.text import printable
from tosalint.driver.document import Document
from tosalint.driver.opening import open_module
from tosalint.features.costs import Layer, costs
from tosalint.features.formulas import spell_shape
from tosalint.features.input_shapes import entry_function, given_arguments, parse_input_shapes

Row = dict[str, Any]
_COSTS = ("parameters", "macs", "activation_bytes")
_GEMM = ("m", "n", "k", "sub_batch")
_HEADINGS = {"macs": "MACs", "activation_bytes": "act. bytes", "m": "M", "n": "N", "k": "K"}
_ORIGIN_WIDTH = 60


def _parse_tile(text: str | None) -> list[int] | None:
    if text is not None and not re.fullmatch(r"[1-9]\d{0,18}([,x][1-9]\d{0,18}){3}", text):
        wanted = "m_per_block, n_per_block, k0_per_block and k1, as in 128,64,4,8"
        raise RequestError(f"--tile is '{text}', but must be four positive numbers: {wanted}")
    return None if text is None else [int(number) for number in re.split("[,x]", text)]


def _row(document: Document, layer: Layer, with_gemm: bool, tile: list[int] | None) -> Row:
    row: Row = {"line": document.position(layer.op).line, "op": layer.op.name, "calls": layer.calls}
    row |= {key: getattr(layer, key) for key in ("inputs", "outputs", *_COSTS)}
    gemm = None if isinstance(layer.gemm, str) else layer.gemm
    if with_gemm:
        row |= {key: gemm and (getattr(gemm, key) or "?") for key in _GEMM}
    if tile:
        fit = gemm.check_tile(*tile) if gemm else None
        row["tile_runs"] = fit.runs if fit is not None else False if layer.gemm else None
        row["tile_reason"] = (fit.reason or None) if fit is not None else layer.gemm
    return row | {"origin": origin(layer.op, document)}


def _cell(value: object, grouped: bool) -> str:
    if isinstance(value, list):
        return " ".join(map(spell_shape, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (
        "" if value is None else f"{value:,}" if grouped and isinstance(value, int) else str(value)
    )


def _print_csv(rows: list[Row], totals: Row) -> None:
    def safe(value: object) -> str:
        # A spreadsheet runs a cell that starts like a formula.
        text = printable(_cell(value, grouped=False))
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

    table = [*rows, {"line": None, "op": "total"} | totals]
    writer = csv.DictWriter(sys.stdout, list(table[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: safe(value) for key, value in row.items()} for row in table)


def _with_prefix(count: int | str) -> str:
    if isinstance(count, int):
        for power, prefix in ((12, "T"), (9, "G"), (6, "M")):
            if count >= 10**power:
                return f"{count:,} ({count / 10**power:.2f} {prefix})"
    return _cell(count, grouped=True)


def _print_table(rows: list[Row], totals: Row) -> None:
    keys = [key for key in (rows[0] if rows else ()) if not key.startswith("tile_")]
    keys = [
        k for k in keys if any(row[k] not in (None, 1 if k == "calls" else None) for row in rows)
    ]
    lines = [[_HEADINGS.get(key, key.replace("_", "-")) for key in keys]] if rows else []
    lines += [[printable(_cell(row[key], key != "line")) for key in keys] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = [
            cell.rjust(width) if key in ("line", "calls", *_COSTS, *_GEMM) else cell.ljust(width)
            for key, cell, width in zip(keys, line, widths, strict=True)
        ]
        if keys[-1] == "origin" and len(line[-1]) > _ORIGIN_WIDTH:
            cells[-1] = f"{line[-1][: _ORIGIN_WIDTH // 2]}...{line[-1][-_ORIGIN_WIDTH // 2 :]}"
        print("  ".join(cells).rstrip())
    names = ("parameters", "multiply-accumulates", "activation bytes")
    for name, key in zip(names, _COSTS, strict=True):
        say(f"total {name}: {_with_prefix(totals[key])}")


def _print_tile(rows: list[Row]) -> None:
    convolutions = [row for row in rows if row["tile_runs"] or row["tile_reason"]]
    running = sum(row["tile_runs"] is True for row in convolutions)
    say(f"the tile runs {running} of {len(convolutions)} convolutions")
    for row in convolutions:
        if not row["tile_runs"]:
            verdict = "may not run" if row["tile_runs"] is None else "cannot run"
            say(f"  line {row['line']}: '{row['op']}' {verdict}: {row['tile_reason']}")


def run(options: Namespace) -> int:
    shapes, tile = parse_input_shapes(options.input_shape or []), _parse_tile(options.tile)
    with open_module(options.file, settings_for(options, options.file)) as (document, driver):
        root, registry = document.root, document.registry
        function = entry_function(root, options.function)
        arguments, contradictions = given_arguments(function, shapes)
        table = costs(root, registry, driver.options, function, arguments, options.windows)
    Report(tuple(document.diagnostics(contradictions or table.findings))).raise_for_errors()
    rows = [_row(document, layer, options.gemm or bool(tile), tile) for layer in table.rows]
    totals = {key: getattr(table, key) for key in _COSTS}
    if options.format == "json":
        print_json({"function": function.symbol, "ops": rows, "totals": totals})
    elif options.format == "csv":
        _print_csv(rows, totals)
    else:
        _print_table(rows, totals)
        if tile:
            _print_tile(rows)
    return 0
