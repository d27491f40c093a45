"""Prints a checked module in the syntax that the user's next tool reads."""

import io

from tosalint.diagnostics.codes import Code
from tosalint.mlir.file_unit import FileUnit
from tosalint.source.text import Syntax


def _has_custom_form(unit: FileUnit) -> bool:
    """The custom printers trust the verifier, and lose whatever it would have refused."""
    if any(finding.code == Code.UPSTREAM_REJECTS for finding in unit.backstop().findings):
        return False
    for op in unit.outline.ops:
        if op.template.name == "tosa.while_loop":
            loop = unit.outline.handle(op)
            pairs = zip(loop.operands, loop.regions[0].blocks[0].arguments, strict=True)
            if any(operand.type != argument.type for operand, argument in pairs):
                return False
    return True


def as_text(unit: FileUnit, syntax: Syntax | None, with_locations: bool) -> bytes:
    syntax = (syntax or unit.syntax) if _has_custom_form(unit) else "generic"
    if with_locations:
        unit.settle_locations()
    text: bytes = unit.root.get_asm(
        binary=True,
        enable_debug_info=with_locations,
        print_generic_op_form=syntax == "generic",
        assume_verified=True,
    )
    if syntax == "keyword":
        from tosalint.source.respelling import to_keywords
        from tosalint.source.streaming import read_text

        text = to_keywords(read_text(unit.piece.source.name, [text], keep_weights=True)).encode()
    return text if text.endswith(b"\n") else text + b"\n"


def as_bytecode(unit: FileUnit) -> bytes:
    unit.settle_locations()
    buffer = io.BytesIO()
    unit.root.write_bytecode(buffer)
    return buffer.getvalue()
