"""Variables, and their reads and writes."""

from tosalint.diagnostics.codes import Code
from tosalint.graph.attributes import Elements
from tosalint.graph.ops import Op
from tosalint.graph.types import OtherType, TensorType, element_named
from tosalint.rules import tensors
from tosalint.rules.facts import Fact, Tensor, declared, unify
from tosalint.rules.registry import rule
from tosalint.rules.site import Site


def _variable_type(op: Op) -> TensorType | None:
    shape, element = op.attributes.get("var_shape"), op.attributes.get("type")
    if not (isinstance(shape, Elements) and isinstance(element, OtherType)) or shape.values is None:
        return None
    dims = tuple(None if dim == -1 else int(dim) for dim in shape.values)
    return TensorType(dims, element_named(element.text))


@rule("variable", "->")
def variable(site: Site) -> None:
    site.text("sym_name")
    site.element_attribute("type")
    site.elements("var_shape")
    written = _variable_type(site.op)
    if written is None:
        raise site.fault(Code.MALFORMED_OP, "attribute 'var_shape' must be a list of index")
    fact = declared(written)
    assert isinstance(fact, Tensor)
    tensors.well_formed(site, "the variable", fact.dims or (), written.element)
    initial = site.op.attributes.get("initial_value")
    if isinstance(initial, Elements):
        _match(site, "initial value", declared(initial.type), written)


@rule("variable_read", "-> output", contextual=True)
@rule("variable_write", "input ->", contextual=True)
def access(site: Site) -> None:
    name = site.symbol_name("name")
    found = site.surroundings.symbol(name)
    if found is None:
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


def _match(site: Site, name: str, fact: Fact, wanted: TensorType) -> Tensor:
    message = f"{name} is {fact}, but the variable is {wanted}"
    merged = unify(site.solver, fact, declared(wanted))
    if isinstance(merged, Tensor):
        return merged
    same_element = isinstance(fact, Tensor) and fact.element.matches(wanted.element)
    raise site.fault(Code.DIM_MISMATCH if same_element else Code.ELEMENT_TYPE, message, name)
