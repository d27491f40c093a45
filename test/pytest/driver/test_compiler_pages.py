"""Runs the examples of the pages whose commands need files that the page shows."""

import doctest
import re
import shutil
import sys
from pathlib import Path

import pytest

from support import ROOT, blocks, process, write


def lay_out(page):
    shutil.copytree(ROOT / "examples", "examples")
    shown = re.findall(r"(?ms)^`([\w.]+)`:\n\n```\w+\n(.*?)^```", (ROOT / page).read_text())
    for name, content in shown:
        write(content, name)


@pytest.mark.parametrize("page", ["docs/compiler.md", "docs/opt.md", "docs/settings.md"])
def test_commands_on_the_files_of_the_page(page):
    lay_out(page)
    session = "".join(blocks(page, "console"))
    commands = re.findall(r"(?m)^\$ (.*)", session)
    script = "".join(f"cat <<'END'\n$ {command}\nEND\n{command}\n" for command in commands)
    assert commands
    assert process("bash", "-c", f"exec 2>&1\n{script}").out == session


def test_the_plugin_with_the_passes(monkeypatch):
    lay_out("docs/compiler.md")
    monkeypatch.syspath_prepend(Path.cwd())
    failed, attempted = doctest.testfile(str(ROOT / "docs/compiler.md"), module_relative=False)
    del sys.modules["acme_rules"]
    assert (failed, attempted > 0) == (0, True)
