"""Runs the examples in the manual. The `make` targets are what CI itself runs."""

import doctest
import re
import shutil

import numpy as np
import pytest

from support import ROOT, blocks, document, function, process, summary, tensor, tosalint, write
from tosalint.driver.driver import Driver
from tosalint.evaluate import call
from tosalint.evaluate.kernels import KERNELS
from tosalint.ranges import step
from tosalint.ranges.rules import RULES
from tosalint.ranges.rules.arithmetic import times
from tosalint.rewrite import rewriter
from tosalint.rules.core import description, elements, registry, require, site, type_tables

PAGES = [ROOT / "README.md", *(p for p in sorted(ROOT.glob("docs/*.md")) if p.name != "codes.md")]
# Their examples need files from the page, and driver/test_compiler_pages.py runs them.
WITH_FILES = ("compiler.md", "opt.md", "settings.md")
WITH_COMMANDS = [page for page in PAGES if blocks(page, "console") and page.name not in WITH_FILES]


@pytest.mark.parametrize("page", WITH_COMMANDS, ids=lambda page: page.name)
def test_commands_print_what_the_page_shows(page):
    shutil.copytree(ROOT / "examples", "examples")
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
            assert process("bash", "-c", f"{{ {command}; }} 2>&1").out == shown, command


def test_python_examples():
    failed, attempted = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert (failed, attempted > 20) == (0, True)


def test_the_make_commands_exist_and_the_example_runs():
    for target in {
        t for page in PAGES for t in re.findall(r"(?m)(?:^|`)make (\w+)", page.read_text())
    }:
        assert process("make", "-n", target, cwd=ROOT).status == 0
    recipe = process("make", "-n", "--no-print-directory", "example", cwd=ROOT).out.splitlines()[-1]
    done = process("bash", "-c", recipe.removeprefix(".venv/bin/"), cwd=ROOT)
    assert "-> tensor<?x1024xf32>" in done.out


def test_the_op_that_the_manual_adds(monkeypatch):
    texts = [b for b in blocks("docs/architecture.md", "python") if "outer_product" in b]
    names = {"require": require, "times": times}
    for module in (description, elements, site, type_tables, call, step):
        names = vars(module) | names
    exec(re.sub(r"(?m)^   ", "", "\n".join(texts)), names)
    name = "tosa.outer_product"
    monkeypatch.setitem(registry._family("tosa.named_dims"), name, *names["OPS"])
    monkeypatch.setitem(KERNELS, name, names["KERNELS"][name])
    monkeypatch.setitem(RULES, name, names["RULES"][name])

    def model(result):
        a, b = "tensor<1x2xf32>", "tensor<?x2xf32>"
        line = f'%y = "{name}"(%a, %b) : ({a}, {b}) -> {result}'
        return function(f"%a: {a}, %b: {b}", line, returns=f"%y : {result}")

    assert summary(model("tensor<1x2x5xf32>")) == [("output-size", 2, 8)]
    path = write(model("tensor<1x2x2xf32>"))
    np.savez("in.npz", **{"0": [[1.0, 2.0]], "1": [[3.0, -4.0]]})
    assert "3, -4, 6, -8" in tosalint("run", path, "--input=in.npz").out
    bounded = tosalint("ranges", path, "--input-range=0=1:2", "--input-range=1=-4:3")
    assert re.search(rf"{name} +-8 +6\n", bounded.out)


def test_the_rewrite_that_the_manual_shows():
    (text,) = [b for b in blocks("docs/architecture.md", "python") if "merge_all" in b]
    exec(f"from __future__ import annotations\n{text}", names := dict(vars(rewriter)))
    dims = [tensor(dims) for dims in ([2, 3, 4], [3, 4, 2], [4, 2, 3])]
    rotation = "{perms = array<i32: 1, 2, 0>}"
    lines = [
        f"%v{n + 1} = tosa.transpose %v{n} {rotation} : ({dims[n]}) -> {dims[n + 1]}"
        for n in (0, 1)
    ]
    read = document(function(f"%v0: {dims[0]}", *lines, returns=f"%v2 : {dims[2]}"))
    assert names["merge_all"](Driver(read)) == []
    merged = f"%v2 = tosa.transpose %v0 {{perms = array<i32: 2, 0, 1>}} : ({dims[0]}) -> {dims[2]}"
    written = b"".join(read.piece.source.written(read.edits())).decode()
    assert written == function(f"%v0: {dims[0]}", merged, returns=f"%v2 : {dims[2]}")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\(([\w/.-]+\.md|)(?:#([\w-]+))?\)", page.read_text()):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (path or page.name)).read_text())
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]
