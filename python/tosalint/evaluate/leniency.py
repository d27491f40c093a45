"""Lets a run go on past a broken `REQUIRE`, with the value that the kernel gives there."""

from collections.abc import Callable

from tosalint.analysis.result import Result
from tosalint.diagnostics.codes import Code
from tosalint.graph.ops import Op


def past_requires(analysis: Result, may_break: Callable[[Op], bool]) -> Result:
    waived = analysis.options.is_waived or (lambda _op, _code: False)

    def is_waived(op: Op, code: Code) -> bool:
        return (code == Code.UNDEFINED_RESULT and may_break(op)) or waived(op, code)

    return analysis._replace(options=analysis.options._replace(is_waived=is_waived))
