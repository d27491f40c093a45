"""Reduces ResNet-18 to the one op that a command refuses, and prints a Markdown table.

The peer is `mlir-reduce-22`; without it, only tosalint runs. Both get the same command.
"""

import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from run import BIN

from values import ResNet18

# Both tools take a status of 1 for a failure.
_COMMAND = '#!/bin/sh\necho >> "$0.log"\n! grep -q tosa.max_pool2d "$1"\n'
_OP = r"= \"?tosa\.(?!const)"
_MOST_SECONDS = 600


def row(name, seconds, runs, path):
    ops, size = len(re.findall(_OP, path.read_text())), path.stat().st_size
    print(f"| {name} | {seconds} | {runs} | {ops} | {size:,} |", flush=True)


def main():
    print("| reducer | time | runs | ops left | bytes left |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        model, script, log, out = (Path(folder, n) for n in ("m.mlir", "t", "t.log", "out.mlir"))
        model.write_text(ResNet18([1, 224, 224, 3]).text)
        script.write_text(_COMMAND)
        script.chmod(0o755)
        row("none", "", "", model)
        commands = {"tosalint reduce": [BIN / "tosalint", "reduce", model, "-o", out, "--", script]}
        if peer := shutil.which("mlir-reduce-22"):
            search = f"--reduction-tree=traversal-mode=0 test={script}"
            commands["mlir-reduce"] = [peer, model, search, "-o", out]
        for name, command in commands.items():
            log.write_text("")
            out.unlink(missing_ok=True)
            start = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True, timeout=_MOST_SECONDS)
            row(f"`{name}`", f"{time.perf_counter() - start:.1f} s", log.stat().st_size, out)


if __name__ == "__main__":
    main()
