"""cond_if and while_loop. A mismatch at a region's boundary is the fault of its op."""

from __future__ import annotations

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import counted
from tosalint.graph.ops import Block
from tosalint.rules.core.boundaries import agree, as_written
from tosalint.rules.core.description import describe
from tosalint.rules.core.facts import Fact, Tensor, mapped, static_part, varying
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import list_limits
from tosalint.rules.core.violation import Violation
from tosalint.solver.solver import Solver


def _blocks(site: Site, *names: str) -> list[Block]:
    for name, region in zip(names, site.op.regions, strict=True):
        last = region[0].ops[-1] if len(region) == 1 and region[0].ops else None
        if last and last.template.form == "broken":
            raise Violation(Code.SYNTAX_ERROR, "")
        if last is None or last.name != "tosa.yield":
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


def cond_if(site: Site) -> None:
    with site.independently():
        _one_flag(site, "condition", site.fact("condition"))
    yields = []
    for name, block in zip(("then", "else"), _blocks(site, "then", "else"), strict=True):
        parameters = (f"{name} argument", as_written(block.arguments))
        arguments = agree(site, ("operand", site.facts[1:]), parameters)
        with site.analyser.branch():
            yields.append((f"{name} yield", site.analyser.run(block, arguments)))
    with site.analyser.branch():
        both = agree(site, yields[0], yields[1])
        results = agree(site, ("yield", both), ("result", as_written(site.op.results)))
    site.results[:] = map(varying, results)


def while_loop(site: Site) -> None:
    condition, body = _blocks(site, "condition", "body")
    carried = [varying(fact) for fact in site.facts]
    for name, values in (
        ("condition argument", condition.arguments),
        ("body argument", body.arguments),
        ("result", site.op.results),
    ):
        carried = agree(site, ("operand", carried), (name, as_written(values)))
    while True:
        with site.analyser.branch():
            flags = site.analyser.run(condition, carried)
            if len(flags) != 1:
                message = f"condition region yields {counted(len(flags), 'value')}, but needs 1"
                raise site.fault(Code.REGION_MISMATCH, message)
            _one_flag(site, "the condition region's yield", flags[0])
        with site.analyser.branch():
            yielded = site.analyser.run(body, carried)
            agree(site, ("loop value", carried), ("body yield", yielded))
        # What the yields' types add holds for the arguments too, so the regions get another look.
        before = [static_part(fact) for fact in carried]
        carried = agree(site, ("loop value", carried), ("body yield", [*map(_as_typed, yielded)]))
        if before == [static_part(fact) for fact in carried]:
            break
    site.results[:] = carried


def _as_typed(fact: Fact) -> Fact:
    return mapped(fact, lambda size: size if isinstance(size, int) else Solver.unknown())


def yield_values(site: Site) -> None:
    """The enclosing op checks what is yielded."""


OPS = [
    *describe(
        "cond_if",
        "condition *input -> *output",
        cond_if,
        regions=2,
        needs="controlflow",
        target_needs=list_limits,
        batching="branch",
    ),
    *describe(
        "while_loop",
        "*input -> *output",
        while_loop,
        regions=2,
        needs="controlflow",
        target_needs=list_limits,
        batching="loop",
    ),
    *describe("yield", "*input ->", yield_values, role="terminator"),
]
