"""Damaged text gives diagnostics or a refusal: never a traceback, a signal or a hang."""

import json
import random
import re

import pytest

from graphs import Graph
from support import ROOT, SPLIT, process, tosalint_opt, write


def damaged(text, rng):
    pieces = re.findall(r"\w+|\s+|.", text) if rng.random() < 0.7 else text.splitlines(True)
    first, second = sorted(rng.randrange(len(pieces)) for _ in range(2))
    stretch = slice(first, first + rng.choice([1, 1, 2, 5]))
    kind = rng.choice(["cut", "double", "swap", "like", "like", "end"])
    if kind == "cut":
        del pieces[stretch]
    elif kind == "double":
        pieces[stretch] *= 2
    elif kind == "swap":
        pieces[first], pieces[second] = pieces[second], pieces[first]
    elif kind == "like":  # a number for a number and a name for a name, so that it often parses
        words = [n for n, piece in enumerate(pieces) if piece[0].isalnum()] or [first]
        place = rng.choice(words)
        alike = [n for n in words if pieces[n][0].isdigit() == pieces[place][0].isdigit()]
        pieces[place] = pieces[rng.choice(alike)]
    else:
        del pieces[second:]
    return "".join(pieces)


@pytest.fixture
def samples():
    paths = sorted(ROOT.glob("test/graphs/*.mlir")) + sorted(ROOT.glob("test/ops/*.mlir"))
    cases = [case for path in paths for case in path.read_text().split(SPLIT)]
    for seed, syntax in enumerate(["keyword", "dictionary", "generic"] * 40):
        flags = [f"--syntax={syntax}", *["--mlir-print-debuginfo"] * (seed % 2)]
        cases.append(tosalint_opt(write(Graph(seed, steps=2).text()), *flags).out)
    return [re.sub(r"(?m)^\s*//.*\n", "", case) for case in cases]


def test_check_and_opt(samples, seeds):
    texts = []
    for seed in seeds(1500):
        rng = random.Random(seed)
        texts.append(damaged(rng.choice(samples), rng))
        write(texts[-1], f"damaged/{seed:06}.mlir")
    done = process("tosalint", "check", "damaged", "--format=json", env={"TOSALINT_TRACEBACK": ""})
    files = json.loads(done.out)["files"]
    assert len(files) == len(texts)
    for file, text in zip(files, texts, strict=True):
        for found in file["diagnostics"]:
            assert found["code"] != "unreadable-file", f"{found['message']}\n{text}"
            assert 1 <= found["line"] <= text.count("\n") + 1
    codes = {found["code"] for file in files for found in file["diagnostics"]}
    assert {"syntax-error", "truncated-file", "output-size", "malformed-op"} <= codes

    joined = write(f"\n{SPLIT}".join(texts))
    flags = ["--split-input-file", "--tosalint-fix-strides", "--tosalint-infer-shapes"]
    done = process("tosalint-opt", joined, *flags, "--syntax=keyword")
    assert done.out.count(SPLIT) == len(texts) - 1, done.err[-2000:]
