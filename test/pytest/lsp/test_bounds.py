"""Ranges and verdicts in a hover."""

import os
import sys
import time

import pytest
from pygls.workspace import PositionCodec

from support import ROOT
from tosalint.driver.settings.values import Settings
from tosalint.lsp import bounds, insight
from tosalint.lsp.checked import Checked
from tosalint.lsp.text import Text
from tosalint.reports import module_ranges

MODEL = (ROOT / "examples/overflow.mlir").read_text()
in_a_child = pytest.mark.skipif(sys.platform != "linux", reason="a thread does the work")


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(bounds, "_SECONDS_FOR_SMALL", 60)


def opened(text=MODEL):
    return Checked("file:///m.mlir", Text(text, PositionCodec()), Settings(), None).modules[0]


def hover(module, word):
    return insight.hover(module, module.document.reader.text.index(word), False).contents.value


@pytest.mark.parametrize("platform", [sys.platform, "darwin"])
def test_a_hover_has_the_range_and_the_verdict(monkeypatch, platform):
    module = opened()
    monkeypatch.setattr("tosalint.lsp.background.sys", type("sys", (), {"platform": platform}))
    assert hover(module, "tosa.matmul").endswith("range: -47880 to 47745\nverdict: proved")
    assert "verdict: fails: value may be -47880 to 47745" in hover(module, "tosa.rescale")


def test_ranges_go_on_around_a_statement_that_cannot_be_read():
    module = opened(MODEL.replace("  return", "  %new = tosa.abs %x : (tens\n  return"))
    assert "range: -47880 to 47745" in hover(module, "tosa.matmul")


@pytest.mark.parametrize(
    "failure", [lambda *_: 1 / 0, pytest.param(lambda *_: os._exit(1), marks=in_a_child)]
)
def test_a_failure_leaves_the_rest_of_the_hover(monkeypatch, failure):
    monkeypatch.setattr(module_ranges, "ModuleRanges", failure)
    shown = hover(opened(), "tosa.matmul")
    assert "multiply-accumulates" in shown
    assert shown.endswith("range: could not be computed")


@in_a_child
def test_slow_work_is_not_waited_for_and_ends_with_its_version(monkeypatch):
    monkeypatch.setattr(module_ranges, "ModuleRanges", lambda *_: time.sleep(600))
    monkeypatch.setattr(bounds, "_SECONDS_FOR_SMALL", 0)
    module = opened()
    assert hover(module, "tosa.matmul").endswith("range: still being computed")
    module.close()
    (work := module.bounds()._work)._thread.join(60)
    assert work.latest() == (None, False)
