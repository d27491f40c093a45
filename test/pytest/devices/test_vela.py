"""`--device`, with the real Vela, and with stand-ins for its failures."""

import os
import sys

import pytest
from torch_mlir import ir

from support import diagnostics, function, summary, tosalint, write
from tosalint import verify
from tosalint.devices import vela

U55, U85 = "--device=ethos-u55-128", "--device=ethos-u85-256"
CODE = "device-unsupported"


def image(element="i8"):
    return f"tensor<1x8x8x8x{element}>"


def const(name, written, data="dense<0>"):
    written = f"tensor<{written}>"
    return f'{name} = "tosa.const"() <{{values = {data} : {written}}}> : () -> {written}'


def reverse(result, operand, axis):
    return f"{result} = tosa.reverse {operand} {{axis = {axis} : i32}} : ({image()}) -> {image()}"


def model(*lines, element="i8"):
    return function(f"%x: {image(element)}", *lines, returns=f"%y : {image()}")


WIDE_CONVOLUTION = [
    const("%w", "8x1x1x8xi8", "dense_resource<__elided__>"),
    const("%m", "1xi16", "dense<16384>"),
    const("%s", "1xi8", "dense<20>"),
    *(const(f"%z{bits}", f"1xi{bits}") for bits in (8, 16, 48)),
    "%c = tosa.conv2d %x, %w, %z48, %z16, %z8 {acc_type = i48, dilation = array<i64: 1, 1>, "
    f"pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}} : ({image('i16')}, "
    f"tensor<8x1x1x8xi8>, tensor<1xi48>, tensor<1xi16>, tensor<1xi8>) -> {image('i48')}",
    "%r = tosa.rescale %c, %m, %s, %z48, %z8 {input_unsigned = false, output_unsigned = false, "
    f"per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false}} : ({image('i48')}, "
    f"tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi8>) -> {image()}",
]
FINE = model(reverse("%y", "%x", 1))


def test_each_op_that_the_device_lacks_is_an_error_and_no_other():
    lines = [reverse("%a", "%r", 3), reverse("%b", "%a", 1), reverse("%y", "%b", 3)]
    text = model(*WIDE_CONVOLUTION, *lines, element="i16")
    assert summary(text, U55) == [(CODE, 10, 8), (CODE, 12, 8)]
    assert (summary(text, U85), os.listdir()) == ([], ["model.mlir"])


def test_types_that_no_flatbuffer_holds_do_not_hide_the_other_ops():
    lines = [f"%a = tosa.cast %x : ({image('f64')}) -> {image()}", reverse("%y", "%a", 3)]
    found = diagnostics(model(*lines, element="f64"), U55)
    assert [d["line"] for d in found if d["code"] == CODE] == [2, 3]


def test_a_dynamic_model_needs_its_sizes():
    text = FINE.replace("<1x", "<?x")
    assert "--input-shape=0=" in diagnostics(text, U55)[0]["help"]
    assert summary(text, U55, "--input-shape=0=1x8x8x8") == []


def test_a_waiver_is_used_with_the_device_and_not_unused_without():
    text = model(reverse("%y", "%x", 3) + f" // tosalint: ignore[{CODE}]")
    assert (summary(text, U55), summary(text)) == ([], [])
    assert summary(text, U85)[0][0] == "unused-waiver"


def test_shapes_has_the_sram():
    done = tosalint("shapes", write(FINE), U55, "--format=json")
    assert done.json["totals"]["device_bytes"] == 2 * 8**3
    done = tosalint("shapes", write(model(reverse("%y", "%x", 3))), U55, "--format=json")
    assert (done.status, done.json["totals"]["device_bytes"], CODE in done.err) == (1, None, True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--device=ethos-u1"], "ethos-u55-128, "),
        ([U55, "--vela-flag=--luck"], "unrecognized arguments: --luck"),
        (["--vela-flag=--optimise=Size"], "--vela-flag needs --device"),
    ],
)
def test_bad_requests(flags, message):
    done = tosalint("check", write(FINE), *flags)
    assert (done.status, message in done.err) == (2, True)


def test_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ethosu.vela.architecture_features", None)
    done = tosalint("check", write(FINE), U55)
    assert (done.status, "extra `ethos`" in done.err) == (2, True)


@pytest.fixture
def pretend(monkeypatch):
    """Gives the process that compiles a Vela with this body for its `main`."""

    def install(body):
        vela.check_name("ethos-u55-128")
        write("", "fake/ethosu/__init__.py")
        script = (
            f"import os, time\ndef main(words):\n  data = open(words[0], 'rb').read()\n  {body}"
        )
        write(script, "fake/ethosu/vela/vela.py")
        monkeypatch.setenv("PYTHONPATH", os.path.abspath("fake"))

    return install


NAMED = model(
    *(
        f'{reverse(result, operand, axis)} loc("layer_{result[1]}")'
        for result, operand, axis in [("%a", "%x", 0), ("%b", "%a", 1), ("%c", "%b", 2)]
    ),
    reverse("%y", "%c", 3),
)


def test_a_crash_is_laid_at_its_op(pretend):
    pretend("os.abort() if b'layer_b' in data else print('NPU operators')")
    (found,) = diagnostics(NAMED, U55)
    assert (found["line"], found["details"]) == (3, ["Vela crashes: it ends with SIGABRT"])


def test_ops_that_fail_only_together(pretend):
    pretend("return b'layer_a' in data and b'layer_c' in data or print('NPU operators')")
    (found,) = diagnostics(NAMED, U55)
    assert (found["line"], found["notes"][0]["line"]) == (4, 2)
    assert found["message"].endswith("together with 1 other op")


def test_a_hang(pretend, monkeypatch):
    pretend("time.sleep(600)")
    monkeypatch.setattr(vela, "MOST_SECONDS", 0.5)
    done = tosalint("check", write(FINE), U55)
    assert (done.status, "Vela gave no answer within 0.5 s" in done.err) == (2, True)


def test_the_python_function():
    module = ir.Module.parse(model(reverse("%a", "%x", 1), reverse("%y", "%a", 3)), ir.Context())
    (found,) = verify(module, device="ethos-u55-128").diagnostics
    assert (found.code, found.line) == (CODE, 3)
    with pytest.raises(ValueError, match="ethos-u85-256"):
        verify(module, device="ethos")


def test_an_inner_module_runs_and_several_blocks_do_not():
    assert summary(f"module {{ module {{ {FINE} }} }}", U55) == []
    assert summary(FINE.replace("  return", "  cf.br ^end\n^end:\n  return"), U55) == [(CODE, 1, 1)]
