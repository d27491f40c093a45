"""Reduces a document: each candidate becomes a text, and no text is tried twice."""

from collections.abc import Callable
from hashlib import sha256

from tosalint.driver.parts import Whole
from tosalint.graph.ops import Op
from tosalint.syntax.source import Source
from tosalint.transforms.cut.part import is_static
from tosalint.transforms.cut.symbols import members
from tosalint.transforms.reduce.steps import TRACES, Candidate, Reduction


class Reducer:
    def __init__(self, whole: Whole, fails: Callable[[Candidate, Source], bool]) -> None:
        """The whole model is known to fail."""
        self._whole, self._fails = whole, fails
        self._reduction = Reduction(whole.result, self._try)
        self._first = self._reduction.best
        self._answers = {_digest(whole.text()): True}

    def _try(self, candidate: Candidate) -> bool:
        text = self._whole.text_of(*candidate)
        if (key := _digest(text)) not in self._answers:
            self._answers[key] = self._fails(candidate, text)
        return self._answers[key]

    def run(self) -> None:
        self._reduction.run()

    @property
    def best(self) -> Candidate:
        """So far. It may be asked for after `run` was interrupted."""
        return self._reduction.best

    def smallest(self) -> Source:
        best = self.best
        return self._whole.text() if best is self._first else self._whole.text_of(*best)

    def counts(self) -> tuple[int, int]:
        """The ops of the model and of the smallest so far, without constants and terminators."""
        return self._count(self._first.root), self._count(self.best.root)

    def _count(self, root: Op) -> int:
        blocks = (
            block for member in members(root) for op in member.walk() for block in op.blocks()
        )
        registry = self._whole.result.registry
        return sum(not is_static(op, registry) for block in blocks for op in block.ops[:-1])

    def revealed(self) -> list[str]:
        """What the smallest so far still tells about the model, beyond its ops."""
        best, weights = self.best, self._reduction.own_weights()
        text = self._whole.text_of(*best).text
        return [
            *["weights"] * bool(weights),
            *["attributes that TOSA does not define"] * bool(self._reduction.annotations()),
            *(
                trace
                for trace in sorted(TRACES - best.hidden)
                if self._whole.text_of(best.root, best.hidden | {trace}).text != text
            ),
        ]


def _digest(source: Source) -> bytes:
    """The gap for a weight has its number, and so tells it from the others."""
    return sha256(source.text.encode(errors="surrogateescape")).digest()
