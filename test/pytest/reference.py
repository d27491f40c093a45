"""Arm's reference model, as an oracle."""

import os
import subprocess
from pathlib import Path

import numpy as np

from support import GENERIC, UNVERIFIED, tosalint_opt, write
from tosalint.mlir.bundled import tosa_tool


def _succeeds(program, *arguments):
    # If it finds gdb, the reference model spends half a second on a backtrace for each refusal.
    environment = os.environ | {"PATH": os.devnull}
    done = subprocess.run([tosa_tool(program), *arguments], capture_output=True, env=environment)
    return done.returncode == 0


def evaluate(text, image):
    """The result of a module in a syntax that tosa-opt reads, or None if it is refused."""
    np.save("in.npy", image)
    Path("out.npy").unlink(missing_ok=True)
    serialize = "--tosa-serialize=tosa-flatbuffer-filename=graph.tosa"
    assert _succeeds("tosa-opt", write(text, "graph.mlir"), *UNVERIFIED, serialize, GENERIC), text
    files = ["--tosa_file=graph.tosa", "--flatbuffer_dir=.", "--output_dir=.", "--tosa_level=NONE"]
    files += ["--ifm_name=TosaInput_0", "--ifm_file=in.npy"]
    files += ["--ofm_name=TosaOutput_0", "--ofm_file=out.npy"]
    return np.load("out.npy") if _succeeds("tosa_reference_model", *files) else None


def evaluate_file(path, image):
    return evaluate(tosalint_opt(path, GENERIC).out, image)
