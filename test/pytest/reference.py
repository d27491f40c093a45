"""Arm's reference model, as an oracle."""

import subprocess
from pathlib import Path

import numpy as np
import tosa_tools

from support import GENERIC, UNVERIFIED, tosalint_opt, write

_PROGRAMS = Path(tosa_tools.__path__[0], "bin")


def _succeeds(program, *arguments):
    return subprocess.run([_PROGRAMS / program, *arguments], capture_output=True).returncode == 0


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
