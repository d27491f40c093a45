"""An output keeps what its input had, or is refused."""

import json
import resource
import shutil
from pathlib import Path

import pytest

from support import function, pooled, process, tosalint, tosalint_opt, write
from tosalint.formats.flat_tables import FlatGraph

EXTERNAL = '{-# external_resources: { lab: { gains: "0x040000000A0B0C0D" } } #-}\n'
RARE = function("", '%n = "index.sizeof"() : () -> index', name="rare")
"""The bindings know this dialect, and the bundled program does not."""
LOCATIONS = ("--mlir-print-debuginfo", "--mlir-print-local-scope")


def absolute(written="tensor<2xf32>", location=""):
    line = f"%y = tosa.abs %x : ({written}) -> {written} {location}"
    return function(f"%x: {written}", line, returns=f"%y : {written}")


def constant(values, written):
    line = f'"tosa.const"() <{{values = {values} : {written}}}> : () -> {written}'
    return function("", f"%k = {line}", returns=f"%k : {written}")


def opt(*arguments):
    return tosalint_opt("--cse", *arguments)


def fix(*arguments):
    return tosalint("fix", *arguments)


@pytest.mark.parametrize("command", [fix, opt])
def test_external_resources(command):
    source = write(absolute() + EXTERNAL)
    assert command(source, "-o", "m.mlirbc").status == 0
    assert 'gains: "0x040000000A0B0C0D"' in tosalint_opt("m.mlirbc").out
    done = command(source, "-o", "m.tosa")
    assert (done.status, Path("m.tosa").exists()) == (1, False)
    assert "external_resources" in done.err


def test_external_resources_beside_an_op_that_only_the_bindings_know():
    source = write(absolute() + RARE + EXTERNAL)
    done = fix(source, "-o", "m.mlirbc")
    assert (done.status, Path("m.mlirbc").exists()) == (1, False)
    assert "cannot be kept in bytecode" in done.err
    process(
        "torch-mlir-opt",
        source,
        "--allow-unregistered-dialect",
        "--emit-bytecode",
        "-o",
        "m.mlirbc",
    )
    assert "0x040000000A0B0C0D" in tosalint_opt("m.mlirbc").out


@pytest.mark.parametrize("alignment", [64, 4096, 1 << 20])
@pytest.mark.parametrize("other", ["", RARE])
def test_aligned_resources(alignment, other):
    blob = f'"0x{alignment.to_bytes(4, "little").hex().upper()}0000204100002042"'
    text = constant("dense_resource<w>", "tensor<2xf32>") + other
    text += f"{{-# dialect_resources: {{ builtin: {{ w: {blob} }} }} #-}}"
    assert tosalint_opt(write(text), "-o", "m.mlirbc").status == 0
    assert blob in tosalint_opt("m.mlirbc").out


@pytest.mark.parametrize("command", [fix, opt])
@pytest.mark.parametrize("suffix", [".tosa", ".mlirbc"])
def test_a_binary_file_keeps_its_format_and_locations(command, suffix):
    location = 'loc("head"("layers.py":7:2))'
    assert command(write(absolute(location=location)), "-o", f"m{suffix}").status == 0
    path = Path(f"m{suffix}").rename("model.bin")
    assert command(path, "-o", path).status == 0
    assert (b"TOSA" if suffix == ".tosa" else b"ML\xefR") in path.read_bytes()[:8]
    printed = tosalint_opt(path, *LOCATIONS).out
    assert location in printed
    assert "input" not in printed
    assert "model.bin" not in printed


def test_a_record_of_executorch_is_stored_as_json():
    record = json.dumps({"aten_info": {"node_name": "a\\b"}})
    spelled = record.replace("\\", "\\5C").replace('"', "\\22")
    assert fix(write(absolute(location=f'loc("{spelled}")')), "-o", "m.tosa").status == 0
    assert fix("m.tosa", "-o", "again.tosa").status == 0
    stored = []
    graph = FlatGraph(bytearray(Path("again.tosa").read_bytes()))
    graph.shorten_locations(lambda text: stored.append(text) or text)
    assert stored == [record.encode()]


@pytest.mark.parametrize("command", [fix, opt])
@pytest.mark.parametrize(
    ("text", "why"),
    [
        (absolute("tensor<2147483648xf32>"), "2147483648"),
        (function("%unused: tensor<4294967297xi8>"), "4294967297"),
        (constant("dense<[-8, 7]>", "tensor<2xi4>"), "holds -8"),
    ],
)
def test_a_number_that_a_flatbuffer_cannot_hold(command, text, why):
    done = command(write(text), "-o", "m.tosa")
    assert (done.status, why in done.err, Path("m.tosa").exists()) == (1, True, False)


def test_the_largest_dim_of_a_flatbuffer():
    assert fix(write(absolute("tensor<2147483647xf32>")), "-o", "m.tosa").status == 0
    assert "tensor<2147483647xf32>" in tosalint_opt("m.tosa").out


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (absolute("tensor<2xf64>"), ["--in-place"]),
        (absolute("tensor<2xf64>"), ["-o", "out.mlir"]),
        (absolute("tensor<2xf64>"), ["--diff"]),
        (absolute("tensor<?xf32>"), ["--in-place", "--input-shape=0=2"]),
        (pooled(7), ["-o", "out.tosa"]),
        (pooled(7), ["-o", "out.mlirbc"]),
    ],
)
def test_a_fix_that_fails_loses_nothing(text, flags):
    done = fix(source := write(text), "--target=TOSA-1.0+INT", *flags)
    assert (done.status, done.out, source.read_text()) == (1, "", text)
    assert "model.mlir:2:8: error" in done.err
    assert "nothing is written" in done.err
    assert not [*Path().glob("out.*")]


@pytest.mark.parametrize("output", ["out/", "out/.", ""])
def test_an_output_that_names_no_file(output):
    source, old = write(pooled(7)), write("mine", "out")
    assert fix(source, "-o", output).status == 2
    assert (old.read_text(), source.read_text()) == ("mine", pooled(7))


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_in_place_keeps_the_encoding_and_mixed_line_endings(mark, encoding):
    comments = "// größe\n// a\r\n// b\r"
    assert fix(write(comments + pooled(7), "clean.mlir"), "--in-place").status == 0
    wanted = Path("clean.mlir").read_bytes().decode()
    assert wanted.startswith(comments)
    assert fix(path := write((mark + comments + pooled(7)).encode(encoding)), "--in-place")[0] == 0
    assert path.read_bytes() == (mark + wanted).encode(encoding)


def test_damaged_utf16_is_not_rewritten():
    data = (pooled(7) + "// \ud800 \n").encode("utf-16", "surrogatepass")
    done = fix(path := write(data), "--in-place")
    assert (done.status, "damaged text" in done.err, path.read_bytes()) == (2, True, data)


@pytest.mark.skipif(not shutil.which("patch"), reason="patch is not installed")
@pytest.mark.parametrize("name", ["a b.mlir", 'a"\tb.mlir'])
def test_patch_finds_the_file_of_a_diff(name):
    diff = fix(write(pooled(7), name), "--diff").out
    assert process("patch", "-p0", "--batch", text=diff).status == 0
    assert tosalint("check", name).status == 0


@pytest.mark.parametrize("suffix", [".tosa", ".mlirbc"])
def test_a_full_disk_is_named(suffix):
    binary = Path(f"m{suffix}")
    text = write(absolute(location=f'loc("{"ö" * 3000}")'))
    assert fix(text, "-o", binary).status == 0
    room = binary.stat().st_size + 1

    def capped(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    for command, size in ((["check", binary], room), (["fix", text, "-o", "new.tosa"], 100)):
        done = process("tosalint", *command, preexec_fn=capped(size))
        assert (done.status, "no room for a temporary file" in done.out + done.err) == (2, True)


@pytest.mark.parametrize("suffix", [".html", ".svg", ".dot"])
@pytest.mark.parametrize(
    "path",
    ["/home/kim/a b/net.py", "/builds/kim/net.py", "C:\\\\Users\\\\kim\\\\net.py", "~/kim/net.py"],
)
def test_a_picture_names_no_folder(path, suffix):
    place = f'loc(callsite("from {path}"("{path}":3:1) at "../kim/run.py":1:1))'
    lines = [
        f'%a = "lab.load"() {{file = "{path}"}} : () -> tensor<2xf32> loc("/block/conv/Conv")',
        f"%y = tosa.abs %a : (tensor<2xf32>) -> tensor<3xf32> {place}",
    ]
    source = write(function("", *lines), "kim/model.mlir").resolve()
    assert tosalint("view", source, "-o", f"p{suffix}").status == 1
    shown = Path(f"p{suffix}").read_text()
    assert "kim" not in shown
    assert suffix != ".html" or all(kept in shown for kept in ("net.py:3", "/block/conv/Conv"))
