"""Damaged text gives diagnostics or a refusal: never a traceback, a signal or a hang.

`--scale=N` tries N times as much.
"""

import json
import random

import pytest

from corpus import ILLEGAL, LEGAL, damaged, exported, fixtures
from support import SPLIT, codes, process, tosalint, tosalint_opt, write
from tosalint.syntax import reader

COMMANDS = [
    ["check", "--target=TOSA-1.0+INT"],
    ["sizes"],
    ["shapes"],
    ["target"],
    ["fix", "--target=TOSA-1.0+FP", "-o", "out.mlir"],
    ["specialize", "--input-shape=0=1x8x8x3", "-o", "out.mlir"],
    ["resize", "--input-shape=0=2x8x8x2", "-o", "out.mlir"],
    ["upgrade", "-o", "out.mlir"],
    ["view", "-o", "out.dot"],
]


@pytest.fixture
def samples():
    respelled = (
        tosalint_opt(write(text), f"--syntax={syntax}", *["--mlir-print-debuginfo"] * (n % 2)).out
        for n, text in enumerate(exported())
        for syntax in ("keyword", "generic")
    )
    return [*fixtures().values(), *exported(), *respelled, *LEGAL.values(), *ILLEGAL.values()]


def test_check_and_opt(samples, seeds):
    texts = []
    for seed in seeds(800):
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
    seen = {found["code"] for file in files for found in file["diagnostics"]}
    assert {"syntax-error", "truncated-file", "output-size", "malformed-op"} <= seen

    joined = write(f"\n{SPLIT}".join(texts))
    flags = ["--split-input-file", "--tosalint-fix-strides", "--tosalint-infer-shapes"]
    done = process("tosalint-opt", joined, *flags, "--syntax=keyword")
    assert done.out.count(SPLIT) == len(texts) - 1, done.err[-2000:]


def test_every_command(samples, seeds):
    statuses = set()
    for seed in seeds(200):
        rng = random.Random(f"commands {seed}")
        text = damaged(rng.choice(samples), rng)
        # Most damage stops a command at its first step, which one command is enough to show.
        is_read = not {"syntax-error", "truncated-file"} & set(codes(text))
        for command, *flags in COMMANDS if is_read else [rng.choice(COMMANDS)]:
            print(f"seed {seed}: {command}")
            statuses.add(tosalint(command, "model.mlir", *flags).status)
    assert statuses == {0, 1, 2}


def test_the_readers_short_cuts_change_no_diagnostic(samples, seeds, monkeypatch):
    for seed in seeds(150):
        rng = random.Random(f"short cuts {seed}")
        # With each op twice, the second function is all repeated lines.
        model = rng.choice(exported())
        start, end = model.index("  func.func"), model.rindex("\n} loc(") + 1
        twice = model[:end] + model[start:end].replace("@main", "@again") + model[end:]
        twice = rng.choice(samples) if seed % 2 else twice
        text = damaged(twice.replace("\n", rng.choice(["\n", "\r\n"])), rng)
        quick = tosalint("check", write(text), "--target=TOSA-1.0+INT", "--format=json")
        with monkeypatch.context() as patch:
            patch.setattr(reader.RepeatedLines, "read", lambda *_: None)
            patch.setattr(reader, "plain_locations", lambda *_: [])
            plain = tosalint("check", "model.mlir", "--target=TOSA-1.0+INT", "--format=json")
        assert quick == plain, text
