"""Upstream's verifier, for what no rule covers. It can crash on IR that breaks a rule."""

import re
from collections.abc import Callable

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.graph.ops import Op
from tosalint.mlir.bindings import Mlir, ir_of
from tosalint.mlir.read import Graph
from tosalint.rules import RULES

_MOST_CHARACTERS = 400
_UNDEFINED = re.compile(r"does not reference a valid|not been declared")


def complaint(diagnostic: Mlir) -> str:
    """An upstream message on one line, without the op's name."""
    try:
        message = " ".join(diagnostic.message.split())
    except UnicodeDecodeError:
        return "is not valid"
    message = re.sub(r"^'[\w.]+' op ", "", message)
    return message if len(message) <= _MOST_CHARACTERS else f"{message[:_MOST_CHARACTERS]} ..."


class Backstop:
    def __init__(self, root: Mlir, read_graph: Callable[[], Graph], partial: bool) -> None:
        self.findings: list[Finding] = []
        self.first_rejected: Op | None = None
        """With or without a finding. If there is one, upstream's passes cannot run."""
        self._context, self._partial = root.context, partial
        try:
            root.verify()
        except ir_of(root).MLIRError:
            self._graph = read_graph()
            self._verify(self._graph.root)

    def _verify(self, op: Op) -> bool:
        handle = self._graph.handle(op)
        try:
            handle.verify()
        except ir_of(handle).MLIRError as error:
            # Upstream stops at the first fault, so each op inside gets its own turn.
            inner = [self._verify(child) for block in op.blocks() for child in block.ops]
            if all(inner):
                self._report(op, next(iter(error.error_diagnostics), None))
            return False
        return True

    def _report(self, op: Op, diagnostic: Mlir) -> None:
        self.first_rejected = self.first_rejected or op
        message = complaint(diagnostic) if diagnostic else "is not valid"
        if not self._context.is_registered_operation(op.name):
            # A newer TOSA op than the bindings have: it is checked by its rule, or warned of.
            if op.name not in RULES and not self._context.allow_unregistered_dialects:
                self.findings.append(Finding(op, Code.INVALID_IR, "is not an op of its dialect"))
        elif not (self._partial and _UNDEFINED.search(message)):
            culprit = self._culprit(op, diagnostic)
            if culprit is op and op.name.startswith("tosa."):
                message = f"breaks no rule of tosalint, but upstream MLIR rejects it: {message}"
                self.findings.append(Finding(op, Code.UPSTREAM_REJECTS, message))
            else:
                self.findings.append(Finding(culprit, Code.INVALID_IR, message))

    def _culprit(self, op: Op, diagnostic: Mlir) -> Op:
        """The op inside that a fault of structure, such as of dominance, is about."""
        if diagnostic is None:
            return op
        there = [o for o in op.walk() if self._graph.handle(o).location == diagnostic.location]
        named = [o for o in there if f"'{o.name}' op" in str(diagnostic)]
        return (named or there or [op])[0]
