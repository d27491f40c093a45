"""`tosalint reduce`."""

import os
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from torch_mlir import ir

import tosalint as library
from support import BIN, codes, function, normal_form, pool, tosalint, tosalint_opt, write
from tosalint.mlir.programs import status_of
from tosalint.transforms.reduce.halving import dispensable

T = "tensor<4xf32>"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends orphans")


def chain(*kinds):
    lines = [f"%v{n + 1} = tosa.{kind} %v{n} : ({T}) -> {T}" for n, kind in enumerate(kinds)]
    return function(f"%v0: {T}", *lines, returns=f"%v{len(kinds)} : {T}")


def kinds(text):
    return re.findall(r'(?m)(?:^ *|= )"?tosa\.(\w+)', text)


def reduced(text, fails):
    """Also gives the number of runs."""
    seen = []

    def judge(module):
        seen.append(module)
        return fails(module.operation.get_asm(enable_debug_info=True))

    small = library.reduce(ir.Module.parse(text, ir.Context()), judge)
    return small.operation.get_asm(enable_debug_info=True), len(seen)


def by_command(text, *words, flags=()):
    done = tosalint("reduce", write(text), "-o", "small.mlir", *flags, "--", *words)
    assert done.status == 0, done.err
    return Path("small.mlir").read_text(), done.err


def test_halving_finds_exactly_what_is_needed(seeds):
    for seed in seeds(50):
        needed, asked = set(random.Random(seed).sample(range(1024), seed % 4)), []
        gone = dispensable(range(1024), lambda gone: asked.append(0) or not gone & needed)  # noqa: B023
        assert gone == set(range(1024)) - needed
        assert len(asked) <= 1 + 20 * len(needed)


def test_the_ops_between_two_that_matter_go():
    text = chain(*["abs"] * 20, "exp", *["abs"] * 100, "tanh", *["abs"] * 20)
    small, runs = reduced(text, lambda text: "exp" in text and "tanh" in text)
    assert (kinds(small), runs <= 40) == (["exp", "tanh"], True)


def test_two_ops_that_must_be_joined_stay_joined():
    def is_joined(text):
        reached = set(re.findall(r"(%\w+) = tosa.exp", text))
        for result, kind, operand in re.findall(r"(%\w+) = tosa.(\w+) (%\w+)", text):
            if operand in reached and kind == "tanh":
                return True
            reached |= {result} if operand in reached else set()
        return False

    small, runs = reduced(chain("abs", "exp", *["abs"] * 100, "tanh", "abs"), is_joined)
    assert (kinds(small), runs <= 40) == (["exp", "tanh"], True)


NESTED = f"""\
tosa.variable @state = dense<[1.5, 2.5, 3.5, 4.5]> : {T}
func.func private @inner(%v: {T}) -> {T} {{
  %p = tosa.sin %v : ({T}) -> {T}
  %q = tosa.cos %p : ({T}) -> {T}
  return %q : {T}
}}
func.func @main(%x: {T}, %go: tensor<i1>) -> {T} {{
  %s = tosa.variable_read @state : {T}
  %r = tosa.while_loop (%i = %s) : ({T}) -> {T} {{
    tosa.yield %go : tensor<i1>
  }} do {{
  ^bb0(%i: {T}):
    %a = tosa.abs %i : ({T}) -> {T}
    %t = tosa.tanh %a : ({T}) -> {T}
    %c = func.call @inner(%t) : ({T}) -> {T}
    %d = tosa.add %c, %x : ({T}, {T}) -> {T}
    tosa.yield %d : {T}
  }}
  tosa.variable_write @state, %r : {T}
  return %r : {T}
}}
"""


@pytest.mark.parametrize(
    ("words", "left"),
    [
        ("tanh", ["tanh"]),
        ("cos", ["cos"]),
        ("variable_write", ["variable", "variable_write"]),
        ("while_loop tanh", ["while_loop", "yield", "tanh", "yield"]),
        ("call sin", ["sin"]),
    ],
)
def test_regions_calls_and_variables(words, left):
    script = " && ".join(f'grep -q {word} "$0"' for word in words.split())
    small, _ = by_command(
        NESTED, "sh", "-c", f'cat "$0" >> all; echo // ----- >> all; ! ({script})'
    )
    assert kinds(small) == left
    assert ("private" in small, "2.5" in small) == ("call" in words, False)
    for candidate in Path("all").read_text().split("// -----"):
        normal_form(candidate)


SECRET = f"""\
// Made from /home/ada/net.py
module attributes {{my.source = "/home/ada/net.onnx"}} {{
  func.func @main(%x: {T} loc("/home/ada/net.py":1:1)) -> {T} {{
    %w = "tosa.const"() <{{values = dense_resource<ada> : {T}}}> : () -> {T}
    // the sum
    %y = tosa.add %x, %w {{my.layer = "ada"}} : ({T}, {T}) -> {T} loc(#add)
    return %y : {T}
  }}
}}
#add = loc("/home/ada/net.py":2:1)
{{-#
  dialect_resources: {{ builtin: {{ ada: "0x04000000{"DB0F4940" * 3}0000803F" }} }},
  external_resources: {{ notes: {{ home: "/home/ada" }} }}
#-}}
"""


def test_the_result_tells_nothing_that_the_failure_does_not_need():
    small, said = by_command(SECRET, "sh", "-c", '! grep -q "tosa.add" "$0"')
    assert ("ada" in small, "DB0F" in small, "// the sum" in small) == (False, False, True)
    assert "the result has" not in said


@pytest.mark.parametrize(
    ("needed", "named"),
    [("DB0F", "weights"), ("net.py.:2", "locations"), ("my.layer", "attributes")],
)
def test_what_the_failure_needs_stays_and_is_named(needed, named):
    small, said = by_command(SECRET, "sh", "-c", f'! grep -q "{needed}" "$0"')
    assert (bool(re.search(needed, small)), "onnx" in small) == (True, False)
    assert f"some of the model's {named}" in said


def test_weights_that_must_vary_get_other_values():
    small, _ = reduced(SECRET, lambda text: bool(re.search(r"dense(_resource|<\[)", text)))
    assert "dense<[1.000000e+00, 0.000000e+00, 2.000000e+00, 3.000000e+00]>" in small


def test_a_value_of_unknown_type_never_becomes_an_argument():
    text = function(f"%x: {T}", "%a = acme.first %x", "acme.second %a")
    small, _ = by_command(text, "sh", "-c", '! grep -q acme.second "$0"')
    assert small == text


def test_a_model_with_an_error():
    image, anything = "tensor<1x7x7x1xf32>", "tensor<*xf32>"
    lines = [
        f"%a = tosa.abs %x : ({image}) -> {image}",
        pool("%a", "%b", types=(image, anything)),
        f"%c = tosa.exp %b : ({anything}) -> {anything}",
    ]
    text = function(f"%x: {image}", *lines, returns=f"%c : {anything}")
    small, _ = by_command(text, BIN / "tosalint", "check", flags=["--match=^.*remainder]$"])
    assert (kinds(small), codes(small)) == (["max_pool2d"], ["stride-remainder"])


@pytest.mark.parametrize("suffix", ["mlirbc", "tosa"])
def test_the_candidates_have_the_format_of_the_model(suffix):
    tosalint_opt(write(chain("abs", "tanh", "exp")), "-o", model := f"model.{suffix}")
    script = f'case $0 in *.{suffix}) ! {BIN}/tosalint cut "$0" | grep -q tanh; esac'
    assert tosalint("reduce", model, "-o", f"s.{suffix}", "--", "sh", "-c", script).status == 0
    assert kinds(tosalint_opt(f"s.{suffix}").out) == ["tanh"]


def test_another_status_or_message_is_another_failure():
    text = chain("abs", "tanh", "exp")
    small, _ = by_command(
        text, "sh", "-c", 'grep -q tanh "${0#--in=}" && exit 3; exit 1', "--in={}"
    )
    assert kinds(small) == ["tanh"]
    small, _ = by_command(text, "sh", "-c", 'cat "$0"; exit 1', flags=["--match=tosa.e[x]p"])
    assert kinds(small) == ["exp"]
    assert "give --match" in by_command(text, "false")[1]


def test_a_hang_can_be_the_failure(monkeypatch):
    def patient(words, seconds, *streams):
        """On a busy machine, a run that does not hang could pass the limit too."""
        return status_of(words, seconds if "tanh" in Path(words[-1]).read_text() else 600, *streams)

    monkeypatch.setattr("tosalint.cli.process.failure.status_of", patient)
    script = 'grep -q tanh "$0" && sleep 60'
    small, said = by_command(chain("abs", "tanh"), "sh", "-c", script, flags=["--timeout=1"])
    assert (kinds(small), "runs for more than 1 s" in said) == (["tanh"], True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--", "true"], "the command passes on model.mlir"),
        (["--", "no-such-program"], "cannot start 'no-such-program'"),
        (["--match=oops", "--", "false"], "prints nothing that --match finds"),
        (["--match=(", "--", "false"], "--match is no regular expression"),
        (["--timeout=0", "--", "false"], "must be a positive number"),
        (["-o", "missing/small.mlir", "--", "false"], "cannot write 'missing/small.mlir'"),
    ],
)
def test_bad_requests(words, message):
    done = tosalint("reduce", write(chain("abs")), "-o", "small.mlir", *words)
    assert (done.status, message in done.err, os.listdir()) == (2, True, ["model.mlir"])


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] == "Z"
    except OSError:
        return True


@on_linux
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupt_writes_the_smallest_so_far_and_ends_the_command(number):
    Path("tmp").mkdir()
    script = """grep -q tanh "$0" || exit 0; test $(grep -c abs "$0") -gt 4 && exit 1
        trap '' TERM; sleep 600 & echo $! > new; mv new pid; wait"""
    model = write(chain("tanh", *["abs"] * 15))
    words = [BIN / "tosalint", "reduce", model, "-o", "small.mlir", "--", "sh", "-c", script]
    environment = os.environ | {"TMPDIR": os.path.abspath("tmp")}
    default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        words, stderr=subprocess.PIPE, env=environment, preexec_fn=default
    ) as run:
        eventually(Path("pid").exists)
        run.send_signal(number)
        assert b"interrupted: reduced 16 ops to 8" in run.stderr.read()
    assert run.returncode == (-number if number == signal.SIGKILL else 128 + number)
    assert (len(kinds(Path("small.mlir").read_text())), os.listdir("tmp")) == (8, [])
    eventually(lambda: has_ended(int(Path("pid").read_text())))
