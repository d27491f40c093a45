"""Tells a file's format and encoding from its first bytes."""

import codecs
import re

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import Position, refusal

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
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
BYTECODE, FLATBUFFER = "bytecode", "flatbuffer"


def sniff(name: str, head: bytes) -> str:
    """BYTECODE, FLATBUFFER or the name of a text encoding. Refuses all else."""
    if head.startswith(b"ML\xefR"):
        return BYTECODE
    if head[4:8] == b"TOSA" and 0 in head[:4]:
        return FLATBUFFER
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    binary = re.search(rb"[\0-\x08]", head[:512].rstrip(b"\0") or head) is not None
    for pattern, kind, help in _OTHERS:
        # A comment such as `// ONNX` must not pass for the identifier of a flatbuffer.
        if re.match(pattern, head) and (0 in head[:8] or not pattern.startswith(b"(?s)")):
            raise refusal(Code.OTHER_FORMAT, f"this is {kind}, not TOSA MLIR", Position(name), help)
    if re.match(rb"(?:[^\0]\0){2}", head):
        return "utf-16-le"
    if re.match(rb"(?:\0[^\0]){2}", head):
        return "utf-16-be"
    if binary:
        help = "tosalint reads MLIR text, MLIR bytecode and .tosa flatbuffers"
        raise refusal(
            Code.OTHER_FORMAT, "this is binary data of no known format", Position(name), help
        )
    return "utf-8"


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("latin-1"), error.end


codecs.register_error("tosalint.latin-1", _as_latin_1)


def decode(data: bytes) -> str:
    """UTF-8, with any other byte read as Latin-1."""
    return data.decode("utf-8", "tosalint.latin-1")
