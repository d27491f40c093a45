"""Times whole processes, in turn with a peer, and prints a Markdown table.

Needs GNU time. The peer is `mlir-opt-22`; without it, only tosalint is timed.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import workloads

BIN = Path(sys.executable).parent
UPSTREAM = "--pass-pipeline=builtin.module(func.func(tosa-infer-shapes))"


def measure(command, status):
    """Seconds and peak MB. GNU time starts small, so the size of this script is not counted."""
    start = time.perf_counter()
    timed = ["time", "-f", "%M", *map(str, command)]
    done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode != status:
        sys.exit(f"{command[0]} exited with {done.returncode}: {done.stderr[:300]}")
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024


def report(name, commands, status, runs):
    samples = [[measure(command, status) for command in commands] for _ in range(runs)]
    figures = [[median(run[n][k] for run in samples) for k in (0, 1)] for n in range(len(commands))]
    cells = [f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes in figures]
    ratios = (
        [f"{ours / theirs:.2f}" for ours, theirs in zip(*figures, strict=True)] if cells[1:] else []
    )
    print(f"| {' | '.join([name, *cells, *ratios, '', '', ''][:5])} |", flush=True)


def jobs(folder):
    """A name, our command, the peer's command or None, and the exit status."""

    def written(name, text):
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    check, output = [BIN / "tosalint", "check"], ["-o", folder / "out.mlir"]
    infer = [BIN / "tosalint-opt", "--tosalint-infer-shapes", "--tosalint-verify", *output]
    peer = ["mlir-opt-22", UPSTREAM, *output] if shutil.which("mlir-opt-22") else None

    def peer_on(path):
        return peer and [*peer, path]

    tiny = written("tiny.mlir", workloads.residual(10))
    yield "a tiny file, `check`", [*check, tiny], peer_on(tiny), 0
    for n in range(200):
        written(f"many/{n}.mlir", workloads.residual(2 + n % 20))
    loop = ["sh", "-c", 'dir=$1; shift; for f in "$dir"/*; do "$@" "$f" || exit; done', "sh"]
    yield (
        "200 small files, `check`",
        [*check, folder / "many"],
        peer and [*loop, folder / "many", *peer],
        0,
    )
    path = written("model.mlir", workloads.with_weights())
    yield "200 MB with weights, `check`", [*check, path], peer_on(path), 0
    for command, batch in (("specialize", 1), ("resize", 2), ("fix", None), ("upgrade", None)):
        shape = [f"--input-shape=0={batch}x14x14x256"] if batch else []
        unchecked = ["--no-verify"] * (command == "resize")  # the peer computes no values either
        ours = [BIN / "tosalint", command, *shape, *unchecked, *output, path]
        yield f"200 MB with weights, `{' '.join([command, *unchecked])}`", ours, peer_on(path), 0
    for layers in (12, 600):
        written("model.mlir", text := workloads.transformer(layers))
        name = f"a transformer of {text.count('tosa.') - text.count('!tosa.'):,} ops with locations"
        yield f"{name}, `check`", [*check, path], peer_on(path), 0
    for kind, make in (("static", workloads.residual), ("dynamic", workloads.dynamic)):
        for ops in (5_000, 50_000):
            written("model.mlir", make(ops))
            for task, command in (("`check`", check), ("infer, verify and print", infer)):
                yield f"{ops:,} {kind} ops, {task}", [*command, path], peer_on(path), 0
    for errors in (10_000, 100_000):
        yield (
            f"{errors:,} errors, `check`",
            [*check, written("model.mlir", workloads.faulty(errors))],
            None,
            1,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    if not shutil.which("time"):
        sys.exit("GNU time is not installed")
    print("| work | tosalint | peer | time ratio | memory ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, ours, theirs, status in jobs(Path(folder)):
            report(name, [ours, theirs] if theirs else [ours], status, runs)


if __name__ == "__main__":
    main()
