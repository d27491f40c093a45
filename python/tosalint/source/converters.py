"""Turns MLIR bytecode and .tosa flatbuffers into text, with the programs that ship in wheels.

They run as processes of their own, without their verifiers, so invalid IR does no harm.
"""

import os
import re
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import DiagnosticError, Position, refusal
from tosalint.source.keywords import NEWER_OPS
from tosalint.source.text import Syntax

_GENERIC = ("--verify-each=0", "--mlir-print-op-generic", "--mlir-print-debuginfo")
_NO_VERIFIER = "--mlir-very-unsafe-disable-verifier-on-parsing"
_WITHOUT_ATTRIBUTES = rf'"(?:{"|".join(NEWER_OPS)})"\([^)]*\)(?! <?\{{)'.encode()
_INSTALL = "`pip install tosa-tools`, which is tosalint's extra `tosa`: `pip install '.[tosa]'`"
# The bindings know more dialects than the bundled program, but they always verify.
_WITH_BINDINGS = """\
import sys
from torch_mlir import ir
with ir.Context() as context, open(sys.argv[1], "rb") as file:
    context.allow_unregistered_dialects = True
    module = ir.Module.parse(file.read()).operation
    sys.stdout.buffer.write(module.get_asm(True, None, None, True, print_generic_op_form=True))
"""


def _program(package: str, folder: str, name: str) -> str | None:
    spec = find_spec(package)
    for root in (spec.submodule_search_locations or ()) if spec else ():
        path = Path(root, folder, name + (".exe" if os.name == "nt" else ""))
        if path.is_file():
            return str(path)
    return None


def _run(command: list[str], folder: str) -> tuple[bytes | None, str]:
    """The output of a program, or else the first line of its complaint."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, cwd=folder)
    if done.returncode == 0:
        return done.stdout, ""
    lines = done.stderr.decode(errors="replace").splitlines()
    errors = [line.partition("error: ")[2] for line in lines if "error: " in line]
    return None, errors[0][:200] if errors else "the reader stopped"


def from_bytecode(name: str, data: bytes) -> tuple[bytes, Syntax]:
    bundled = _program("torch_mlir", "_mlir_libs", "torch-mlir-opt")
    newer = _program("tosa_tools", "bin", "tosa-opt")
    unverified = [_NO_VERIFIER, *_GENERIC]
    # A reader that does not know an op drops its attributes, so that is the last resort.
    readers: list[tuple[str | None, list[str], Syntax]] = [
        (bundled, unverified, "dictionary"),
        (sys.executable, ["-P", "-c", _WITH_BINDINGS], "dictionary"),
        (newer, unverified, "keyword"),
        (bundled, [*unverified, "--allow-unregistered-dialect"], "dictionary"),
        (newer, [*unverified, "--allow-unregistered-dialect"], "keyword"),
    ]
    complaints = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.mlirbc")
        path.write_bytes(data)
        for program, flags, syntax in readers:
            if program:
                text, complaint = _run([program, *flags, path.name], folder)
                lacking = text and re.search(_WITHOUT_ATTRIBUTES, text)
                if text is not None and not lacking:
                    return text, syntax
                complaints.append(complaint or "it has an op that they lack")
    raise _bytecode_refusal(name, data, complaints[0], has_extra=newer is not None)


def _bytecode_refusal(name: str, data: bytes, complaint: str, has_extra: bool) -> DiagnosticError:
    if "version" not in complaint and ("missing data" in complaint or not _is_whole(data)):
        message = f"this MLIR bytecode is cut short: {complaint}"
        return refusal(Code.TRUNCATED_FILE, message, Position(name), "copy or export it again")
    producer = re.match(rb"(?s).{5}([ -~]{1,60})\0", data)
    origin = f" from {producer[1].decode()}" if producer else ""
    message = f"this MLIR bytecode{origin} is too new or too old for the bindings: {complaint}"
    help = (
        "print it as generic text with the tool that wrote it: `TOOL --mlir-print-op-generic FILE`"
    )
    help += "" if has_extra else f"; or try {_INSTALL}"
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


def from_flatbuffer(name: str, data: bytes) -> tuple[bytes, Syntax]:
    program = _program("tosa_tools", "bin", "tosa-opt")
    if program is None:
        message = "this is a .tosa flatbuffer, and the package that reads it is not installed"
        raise refusal(Code.OTHER_FORMAT, message, Position(name), f"run {_INSTALL}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.tosa")
        path.write_bytes(data)
        flag = f"--tosa-deserialize=tosa-flatbuffer-filename={path.name}"
        text, complaint = _run([program, flag, *_GENERIC[:2]], folder)
    if text is None:
        message = (
            f"this .tosa flatbuffer is cut short, damaged or from before TOSA 1.0: {complaint}"
        )
        raise refusal(Code.UNREADABLE_FILE, message, Position(name), "copy or export it again")
    return text, "keyword"
