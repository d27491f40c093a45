"""Turns MLIR bytecode into text and back, with the programs that ship in wheels.

They run as processes of their own, without their verifiers, so invalid IR does no harm.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import DiagnosticError, refusal
from tosalint.diagnostics.position import Position
from tosalint.formats import bytecode_layout as layout
from tosalint.formats.flatbuffer import INSTALL
from tosalint.graph.ops import Syntax
from tosalint.mlir.bundled import bundled_opt, tosa_tool
from tosalint.mlir.programs import OUTPUT, complaint_of, converted
from tosalint.mlir.upstream.wording import BYTECODE_ALIGNMENT, BYTECODE_CUT_SHORT, BYTECODE_VERSION

_UNVERIFIED = (
    "--mlir-very-unsafe-disable-verifier-on-parsing",
    "--verify-each=0",
    "--mlir-print-op-generic",
    "--mlir-print-debuginfo",
)
_LENIENT = "--allow-unregistered-dialect"
_EXTERNAL = b"\n  external_resources: {\n"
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
    yield bundled, [*_UNVERIFIED, _LENIENT], "dictionary"
    yield newer, [*_UNVERIFIED, _LENIENT], "keyword"


def to_text(name: str, source: Path, output: Path, with_attributes: Iterable[str]) -> Syntax:
    """Both paths are in one folder; the named ops must have attributes. Raises DiagnosticError."""
    stripped = re.compile(rf'"(?:{"|".join(with_attributes)})"\([^)]*\)(?! <?\{{| \()'.encode())
    complaints, is_unaligned = [], False

    def complaint_from(*command: str) -> str | None:
        nonlocal is_unaligned
        complaint = complaint_of([*command, source.name, "-o", output.name], str(source.parent))
        if complaint and BYTECODE_ALIGNMENT.search(complaint) and not is_unaligned:
            parts, is_unaligned = layout.unaligned(source.read_bytes()), True
            with source.open("wb") as file:
                file.writelines(parts)
            return complaint_from(*command)
        if complaint is None and is_unaligned:
            output.write_bytes(layout.realigned(output.read_bytes()))
        return complaint

    def with_external_resources() -> str | None:
        """The bindings drop them. The bundled program prints them whatever the ops are."""
        text = output.read_bytes()
        complaint = complaint_from(bundled_opt() or "", *_UNVERIFIED, _LENIENT)
        resources = output.read_bytes().rpartition(_EXTERNAL)[2] if complaint is None else b""
        output.write_bytes(b"".join([text, b"\n{-#", _EXTERNAL, resources]))
        return complaint

    with suppress(LookupError):
        for program, flags, syntax in _readers():
            if program:
                complaint = complaint_from(program, *flags)
                is_lossy = complaint is None and _WITH_BINDINGS in flags
                if is_lossy and layout.has_external_resources(source.read_bytes()):
                    complaint = with_external_resources()
                if complaint is None and not (
                    _LENIENT in flags and stripped.search(output.read_bytes())
                ):
                    return syntax
                complaints.append(complaint or "it has an op that they lack")
    raise _bytecode_refusal(name, source.read_bytes(), [*complaints, "it is damaged"][0])


def from_text(text: Iterable[bytes], place: Position) -> list[bytes]:
    """For a module with external resources, which the bindings drop. Raises DiagnosticError."""
    command = [bundled_opt() or "", *_UNVERIFIED, "--emit-bytecode", "-o", OUTPUT]
    if isinstance(made := converted(command, text), str):
        message = f"the external_resources of this module cannot be kept in bytecode: {made}"
        raise refusal(Code.PASS_FAILED, message, place, "write it as text, or remove them")
    return [made]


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
    try:
        layout.sections(data)
    except LookupError:
        return False
    return True
