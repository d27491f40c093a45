"""rescale: the same shape, with many conditions on its modes."""

from __future__ import annotations

from tosalint.diagnostics.codes import Code
from tosalint.graph.types import element_named
from tosalint.rules.core import quirks, require
from tosalint.rules.core.description import describe
from tosalint.rules.core.elements import element_is, same_storage
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import Need
from tosalint.rules.core.type_tables import TypeTable
from tosalint.rules.core.value_bounds import Bounds, fit
from tosalint.rules.tosa.same_shape import same_shape
from tosalint.solver.forms import Size
from tosalint.solver.progression import show

_UNSIGNED_16_MIDDLE = (32768, -32768)  # the second is how a signless i16 reads back
_ROUNDING = {"DOUBLE_ROUND": "doubleround", "INEXACT_ROUND": "inexactround"}
_OVERFLOW = (
    "a multiplier that has overflowed reads as negative; halve it, and take 1 from the shift"
)
_SCALE = "the scale is multiplier / 2^shift; change both so that it stays the same"


def rescale(site: Site) -> None:
    with site.independently():
        _modes(site)
    with site.independently():
        scale32 = site.flag("scale32")
        why = f", as scale32 is {str(scale32).lower()}"
        element_is(site, "multiplier", "i32" if scale32 else "i16", why, any_sign=True)
        for side in ("input", "output"):
            same_storage(site, side, f"{side}_zp", any_sign=True)
            _zero_point(site, side)
    with site.independently():
        _channels(site)
    same_shape(site, "input")


def _bounds(site: Site) -> list[Bounds]:
    """The "value" is the input less its zero point, and the "sum" has that of the output."""
    scale = [
        Bounds("multiplier", "at least 0", 0, help=_OVERFLOW),
        Bounds("shift", "from 2 to 62", 2, 62, help=_SCALE),
    ]
    if site.flag("scale32"):  # then the result fits
        return [*scale, Bounds("value", "for its shift", bits="shift")]
    return [*scale, *fit("scaled value", element_named("i32")), *fit("sum", element_named("i32"))]


def _rounding(site: Site) -> list[Need]:
    mode = site.enumerator("rounding_mode")
    return [Need(mode, _ROUNDING[mode])] if mode in _ROUNDING else []


def _modes(site: Site) -> None:
    input, output = site.element("input"), site.element("output")
    scale32, rounding = site.flag("scale32"), site.enumerator("rounding_mode")
    unsigned = [flag for flag in ("input_unsigned", "output_unsigned") if site.flag(flag)]
    if scale32 and input.is_int(48):
        problem = "scale32 is true, but i48 input needs a 16-bit multiplier"
    elif not scale32 and rounding == "DOUBLE_ROUND":
        problem = "rounding_mode is DOUBLE_ROUND, which needs scale32 = true"
    elif len(unsigned) == 2:
        problem = "input_unsigned and output_unsigned are both true, but at most one may be"
    elif unsigned and (input.is_int(32, 48) or output.is_int(32)):
        problem = f"{unsigned[0]} is true, but a rescale from {input} to {output} must be signed"
    else:
        return
    raise site.fault(Code.UNSUPPORTED_MODE, problem)


def _zero_point(site: Site, side: str) -> None:
    name, element = f"{side}_zp", site.element(side)
    require.one_element(site, name)
    value = site.tensor(name).constant
    unsigned_16 = element.is_int(16) and site.flag(f"{side}_unsigned")
    if value and not element.is_int(8) and not (unsigned_16 and value in _UNSIGNED_16_MIDDLE):
        wanted = "0 or 32768 for an unsigned 16-bit tensor" if unsigned_16 else f"0 for {element}"
        raise site.fault(Code.ZERO_POINT, f"{name} is {value}, but must be {wanted}", name)


def _channels(site: Site) -> None:
    rank = site.rank("input", "output")
    channels: Size = 1
    why = "per_channel is false"
    if site.flag("per_channel"):
        if rank == 0:
            raise site.fault(Code.RANK_MISMATCH, "input has rank 0, but per_channel needs an axis")
        channels = site.solver.unknown() if rank is None else require.dims(site, "input", rank)[-1]
        why = "one for each channel"
    for name in ("multiplier", "shift"):
        (length,) = require.dims(site, name, 1)
        if not site.solver.equal(length, channels):
            message = f"{name} has {show(length)} elements, but needs {show(channels)}: {why}"
            raise site.fault(Code.DIM_MISMATCH, message, name, "input")


OPS = describe(
    "rescale",
    "input multiplier shift input_zp output_zp -> output",
    rescale,
    "scale32:flag rounding_mode per_channel:flag input_unsigned:flag output_unsigned:flag",
    types=TypeTable("input output", "i8|i16|i32|i48 i8|i16|i32: pro_int"),
    takes="input:integer|quantized output:integer|quantized shift:i8 "
    "input_zp:integer output_zp:integer",
    parameters="multiplier shift input_zp output_zp",
    requires=_bounds,
    reads="multiplier shift",
    target_needs=_rounding,
    quirk=quirks.dynamic_channels,
    batching="elementwise",
)
