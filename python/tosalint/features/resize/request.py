"""What a user asks of `resize`, and how it says no."""

from collections.abc import Sequence
from typing import NamedTuple

from tosalint.analysis.findings import Finding, Remark
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError
from tosalint.graph.ops import Op


class Choices(NamedTuple):
    """What the user knows of the framework. Each counts only where the model does not show it."""

    padding: str | None = None
    whole_pools: str | None = None
    """What a pool is whose kernel is as large as its input: global or fixed."""
    rounding: str | None = None
    """Of pools: floor or ceil."""

    @classmethod
    def parse(cls, padding: str | None, pooling: str | None) -> "Choices":
        if padding not in (None, "symmetric", "same"):
            raise RequestError(f"padding is '{padding}', but must be symmetric or same")
        words = {word.strip() for word in pooling.split(",")} if pooling else set()
        kinds, roundings = words & {"global", "fixed"}, words & {"floor", "ceil"}
        if words - kinds - roundings or len(kinds) > 1 or len(roundings) > 1:
            raise RequestError(
                f"pooling is '{pooling}', but must be global or fixed, floor or ceil, "
                "or one of each as in global,ceil"
            )
        return cls(padding, min(kinds, default=None), min(roundings, default=None))


class RefusalError(Exception):
    """An op stands in the way."""

    def __init__(
        self, op: Op, message: str, help: str | None = None, remarks: Sequence[Remark] = ()
    ) -> None:
        self.finding = Finding(op, Code.CANNOT_RESIZE, message, remarks=remarks, help=help)

    def advise(self, help: str | None) -> None:
        both = "; ".join(filter(None, [self.finding.help, help]))
        self.finding = self.finding._replace(help=both or None)


class QuestionError(RefusalError):
    """The size can work, once the user has said which of two readings is meant."""


EXPORT_AGAIN = "export the model again at the new size"
