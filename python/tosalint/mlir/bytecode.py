"""Turns MLIR bytecode into text, with the programs that ship in wheels.

They run as processes of their own, without their verifiers, so invalid IR does no harm.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import DiagnosticError, refusal
from tosalint.diagnostics.position import Position
from tosalint.graph.ops import Syntax
from tosalint.mlir.bundled import bundled_opt, tosa_tool
from tosalint.mlir.flatbuffer import INSTALL
from tosalint.mlir.programs import complaint_of
from tosalint.mlir.upstream.wording import BYTECODE_CUT_SHORT, BYTECODE_VERSION

_UNVERIFIED = (
    "--mlir-very-unsafe-disable-verifier-on-parsing",
    "--verify-each=0",
    "--mlir-print-op-generic",
    "--mlir-print-debuginfo",
)
# The bindings know more dialects than the bundled program, but they always verify.
_WITH_BINDINGS = """\
import sys
from torch_mlir import ir
with ir.Context() as context, open(sys.argv[1], "rb") as file:
    context.allow_unregistered_dialects = True
    module = ir.Module.parse(file.read()).operation
    module.print(file=sys.argv[3], binary=True, enable_debug_info=True, print_generic_op_form=True)
"""


def _readers() -> Iterator[tuple[str | None, list[str], Syntax]]:
    bundled, newer = bundled_opt(), tosa_tool("tosa-opt")
    yield bundled, [*_UNVERIFIED], "dictionary"
    yield sys.executable, ["-P", "-c", _WITH_BINDINGS], "dictionary"
    yield newer, [*_UNVERIFIED], "keyword"
    # A reader that does not know an op drops its attributes, so that is the last resort.
    yield bundled, [*_UNVERIFIED, "--allow-unregistered-dialect"], "dictionary"
    yield newer, [*_UNVERIFIED, "--allow-unregistered-dialect"], "keyword"


def to_text(name: str, source: Path, output: Path, with_attributes: Iterable[str]) -> Syntax:
    """Both paths are in one folder; the named ops must have attributes. Raises DiagnosticError."""
    stripped = re.compile(rf'"(?:{"|".join(with_attributes)})"\([^)]*\)(?! <?\{{| \()'.encode())
    complaints = []
    for program, flags, syntax in _readers():
        if program:
            command = [program, *flags, source.name, "-o", output.name]
            complaint = complaint_of(command, str(source.parent))
            if complaint is None and "--allow-unregistered-dialect" not in flags:
                return syntax
            if complaint is None and not stripped.search(output.read_bytes()):
                return syntax
            complaints.append(complaint or "it has an op that they lack")
    raise _bytecode_refusal(name, source.read_bytes(), complaints[0])


def _bytecode_refusal(name: str, data: bytes, complaint: str) -> DiagnosticError:
    is_short = BYTECODE_CUT_SHORT.search(complaint) or not _is_whole(data)
    if is_short and not BYTECODE_VERSION.search(complaint):
        message = f"this MLIR bytecode is cut short: {complaint}"
        return refusal(Code.TRUNCATED_FILE, message, Position(name), "copy or export it again")
    producer = re.match(rb"(?s).{5}([ -~]{1,60})\0", data)
    origin = f" from {producer[1].decode()}" if producer else ""
    message = f"this MLIR bytecode{origin} is too new or too old for the bindings: {complaint}"
    help = (
        "print it as generic text with the tool that wrote it: `TOOL --mlir-print-op-generic FILE`"
    )
    help += "" if tosa_tool("tosa-opt") else f"; or try {INSTALL}"
    help += "; if it is from before TOSA 1.0, then run `tosalint upgrade` on that text"
    return refusal(Code.BYTECODE_VERSION, message, Position(name), help)


def _is_whole(data: bytes) -> bool:
    """Whether each section of a bytecode file is as long as its header says."""
    at = data.find(b"\0", 5) + 1

    def number() -> int:
        nonlocal at
        width = (data[at] & -data[at]).bit_length() or 9
        raw = int.from_bytes(data[at : at + width], "little")
        at += width
        return raw >> min(width, 8)

    try:
        while 0 < at < len(data):
            aligned, at = data[at] & 0x80, at + 1
            length = number()
            alignment = number() if aligned else 1
            at += -at % (alignment or 1) + length
    except IndexError:
        return False
    return at == len(data)
