"""Computes and drops what it can around the wide types, so that less has to fit. This loads NumPy.

The rest of the model stays as it is written, and its weights are not read.
"""

from collections.abc import Collection

from tosalint.graph.ops import Op
from tosalint.rewrite.rewriter import Pattern, Rewriter
from tosalint.transforms.fit.narrowing import has_element
from tosalint.transforms.simplify import idle
from tosalint.transforms.simplify.folding import fold_constants

_PATTERNS = (
    fold_constants,
    idle.drop_endless_bound,
    idle.decide_self_comparison,
    idle.drop_decided_select,
)


def fold_around(rewriter: Rewriter, wide: Collection[str]) -> None:
    chosen = _surroundings(rewriter.walk(), wide)

    def limited(found: Pattern) -> Pattern:
        return found._replace(
            rewrite=lambda op, rewriter: found.rewrite(op, rewriter) if op in chosen else None
        )

    rewriter.apply([*map(limited, _PATTERNS)])


def _surroundings(ops: list[Op], wide: Collection[str]) -> set[Op]:
    """The ops with a wide type, and the constants and conditions that they are made from."""
    fixed = set[object]()
    for op in ops:
        if all(value.owner in fixed for value in op.operands):
            fixed.add(op)
    waiting = [op for op in ops if any(has_element(v, wide) for v in (*op.operands, *op.results))]
    chosen = set(waiting)
    for op in waiting:
        for value in op.operands:
            is_wanted = op in fixed or has_element(value, ["i1"])
            if is_wanted and isinstance(maker := value.owner, Op) and maker not in chosen:
                chosen.add(maker)
                waiting.append(maker)
    return chosen
