"""Follows the zero point that a tensor is written with to the ops that read the tensor."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tosalint.graph.ops import Op
from tosalint.ranges.known import Known, ZeroPoint
from tosalint.ranges.step import Rule
from tosalint.rules.core.site import Site


class Mismatch(NamedTuple):
    reader: Op
    operand: str
    read: int
    written: ZeroPoint


def _given(site: Site, operands: Sequence[Known], name: str) -> int | None:
    """A constant zero point of 8 bits, as the op reads it."""
    position = site.operand_index.get(f"{name}_zp")
    if position is None or not site.element(name).is_int(8):
        return None
    low, high = operands[position].interval.ends
    is_unsigned = site.flag(f"{name}_unsigned") or site.element(name).is_unsigned
    return None if low != high else int(low) % 256 if is_unsigned else (int(low) + 128) % 256 - 128


def _offset(op: Op, site: Site, operands: Sequence[Known]) -> int | None:
    """What an op adds that suits any zero point: an average, or a mere change of signedness."""
    read, written = (_given(site, operands, name) for name in ("input", "output"))
    if read is None or written is None:
        return None
    if op.name.startswith("tosa.avg_pool2d") and read == written:
        return 0
    if op.name == "tosa.rescale" and abs(written - read) == 128:
        (least, most), shifts = (known.interval.ends for known in operands[1:3])
        is_flipped = site.flag("input_unsigned") != site.flag("output_unsigned")
        if is_flipped and least == most == 2 ** shifts[0] == 2 ** shifts[1]:
            return written - read
    return None


def written_with(op: Op, site: Site, rule: Rule, operands: Sequence[Known]) -> ZeroPoint | None:
    if "output_zp" in site:
        earlier, offset = operands[0].zero_point, _offset(op, site, operands)
        if offset is not None:
            return earlier and earlier._replace(value=earlier.value + offset)
        value = _given(site, operands, "output")
        return None if value is None else ZeroPoint(value, op)
    found = [known.zero_point for known in operands if known.zero_point]
    if not found or (rule.kind == "computes" and op.name != "tosa.resize"):
        return None
    is_alike = len({zero_point.value % 256 for zero_point in found}) == 1
    return found[0] if is_alike else None


def mismatches(op: Op, site: Site, operands: Sequence[Known]) -> Iterator[Mismatch]:
    for name, position in site.operand_index.items():
        written = operands[position].zero_point
        read = _given(site, operands, name) if written else None
        if written is None or read is None or (read - written.value) % 256 == 0:
            continue
        if "output_zp" not in site or _offset(op, site, operands) is None:
            yield Mismatch(op, name, read, written)
