"""Prints a checked module in the syntax that the user's next tool reads."""

import io
import os
import re
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from tosalint.graph.ops import Op, Syntax
from tosalint.graph.schema import Schemas
from tosalint.mlir.bindings import Mlir, operations
from tosalint.syntax.reader import Reader
from tosalint.syntax.streaming import read_text
from tosalint.syntax.writer import Writer

_EMPTY_YIELD = re.compile(rb"tosa\.yield +[:{]")
"""Upstream prints a yield of no values in a form that it cannot read."""


def _loses_types(loop: Mlir) -> bool:
    """The custom syntax of a loop takes the condition's argument types from the operands."""
    pairs = zip(loop.operands, loop.regions[0].blocks[0].arguments, strict=True)
    return any(operand.type != argument.type for operand, argument in pairs)


def _printed(module: Mlir, generic: bool, options: dict[str, object]) -> bytes:
    # Given a path, the printer does not call back into Python for every token.
    with TemporaryDirectory() as folder:
        path = os.path.join(folder, "module.mlir")
        module.print(
            file=path, binary=True, assume_verified=True, print_generic_op_form=generic, **options
        )
        with open(path, "rb") as file:
            return file.read()


def as_text(module: Mlir, syntax: Syntax, schemas: Schemas, **options: object) -> Iterator[bytes]:
    """The custom printers trust the verifier, so a module that it rejects needs "generic"."""
    text = _printed(module, syntax == "generic", options)
    if syntax != "generic" and b"tosa.while_loop" in text:
        loops = (op for op in operations(module) if op.name == "tosa.while_loop")
        if any(map(_loses_types, loops)):
            syntax, text = "generic", _printed(module, True, options)
    text += b"" if text.endswith(b"\n") else b"\n"
    if syntax != "keyword" and not _EMPTY_YIELD.search(text):
        yield text
        return
    with read_text("", [text]) as source:
        reader = Reader(source.text, source.weights, schemas)

        def respell(op: Op) -> bool:
            if op.name == "tosa.yield":
                return not op.operands
            has_keywords = (
                op.name in schemas and op.dialect == "tosa" and op.name not in reader.forms
            )
            return syntax == "keyword" and has_keywords and bool(op.attributes)

        yield from source.written(Writer(reader, syntax, respell).edits(reader.root))


def as_bytecode(module: Mlir) -> bytes:
    buffer = io.BytesIO()
    module.write_bytecode(buffer)
    return buffer.getvalue()
