"""resize."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from tosalint.diagnostics.codes import Code
from tosalint.rules.core import require
from tosalint.rules.core.description import describe
from tosalint.rules.core.elements import same_storage, scales_kept
from tosalint.rules.core.formula import Formula
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import Limit
from tosalint.rules.core.type_tables import BLOCKS, F8, FLOATS, TypeTable
from tosalint.shapes.window import Number, positions
from tosalint.solver.forms import Size, resolve
from tosalint.solver.progression import brief, show

_MAX_SIZE = 16383
MAX_NUMERATOR = 2048
_MAX_RATIO = 16
_AXES = (("height", "H", "y"), ("width", "W", "x"))


def span_of(size: Number, numerator: Number, offset: Number, border: Number) -> Number:
    return cast(Number, (size - 1) * numerator - offset + border)


def ranges(numerator: Size) -> list[tuple[Size, Size]]:
    """Those of the denominator, the offset and the border; each end is excluded."""
    most = _MAX_RATIO * numerator
    return [(1, most), (-numerator, most), (-most, numerator)]


def resize(site: Site) -> None:
    with site.independently():
        mode, element = site.enumerator("mode"), site.element("input")
        if not element.is_integer:
            same_storage(site, "input", "output")
        if mode == "NEAREST_NEIGHBOR":
            scales_kept(site)
        if element.block and mode != "NEAREST_NEIGHBOR":
            message = f"mode is {mode}, but block-scaled input needs NEAREST_NEIGHBOR"
            raise site.fault(Code.UNSUPPORTED_MODE, message)
    require.signature(site, input="N IH IW C")
    explanations = [_resize_axis(site, axis) for axis in range(len(_AXES))]
    require.laid_out(site, "output", "N OH OW C", lambda axis: [[], *explanations, []][axis])


def _resize_axis(site: Site, axis: int) -> list[str]:
    """Bind the output size, and give the lines that derive it."""
    word, letter, suffix = _AXES[axis]
    input, output = f"I{letter}", f"O{letter}"
    size = site.letters[input]
    numerator, denominator = site.sizes("scale", 4)[2 * axis : 2 * axis + 2]
    offset, border = site.sizes("offset", 2)[axis], site.sizes("border", 2)[axis]
    n, d = f"scale_{suffix}_n", f"scale_{suffix}_d"

    def between(source: str, label: str, value: Size, low: Size, end: Size) -> None:
        if not (site.solver.within(value - low, 0) and site.solver.within(end - value, 1)):
            message = (
                f"{label} is {show(value)}, but must be from {show(low)} to {show(end - 1)} "
                f"when {n} is {show(numerator)}"
            )
            raise site.fault(Code.VALUE_RANGE, message, source)

    require.within(site, Code.VALUE_RANGE, f"input {word}", size, 1, _MAX_SIZE, input)
    require.within(site, Code.VALUE_RANGE, n, numerator, 1, MAX_NUMERATOR, "scale")
    parameters = (
        ("scale", d, denominator),
        ("offset", f"offset_{suffix}", offset),
        ("border", f"border_{suffix}", border),
    )
    for parameter, limits in zip(parameters, ranges(numerator), strict=True):
        between(*parameter, *limits)

    terms = {input: size, n: numerator, f"offset_{suffix}": offset, f"border_{suffix}": border}
    span = span_of(*terms.values())
    lines = span_of(*(Formula.named(*term) for term in terms.items())).lines("span", span)
    steps = site.solver.quotient(span, denominator)
    if steps is None:
        message = f"{word} span {show(span)} is not divisible by {d} = {show(denominator)}"
        raise site.fault(Code.RESIZE_REMAINDER, message, input, details=lines)
    site.letters[output], site.subjects[output] = positions(steps), site.subjects[input]
    require.within(site, Code.VALUE_RANGE, f"output {word}", positions(steps), 1, _MAX_SIZE, input)
    numbers = f"{brief(span)} / {brief(denominator)} + 1 = {brief(positions(steps))}"
    return [*lines, f"{output} = span / {d} + 1 = {numbers}"]


def _limits(site: Site) -> Iterator[Limit]:
    scale = [resolve(entry) for entry in site.sizes("scale", 4)]
    for (_, _, suffix), numerator, denominator in zip(_AXES, scale[::2], scale[1::2], strict=True):
        if isinstance(numerator, int) and isinstance(denominator, int) and denominator > 0:
            yield Limit(
                f"scale_{suffix}_n / scale_{suffix}_d", numerator // denominator, "MAX_SCALE"
            )


_TYPES = f"""
    NEAREST_NEIGHBOR i8 i8: pro_int; NEAREST_NEIGHBOR i16 i16: int16
    BILINEAR i8 i32: pro_int; BILINEAR i16 i48
    NEAREST_NEIGHBOR|BILINEAR {FLOATS} =; NEAREST_NEIGHBOR|BILINEAR {F8} =: 1.1
    NEAREST_NEIGHBOR {BLOCKS} =
"""

OPS = describe(
    "resize",
    "input scale:shape offset:shape border:shape -> output",
    resize,
    "mode:resize_mode",
    types=TypeTable("mode input output", _TYPES, modes="mode"),
    target_needs=_limits,
    batching="resampling",
)
