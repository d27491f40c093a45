"""Tells a file's format from its first bytes."""

from __future__ import annotations

import re

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import DiagnosticError, refusal
from tosalint.diagnostics.position import Position

_TO_TOSA = "convert it to TOSA with"
_PYTORCH = f"{_TO_TOSA} torch-mlir: torch_mlir.fx.export_and_import(..., output_type='tosa')"
_OTHERS = (
    (rb"(?s).{4}TFL\d", "a TFLite model", f"{_TO_TOSA} tosa-converter-for-tflite"),
    (rb"(?s).{4}ET\d\d", "an ExecuTorch program made from PyTorch", _PYTORCH),
    (rb"PK\x03\x04", "a zip archive, as PyTorch saves a model", _PYTORCH),
    (rb"\x80[\x02-\x05]", "a pickle, as PyTorch saves a model", _PYTORCH),
    (rb'(?s).{4}\0{4}\{"', "a safetensors file of PyTorch weights", _PYTORCH),
    (
        rb"\x08[\x01-\x20][\x12\x1a\x22\x28\x32\x3a\x42]",
        "an ONNX model",
        f"{_TO_TOSA} torch-mlir-import-onnx, and then torch-mlir-opt",
    ),
    (rb"\x1f\x8b", "compressed with gzip", "unpack it, or pipe it in through zcat"),
    (rb"version https://git-lfs", "a Git LFS pointer", "fetch the model with `git lfs pull`"),
)
BYTECODE, FLATBUFFER = "bytecode", "flatbuffer"


def sniff(name: str, head: bytes) -> str | None:
    """BYTECODE or FLATBUFFER, or None for what may be text. Refuses other tools' formats."""
    if head.startswith(b"ML\xefR"):
        return BYTECODE
    if head[4:8] == b"TOSA" and 0 in head[:4]:
        return FLATBUFFER
    for pattern, kind, help in _OTHERS:
        # A comment such as `// ONNX` must not pass for the identifier of a flatbuffer.
        if (0 in head[:8] or not pattern.startswith(b"(?s)")) and re.match(pattern, head):
            raise refusal(Code.OTHER_FORMAT, f"this is {kind}, not TOSA MLIR", Position(name), help)
    return None


def not_text(name: str) -> DiagnosticError:
    message = "this is binary data of no known format, or damaged text"
    help = "tosalint reads MLIR text, MLIR bytecode and .tosa flatbuffers"
    return refusal(Code.OTHER_FORMAT, message, Position(name), help)
