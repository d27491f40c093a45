"""Damaged settings, signatures and target names are used or refused in a line, with no traceback.

`--scale=N` tries N times as much.
"""

import json
import random

from corpus import damaged
from support import function, pooled, tosalint, write

SETTINGS = """\
ignore = ["broadcast", "unknown-op"]
error-on-warning = true
exclude = ["build/**", "!keep/[a-c]?.mlir", "\\\\#odd"]
target = "TOSA-1.0+FP+bf16"

[signatures]
"npu.fold" = "[N, 2 * H], [H] -> [N, H]"
"""
SIGNATURES = [
    "[N, 2 * H], [H] -> [N, H]",
    "[..., A + B], [B] -> [..., (A - 1) * times + 1]",
    "[N, C * times * times], [3] -> [N * times, Found]",
    "[], [] -> []",
]
TARGETS = ["TOSA-1.0+INT+int16+8K", "tosa-1.1.draft+FP+mx-common+cf", "TOSA-1.0.1+INT+FP+none"]
TYPES = "(tensor<?x12xf32>, tensor<?xf32>) -> tensor<*xf32>"
MODEL = function(
    "%x: tensor<?x12xf32>, %w: tensor<?xf32>",
    f'%y = "npu.fold"(%x, %w) {{times = 2}} : {TYPES}',
) + pooled(8).replace("@main", "private @pool")


def variants(seeds, samples):
    for seed in seeds:
        rng = random.Random(seed)
        text = rng.choice(samples)
        for _ in range(rng.randint(1, 3)):
            text = damaged(text, rng)
        print(repr(text))
        yield text


def is_used(command, *arguments):
    done = tosalint(command, *arguments)
    if done.status == 2:
        assert done.err.startswith(f"tosalint {command}: error: ")
        assert (done.out, done.err.count("\n")) == ("", 1)
    return done.status != 2


def test_settings(seeds):
    write(MODEL, "models/model.mlir")
    used = set()
    for text in variants(seeds(300), [SETTINGS]):
        write(text, "tosalint.toml")
        used.add(is_used("check", "models/model.mlir") and bool(tosalint("check", "models")))
    assert used == {True, False}


def test_signatures(seeds):
    model, used = write(MODEL), set()
    for text in variants(seeds(300), SIGNATURES):
        write(f'[signatures]\n"npu.fold" = {json.dumps(text)}\n', "tosalint.toml")
        used.add(is_used("check", model) and is_used("sizes", model))
    assert used == {True, False}


def test_target_names(seeds):
    model = write(pooled(8))
    used = {is_used("check", model, f"--target={name}") for name in variants(seeds(300), TARGETS)}
    assert used == {True, False}
