"""How `resize` says no."""

from collections.abc import Sequence

from tosalint.analysis.findings import Finding, Remark
from tosalint.diagnostics.codes import Code
from tosalint.graph.ops import Op

EXPORT_AGAIN = "export the model again at the new size"


class RefusalError(Exception):
    """An op stands in the way."""

    def __init__(
        self, op: Op, message: str, help: str | None = None, remarks: Sequence[Remark] = ()
    ) -> None:
        self.finding = Finding(op, Code.CANNOT_RESIZE, message, remarks=remarks, help=help)

    def advise(self, help: str | None) -> None:
        both = "; ".join(filter(None, [self.finding.help, help]))
        self.finding = self.finding._replace(help=both or None)


class UnknownError(RefusalError):
    """The framework may well run at the new size, but the graph does not tell what it computes."""

    def __init__(self, op: Op, message: str, help: str = EXPORT_AGAIN) -> None:
        super().__init__(op, message, help)
