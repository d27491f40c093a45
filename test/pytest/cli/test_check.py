"""`tosalint check`: formats, folders, workers and the terminal."""

import os
import pty
import re
import signal
import subprocess

import pytest
from sarif_pydantic import Sarif

from graphs import Graph
from support import (
    BIN,
    codes,
    const_shape,
    diagnostics,
    document,
    function,
    pooled,
    process,
    summary,
    tosalint,
    tosalint_opt,
    write,
)
from tosalint.analysis.frames import reachable
from tosalint.analysis.result import Options
from tosalint.analysis.walker import analyse
from tosalint.cli import main
from tosalint.cli.arguments import parse_arguments
from tosalint.cli.process import workers
from tosalint.rules.core.facts import static_part

HOSTILE = r"\1B[31m\0A::error::injected ##[group] 100%"


def test_a_folder_with_one_unreadable_file():
    write(pooled(8), "models/a.mlir")
    write(b"\0\1\2", "models/b.mlir")
    write(pooled(7), "models/deeper/c.mlir")
    write("not a model", "models/notes.txt")
    write("not a model", "models/.cache/d.mlir")
    runs = [process("tosalint", "check", "models", "--format=concise", f"-j{n}") for n in (1, 3)]
    assert runs[0] == runs[1]
    status, out, err = runs[0]
    assert [line.split(":")[0] for line in out.splitlines()] == [
        "models/b.mlir",
        "models/deeper/c.mlir",
    ]
    assert (status, err) == (2, "checked 2 files: 1 error; 1 file could not be read\n")


def test_a_crash_costs_one_file(monkeypatch):
    check_file = workers.check_file

    def crashing(path, settings):
        return (
            os.kill(os.getpid(), signal.SIGKILL) if path == "b.mlir" else check_file(path, settings)
        )

    monkeypatch.setattr(workers, "check_file", crashing)
    paths = [write(pooled(7), f"{name}.mlir") for name in "abc"]
    files = tosalint("check", *paths, "--format=json").json["files"]
    found = [file["diagnostics"][0]["code"] for file in files]
    assert found == ["stride-remainder", "unreadable-file", "stride-remainder"]
    assert "stopped from outside" in files[1]["diagnostics"][0]["message"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_ends_quietly_with_its_workers(number):
    write(pooled(7), "a.mlir")
    os.mkfifo("b.mlir")  # a worker waits on it
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    # A shell starts a background job, such as this test run, with Ctrl-C ignored.
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([BIN / "tosalint", "check", "a.mlir", "b.mlir"], **pipes) as running:
        running.stdout.readline()
        # A terminal interrupts the whole group, and `kill` only the one process.
        (os.killpg if number == signal.SIGINT else os.kill)(running.pid, number)
        assert running.communicate(timeout=60)[1] == b""
    assert running.returncode == 128 + number


def test_standard_input_and_ignore():
    assert process("tosalint", "check", "-", text=pooled(7)).out.startswith("<stdin>:2:8: error:")
    assert tosalint("check", write(pooled(7)), "--ignore", "stride-remainder").status == 0
    assert tosalint("check", write(pooled(7)), "--ignore=no-such-code").status == 2


def test_one_warning_for_each_unknown_name():
    lines = [f'%{n} = "{op}"() : () -> tensor<?xf32>' for n, op in enumerate(["a.b", "a.b", "a.c"])]
    assert summary(function("", *lines)) == [("unknown-op", 2, 8), ("unknown-op", 4, 8)]
    assert tosalint("check", "model.mlir").status == 0
    assert "--allow-unregistered-dialect" in tosalint_opt("model.mlir").err


@pytest.mark.parametrize("form", ["full", "concise", "json", "github", "sarif"])
def test_text_from_the_file_stays_text(form):
    text = pooled(7).replace("*xf32>\n", f'*xf32> loc("{HOSTILE}") // \x1b[2J\n')
    text += function("", f'call @"{HOSTILE}"() : () -> ()', name="other")
    out = tosalint("check", write(text, "::a,b\n\x1b.mlir"), f"--format={form}").out
    assert "injected" in out
    assert "\x1b" not in out
    assert "##[" not in out
    assert len(re.findall(r"(?m)^\s*::", out)) == (2 if form == "github" else 0)


def test_github():
    out = tosalint("check", write(pooled(7), "a,b.mlir"), "--format=github").out
    assert out.startswith("::error file=a%2Cb.mlir,line=2,col=8,title=stride-remainder::'tosa.max")
    assert "%0Ahelp: slice the input" in out


def test_sarif_with_an_independent_reader():
    out = tosalint("check", write(pooled(7), "my model.mlir"), "--format=sarif").out
    (run,) = Sarif.model_validate_json(out).runs
    (result,) = run.results
    place = result.locations[0].physical_location
    assert (result.rule_id, result.level) == (run.tool.driver.rules[0].id, "error")
    assert (place.artifact_location.uri, place.region.start_line) == ("my%20model.mlir", 2)


def test_a_long_line_is_cut():
    text = pooled(7).replace("  %y", f"  {const_shape('%s', list(range(900)))} %y")
    lines = tosalint("check", write(text)).out.splitlines()
    assert max(len(line) for line in lines[1:3]) <= 102
    assert lines[1][lines[2].index("^") :].startswith("tosa.max_pool2d")


@pytest.mark.parametrize(("setting", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(setting, coloured):
    reader, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": setting, "TERM": "xterm"}
    subprocess.run([BIN / "tosalint", "check", write(pooled(7))], stdout=terminal, env=environment)
    assert (b"\x1b[1;31merror:" in os.read(reader, 4096)) == coloured


def call_tree(leaf, size):
    """Each of 30 levels calls the one below twice. The leaf makes %y from %x."""
    vector, given = "tensor<?xf32>", f"tensor<{size or '?'}xf32>"
    bodies, returns = [leaf], f"%y : {vector}"
    for level in range(31):
        call = f"call @f{level}(%x) : ({vector}) -> {vector}"
        bodies.append([f"%half = {call}", f"%y = {call.replace('%x', '%half')}"])
    text = "".join(
        function(f"%x: {vector}", *body, returns=returns, name=f"f{level}")
        for level, body in enumerate(bodies[:-1])
    ).replace("func.func", "func.func private")
    start = f"%x = tensor.cast %given : {given} to {vector}"
    return text + function(f"%given: {given}", start, f"%y = {call}", returns=returns)


@pytest.mark.parametrize("size", [4, None])
@pytest.mark.parametrize("growth", [0, 1])
def test_a_call_tree_that_doubles_at_each_level(size, growth):
    zero = '%z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>'
    pad = (
        "%y = tosa.pad %x, %s, %z : (tensor<?xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<?xf32>"
    )
    text = call_tree([const_shape("%s", [0, growth]), zero, pad], size)
    assert codes(text) == []
    (result,) = tosalint("sizes", "model.mlir", "--format=json").json["functions"][0]["results"]
    added = growth * 2**30
    assert result == [size + added if size else "arg0[0]" + f" + {added}" * growth]


def test_a_call_tree_that_doubles_the_unknowns():
    vector = "tensor<?xf32>"
    leaf = [
        f'%u = "other.op"() : () -> {vector}',
        f"%y = tosa.concat %x, %u axis(0) : ({vector}, {vector}) -> {vector}",
    ]
    assert codes(call_tree(leaf, 4)) == ["unknown-op", "analysis-limit"]


def test_a_long_chain_of_calls():
    calls = [function("", f"call @f{n + 1}() : () -> ()", name=f"f{n}") for n in range(1500)]
    text = "".join(calls) + pooled(7).replace("main(%x: ", "f1500() {\n%x = tensor.empty() : ")
    text = text.replace("f32>) {", "f32>").replace("func @f", "func private @f")
    assert codes(text) == ["stride-remainder"]


def test_the_cache_changes_no_fact_and_no_finding(seeds):
    def outcome(read, detailed):
        result = analyse(read.root, read.registry, Options(detailed=detailed))
        frames = reachable(result.roots)
        facts = [{v: static_part(f) for v, f in frame.facts.items()} for frame in frames]
        return result.errors, result.warnings, facts

    for seed in seeds(60):
        text = Graph(seed, steps=8).broken().forgetting(0.3).text()
        head, *body, last, end = text.splitlines()
        again = [re.sub(r"%v(?!1\b)", "%w", line) for line in body]  # so that the cache is hit
        read = document("\n".join([head, *body, *again, last, end]))
        assert not read.faults()
        assert outcome(read, False) == outcome(read, True)


def test_ops_that_fail_alike_get_their_own_notes_and_waivers():
    add = "tosa.add {}, {} : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>"
    text = f"""func.func @main(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<3xf32>) {{
      %0 = {add.format("%a", "%c")}
      %1 = {add.format("%b", "%c")}
      %2 = {add.format("%b", "%c")} // tosalint: ignore[broadcast]
      return
    }}"""
    first, second = diagnostics(text)
    assert (first["line"], second["line"]) == (2, 3)
    assert first["message"] == second["message"]
    assert "argument 0 of" in first["notes"][0]["message"]
    assert "argument 1 of" in second["notes"][0]["message"]


def test_paths_alone_mean_what_the_parser_makes_of_them():
    arguments = ["check", "a.mlir", "folder"]
    short, parsed = vars(main._options(arguments)), vars(parse_arguments(arguments))
    assert short == {name: value for name, value in parsed.items() if value or name in short}


def test_weights_of_one_type_keep_their_own_values():
    pair = "tensor<2xi32>"
    lines = [
        f'%{name} = "tosa.const"() <{{values = dense<{values}> : {pair}}}> : () -> {pair}'
        for name, values in (("good", [1, 2]), ("bad", [1, 0]))
    ]
    lines += [
        f"%by_{n} = tosa.intdiv %x, %{n} : ({pair}, {pair}) -> {pair}" for n in ("good", "bad")
    ]
    assert [found[:2] for found in summary(function(f"%x: {pair}", *lines))] == [("value-range", 5)]
