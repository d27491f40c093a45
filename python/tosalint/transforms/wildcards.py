"""Writes the size for a -1 in a reshape or slice, where the size is known."""

from tosalint.analysis.frames import by_owner, common, reachable
from tosalint.analysis.result import Result
from tosalint.graph.constants import constant_of
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.core.facts import static_part


def write_known_sizes(rewriter: Rewriter, result: Result) -> None:
    for frames in by_owner(reachable(result.roots)).values():
        for op in frames[0].sites:
            rule = result.registry.of(op)
            if not (rule and rule.result_shape) or op in result.failed:
                continue
            shape = constant_of(op.operands[-1])
            dims = common([static_part(frame.facts[op.results[0]]) for frame in frames])
            if shape and -1 in (shape.integers() or ()) and dims and None not in dims:
                rewriter.set_operand(op, -1, dims)
                rewriter.note("wrote the size for a -1", op)
