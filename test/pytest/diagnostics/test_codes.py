"""Every code has an explanation whose examples do what it says, and every op has a rule."""

import inspect
import re

import pytest
from torch_mlir.dialects import tosa

from support import ROOT, examples_of, run_example, tosalint
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.explain import explanation, reference_page
from tosalint.rules.core.registry import Registry

RULES = Registry().descriptions


@pytest.mark.parametrize("code", Code)
def test_examples(code):
    failing, passing = (run_example(*example) for example in examples_of(code))
    reported = r"(?m)(?:error|warning): .* \[([a-z-]+)\]$"
    assert re.findall(reported, failing.out + failing.err) == [code]
    assert (passing.status, re.findall(reported, passing.out + passing.err)) == (0, [])
    assert explanation(code).text in tosalint("explain", code).out


def test_reference_page_is_current():
    assert (ROOT / "docs/codes.md").read_text() == reference_page(), "run `make docs`"


def test_unknown_code():
    done = tosalint("explain", "stride-remaindr")
    assert done.status == 2
    assert "did you mean 'stride-remainder'?" in done.err


def test_every_registered_op_has_a_rule():
    classes = inspect.getmembers(tosa, inspect.isclass)
    registered = {getattr(kind, "OPERATION_NAME", "") for _, kind in classes} - {""}
    assert len(registered) >= 102
    assert registered - set(RULES) == set()


def test_every_rule_has_valid_and_invalid_lit_tests():
    used = {True: set(), False: set()}
    for path in [*ROOT.glob("test/ops/*.mlir"), *ROOT.glob("test/graphs/*.mlir")]:
        used["invalid" in path.name].update(re.findall(r"tosa\.\w+", path.read_text()))
    assert {name for name in RULES if name.startswith("tosa.")} <= used[True] & used[False]
