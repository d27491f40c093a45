"""tosalint among other programs: closed streams, full disks, signals and threads."""

import gc
import os
import pty
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from torch_mlir import ir

import tosalint as api
from support import BIN, function, pooled, process, tosalint, write


def shell(command):
    write(pooled(8), "good.mlir")
    write(pooled(7), "bad.mlir")
    return process("bash", "-c", command, env={"TOSALINT_TRACEBACK": ""})


@pytest.mark.parametrize(
    ("command", "status", "said"),
    [
        ("tosalint check good.mlir <&- >&- 2>&-", 0, ""),
        ("tosalint check good.mlir bad.mlir <&- 2>&-", 1, ""),
        ("tosalint check bad.mlir >&-", 2, "tosalint: error: standard output is closed\n"),
        ("tosalint fix bad.mlir -o /dev/stdout >&-", 2, "standard output is closed\n"),
        ("tosalint-opt <&-", 1, "standard input is closed [unreadable-file]\n"),
        ("tosalint sizes good.mlir >/dev/full", 2, "tosalint: error: No space left on device\n"),
        ("trap '' CHLD; exec tosalint check bad.mlir", 1, "checked 1 file: 1 error\n"),
    ],
)
def test_what_a_shell_can_do_to_it(command, status, said):
    done = shell(command)
    assert done.status == status
    assert done.err.endswith(said)
    assert "internal error" not in done.err


def test_a_reader_that_leaves_early_gets_no_complaint():
    reader, writer = os.pipe()
    os.close(reader)
    command = [BIN / "tosalint", "check", write(pooled(7))]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, b"")


@pytest.mark.parametrize("destination", ["-o - > out.mlir", "-o out.mlir", "--in-place"])
def test_a_short_write_is_a_failure(destination):
    text = pooled(7) + "// padding\n" * 500
    write(text)
    done = shell(f"ulimit -f 1; PYTHONUNBUFFERED=1 tosalint fix model.mlir {destination}")
    assert (done.status, done.err.endswith("File too large\n")) == (2, True)
    assert Path("model.mlir").read_text() == text
    assert ">" in destination or sorted(os.listdir()) == ["bad.mlir", "good.mlir", "model.mlir"]


def test_a_fifo_in_a_folder_is_passed_over():
    write(pooled(8), "models/good.mlir")
    os.mkfifo("models/pipe.mlir")
    os.symlink("pipe.mlir", "models/link.mlir")
    os.symlink(".", "models/loop")
    assert tosalint("check", "models") == (0, "", "checked 1 file: no errors\n")


@pytest.mark.parametrize(
    "arguments", [["fix", "pipe", "-o", "out.mlir"], ["check", "pipe", "model.mlir", "-j2"]]
)
def test_a_killed_command_leaves_no_child_and_no_file(arguments):
    write(pooled(7))
    os.mkfifo("pipe")
    with (
        subprocess.Popen([BIN / "tosalint", *arguments], stdout=subprocess.PIPE) as running,
        open("pipe", "w"),  # returns once a child has opened it, and keeps that child waiting
    ):
        running.kill()
        # Every child holds the output open, so it ends only when they all have.
        assert running.communicate(timeout=60)[0] == b""
    assert sorted(os.listdir()) == ["model.mlir", "pipe"]


def test_without_memfd_create():
    script = (
        "import os; vars(os).pop('memfd_create', 0); from tosalint.cli.opt.main import main; main()"
    )
    first = process("python", "-c", script, "--emit-bytecode", "-o", "b.mlirbc", text=pooled(8))
    second = process("python", "-c", script, "b.mlirbc", "--tosalint-infer-shapes")
    assert (first.status, "-> tensor<1x4x4x1xf32>" in second.out) == (0, True)


def test_calls_from_threads_leave_the_interpreter_alone(monkeypatch):
    def forbidden(*_):
        raise AssertionError("a library call changed its process")

    def is_inferred(_):
        module = ir.Module.parse(deep, ir.Context())
        return api.infer_shapes(module).ok and "-> tensor<1x4x4x1xf32>" in str(module)

    deep = "builtin.module {" * 190 + pooled(8) + function("", name="other") + "}" * 190
    for module, name in [(sys, "setrecursionlimit"), (gc, "disable"), (signal, "signal")]:
        monkeypatch.setattr(module, name, forbidden)
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_inferred, range(8)))


def on_a_terminal(*arguments, feed=None):
    """All that the terminal gets. `feed` is written to standard input once something shows."""
    screen, terminal = pty.openpty()
    command, shown = [BIN / "tosalint", *arguments], b""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=terminal, stderr=terminal) as run:
        os.close(terminal)
        if feed:
            shown = os.read(screen, 1000)
            run.stdin.write(feed.encode())
        run.stdin.close()
        with suppress(OSError), open(screen, "rb", buffering=0) as rest:
            while chunk := rest.read(1000):
                shown += chunk
    return shown.decode()


def test_a_long_run_shows_progress_and_wipes_it(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    shown = on_a_terminal("check", "-", "--format=concise", feed=pooled(7))
    assert re.match(r"\rtosalint: \d+ s, checked 0 of 1 file, opening <stdin>\r", shown)
    lines = []
    for line in shown.split("\n"):
        lines.append("")
        for stroke in line.split("\r"):
            lines[-1] = stroke + lines[-1][len(stroke) :]
    plain = process("tosalint", "check", "-", "--format=concise", text=pooled(7))
    assert [line.rstrip() for line in lines] == (plain.out + plain.err).split("\n")


def with_verifier(body, *arguments, limit=""):
    """Runs `check` with upstream's verifier replaced, for a model that has a `math.sin`."""
    script = f"""
import os
from tosalint.mlir.upstream import foreign
def rejections(module):
    if "math.sin" in str(module):
        {body}
    return []
foreign.rejections = rejections
from tosalint.cli.main import main
main()
"""
    write(script, "script.py")
    ops = (f"%{name} = math.{name} %x : f32" for name in ("exp", "sin", "cos"))
    write(function("%x: f32", *ops) + pooled(7).replace("@main", "@other"))
    return shell(f"{limit} python script.py check model.mlir {' '.join(arguments)}")


def test_a_crash_of_upstream_costs_one_statement():
    done = with_verifier("os.abort()", "--format=concise")
    crash, other = done.out.splitlines()
    assert re.match(r"model.mlir:3:.*'math.sin' op cannot be read: .*crashed.*SIGABRT", crash)
    assert (done.status, other.endswith("[stride-remainder]")) == (2, True)


@pytest.mark.parametrize(
    ("limit", "body", "said"),
    [
        ("ulimit -t 2;", "while True: pass", "stopped at the limit of 2 s of CPU time"),
        ("", "os.kill(os.getpid(), 10)", "stopped from outside (SIGUSR1)"),
    ],
)
def test_an_end_from_outside_is_not_blamed_on_mlir(limit, body, said):
    done = with_verifier(body, limit=limit)
    assert (done.status, said in done.err, "MLIR" in done.out + done.err) == (2, True, False), done
