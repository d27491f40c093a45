"""Whole diagnostics. After changing a message, run `pytest -k snapshot --update-snapshots`."""

import re
from pathlib import Path

import pytest

from corpus import ILLEGAL, fixtures
from support import SPLIT, examples_of, run_example, tosalint, write
from tosalint.diagnostics.codes import Code

FOLDER = Path(__file__).with_name("snapshots")
DIAGNOSTIC = r"(error|warning): "


@pytest.fixture
def snapshot(request):
    def compare(name, sections):
        path = FOLDER / f"{name}.txt"
        text = "".join(f"=== {title}\n{output.strip()}\n\n" for title, output in sections.items())
        if request.config.getoption("--update-snapshots"):
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8"), "if it is right, use --update-snapshots"

    return compare


def printed(language, text):
    done = run_example(language, text)
    # A command that rewrites a model has its diagnostics on standard error.
    return done.err if re.search(DIAGNOSTIC, done.err) else done.out


def test_snapshot_of_each_code(snapshot):
    snapshot("codes", {code: printed(*examples_of(code)[0]) for code in Code})


def test_snapshot_of_the_reader(snapshot):
    snapshot("reader", {name: printed("mlir", text) for name, text in ILLEGAL.items()})


def test_snapshot_of_the_rules(snapshot):
    """Of the lit tests' diagnostics that differ only in names and numbers, the first."""
    seen, sections = set(), {}
    for place, text in fixtures().items():
        for found in tosalint("check", write(text)).out.split("\n\n")[:-1]:
            words = re.findall(r"(?m)^help: .*", found)
            kind = re.sub(r"'.*?'|`.*?`|\S*[\d_A-Z]\S*|height|width|depth|\W", "", "".join(words))
            if words and kind not in seen:
                seen.add(kind)
                title = f"{place.split()[0]} {re.search('@[^(]*', text)[0]}"
                sections[title] = f"{sections.get(title, '')}\n\n{found}"
    snapshot("rules", sections)


def test_snapshot_of_other_help(snapshot):
    cases = (FOLDER / "help.mlir").read_text().split(SPLIT)
    titles = (re.search(r"// case: (.*)", case)[1] for case in cases)
    sections = {title: printed("mlir", case) for title, case in zip(titles, cases, strict=True)}
    assert [title for title, text in sections.items() if not re.search(DIAGNOSTIC, text)] == []
    snapshot("help", sections)
