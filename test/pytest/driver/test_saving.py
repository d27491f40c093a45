"""An output has the format that its name says."""

from pathlib import Path

import numpy as np
import pytest

import reference
from support import ROOT, function, normal_form, pool, pooled, tosalint, tosalint_opt, write

IMAGE = "tensor<1x?x?x1xf32>"
MODEL = function(f"%x: {IMAGE}", pool("%x", "%y"), returns=f"%y : {IMAGE}")
STATIC = "--input-shape=0=1x4x4x1"


def unary(written, op="abs"):
    return function(
        f"%x: {written}", f"%y = tosa.{op} %x : ({written}) -> {written}", returns=f"%y : {written}"
    )


@pytest.mark.parametrize(
    ("name", "magic"), [("m.tosa", b"TOSA"), ("M.TOSA", b"TOSA"), ("m.mlirbc", b"ML\xefR")]
)
@pytest.mark.parametrize("command", ["specialize", "fix"])
def test_binary_outputs_compute_the_same(command, name, magic):
    assert tosalint(command, write(MODEL), STATIC, "-o", name).status == 0
    assert magic in Path(name).read_bytes()[:8]
    image = np.arange(16, dtype=np.float32).reshape(1, 4, 4, 1)
    assert reference.evaluate_file(name, image).ravel().tolist() == [5, 7, 13, 15]


@pytest.mark.parametrize(("flags", "version"), [([STATIC], '"1.0.0"'), ([], '"1.1.0d"')])
def test_the_stamp_is_the_least_version(flags, version):
    assert tosalint("fix", write(MODEL), *flags, "-o", "m.tosa").status == 0
    assert f"tosa.fbs_version = {version}" in tosalint_opt("m.tosa").out


@pytest.mark.parametrize("suffix", [".tosa", ".mlirbc"])
def test_in_place_keeps_the_format_whatever_the_name(suffix):
    named = MODEL.replace(f"%x: {IMAGE}", f'%x: {IMAGE} {{tosa.tensor_name = "pixels"}}')
    assert tosalint("fix", write(named), "-o", f"m{suffix}").status == 0
    path = Path(f"m{suffix}").rename("model.bin")
    magic = path.read_bytes()[4:8] if suffix == ".tosa" else b"ML\xefR"
    assert tosalint("fix", path, "--input-shape=0=1x5x5x1", "--in-place").status == 0
    assert magic in path.read_bytes()[:8]
    assert all(part in tosalint_opt(path).out for part in ("tosa.slice", '"pixels"'))


def test_quantized_types_are_stored_as_integers():
    text = unary("tensor<2x!quant.uniform<i8:f32, 0.5>>", "identity")
    assert tosalint("fix", write(text), "-o", "m.tosa").status == 0
    assert "tensor<2xi8>" in tosalint_opt("m.tosa").out


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (unary("tensor<2xf64>"), "narrows f64 to f32"),
        (unary("tensor<2xui8>"), "unsigned input"),
        ("module {}", "has no function"),
        (f"module {{ module {{ {unary('tensor<2xf32>')} }} }}", "is inside another"),
        (
            unary("tensor<2xf32>") + unary("tensor<2xf32>").replace("main", "other"),
            "second function",
        ),
        (
            function(
                "",
                '%k = "tosa.const"() {values = dense_resource<__elided__> : tensor<2xf32>} : () '
                "-> tensor<2xf32>",
            ),
            "has no data",
        ),
        (pooled(4).replace("kernel = array<i64: 2", "kernel = array<i64: 9"), "kernel-too-large"),
    ],
)
def test_what_a_flatbuffer_cannot_hold_is_refused(text, why):
    old = write(b"the old one", "m.tosa")
    done = tosalint("fix", write(text), "-o", old)
    assert (done.status, why in done.err, old.read_bytes()) == (1, True, b"the old one")


def test_bytecode_is_the_same_module():
    source = ROOT / "examples/classifier.mlir"
    assert tosalint("upgrade", source, "-o", "m.mlirbc").status == 0
    assert normal_form(Path("m.mlirbc").read_bytes()) == normal_form(source.read_text())
