"""The element types that the dialect lets a value have, whatever the op's other values are."""

from __future__ import annotations

import re
from collections.abc import Callable

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import listed
from tosalint.graph.numbers import is_float
from tosalint.graph.types import Element
from tosalint.rules.core.site import Site

_SCALE = r"[^\s,{}>]+"
_CLASSES: dict[str, Callable[[Element], bool]] = {
    "float": is_float,
    "integer": lambda element: element.is_integer,
    "quantized": lambda element: element.quantized,
}


def is_real(element: Element) -> bool:
    """Whether it stands for floats, also with a scale for each block."""
    return is_float(element) or element.block is not None


def scales_of(element: Element) -> list[str]:
    """Those that a `!quant` or block-scaled type lists, each with its zero point."""
    return re.findall(_SCALE, element.text.partition(", ")[2])


def numbers_only(site: Site, name: str, element: Element) -> None:
    if element.name.startswith("!quant.calibrated"):
        message = f"{name} has a calibrated type, which has no storage type; quantize it first"
        raise site.fault(Code.ELEMENT_TYPE, message)
    if element.quantized and element.bits not in (4, 8, 16, 32):
        message = f"{name} is stored as {element}, but a !quant type needs 4, 8, 16 or 32 bits"
        raise site.fault(Code.ELEMENT_TYPE, message)
    if element.block and scales_of(element):
        message = f"the type of {name} lists block scales, which only a constant's values may do"
        raise site.fault(Code.ELEMENT_TYPE, message, help=f"write {element}")
    is_signed = element.name.startswith("si") and not element.quantized
    if is_signed or not (element.is_integer or is_real(element) or element.name == "!tosa.mxint8"):
        message = f"{name} has element type {element}, but TOSA takes only integers and floats"
        if is_signed:
            message = f"{name} has element type {element}, but TOSA's signed integers are signless"
        help = f"write i{element.bits}" if is_signed or element.name == "index" else None
        raise site.fault(Code.ELEMENT_TYPE, message, help=help)


def require_kinds(site: Site, takes: str) -> None:
    """`takes` is such as `indices:i32|i64 input:float`."""
    for word in takes.split():
        name, _, choice = word.partition(":")
        if (element := site.element_types.get(name)) is None:
            continue
        kinds = choice.split("|")
        if not any(_CLASSES[k](element) if k in _CLASSES else k == element.name for k in kinds):
            wanted = listed(
                [f"any {kind} type" if kind in _CLASSES else kind for kind in kinds], "or"
            )
            message = f"{name} has element type {element}, but needs {wanted}"
            site.report(site.fault(Code.ELEMENT_TYPE, message, help="convert it with tosa.cast"))
            return
        if element.quantized and "quantized" not in kinds:
            site.objection = f"{name} must be a plain {element}, not a !quant type"
