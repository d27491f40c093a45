"""What is well defined, and yet no healthy model does."""

from collections.abc import Iterator

from tosalint.analysis.findings import Finding, Remark
from tosalint.diagnostics.codes import Code
from tosalint.ranges.findings import Ranges
from tosalint.ranges.step import spell_ends

_HELP = {
    "tosa.rescale": "its scale, multiplier / 2^shift, may be too small, or all may saturate",
    "tosa.clamp": "its limits are in the stored values, so they must include the zero point",
}


def dead_values(ranges: Ranges) -> Iterator[Finding]:
    """Exporters guard against cases that cannot arise, so a settled condition is no fault."""
    guards = {
        value
        for op in ranges.ops
        if op.name in ("tosa.select", "tosa.cond_if", "tosa.yield") or "logical" in op.name
        for value in op.operands
    }
    for op in ranges.ops:
        found = [ranges.intervals[value] for value in op.results] if op in ranges.fed else []
        if not found or not all(interval.is_point for interval in found):
            continue
        is_guard = found[0].low.dtype == bool and op.results[0] in guards
        if not is_guard:
            low, high = found[0].ends
            what = spell_ends(low, high) if low == high else "the same values"
            message = f"gives {what} for every input, although its operands vary"
            yield Finding(op, Code.DEAD_VALUE, message, help=_HELP.get(op.name))


def wrong_zero_points(ranges: Ranges) -> Iterator[Finding]:
    for op, name, read, (written, writer) in ranges.mismatches.values():
        message = f"reads {name} with the zero point {read}, but it was written with {written}"
        remarks = [Remark(writer, "it is written here")]
        help = f"make {name}_zp {written}, or rescale the tensor first"
        yield Finding(op, Code.ZERO_POINT_MISMATCH, message, remarks=remarks, help=help)
