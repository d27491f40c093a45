"""Programs that export to the same graph: resize asks, and each answer gives its program."""

import re

import numpy as np
import pytest
from torch_mlir import ir

import tosalint as library
from exporter import array, assert_same, computed, export, noise, resize, window_pads
from support import normal_form, tosalint_opt, write
from tosalint.transforms.resize import size_change


def image(size):
    return 1, size, size, 2


def folded_pad(before, after):
    """A padding layer that the converter has folded into a convolution of stride 2."""

    def layers(net, x):
        steps, spare = divmod(x.dims[1] + before + after - 3, 2)
        for axis in (1, 2) if spare > after else ():
            x = net.slice(x, axis, 0, x.dims[axis] - 1)
        operands = [x, net.weight(2, 3, 3, 2), net.weight(2), net.zero(), net.zero()]
        lists = array("pad", [before, max(after - spare, 0)] * 2), array("stride", [2, 2])
        rest = array("dilation", [1, 1]), "acc_type = f32"
        return net.op("conv2d", operands, image(steps + 1), *lists, *rest)

    return layers


def pad_op(amounts):
    def layers(net, x):
        for axis in (1, 2):
            x = net.pad(x, axis, *amounts(x.dims[axis]))
        return net.conv(x, 3, 2, "valid")

    return layers


def weighted(factor):
    def layers(net, x):
        weight = np.array([[[0.3, 0.8], [0.5, -0.7]]]) * factor(x.dims[1])
        return net.matmul(net.reduce(x, 1), net.const(weight))

    return layers


def stepped_up(size):
    return lambda net, x: net.interpolate(y := net.pool(x, 3, 3), [size(x, y)] * 2)


TWINS = {  # the old and the new shape, flags for other questions, and the program of each answer
    "rounding": (
        *(image(9), image(10), []),
        {
            "--pooling=floor": lambda net, x: net.pool(x, 3, 2, "valid"),
            "--pooling=ceil": lambda net, x: net.op(
                "max_pool2d",
                [x],
                image(x.dims[1] // 2),
                array("kernel", [3, 3]),
                array("pad", [0, 1 - x.dims[1] % 2] * 2),
                array("stride", [2, 2]),
            ),
        },
    ),
    "folded pads": (
        *(image(8), image(9), []),
        {
            "--padding=same": lambda net, x: net.conv(x, 3, 2, "same"),
            "--padding=fixed": folded_pad(0, 1),
        },
    ),
    "a pad op before a window": (
        *(image(8), image(9), []),
        {
            "--padding=fixed": pad_op(lambda size: (0, 1)),
            "--padding=same": pad_op(lambda size: window_pads(size, 3, 2, "same")[:2]),
        },
    ),
    "a whole pool": (
        *(image(4), image(5), ["--padding=symmetric", "--pooling=floor"]),
        {
            "--pooling=global": lambda net, x: net.average(x, *x.dims[1:3]),
            "--pooling=fixed": lambda net, x: net.average(x, 4, 4),
        },
    ),
    "an adaptive pool": (
        *(image(8), image(12), []),
        {
            "--pooling=fixed": lambda net, x: net.average(x, 4, 4),
            "--pooling=adaptive": lambda net, x: net.average(x, *[x.dims[1] // 2] * 2),
        },
    ),
    "a sum before weights": (
        *((1, 4, 2), (1, 7, 2), []),
        {"--assume=sum": weighted(lambda rows: 1), "--assume=mean": weighted(lambda n: 4 / n)},
    ),
    "a resize": (
        *(image(9), image(13), ["--padding=symmetric", "--pooling=floor"]),
        {
            "--assume=factor": stepped_up(lambda x, y: 3 * y.dims[1]),
            "--assume=output-size": stepped_up(lambda x, y: 9),
            "--assume=input-size": stepped_up(lambda x, y: x.dims[1]),
        },
    ),
    "a pad": (
        *((1, 10), (1, 12), []),
        {
            "--assume=amounts": lambda net, x: net.pad(x, 1, 6, 0),
            "--assume=length": lambda net, x: net.pad(x, 1, 16 - x.dims[1], 0),
        },
    ),
    "a slice of a shorter dim": (
        *((1, 8), (1, 5), []),
        {
            "--assume=margins": lambda net, x: net.tanh(net.slice(x, 1, 0, x.dims[1] - 1)),
            "--assume=indices": lambda net, x: net.tanh(net.slice(x, 1, 0, min(x.dims[1], 7))),
        },
    ),
    "the last row": (
        *((1, 8), (1, 12), []),
        {
            "--assume=margins": lambda net, x: net.slice(x, 1, x.dims[1] - 1, 1),
            "--assume=indices": lambda net, x: net.slice(x, 1, 7, 1),
        },
    ),
    "blocks": (
        *((1, 8), (1, 16), []),
        {
            "--assume=block-size": lambda net, x: net.reshape(x, 1, x.dims[1] // 2, 2),
            "--assume=block-count": lambda net, x: net.reshape(x, 1, 4, x.dims[1] // 4),
        },
    ),
}


def assert_computes(done, layers, dims):
    assert done.status == 0, done.err
    assert_same(computed(done.out, noise(dims)), computed(export(layers, dims), noise(dims)))


def offered(done):
    assert done.status == 1
    return re.findall(r"^  (--\S+): ", done.err, re.MULTILINE)


@pytest.mark.parametrize(("old", "new", "flags", "programs"), TWINS.values(), ids=TWINS)
def test_it_asks_and_each_answer_gives_its_program(old, new, flags, programs):
    (graph,) = {normal_form(export(layers, old)) for layers in programs.values()}
    assert offered(resize(graph, new, *flags)) == list(programs)
    for flag, layers in programs.items():
        assert_computes(resize(graph, new, *flags, flag), layers, new)
    usual = resize(graph, new, *flags, "--assume=usual")
    assert usual.out == resize(graph, new, *flags, next(iter(programs))).out
    assert "note: assumed that" in usual.err


def test_a_quantized_sum_keeps_its_scale():
    def layers(net, x):
        return net.rescale(net.reduce(net.rescale(x, 1, "i32"), 1), 0.25, "i8")

    graph, values = export(layers, (1, 4), "i8"), np.full((1, 8), 20, np.int8)
    assert offered(resize(graph, (1, 8))) == ["--assume=mean", "--assume=sum"]
    assert computed(resize(graph, (1, 8), "--assume=sum").out, values).item() == 40
    assert computed(resize(graph, (1, 8), "--assume=mean").out, values).item() == 20


def test_tensorflow_may_pad_only_the_start():
    mark = " attributes {tf.entry_function = {}} {\n"
    graph = export(folded_pad(1, 0), image(8)).replace(" {\n", mark, 1)
    assert offered(resize(graph, image(9))) == ["--padding=symmetric", "--padding=fixed"]
    assert_computes(resize(graph, image(9), "--padding=fixed"), folded_pad(1, 0), image(9))


def test_one_run_lists_every_question_and_those_that_an_answer_would_raise():
    def layers(net, x):
        return net.pad(net.average(net.slice(x, 1, 1, 4), 4, 4), 3, 0, 2)

    flags = offered(resize(export(layers, (1, 5, 4, 2)), (1, 6, 5, 3)))
    assert set(flags) == {
        *("--assume=margins", "--assume=indices", "--assume=amounts", "--assume=length"),
        *("--pooling=global", "--pooling=fixed", "--pooling=floor", "--pooling=ceil"),
        *("--padding=symmetric", "--padding=same"),
    }


def test_it_asks_nothing_if_all_readings_agree_or_only_one_works():
    def same(net, x):
        return net.conv(x, 3, 2, "same")

    def filled(net, x):
        return net.matmul(net.pad(x, 2, 0, 16 - x.dims[2]), net.weight(1, 16, 2))

    assert_computes(resize(export(same, image(8)), image(12)), same, image(12))
    done = resize(export(filled, (1, 1, 10)), (1, 1, 12))
    assert_computes(done, filled, (1, 1, 12))
    assert "fixed length, as no other reading works" in done.err


def test_a_rare_reading_does_not_excuse_a_wrong_size():
    def layers(net, x):
        return net.matmul(net.reshape(net.average(x, 4, 4), 1, 1, 8), net.weight(1, 8, 3))

    done = resize(export(layers, image(8)), image(16))
    assert (done.status, "say --pooling=adaptive" in done.err) == (1, True), done.err


def test_a_reading_that_works_at_only_one_op_is_answered_by_its_line():
    def layers(net, x):
        steps = net.binary("sub", net.slice(x, 1, 1, x.dims[1] - 1), net.reduce(x, 1, name="max"))
        joined = net.concat([net.slice(x, 1, 0, 1), steps], 1)
        return net.slice(net.binary("add", x, joined), 1, 0, 7)

    graph = export(layers, (1, 8))
    line = len(graph.splitlines()) - 2
    assert offered(resize(graph, (1, 12))) == ["--assume=margins", f"--assume=indices@{line}"]
    assert_computes(resize(graph, (1, 12), f"--assume=indices@{line}"), layers, (1, 12))


def test_the_runs_through_a_model_do_not_grow_with_its_questions(monkeypatch):
    def runs(count):
        def layers(net, x):
            for _ in range(count):
                x = net.binary("add", x, net.pad(net.slice(x, 1, 1, 7), 1, 0, 1))
            return x

        calls.clear()
        resize(export(layers, (1, 8)), (1, 12))
        return len(calls)

    calls, traced = [], size_change.traced
    monkeypatch.setattr(size_change, "traced", lambda *given: calls.append(1) or traced(*given))
    assert 0 < runs(30) == runs(90)


def test_python_and_the_pipeline_take_answers_too():
    graph = export(lambda net, x: net.pad(x, 1, 0, 6), (1, 10))
    wanted = normal_form(resize(graph, (1, 12), "--assume=length").out)
    with ir.Context():
        module = ir.Module.parse(graph)
        assert not library.resize(module, {0: (1, 12)}).ok
        assert library.resize(module, {0: (1, 12)}, assume="length").ok
        assert str(module) == wanted
    piped = tosalint_opt(write(graph), "--tosalint-resize=input-shape=0=1x12 assume=length")
    assert normal_form(piped.out) == wanted
