"""Random graphs, against Arm's reference model and upstream MLIR. `--scale=N` runs them longer."""

import re

import numpy as np
import pytest
from torch_mlir import ir, passmanager

import reference
import tosalint
from graphs import Graph
from support import INFER, normal_form, tosalint_opt, write


def shapes(module):
    """The dims of each computed tensor, in the order of `Graph.computed`; None is unknown."""
    found = []

    def visit(op):
        if op.name.startswith("tosa.") and op.name != "tosa.const":
            tensors = (r.type for r in op.results if isinstance(r.type, ir.ShapedType))
            found.extend(tosalint.Shaped.from_type(written).dims for written in tensors)
        return ir.WalkResult.ADVANCE

    module.operation.walk(visit, ir.WalkOrder.PRE_ORDER)
    return found


def says_no_more(vague, precise):
    if vague is None or precise is None:
        return vague is None
    return len(vague) == len(precise) and all(
        v in (None, p) for v, p in zip(vague, precise, strict=True)
    )


def test_verdict_is_the_reference_models(seeds):
    verdicts = []
    for seed in seeds(20):
        valid = Graph(seed, steps=3)
        for graph in (valid, valid.broken(), valid.broken()):
            image = np.zeros(graph.argument.dims, np.float32)
            accepted = reference.evaluate(graph.text(), image) is not None
            done = tosalint_opt(write(graph.text()), "--tosalint-verify")
            # The reference model checks a reduction's result only on the reduced axis.
            if not re.search(r"'tosa.reduce_\w+' op dim \d of output", done.err):
                assert (done.status == 0) == accepted, f"seed {seed}\n{graph.text()}\n{done.err}"
            assert accepted or graph is not valid
            verdicts.append(accepted)
    assert verdicts.count(False) > len(verdicts) / 3


@pytest.mark.parametrize("argument_chance", [0, 0.5])
def test_inference_is_sound_precise_and_final(seeds, argument_chance):
    compared = 0
    for seed in seeds(60):
        graph = Graph(seed)
        text = graph.forgetting(argument_chance).text()
        first = tosalint_opt(write(text), INFER, "--syntax=dictionary")
        assert first.status == 0, f"seed {seed}\n{text}\n{first.err}"
        assert tosalint_opt(write(first.out), INFER).out == first.out, f"seed {seed}"
        try:
            normal_form(text)
        except ir.MLIRError:
            continue  # upstream refuses some dynamic forms, such as a per-channel rescale
        with ir.Context():
            ours, theirs = shapes(ir.Module.parse(first.out)), ir.Module.parse(text)
            true = [tuple(value.dims) for value in graph.computed()]
            assert all(map(says_no_more, ours, true)), f"seed {seed}"
            assert argument_chance or ours == true, f"seed {seed}"
            upstream = passmanager.PassManager.parse("builtin.module(func.func(tosa-infer-shapes))")
            upstream.enable_verifier(False)
            upstream.run(theirs.operation)
            assert all(map(says_no_more, shapes(theirs), ours)), f"seed {seed}\n{text}"
            compared += 1
    assert compared > len(seeds(60)) / 2


def test_specializing_gives_back_the_static_graph(seeds):
    for seed in seeds(60):
        graph = Graph(seed)
        shape = "x".join(map(str, graph.argument.dims))
        flag = f"--tosalint-specialize=input-shape=0={shape}"
        done = tosalint_opt(write(graph.forgetting(0.7).text()), flag)
        assert (done.status, done.err) == (0, ""), f"seed {seed}"
        with ir.Context():
            assert shapes(ir.Module.parse(done.out)) == [tuple(v.dims) for v in graph.computed()]
        assert "tensor.cast" not in done.out
        assert "tosa.dim" not in done.out
