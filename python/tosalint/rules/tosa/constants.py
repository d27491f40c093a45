"""Ops whose types are only declared: constants and custom ops."""

from __future__ import annotations

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import counted
from tosalint.graph.attributes import Elements
from tosalint.graph.types import ShapeType
from tosalint.rules.core import block_scale, require
from tosalint.rules.core.description import describe
from tosalint.rules.core.facts import Tensor
from tosalint.rules.core.kinds import scales_of
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import list_limits
from tosalint.rules.core.type_tables import MICROSCALING, STORED, TypeTable


def keep_value(site: Site, values: Elements) -> None:
    dims = tuple(dim or 0 for dim in values.type.dims or ())
    only = values.stored[0] if values.count == 1 and values.stored else None
    site.results[0] = Tensor(dims, site.element("output"), only)


def const(site: Site) -> None:
    values = site.elements("values")
    dims, element, _ = values.type
    if dims is None or None in dims:
        raise site.fault(
            Code.MALFORMED_OP, f"values is {values.type}, but must have a static shape"
        )
    with site.independently():
        if not element.matches(site.element("output"), any_sign=site.element("output").quantized):
            message = f"output has element type {site.element('output')}, but values has {element}"
            raise site.fault(Code.ELEMENT_TYPE, message)
    require.result(site, "output", [dim or 0 for dim in dims])
    keep_value(site, values)
    if not site.tensor_type("output").is_static:
        site.objection = f"the output must be written with the shape of its values, {values.type}"
    if element.block:
        block_scale.count(site, "values", [dim or 0 for dim in dims], element.block)
        found, blocks = len(scales_of(element)), values.count // element.block
        if found != blocks:
            message = (
                f"the type of values lists {counted(found, 'scale')}, but needs {blocks}: "
                f"one for each block of {element.block} elements"
            )
            raise site.fault(Code.BLOCK_SIZE, message)


def const_shape(site: Site) -> None:
    written = site.elements("values").type
    if written.element.name != "index" or written.dims is None or len(written.dims) != 1:
        raise site.fault(Code.MALFORMED_OP, f"values is {written}, but must be a list of index")
    # Upstream lets one value stand in for none, from the time when a dense list could not be empty.
    if written.dims == (1,) and site.written("output") == ShapeType(0):
        return
    require.shape_length(site, written.dims[0] or 0)
    if (values := site.elements("values").integers()) is not None:
        require.shape_result(site, values)


def custom(site: Site) -> None:
    """Nothing is known about it."""


OPS = [
    *describe(
        "const",
        "-> output",
        const,
        "values:elements",
        role="constant",
        types=TypeTable("output", f"{STORED}; f8E8M0FNU|{MICROSCALING}"),
    ),
    *describe("const_shape", "-> output:shape", const_shape, "values:elements", role="constant"),
    *describe(
        "custom",
        "*input -> *output",
        custom,
        "operator_name:string domain_name:string implementation_attrs:string",
        role="external",
        target_needs=list_limits,
    ),
]
