"""Ops whose types are only declared: constants and custom ops."""

from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Elements
from tosalint.rules import require
from tosalint.rules.facts import Tensor
from tosalint.rules.registry import rule
from tosalint.rules.site import Site


def _keep_value(site: Site, values: Elements) -> None:
    dims = tuple(dim or 0 for dim in values.type.dims or ())
    only = values.values[0] if values.values and len(values.values) == 1 else None
    site.results[0] = Tensor(dims, site.element("output"), only)


@rule("const", "-> output")
def const(site: Site) -> None:
    values = site.elements("values")
    dims, element = values.type
    if dims is None or None in dims:
        raise site.fault(
            Code.MALFORMED_OP, f"values is {values.type}, but must have a static shape"
        )
    with site.independently():
        if not element.matches(site.element("output"), any_sign=site.element("output").quantized):
            message = f"output has element type {site.element('output')}, but values has {element}"
            raise site.fault(Code.ELEMENT_TYPE, message)
    require.result(site, "output", [dim or 0 for dim in dims])
    _keep_value(site, values)


@rule("arith.constant", "-> output:any")
def foreign_constant(site: Site) -> None:
    """Upstream takes any constant for a zero point, so its value counts here too."""
    values = site.op.attributes.get("value")
    if isinstance(values, Elements) and values.values and values.type == site.written("output"):
        _keep_value(site, values)


@rule("custom", "*input -> *output")
def custom(site: Site) -> None:
    for name in ("operator_name", "domain_name", "implementation_attrs"):
        site.text(name)
