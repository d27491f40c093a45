"""Builds small models, simplifies them, and runs them before and after."""

import re

import numpy as np
from torch_mlir import ir
from torch_mlir.dialects import func

import tosalint
from support import tosalint as command
from support import write


def model(body, *arguments):
    """The text of a function. An argument is a type without `tensor<>`."""
    with ir.Context(), ir.Location.unknown():
        module = ir.Module.create()
        with ir.InsertionPoint(module.body):
            types = [ir.Type.parse(f"tensor<{text}>") for text in arguments]
            func.FuncOp.from_py_func(*types, name="main")(body)
        return str(module)


def noise(*dims, seed=0):
    return np.random.default_rng(seed).normal(size=dims).astype(np.float32)


def ops_of(text):
    return re.findall(r'= "?tosa\.(?!const)(\w+)', text)


def results_of(text, inputs):
    with ir.Context():
        report = tosalint.run(ir.Module.parse(text), inputs, seed=5)
    report.raise_for_errors()
    return report.results


def simplified(text, *flags, inputs=(), tolerance=0):
    """The ops that are left. The command and the function agree, and a second run finds nothing."""
    done = command("simplify", write(text), "-o", "simple.mlir", "--no-verify", *flags)
    assert done.status == 0, done.err
    again = command("simplify", "simple.mlir", "-o", "-", *flags)
    assert again.err == "there is nothing to simplify\n"
    with ir.Context():
        module = ir.Module.parse(text)
        report = tosalint.simplify(module, exact="--exact" in flags)
        assert (report.ok, report.notes) == (True, ()), report
        live = str(module)
    wanted = results_of(text, inputs)
    for changed in (again.out, live):
        for ours, theirs in zip(results_of(changed, inputs), wanted, strict=True):
            np.testing.assert_allclose(ours, theirs, tolerance, tolerance, strict=True)
    assert ops_of(live) == ops_of(again.out)
    return ops_of(live)
