"""The one way to measure, and the one way to print."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

_ENOUGH_SECONDS = 2
"""A row is not run again at a size once it has taken this long there."""
_ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "BENCHMARKS": str(Path(__file__).parent),
}


class RowError(Exception):
    pass


class Cost(NamedTuple):
    seconds: float
    megabytes: float


@dataclass
class Row:
    """Shell commands that run in a new folder, with the amount of work in $AMOUNT."""

    work: str
    """`{}` stands for the amount."""
    amount: int
    files: Callable[[int], str | dict[str, str]]
    """For an amount, the text of model.mlir, or texts by their names."""
    command: str
    peer: str | None = None
    status: int = 0
    prepare: str | None = None
    label: str | None = None
    """Shown in place of the command."""
    counts_ops: bool = False
    """Whether to show how many ops are left in out.mlir."""
    most_megabytes: float = float("inf")
    most_runs: int = 9

    def name(self, amount):
        label = self.label or re.sub(r"^tosalint | model\.\w+| -o out\.mlir\b", "", self.command)
        return f"`{label}`, {self.work.format(f'{amount:,}')}"


def _run(command, status, folder, amount):
    """GNU time starts small, so the size of this process is not counted."""
    timed = ["time", "-f", "%M", "sh", "-c", command]
    environment = _ENVIRONMENT | {"AMOUNT": str(amount)}
    start = time.perf_counter()
    done = subprocess.run(
        timed, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    seconds = time.perf_counter() - start
    if done.returncode != status:
        raise RowError(f"`{command}` exited with {done.returncode}: {done.stderr[:500]!r}")
    return Cost(seconds, int(done.stderr.split()[-1]) / 1024)


def _measure(row, amount):
    """tosalint's cost and the text of its cell, and then the peer's."""
    commands = [(row.command, row.status)]
    # LLVM's tools are the only peers that pip does not install.
    if row.peer and all(map(shutil.which, re.findall(r"mlir-[a-z-]+-22", row.peer))):
        commands.append((row.peer, 0))
    samples, left = {command: [] for command, _ in commands}, {}
    files = row.files(amount)
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (files if isinstance(files, dict) else {"model.mlir": files}).items():
            Path(folder, name).write_text(text)
        if row.prepare:
            _run(row.prepare, 0, folder, amount)
        end, written = time.perf_counter() + _ENOUGH_SECONDS, Path(folder, "out.mlir")
        for _ in range(row.most_runs):
            # The peer goes first, so that tosalint can be held to the peer's results.
            for command, status in reversed(commands):
                written.unlink(missing_ok=True)
                samples[command].append(_run(command, status, folder, amount))
                if row.counts_ops:
                    ops = len(re.findall(r'= "?tosa\.(?!const)', written.read_text()))
                    left[command] = f", {ops:,} op{'s' * (ops != 1)}"
            if time.perf_counter() > end:
                break
    for command, costs in samples.items():
        cost = Cost(*map(median, zip(*costs, strict=True)))
        yield cost, f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB{left.get(command, '')}"


def cells(row, amount):
    """A line of a table, as pairs of a heading and a text."""
    line, costs = [("work", row.name(amount))], []
    for heading, size in (("tosalint", amount), ("at ten times the work", 10 * amount)):
        (cost, text), *peer = _measure(row, size)
        if cost.megabytes > row.most_megabytes:
            raise RowError(f"it took {text}, and {row.most_megabytes} MB is the limit")
        costs.append(cost)
        line += [
            (heading, text),
            ("peer", peer[0][1] if peer else ""),
            ("time ratio", f"{cost.seconds / peer[0][0].seconds:.2f}" if peer else ""),
        ]
    seconds, megabytes = (large / small for small, large in zip(*costs, strict=True))
    return [*line, ("growth of time, memory", f"{seconds:.1f}, {megabytes:.1f}")]


def print_table(title, lines):
    """Leaves out the columns that are empty."""
    columns = [
        [column[0][0], "---", *(text for _, text in column)]
        for column in zip(*lines, strict=True)
        if any(text for _, text in column)
    ]
    if columns:
        rows = (f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
        print(f"## {title}\n", *rows, "", sep="\n", flush=True)
