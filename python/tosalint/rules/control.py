"""cond_if, while_loop and calls. A mismatch at a region's boundary is the fault of its op."""

from collections.abc import Sequence

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import counted
from tosalint.graph.ops import Block, Value
from tosalint.graph.types import Type
from tosalint.rules.facts import Fact, Tensor, declared, mapped, static_part, unify, varying
from tosalint.rules.registry import rule
from tosalint.rules.site import Site
from tosalint.solver.forms import resolve
from tosalint.solver.solver import Solver


def _declared(types: Sequence[Type]) -> list[Fact]:
    return [declared(written) for written in types]


def _written(values: Sequence[Value]) -> list[Fact]:
    return _declared([value.type for value in values])


def _agree(
    site: Site,
    ours: tuple[str, Sequence[Fact]],
    theirs: tuple[str, Sequence[Fact]],
    code: Code = Code.REGION_MISMATCH,
) -> list[Fact]:
    """Require that two named lists have one list of types, and give it."""
    (name, facts), (other_name, others) = ours, theirs
    if len(facts) != len(others):
        message = f"{counted(len(facts), name)} cannot match {counted(len(others), other_name)}"
        raise site.fault(code, message)
    merged = []
    for index, (fact, other) in enumerate(zip(facts, others, strict=True)):
        message = f"{name} {index} is {fact}, but {other_name} {index} is {other}"
        if str(fact) == str(other):
            message = f"{name} {index} and {other_name} {index} can never have the same sizes"
        both = unify(site.solver, fact, other)
        if both is None:
            raise site.fault(code, message, *([f"input[{index}]"] if name == "operand" else []))
        merged.append(both)
    return [mapped(fact, resolve) for fact in merged]


def _blocks(site: Site, *names: str) -> list[Block]:
    for name, region in zip(names, site.op.regions, strict=True):
        if len(region) != 1 or not region[0].ops or region[0].ops[-1].name != "tosa.yield":
            message = f"{name} region must be one block that ends in tosa.yield"
            raise site.fault(Code.MALFORMED_OP, message)
    return list(site.op.blocks())


def _one_flag(site: Site, name: str, fact: Fact) -> None:
    message = f"{name} is {fact}, but must be a tensor of one i1"
    if not (
        isinstance(fact, Tensor)
        and fact.element.name == "i1"
        and all(site.solver.equal(dim, 1) for dim in fact.dims or ())
    ):
        raise site.fault(Code.REGION_MISMATCH, message, name)


@rule("cond_if", "condition *input -> *output", regions=2)
def cond_if(site: Site) -> None:
    with site.independently():
        _one_flag(site, "condition", site.fact("condition"))
    yields = []
    for name, block in zip(("then", "else"), _blocks(site, "then", "else"), strict=True):
        parameters = (f"{name} argument", _written(block.arguments))
        arguments = _agree(site, ("operand", site.facts[1:]), parameters)
        with site.surroundings.branch():
            yields.append((f"{name} yield", site.surroundings.run(block, arguments)))
    with site.surroundings.branch():
        both = _agree(site, yields[0], yields[1])
        results = _agree(site, ("yield", both), ("result", _written(site.op.results)))
    site.results[:] = map(varying, results)


@rule("while_loop", "*input -> *output", regions=2)
def while_loop(site: Site) -> None:
    condition, body = _blocks(site, "condition", "body")
    carried = [varying(fact) for fact in site.facts]
    for name, values in (
        ("condition argument", condition.arguments),
        ("body argument", body.arguments),
        ("result", site.op.results),
    ):
        carried = _agree(site, ("operand", carried), (name, _written(values)))
    while True:
        with site.surroundings.branch():
            flags = site.surroundings.run(condition, carried)
            if len(flags) != 1:
                message = f"condition region yields {counted(len(flags), 'value')}, but needs 1"
                raise site.fault(Code.REGION_MISMATCH, message)
            _one_flag(site, "the condition region's yield", flags[0])
        with site.surroundings.branch():
            yielded = site.surroundings.run(body, carried)
            _agree(site, ("loop value", carried), ("body yield", yielded))
        # What the yields' types add holds for the arguments too, so the regions get another look.
        before = [static_part(fact) for fact in carried]
        carried = _agree(site, ("loop value", carried), ("body yield", [*map(_as_typed, yielded)]))
        if before == [static_part(fact) for fact in carried]:
            break
    site.results[:] = carried


def _as_typed(fact: Fact) -> Fact:
    return mapped(fact, lambda size: size if isinstance(size, int) else Solver.unknown())


@rule("yield", "*input ->")
def yield_values(site: Site) -> None:
    """The enclosing op checks what is yielded."""


@rule("func.call", "*input:any -> *output:any", contextual=True)
def call(site: Site) -> None:
    name = site.symbol_name("callee")
    callee = site.surroundings.symbol(name)
    if callee is None:
        return
    if callee.signature is None:
        raise site.fault(Code.UNKNOWN_SYMBOL, f"@{name} is a '{callee.name}', not a function")
    code, (inputs, outputs) = Code.SIGNATURE_MISMATCH, callee.signature
    arguments = _agree(
        site, ("operand", site.facts), (f"@{name} argument", _declared(inputs)), code
    )
    returned = site.surroundings.call(site.op, callee, arguments) or _declared(outputs)
    written = ("call result", _written(site.op.results))
    site.results[:] = _agree(site, (f"@{name} result", returned), written, code)


@rule("func.return", "*input:any ->", contextual=True)
def function_return(site: Site) -> None:
    if signature := site.surroundings.signature:
        results = ("function result", _declared(signature.results))
        _agree(site, ("operand", site.facts), results, Code.SIGNATURE_MISMATCH)
