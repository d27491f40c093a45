"""Calls and returns, also those of IREE's `util` dialect."""

from __future__ import annotations

from tosalint.diagnostics.codes import Code
from tosalint.rules.core.boundaries import agree, all_declared, as_written
from tosalint.rules.core.description import describe
from tosalint.rules.core.site import Site


def call(site: Site) -> None:
    name = site.symbol_name("callee")
    callee = site.analyser.symbol(name)
    if callee is None or callee.template.is_unread:
        return
    if callee.signature is None:
        raise site.fault(Code.UNKNOWN_SYMBOL, f"@{name} is a '{callee.name}', not a function")
    code, (inputs, outputs) = Code.SIGNATURE_MISMATCH, callee.signature
    arguments = agree(
        site, ("operand", site.facts), (f"@{name} argument", all_declared(inputs)), code
    )
    returned = site.analyser.call(site.op, callee, arguments) or all_declared(outputs)
    written = ("call result", as_written(site.op.results))
    site.results[:] = agree(site, (f"@{name} result", returned), written, code)


def function_return(site: Site) -> None:
    if signature := site.analyser.signature:
        results = ("function result", all_declared(signature.results))
        agree(site, ("operand", site.facts), results, Code.SIGNATURE_MISMATCH)


OPS = [
    *describe(
        "func.call util.call",
        "*input:any -> *output:any",
        call,
        "callee:symbol",
        role="call",
        contextual=True,
    ),
    *describe(
        "func.return util.return",
        "*input:any ->",
        function_return,
        role="terminator",
        contextual=True,
    ),
]
