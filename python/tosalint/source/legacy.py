"""Recognises IR from before TOSA 1.0, and says what changed."""

from typing import NamedTuple

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import Diagnostic, DiagnosticError, Note, position_of
from tosalint.source.scanning import Span
from tosalint.source.statements import Statement, statements
from tosalint.source.text import Source


class Change(NamedTuple):
    what: str
    attributes: str = ""
    """Any of these marks the old form, and so does the old number of operands."""
    operands: int | None = None
    removed: bool = False


_ZERO_POINTS = "the zero points are now operands, not `quantization_info`"
_CONVOLUTION = Change(f"{_ZERO_POINTS}, and `acc_type` is required", "quantization_info", 3)
_CHANGES = {
    "const": Change("the attribute `value` is now `values`", "value"),
    "const_shape": Change("the attribute `value` is now `values`", "value"),
    "conv2d": _CONVOLUTION,
    "conv3d": _CONVOLUTION,
    "depthwise_conv2d": _CONVOLUTION,
    "transpose_conv2d": Change(
        f"{_CONVOLUTION.what}, and `out_shape` is gone", "quantization_info out_shape", 3
    ),
    "avg_pool2d": Change(_ZERO_POINTS, "quantization_info", 1),
    "matmul": Change(_ZERO_POINTS, "quantization_info a_zp", 2),
    "negate": Change(_ZERO_POINTS, "quantization_info input1_zp", 1),
    "pad": Change(
        "the padding is now a !tosa.shape, and the pad value a required operand",
        "quantization_info input_zp",
        2,
    ),
    "reshape": Change("the attribute `new_shape` is now a !tosa.shape operand", "new_shape"),
    "slice": Change("the attributes `start` and `size` are now !tosa.shape operands", "start size"),
    "tile": Change("the attribute `multiples` is now a !tosa.shape operand", "multiples"),
    "resize": Change("`scale`, `offset` and `border` are now !tosa.shape operands", "scale"),
    "transpose": Change("the operand `perms` is now an attribute", operands=2),
    "mul": Change("the attribute `shift` is now a required operand", "shift", 2),
    "rescale": Change(
        "multiplier, shift and zero points are now operands, and `double_round` is `rounding_mode`",
        "multiplier double_round input_zp",
    ),
    "clamp": Change("the bounds are now `min_val` and `max_val`", "min_int min_fp"),
    "div": Change("it is now tosa.intdiv", removed=True),
    "int_div": Change("it is now tosa.intdiv", removed=True),
    "fully_connected": Change("it is gone; use tosa.conv2d or tosa.matmul", removed=True),
    "variable.read": Change("it is now tosa.variable_read", removed=True),
    "variable.write": Change("it is now tosa.variable_write", removed=True),
}


def _change(text: str, statement: Statement) -> str | None:
    change = _CHANGES.get(statement.name.removeprefix("tosa."))
    if change is None:
        return None
    names = {entry.name for entry in statement.entries}
    is_whole = text[statement.end : statement.end + 40].lstrip().startswith(":")
    old_count = is_whole and len(statement.operands) == change.operands
    # A convolution with acc_type is a current one that has lost operands.
    if statement.keywords or (change.operands == _CONVOLUTION.operands and "acc_type" in names):
        old_count = False
    old = change.removed or old_count or names.intersection(change.attributes.split())
    return change.what if old else None


def refuse_old_ir(source: Source, span: Span) -> None:
    """Raise a DiagnosticError if the text has an op in its old form."""
    notes: dict[str, Note] = {}
    for statement in statements(source.text, span):
        if statement.name not in notes and (what := _change(source.text, statement)):
            message = f"'{statement.name}' has its form from before TOSA 1.0: {what}"
            notes[statement.name] = Note(message, source.position(statement.head.start))
    if notes:
        first, *others = notes.values()
        help = "export the model again with a converter built on LLVM 21 or later"
        position = position_of(first)
        raise DiagnosticError(
            Diagnostic(first.message, position, Code.OLD_TOSA, (), (*others,), help)
        )
