"""The ops of other dialects that TOSA graphs commonly hold."""

from __future__ import annotations

from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Elements, Number
from tosalint.graph.types import OtherType, may_be_equal
from tosalint.rules.core.description import describe
from tosalint.rules.core.site import Site
from tosalint.rules.std.arithmetic import keep_integer
from tosalint.rules.tosa.constants import keep_value
from tosalint.rules.tosa.same_shape import same_shape


def constant(site: Site) -> None:
    """Upstream takes any constant for a zero point, so its value counts here too."""
    values = site.op.attributes.get("value")
    written = site.written("output")
    if isinstance(values, Elements):
        if not may_be_equal(values.type, written):
            message = f"has a value of type {values.type}, but the result is {written}"
            raise site.fault(Code.INVALID_IR, message)
        keep_value(site, values)
    elif isinstance(values, Number) and isinstance(values.value, int):
        keep_integer(site, values.value)
    elif values is None:
        raise site.fault(Code.MALFORMED_OP, "needs the attribute 'value'")


def cast(site: Site) -> None:
    source, output = (site.tensor_type(name).element for name in ("source", "output"))
    if not may_be_equal(OtherType(source.text), OtherType(output.text)):
        message = f"casts {source.text} to {output.text}, but can only change the dims"
        raise site.fault(Code.ELEMENT_TYPE, message, help="use tosa.cast for the element type")
    # Outside TOSA a tensor may be empty, which a symbol cannot be.
    if 0 not in (site.tensor_type("output").dims or ()):
        same_shape(site, "source")


OPS = [
    *describe("arith.constant", "-> output:any", constant, role="constant"),
    *describe("tensor.cast", "source -> output", cast, role="view", batching="elementwise"),
]
