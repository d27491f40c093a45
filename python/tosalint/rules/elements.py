"""Requirements on element types and zero points."""

from tosalint.diagnostics.codes import Code
from tosalint.graph.types import Element, element_named
from tosalint.rules import require
from tosalint.rules.site import Site


def same_element(site: Site, first: str, *others: str, any_sign: bool = False) -> None:
    wanted = site.element(first)
    for name in others:
        if not site.element(name).matches(wanted, any_sign=any_sign):
            message = f"{name} has element type {site.element(name)}, but {first} has {wanted}"
            raise site.fault(Code.ELEMENT_TYPE, message)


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
            same_element(site, tensor, name)


def zero_point_values(site: Site, *names: str) -> None:
    """Each has shape [1], and is 0 unless it is an 8-bit integer. An unknown value passes."""
    for name in names:
        require.one_element(site, name)
        _, element, value = site.tensor(name)
        if value and not element.is_int(8):
            message = f"{name} is {value}, but must be 0 for {element}"
            help = "only 8-bit integers have a zero point; subtract the offset in an op of its own"
            raise site.fault(Code.ZERO_POINT, message, name, help=help)
