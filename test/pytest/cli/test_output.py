"""Output files are replaced whole or not at all."""

import os
import stat
from pathlib import Path

import pytest

from support import pooled, process, tosalint, tosalint_opt, write


def test_a_failed_run_leaves_the_file():
    target = write("precious", "out.mlir")
    for text in (pooled(7), "not MLIR"):
        assert tosalint_opt(write(text), "-o", target).status == 1
        assert tosalint("specialize", "model.mlir", "-o", target).status in (1, 2)
    assert target.read_text() == "precious"


def test_an_interrupted_write_loses_nothing(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        tosalint("fix", write(pooled(7)), "--in-place")
    assert os.listdir() == ["model.mlir"]
    assert Path("model.mlir").read_text() == pooled(7)


def test_a_signal_during_the_write_leaves_the_old_file():
    script = (
        "import os; from tosalint.cli import main; "
        "os.fsync = lambda _: os.kill(os.getpid(), 15); main.main()"
    )
    assert process("python", "-c", script, "fix", write(pooled(7)), "--in-place").status == 128 + 15
    assert os.listdir() == ["model.mlir"]
    assert Path("model.mlir").read_text() == pooled(7)


def test_a_link_and_the_mode_stay():
    target = write("old", "real.mlir")
    target.chmod(0o640)
    os.symlink(target, "link.mlir")
    assert tosalint_opt(write(pooled(8)), "-o", "link.mlir").status == 0
    assert os.path.islink("link.mlir")
    assert "tosa.max_pool2d" in target.read_text()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_a_pipe_is_written_and_not_replaced():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert tosalint_opt(write(pooled(8)), "-o", "pipe").status == 0
    assert b"tosa.max_pool2d" in os.read(reader, 65536)
    assert stat.S_ISFIFO(os.stat("pipe").st_mode)


def test_paths_that_do_not_exist():
    done = tosalint_opt(write(pooled(8)), "-o", "missing/out.mlir")
    assert (
        done.err
        == "tosalint-opt: error: cannot write 'missing/out.mlir': No such file or directory\n"
    )
    assert tosalint_opt("missing.mlir").err.startswith("missing.mlir: error: cannot read this file")


def test_a_crash_in_the_library_ends_in_a_message():
    script = (
        "import os; from tosalint.cli.process.launch import launch;"
        "launch('it', lambda _: os.abort(), 2)"
    )
    done = process("python", "-c", script)
    assert (done.status, done.err) == (
        2,
        "it: error: the MLIR library crashed or ran out of memory (SIGABRT)\n",
    )
