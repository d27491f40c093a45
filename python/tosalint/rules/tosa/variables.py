"""Variables, and their reads and writes."""

from __future__ import annotations

from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Elements
from tosalint.graph.ops import MAX_SHAPE_LENGTH, Op
from tosalint.graph.types import OtherType, TensorType, element_named
from tosalint.rules.core import well_formed
from tosalint.rules.core.description import describe
from tosalint.rules.core.elements import passed_on
from tosalint.rules.core.facts import Fact, Tensor, declared, unify
from tosalint.rules.core.site import Site
from tosalint.rules.core.type_tables import TypeTable


def _variable_type(op: Op) -> TensorType | None:
    shape, element = op.attributes.get("var_shape"), op.attributes.get("type")
    if not (isinstance(shape, Elements) and isinstance(element, OtherType)):
        return None
    if shape.type.element.name != "index" or shape.count > MAX_SHAPE_LENGTH or shape.stored is None:
        return None
    dims = tuple(None if dim == -1 else dim for dim in shape.integers() or ())
    return TensorType(dims, element_named(element.text))


def variable(site: Site) -> None:
    written = _variable_type(site.op)
    if written is None:
        raise site.fault(Code.MALFORMED_OP, "attribute 'var_shape' must be a list of index")
    fact = declared(written)
    assert isinstance(fact, Tensor)
    well_formed.tensor(site, "the variable", fact.dims or (), written.element)
    initial = site.op.attributes.get("initial_value")
    if isinstance(initial, Elements):
        _match(site, "initial value", declared(initial.type), written)


def access(site: Site) -> None:
    name = site.symbol_name("name")
    found = site.analyser.symbol(name)
    if found is None or found.template.is_unread:
        return
    if found.name != "tosa.variable":
        raise site.fault(Code.UNKNOWN_SYMBOL, f"@{name} is a '{found.name}', not a variable")
    written = _variable_type(found)
    if written is None or any(dim is not None and dim < 1 for dim in written.dims or ()):
        return  # reported on the variable itself
    if "input" in site:
        _match(site, "input", site.fact("input"), written)
    else:
        merged = _match(site, "output", declared(site.written("output")), written)
        site.results[0] = merged._replace(element=site.element("output"))
    value = "input" if "input" in site else "output"
    passed_on(site, (value, site.element(value)), ("the variable", written.element))


def _match(site: Site, name: str, fact: Fact, wanted: TensorType) -> Tensor:
    message = f"{name} is {fact}, but the variable is {wanted}"
    merged = unify(site.solver, fact, declared(wanted))
    if isinstance(merged, Tensor):
        return merged
    same_element = isinstance(fact, Tensor) and fact.element.matches(wanted.element)
    raise site.fault(Code.DIM_MISMATCH if same_element else Code.ELEMENT_TYPE, message, name)


_TYPES = "i8: pro_int variable; f16|f32: variable"

OPS = [
    *describe(
        "variable",
        "->",
        variable,
        "sym_name:string var_shape:elements type:type initial_value:elements?",
        types=TypeTable("type", _TYPES),
    ),
    *describe(
        "variable_read",
        "-> output",
        access,
        "name:string",
        contextual=True,
        types=TypeTable("output", _TYPES),
        batching="state",
    ),
    *describe(
        "variable_write",
        "input ->",
        access,
        "name:string",
        contextual=True,
        types=TypeTable("input", _TYPES),
        batching="state",
    ),
]
