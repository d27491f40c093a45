"""`tosalint shapes`."""

import csv
import re
import sys
from argparse import Namespace
from typing import Any

from tosalint.analysis.entry import entry_function, given_arguments, parse_input_shapes
from tosalint.analysis.findings import origin
from tosalint.analysis.formulas import ArgumentDims, Speller, spell_shape
from tosalint.analysis.walker import analyse
from tosalint.cli.output import complain, print_json, say
from tosalint.cli.settings import settings_for
from tosalint.diagnostics.errors import RequestError, raise_for_errors
from tosalint.diagnostics.text import printable
from tosalint.driver.documents.document import Document
from tosalint.driver.opening import open_module
from tosalint.reports.costs import Layer, costs
from tosalint.reports.memory import Peak, over_limit, peak_memory

Row = dict[str, Any]
_COSTS = ("parameters", "macs", "activation_bytes")
_GEMM = ("m", "n", "k", "sub_batch")
_HEADINGS = {"macs": "MACs", "activation_bytes": "act. bytes", "m": "M", "n": "N", "k": "K"}
_ORIGIN_WIDTH = 80
_UNITS = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30}


def _parse_tile(text: str | None) -> list[int] | None:
    if text is not None and not re.fullmatch(r"[1-9]\d{0,18}([,x][1-9]\d{0,18}){3}", text):
        wanted = "m_per_block, n_per_block, k0_per_block and k1, as in 128,64,4,8"
        raise RequestError(f"--tile is '{text}', but must be four positive numbers: {wanted}")
    return None if text is None else [int(number) for number in re.split("[,x]", text)]


def _parse_bytes(text: str) -> int:
    found = re.fullmatch(r"(\d{1,19})(?:\.(\d{1,9}))? ?(?:([kmg])i?)?b?", text.lower())
    if found is None:
        wanted = "a number of bytes, with K, M or G for powers of 1,024, as in 512K"
        raise RequestError(f"--max-memory is '{text}', but must be {wanted}")
    whole, fraction, unit = found.groups("")
    return int(whole + fraction) * _UNITS[unit] // int(10 ** len(fraction))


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
    writer = csv.DictWriter(sys.stdout, list(table[0] | totals), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: safe(value) for key, value in row.items()} for row in table)


def _with_prefix(count: int | str) -> str:
    if isinstance(count, int):
        for power, prefix in ((12, "T"), (9, "G"), (6, "M")):
            if count >= 10**power:
                return f"{count:,} ({count / 10**power:.2f} {prefix})"
    return _cell(count, grouped=True)


def _print_table(rows: list[Row], totals: Row, peak: Peak) -> None:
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
    place = f", at '{peak.op.name}' on line {totals['peak_line']}" if peak.op else ""
    say(f"peak activation bytes: {_with_prefix(peak.size)}{place}")
    if totals.get("device_bytes") is not None:
        say(f"SRAM bytes on the device, by Vela: {_with_prefix(totals['device_bytes'])}")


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
    limit = None if options.max_memory is None else _parse_bytes(options.max_memory)
    with open_module(options.file, settings_for(options, options.file)) as (document, driver):
        function = entry_function(document.root, options.function or driver.settings.function)
        arguments, contradictions = given_arguments(function, shapes)
        dims = ArgumentDims(arguments)
        request = driver.options.for_entry(function, arguments, dims.observe)
        analysis = analyse(document.root, document.registry, request)
        on_device = None
        if driver.settings.device and not (contradictions or analysis.errors):
            from tosalint.driver.on_device import OnDevice

            raise_for_errors(driver.errors())
            on_device = OnDevice(document, driver, driver.settings).verdict(function.symbol, shapes)
    raise_for_errors(document.diagnostics(contradictions or analysis.errors))
    complain(driver.age())
    frame, speller = next(f for f in analysis.roots if f.owner is function), Speller(dims)
    table = costs(analysis, frame, speller, options.windows)
    peak = peak_memory(analysis, frame, speller)
    rows = [_row(document, layer, options.gemm or bool(tile), tile) for layer in table.rows]
    totals = {key: getattr(table, key) for key in _COSTS}
    totals |= {"peak_bytes": peak.size, "peak_line": peak.op and document.position(peak.op).line}
    if on_device:
        totals["device_bytes"] = on_device.sram
    if options.format == "json":
        print_json({"function": function.symbol, "ops": rows, "totals": totals})
    elif options.format == "csv":
        _print_csv(rows, totals)
    else:
        _print_table(rows, totals, peak)
        if tile:
            _print_tile(rows)
    if on_device:
        sys.stdout.flush()
        raise_for_errors(driver.shown(on_device.findings))
    if limit is not None:
        sys.stdout.flush()
        if not (isinstance(peak.size, int) and peak.op):
            advice = "give the dynamic sizes with --input-shape"
            raise RequestError(
                f"--max-memory needs a number, but the peak is {peak.size}; {advice}"
            )
        if peak.size > limit:
            found = driver.shown([over_limit(peak.size, peak.op, peak.largest, limit)])
            raise_for_errors(found)
    return 0
