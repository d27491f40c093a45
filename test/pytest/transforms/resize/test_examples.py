"""The framework's input and output answer resize's questions, and check its result."""

import numpy as np
import pytest
from torch_mlir import ir

import tosalint as library
from exporter import assert_same, computed, export, noise, resize
from support import tosalint, write
from tosalint.transforms.resize import example

OLD, NEW = (1, 8, 8, 2), (1, 11, 11, 2)


def classifier(*paddings):
    def layers(net, x):
        for padding in paddings:
            x = net.conv(x, 3, 2, padding)
        return net.average(x, *x.dims[1:3])

    return layers


def flags(x, y):
    np.save("x.npy", x), np.save("y.npy", y)
    return "--input=0=x.npy", "--expect=0=y.npy"


def one_sided(net, x):
    return net.slice(net.tanh(x), 1, 0, x.dims[1] - 1)


@pytest.mark.parametrize(
    ("layers", "says"),
    [
        (classifier("same"), "the pads follow TensorFlow's SAME, as the example shows"),
        (classifier("symmetric"), "the pool is global, as the example shows"),
        (one_sided, "counts from the end, as x[:-1] and x[-1] do, as the example shows"),
        (lambda net, x: net.slice(x, 1, 0, 7), "keeps its indices"),
        (lambda net, x: net.concat([one_sided(net, x), net.slice(x, 1, 0, 7)], 1), "its indices"),
        (lambda net, x: net.tanh(x), "the new model gives the example's results"),
    ],
)
def test_the_readings_that_give_the_example_are_taken(layers, says):
    wanted = computed(export(layers, NEW), noise(NEW))
    done = resize(export(layers, OLD), NEW, *flags(noise(NEW), wanted))
    assert (done.status, says in done.err) == (0, True), done.err
    assert_same(computed(done.out, -noise(NEW)), computed(export(layers, NEW), -noise(NEW)))


@pytest.mark.parametrize("dims", [NEW, (3, 8, 8, 2), OLD])
def test_a_wrong_result_is_refused_even_without_a_question(dims):
    text, given = (
        export(lambda net, x: net.tanh(x), OLD),
        flags(noise(dims), np.tanh(noise(dims)) + 0.1),
    )
    done = resize(text, dims, *given)
    assert (done.status, "[value-mismatch]" in done.err) == (1, True)
    assert resize(text, dims, *given, "--atol=0.11").status == 0


def test_it_goes_on_asking_if_the_example_fits_several_readings():
    layers, zeros = classifier("same"), np.zeros(NEW, np.float32)
    given = flags(zeros, computed(export(layers, NEW), zeros))
    done = resize(export(layers, OLD), NEW, *given)
    assert (done.status, "an example that tells them apart" in done.err) == (1, True), done.err
    assert (
        resize(export(layers, OLD), NEW, *given, "--padding=same", "--pooling=global").status == 0
    )


def test_the_runs_are_bounded(monkeypatch):
    def layers(net, x):
        return net.concat([one_sided(net, x) for _ in range(60)], 1)

    runs, mismatch = [], example.Example.mismatch
    monkeypatch.setattr(
        example.Example, "mismatch", lambda *given: runs.append(1) or mismatch(*given)
    )
    module = ir.Module.parse(export(layers, OLD), ir.Context())
    report = library.resize(module, {0: NEW}, inputs=[noise(NEW)], expect=[np.zeros(3)])
    assert (report.ok, len(runs)) == (False, 48)


def test_python_takes_an_example_and_its_shapes():
    layers = classifier("same")
    module = ir.Module.parse(export(layers, OLD), ir.Context())
    wanted = computed(export(layers, NEW), noise(NEW))
    assert library.resize(module, {}, inputs=[noise(NEW)], expect={0: wanted}).ok
    assert_same(library.run(module, [noise(NEW)]).results[0], wanted)


@pytest.mark.parametrize(
    ("given", "says"),
    [
        (["--input=0=x.npy"], "no expected result"),
        (["--expect=0=y.npy"], "no input for argument 0"),
        (["--input=0=y.npy", "--expect=0=y.npy"], "its input has the shape [3]"),
        (["--input=0=x.npy", "--expect=1=y.npy"], "there is no result 1"),
    ],
)
def test_half_an_example_is_an_error(given, says):
    flags(noise(NEW), np.zeros(3))
    done = tosalint("resize", write(export(one_sided, OLD)), "--input-shape=0=1x11x11x2", *given)
    assert (done.status, says in done.err) == (2, True), done.err
