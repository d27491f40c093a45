"""Prints a checked module in the syntax that the user's next tool reads."""

import io
import os
import sys

from tosalint.diagnostics.codes import Code
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.file_unit import FileUnit
from tosalint.mlir.read import operations
from tosalint.source.misprints import may_have_empty_yields, mend_empty_yields
from tosalint.source.scanning import Span, edited
from tosalint.source.text import Syntax
from tosalint.source.weights import external_resources


def _loses_types(loop: Mlir) -> bool:
    """The custom syntax of a loop takes the condition's argument types from the operands."""
    pairs = zip(loop.operands, loop.regions[0].blocks[0].arguments, strict=True)
    return any(operand.type != argument.type for operand, argument in pairs)


def _printed(unit: FileUnit, generic: bool, with_locations: bool) -> bytes:
    options = {"enable_debug_info": with_locations, "print_generic_op_form": generic}
    if sys.platform == "linux" and os.path.isdir("/proc/self/fd"):
        # Given a path, the printer does not call back into Python for every token.
        with open(os.memfd_create("tosalint"), "rb") as memory:
            path = f"/proc/self/fd/{memory.fileno()}"
            unit.root.print(file=path, binary=True, assume_verified=True, **options)
            return memory.read()
    return bytes(unit.root.get_asm(binary=True, assume_verified=True, **options))


def as_text(unit: FileUnit, syntax: Syntax | None, with_locations: bool) -> bytes:
    syntax = syntax or unit.syntax
    # The custom printers trust the verifier, and lose whatever it would have refused.
    if any(finding.code == Code.UPSTREAM_REJECTS for finding in unit.backstop().findings):
        syntax = "generic"
    if with_locations:
        unit.settle_locations()
    text = _printed(unit, syntax == "generic", with_locations)
    if syntax != "generic" and b"tosa.while_loop" in text:
        loops = (op for op in operations(unit.root) if op.name == "tosa.while_loop")
        if any(map(_loses_types, loops)):
            syntax, text = "generic", _printed(unit, True, with_locations)
    if may_have_empty_yields(text):
        decoded = text.decode()
        whole = Span(0, len(decoded))
        text = edited(decoded, mend_empty_yields(decoded, whole), whole).encode()
    if syntax == "keyword":
        from tosalint.source.respelling import to_keywords
        from tosalint.source.streaming import read_text

        text = to_keywords(read_text(unit.piece.source.name, [text], keep_weights=True)).encode()
    ending = b"" if text.endswith(b"\n") else b"\n"
    ending += external_resources(unit.piece.source, unit.piece.span).encode()
    return text + ending


def as_bytecode(unit: FileUnit) -> bytes:
    unit.settle_locations()
    buffer = io.BytesIO()
    unit.root.write_bytecode(buffer)
    return buffer.getvalue()
