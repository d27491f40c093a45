"""Files as tools write them and people save them, and the limits."""

import codecs
import io
import resource
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs import Graph
from support import (
    UNVERIFIED,
    codes,
    const_shape,
    diagnostics,
    function,
    pooled,
    process,
    summary,
    tensor,
    tosalint,
    tosalint_opt,
    write,
)
from tosalint.driver.documents import files
from tosalint.syntax import limits, streaming

REMAINDER = ("stride-remainder", 2, 8)
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-32 without a mark": lambda text: text.encode("utf-32-le"),
    "latin-1": lambda text: text.encode("latin-1"),
    "dos": lambda text: text.replace("// größe\n", "").replace("\n", "\r\n").encode() + b"\x1a",
    "no final newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("save", SAVED_AS)
def test_as_people_save_them(save):
    good, bad = (f"{pooled(size)}// größe\n" for size in (8, 7))
    assert diagnostics(SAVED_AS[save](bad)) == diagnostics(bad)
    assert summary(bad) == [REMAINDER]
    assert tosalint_opt(write(SAVED_AS[save](good))) == tosalint_opt(write(good))


def test_empty_file_and_odd_path():
    assert tosalint("check", write("", "größe und maße/leer.mlir")).status == 0


def banner(name, moment="After"):
    return f"// -----// IR Dump {moment} {name} //----- //\n"


@pytest.mark.parametrize(("moment", "blamed"), [("After", "Second"), ("Before", "First")])
def test_a_log_names_the_pass(moment, blamed):
    call = function("", "call @elsewhere() : () -> ()")
    dumps = {"Zeroth": call, "First": pooled(8), "Second": pooled(7), "Third": pooled(7)}
    log = "compiling model.mlir\n" + "".join(banner(n, moment) + t for n, t in dumps.items())
    log += banner("Lowered") + "util.func @main() {\n}\nmodel.mlir:1:1: error: gave up\n"
    first, second = diagnostics(log)
    assert (first["line"], second["line"]) == (14, 19)
    assert first["notes"][-1]["message"] == f"the first error appears after the pass {blamed}"


def test_the_final_output_is_the_work_of_the_last_pass():
    log = (
        banner("Last", "Before")
        + pooled(8)
        + "\nmodule {\n"
        + pooled(7)
        + "}\n/src/a.mlir:1:1: remark\n"
    )
    (found,) = diagnostics(log)
    assert found["notes"][-1]["message"] == "the first error appears after the pass Last"


def test_a_real_log():
    flags = ["--cse", "--canonicalize", "--mlir-print-ir-after-all", "--mlir-print-debuginfo"]
    done = process("torch-mlir-opt", write(Graph(1).text()), *flags)
    assert done.err.count("IR Dump After") == 2
    assert diagnostics(done.err + done.out) == []


def bytecode(tool, text):
    process(tool, *UNVERIFIED, "--emit-bytecode", "-o", "model.bin", text=text)
    return Path("model.bin").read_bytes()


def test_bytecode():
    shape = "%y = tosa.reshape %x, %s : (tensor<4xf32>, !tosa.shape<2>) -> tensor<?x?xf32>"
    crashes_upstream = function("%x: tensor<4xf32>", const_shape("%s", [0, -1]), shape)
    assert codes(bytecode("torch-mlir-opt", crashes_upstream)) == ["value-range"]
    good = bytecode("torch-mlir-opt", pooled(8))
    assert summary(good) == []
    assert summary(good[:-20]) == [("truncated-file", None, None)]
    (found,) = diagnostics(good[:4] + b"\xc7" + good[5:])
    assert found["code"] == "bytecode-version"
    assert "--mlir-print-op-generic" in found["help"]


def test_bytecode_with_other_dialects():
    lines = [
        "%zero = arith.constant dense<0.0> : T",
        "%y = tosa.negate %x, %zero, %zero : (T, T, T) -> T",
    ]
    tosalint_opt(
        write(function("%x: T", *lines).replace("T", "tensor<1xf32>")), "--emit-bytecode", "-o", "b"
    )
    assert "arith.constant dense<0.0" in tosalint_opt("b").out


def test_bytecode_that_only_the_extra_reads():
    newer = function(
        "%x: tensor<4xf32>", "%y = tosa.argmin %x axis(0) : (tensor<4xf32>) -> tensor<2xi32>"
    )
    assert codes(bytecode("tosa-opt", newer)) == ["rank-mismatch"]


@pytest.mark.parametrize(
    ("content", "name", "converter"),
    [
        (b"\x1c\0\0\0TFL3" + bytes(64), "TFLite", "tosa-converter-for-tflite"),
        (b"\x08\x08\x12\x07pytorch\x1a\x032.1", "ONNX", "torch-mlir-import-onnx"),
        (b"PK\x03\x04\0\0archive/data.pkl", "PyTorch", "torch-mlir"),
        (b"\x80\x02\x8a\nl\xfc", "PyTorch", "torch-mlir"),
        (b"\x1c\0\0\0ET12" + bytes(64), "ExecuTorch", "output_type='tosa'"),
        (b"\x1f\x8b\x08\0", "gzip", "unpack it, or pipe it in through zcat"),
        (
            b"version https://git-lfs.github.com/spec/v1",
            "LFS",
            "fetch the model with `git lfs pull`",
        ),
        (b"\0\1\2", "binary", "tosalint reads MLIR text, MLIR bytecode and .tosa flatbuffers"),
    ],
)
def test_other_formats(content, name, converter):
    (found,) = diagnostics(content)
    assert found["code"] == "other-format"
    assert name in found["message"]
    assert converter in found["help"]


def with_weights(digits, resource_digits=None):
    """Weights of 8000 floats, and an error after them on the same line."""
    weights = tensor([8000])
    blob = f'"0x04000000{"AB" * 32000 if resource_digits is None else resource_digits}"'
    dense = f'%w = "tosa.const"() <{{values = dense<"0x{digits}"> : {weights}}}> : () -> {weights}'
    kept = f'%r = "tosa.const"() <{{values = dense_resource<r> : {weights}}}> : () -> {weights}'
    wrong = f"%y = tosa.add %w, %r : ({weights}, {weights}) -> tensor<1xf32>"
    resources = f"{{-#\n  dialect_resources: {{ builtin: {{ r: {blob} }} }}\n#-}}\n"
    return function("", kept, f"{dense} {wrong}") + resources


GOOD = "12AB" * 16000
SIZE, SYNTAX, CUT = "output-size", "syntax-error", "truncated-file"
WEIGHTS = {
    "whole": (with_weights(GOOD), [SIZE]),
    "short": (with_weights(GOOD[:-8]), [SYNTAX, SIZE]),
    "odd": (with_weights(GOOD[:-1]), [SYNTAX, SIZE]),
    "not hex": (with_weights(GOOD[:40001] + "x" + GOOD[40002:]), [SYNTAX, SIZE]),
    "cut": (with_weights(GOOD)[:50000], [CUT]),
    "short resource": (with_weights(GOOD, "AB" * 31999), [SIZE, SYNTAX]),
    "cut resource": (with_weights(GOOD)[:-1000], [SIZE, CUT]),
    "open resource": (with_weights(GOOD).replace('AB" }', "AB }"), [SIZE, SYNTAX]),
}


@pytest.mark.parametrize("case", WEIGHTS)
def test_skipping_weights_changes_no_diagnostic(case, monkeypatch):
    text, wanted = WEIGHTS[case]
    fast = diagnostics(text)
    assert [found["code"] for found in fast] == wanted
    monkeypatch.setattr(streaming, "KEPT_DIGITS", 10**9)
    assert diagnostics(text) == fast


@given(st.integers(1000, 40000))
def test_pieces_of_any_size_give_back_the_text(size):
    text = WEIGHTS["not hex"][0]
    data = io.BytesIO(text.encode())
    with streaming.read_text("", iter(lambda: data.read(size), b"")) as source:
        assert len(source.text) < len(text) / 2
        assert b"".join(source.written()).decode() == text


def nested(depth):
    return "module {" * depth + "}" * depth


def of_rank(rank):
    written = tensor([1] * rank)
    return function(f"%x: {written}", f"%y = tosa.abs %x : ({written}) -> tensor<*xf32>")


def of_length(length):
    dense = f"dense<1> : tensor<{length}xindex>"
    return function("", f"%s = tosa.const_shape {{values = {dense}}} : () -> !tosa.shape<{length}>")


def in_brackets(depth):
    return f"module attributes {{a.b = {'[' * (depth - 1)}{']' * (depth - 1)}}} {{}}"


@pytest.mark.parametrize(
    ("make", "limit", "far"),
    [
        (nested, 200, 100_000),
        (of_rank, 64, 1_000_000),
        (of_length, 1024, 10**9),
        (in_brackets, 1000, 100_000),
    ],
)
def test_limits(make, limit, far):
    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)

    at_limit = process(
        "tosalint-opt", "--tosalint-infer-shapes", text=make(limit), preexec_fn=capped
    )
    assert (at_limit.status, at_limit.err) == (0, "")
    for size in (limit + 1, far):
        done = process("tosalint", "check", "-", text=make(size), preexec_fn=capped)
        assert done.status == 2
        assert "[limit-exceeded]" in done.out
        assert size == far or f"limit of {limit}" in done.out


@pytest.mark.parametrize("name", ["MAX_FILE_BYTES", "MAX_GRAPH_BYTES"])
def test_size_limits(name, monkeypatch):
    text = pooled(8)
    monkeypatch.setattr(limits, name, len(text))
    monkeypatch.setattr(files, "CHUNK", 64)
    assert summary(text) == []
    assert summary(text + "\n") == [("limit-exceeded", None, None)]
    help = "print the model with --mlir-elide-elementsattrs-if-larger=1024, or split it"
    assert diagnostics(text + "\n")[0]["help"] == help


def test_a_type_that_doubles_with_each_alias():
    aliases = [f"!t{n + 1} = tuple<!t{n}, !t{n}>\n" for n in range(60)]
    assert codes("".join(["!t0 = i1\n", *aliases])) == ["limit-exceeded"]


def test_a_number_of_too_many_digits():
    assert codes(function(f"%x: tensor<{'1' * 4001}xf32>")) == ["limit-exceeded"]
