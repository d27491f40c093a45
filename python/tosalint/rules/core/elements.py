"""Requirements on element types and zero points."""

from __future__ import annotations

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import listed
from tosalint.graph.types import Element, OtherType, element_named, may_be_equal
from tosalint.rules.core import require
from tosalint.rules.core.kinds import is_real, require_kinds, scales_of
from tosalint.rules.core.site import Site

Named = tuple[str, Element]
_MOST_SHOWN = 100


def same_storage(site: Site, first: str, *others: str, any_sign: bool = False) -> None:
    wanted = site.element(first)
    for name in others:
        if not site.element(name).matches(wanted, any_sign=any_sign):
            message = f"{name} has element type {site.element(name)}, but {first} has {wanted}"
            raise site.fault(Code.ELEMENT_TYPE, message)


def same_element(site: Site, first: str, *others: str, per_axis: bool = True) -> None:
    """Without `per_axis`, upstream does not compare types that have scales for an axis."""
    same_storage(site, first, *others)
    same_quantization(site, first, *others, per_axis=per_axis)


def same_quantization(site: Site, first: str, *others: str, per_axis: bool = True) -> None:
    for name in others:
        ours, theirs = (name, site.element(name)), (first, site.element(first))
        is_exempt = not per_axis and "{" in ours[1].text + theirs[1].text
        (same_scales if is_exempt else passed_on)(site, ours, theirs)


def passed_on(site: Site, ours: Named, theirs: Named) -> None:
    """For one storage type. Upstream wants the very same `!quant` type too."""
    (_, one), (_, other) = ours, theirs
    is_sound = (one.quantized or other.quantized) and same_scales(site, ours, theirs)
    if is_sound and not may_be_equal(OtherType(one.text), OtherType(other.text)):
        site.objection = _contrast(ours, theirs)


def same_scales(site: Site, ours: Named, theirs: Named) -> bool:
    """The op keeps the stored numbers, so another scale or zero point gives other real values."""
    (_, one), (_, other) = ours, theirs
    if not (one.quantized and other.quantized) or one.text == other.text:
        return True
    # Scales for an axis move with their elements, so an op may drop, repeat or reorder them.
    few, many = sorted((scales_of(one), scales_of(other)), key=len)
    are_kept = sorted(few) == sorted(many) if len(few) == len(many) else set(few) <= set(many)
    if not are_kept and all(found.code != Code.SCALE_CHANGE for found in site.violations):
        message = f"{_contrast(ours, theirs)}, and this op cannot change a scale or zero point"
        help = "give both one type, and convert with tosa.rescale"
        site.report(site.fault(Code.SCALE_CHANGE, message, help=help))
    return are_kept


def scales_kept(site: Site) -> None:
    """For the ops of which upstream compares only the storage types, or nothing."""
    same_scales(site, ("output", site.element("output")), ("input", site.element("input")))


def _contrast(ours: Named, theirs: Named) -> str:
    return ", but ".join(f"{name} is {_brief(element)}" for name, element in (ours, theirs))


def _brief(element: Element) -> str:
    return element.text if len(element.text) <= _MOST_SHOWN else f"{element.text[:_MOST_SHOWN]}..."


def one_class(site: Site, first: str, *others: str) -> None:
    """For types that no table has: floats throughout, or integers."""
    for name in others:
        if is_real(site.element(name)) != is_real(site.element(first)):
            message = (
                f"{first} is {site.element(first)} and {name} is {site.element(name)}, "
                "but both must be floats or both integers"
            )
            raise site.fault(Code.TYPE_COMBINATION, message)


def accumulator(site: Site, integers: str = "i32 i48") -> None:
    """For types that no table has."""
    element, found = site.element("input"), site.element("acc_type")
    wanted = ["f16", "bf16", "f32"] if is_real(element) else integers.split()
    if found.name not in wanted:
        message = f"acc_type is {found}, but must be {listed(wanted, 'or')} for {element}"
        raise site.fault(Code.TYPE_COMBINATION, message)


def element_is(site: Site, name: str, wanted: str, why: str = "", any_sign: bool = False) -> None:
    if not site.element(name).matches(element_named(wanted), any_sign=any_sign):
        message = f"{name} has element type {site.element(name)}, but needs {wanted}{why}"
        raise site.fault(Code.ELEMENT_TYPE, message)


def zero_point_element(tensor: Element) -> Element:
    return element_named("f32") if tensor.block else tensor


def zero_point_types(site: Site, **tensors: str) -> None:
    """Each named zero point has the element type of its tensor."""
    for name, tensor in tensors.items():
        if site.element(tensor).block:
            element_is(site, name, "f32", f", as {tensor} is block-scaled")
        else:
            same_storage(site, tensor, name)
            require_kinds(site, f"{name}:integer|float")


def zero_point_values(site: Site, *names: str) -> None:
    """Each has shape [1], and is 0 unless it is an 8-bit integer. An unknown value passes."""
    for name in names:
        require.one_element(site, name)
        _, element, value = site.tensor(name)
        if value and not element.is_int(8):
            message = f"{name} is {value}, but must be 0 for {element}"
            help = "only 8-bit integers have a zero point; subtract the offset in an op of its own"
            raise site.fault(Code.ZERO_POINT, message, name, help=help)
