"""A live module as a text, for the work that needs one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tosalint.analysis.findings import Finding
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.driver import Driver
from tosalint.driver.settings.values import Settings
from tosalint.graph.ops import MODULE, Op
from tosalint.mlir.bindings import Mlir, operation_of, operations
from tosalint.rules.core.registry import Registry
from tosalint.syntax.pieces import Piece
from tosalint.syntax.streaming import read_text


class Printed(NamedTuple):
    document: TextDocument
    driver: Driver
    handles: dict[Op, Mlir]
    """The live op for each op of the text."""


@contextmanager
def printed(module: Mlir, registry: Registry, settings: Settings) -> Iterator[Printed]:
    op = operation_of(module)
    if op.name != MODULE or op.parent is not None:
        raise TypeError(f"expected a whole module, but got a '{op.name}' in one")
    text = op.get_asm(binary=True, enable_debug_info=True, print_generic_op_form=True)
    with read_text("<module>", [text]) as source:
        document = TextDocument(Piece(source, 0, len(source.text)), registry)
        handles = dict(zip(document.root.walk(), operations(op), strict=True))
        yield Printed(document, Driver(document, settings), handles)


def device_findings(module: Mlir, live: Driver) -> list[Finding]:
    """At the ops of `live`, which has the module as its document and no error."""
    from tosalint.driver.on_device import OnDevice

    with printed(module, live.document.registry, live.settings) as (document, driver, handles):
        twins = dict(zip(handles, live.document.root.walk(), strict=True))
        return [
            found._replace(
                op=twins[found.op.as_read],
                remarks=[note._replace(op=twins[note.op.as_read]) for note in found.remarks],
            )
            for found in OnDevice(document, driver, live.settings).findings()
        ]
