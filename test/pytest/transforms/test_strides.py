"""`tosalint fix`, against what a framework computes, by Arm's reference model."""

import itertools
import random
from pathlib import Path

import numpy as np
import pytest

import reference
from support import (
    function,
    needs_git,
    pool,
    pooled,
    process,
    tensor,
    tosalint,
    tosalint_opt,
    write,
)


def floor_mode(op, image, weight, kernel, stride, dilation, pad):
    """One channel. Windows that do not fit are dropped, and padding counts for nothing."""
    axes = zip(image.shape, kernel, stride, dilation, pad[::2], pad[1::2], strict=True)
    starts = [range(-p, n + q - (k - 1) * d, s) for n, k, s, d, p, q in axes]
    output = np.zeros([len(along) for along in starts], np.float32)
    for index in np.ndindex(*output.shape):
        read = []
        for tap in np.ndindex(*kernel):
            at = tuple(starts[a][index[a]] + tap[a] * dilation[a] for a in range(len(kernel)))
            if all(0 <= i < n for i, n in zip(at, image.shape, strict=True)):
                read.append(image[at] * (weight[tap] if "conv" in op else 1))
        output[index] = {"max": max, "avg": np.mean}.get(op[:3], sum)(read)
    return output


def window_module(op, image, weight, lists, result):
    operands, types, lines = ["%x"], [tensor([1, *image.shape, 1])], []

    def constant(name, values, written, maker="const", result=None):
        operands.append(f"%{name}")
        types.append(result or written)
        dense = f"<{{values = dense<{values}> : {written}}}>"
        lines.append(f'%{name} = "tosa.{maker}"() {dense} : () -> {types[-1]}')

    if "conv" in op:
        filters = weight[..., None, None] if "depthwise" in op else weight[None, ..., None]
        constant("w", filters.tolist(), tensor(filters.shape))
    for name in {"max": [], "avg": "ab"}.get(op[:3], "abc"):
        constant(name, 0.0, tensor([1]))
    attributes = [] if "max" in op else ["acc_type = f32"]
    for name, values in lists.items():
        if "adaptive" in op:
            constant(
                name,
                values,
                tensor([len(values)], "index"),
                "const_shape",
                f"!tosa.shape<{len(values)}>",
            )
        else:
            attributes.append(f"{name} = array<i64: {', '.join(map(str, values))}>")
    call = f"tosa.{op} {', '.join(operands)} {{{', '.join(attributes)}}} : ({', '.join(types)})"
    return function(f"%x: {types[0]}", *lines, f"%y = {call} -> {result}", returns=f"%y : {result}")


POOLS = [
    "".join(name) for name in itertools.product(["max_pool2d", "avg_pool2d"], ["", "_adaptive"])
]


@pytest.mark.parametrize("op", ["conv2d", "conv3d", "depthwise_conv2d", *POOLS])
def test_the_repair_computes_floor_mode(op, seeds):
    repaired = 0
    for seed in seeds(6):
        rng, rank = random.Random(f"{op}{seed}"), 3 if op == "conv3d" else 2
        kernel, stride = ([rng.randint(low, 3) for _ in range(rank)] for low in (1, 2))
        dilation = [rng.randint(1, 2) if "conv" in op else 1 for _ in range(rank)]
        pad = [rng.randrange(size) for size in kernel for _ in range(2)]
        numbers = np.random.default_rng(seed)
        image = numbers.standard_normal([rng.randint(5, 9) for _ in range(rank)], np.float32)
        weight = numbers.integers(-3, 4, kernel).astype(float)
        wanted = floor_mode(op, image, weight, kernel, stride, dilation, pad)[None, ..., None]
        lists = {"kernel": kernel, "stride": stride, "pad": pad}
        lists = {"pad": pad, "stride": stride, "dilation": dilation} if "conv" in op else lists
        source = write(window_module(op, image, weight, lists, tensor(wanted.shape)))

        done = tosalint("fix", source, "-o", "fixed.mlir")
        assert done.status == 0, done.err
        repaired += "fixed 1 op" in done.err
        got = reference.evaluate_file("fixed.mlir", image[None, ..., None])
        np.testing.assert_allclose(got, wanted, atol=1e-4)
        assert tosalint_opt(source, "--tosalint-fix-strides") == tosalint_opt("fixed.mlir")
        assert tosalint("fix", "fixed.mlir", "--diff").out == ""
    assert repaired


ODD, OPEN = "tensor<1x7x7x1xf32>", "tensor<1x?x?x1xf32>"


@pytest.mark.parametrize("declared_on_the_pool", [True, False])
def test_a_ceil_mode_result_is_not_guessed_at(declared_on_the_pool):
    ceil = "tensor<1x4x4x1xf32>"
    between = ceil if declared_on_the_pool else OPEN
    lines = [pool("%x", "%y", types=(ODD, between)), f"%z = tosa.abs %y : ({between}) -> {ceil}"]
    text = function(f"%x: {ODD}", *lines, pool("%x", "%other", types=(ODD, OPEN)))
    done = tosalint("fix", write(text), "--in-place")
    assert done.status == 1
    assert "fixed 1 op; 1 error could not be fixed" in done.err
    assert lines[0] in Path("model.mlir").read_text()


@pytest.mark.parametrize(("other", "fixed"), [("1x4x4x2", 0), ("1x3x3x5", 1)])
def test_a_later_error_stops_a_repair_only_if_rounding_could_explain_it(other, fixed):
    image, open, other = "tensor<1x7x7x2xf32>", "tensor<?x?x?x?xf32>", f"tensor<{other}xf32>"
    lines = [
        pool("%x", "%y", types=(image, open)),
        f"%z = tosa.add %y, %o : ({open}, {other}) -> {open}",
    ]
    done = tosalint("fix", write(function(f"%x: {image}, %o: {other}", *lines)), "--diff")
    assert (done.status, f"would fix {fixed} op" in done.err) == (1, True)


@pytest.mark.parametrize(("sizes", "status"), [((7, 9), 0), ((7, 8), 1)])
def test_a_callee_is_repaired_only_if_that_serves_every_call(sizes, status):
    text = function(f"%x: {OPEN}", pool("%x", "%y"), name="callee").replace(
        "func @", "func private @"
    )
    for size in sizes:
        image = tensor([1, size, size, 1])
        lines = [
            f"%open = tensor.cast %x : {image} to {OPEN}",
            f"call @callee(%open) : ({OPEN}) -> ()",
        ]
        text += function(f"%x: {image}", *lines, name=f"caller{size}")
    assert tosalint("fix", write(text), "--in-place").status == status
    assert (Path("model.mlir").read_text() == text) == bool(status)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
def test_all_else_in_the_file_stays(encoding):
    text = f"// größe\n!image = {ODD}\n!type = (!image) -> {OPEN}\n" + function(
        "%x: !image",
        "%y = // the pool\n  tosa.max_pool2d %x kernel([2, 2]) stride([2, 2]) pad([0, 0, 0, 0])"
        ' : !type loc("stem")',
    ).replace("\n", "\r\n")
    text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    assert tosalint("fix", write(text.encode(encoding)), "--in-place").status == 0
    after = Path("model.mlir").read_bytes()
    assert after.startswith(text.partition("%y")[0].encode(encoding))
    assert after.decode(encoding).count(' loc("stem")\r\n') == 4
    assert "tosa.const_shape values(dense<[1, 6, 6, 1]>" in after.decode(encoding)


@needs_git
def test_the_diff_applies():
    source = write(pooled(7).rstrip())
    tosalint("fix", source, "-o", "fixed.mlir")
    patch = tosalint("fix", source, "--diff").out
    assert source.read_text() == pooled(7).rstrip()
    assert process("git", "apply", "-p0", text=patch).status == 0
    assert source.read_text() == Path("fixed.mlir").read_text()


def marked(text):
    return text.replace(" {\n", ' attributes {tf.entry_function = {inputs = "x"}} {\n', 1)


def window(op, size, kernel, stride, pad, extra=""):
    """A module with an open result and weights of 1, and an input for it."""
    image = np.arange(size * size, dtype=np.float32).reshape(size, size) % 7
    lists = {"pad": [pad] * 4, "stride": [stride] * 2}
    lists |= {"dilation": [1, 1]} if "conv" in op else {"kernel": [kernel] * 2}
    text = window_module(op, image, np.ones((kernel, kernel)), lists, OPEN)
    return text.replace("pad = ", f"{extra}pad = "), image


def assert_pads(op, image, kernel, stride, before, after):
    lists = [kernel] * 2, [stride] * 2, [1, 1], [before, after] * 2
    wanted = floor_mode(op, image, np.ones(lists[0]), *lists)[None, ..., None]
    shape = f"--input-shape=0=1x{len(image)}x{len(image)}x1"
    assert tosalint("specialize", "fixed.mlir", shape, "-o", "static.mlir").status == 0
    got = reference.evaluate_file("static.mlir", image[None, ..., None])
    np.testing.assert_allclose(got, wanted, 1e-5)


@pytest.mark.parametrize(
    ("op", "size", "kernel", "stride", "pad", "says", "pads"),
    [
        ("max_pool2d", 5, 2, 2, 0, "ceil_mode = true", (0, 1)),
        ("avg_pool2d", 6, 3, 2, 1, "onnx.ceil_mode = 1 : si64", (1, 2)),
        ("avg_pool2d", 5, 2, 2, 1, "ceil_mode = true", (1, 0)),  # no window of padding alone
        ("max_pool2d", 5, 2, 2, 0, "ceil_mode = false", (0, 0)),
        ("conv2d", 6, 3, 2, 0, 'auto_pad = "SAME_UPPER"', (0, 1)),
        ("depthwise_conv2d", 6, 3, 2, 0, 'auto_pad = "SAME_LOWER"', (1, 0)),
        ("conv2d", 6, 1, 2, 0, 'padding = "SAME"', (0, 0)),
        ("conv2d", 6, 3, 2, 1, 'padding = "EXPLICIT"', (1, 1)),
    ],
)
def test_what_an_op_says_of_its_rounding_holds(op, size, kernel, stride, pad, says, pads):
    text, image = window(op, size, kernel, stride, pad, f"{says}, ")
    done = tosalint("fix", write(marked(text)), "-o", "fixed.mlir")
    assert done.status == 0, done.err
    assert_pads(op, image, kernel, stride, *pads)


def test_an_unknown_way_of_padding_is_left_alone():
    text, _ = window("conv2d", 6, 3, 2, 0, 'auto_pad = "CAUSAL", ')
    done = tosalint("fix", write(text), "--diff")
    assert (done.status, done.out) == (1, "")


@pytest.mark.parametrize(
    ("op", "size", "kernel", "pad", "same"),
    [("conv2d", 6, 3, 1, (0, 1)), ("conv2d", 8, 7, 3, (2, 3)), ("avg_pool2d", 5, 2, 0, (0, 1))],
)
def test_tensorflows_dynamic_pads_are_asked_about(op, size, kernel, pad, same):
    text, image = window(op, size, kernel, 2, pad)
    source = write(marked(text))
    done = tosalint("fix", source, "-o", "fixed.mlir")
    assert (done.status, Path("fixed.mlir").exists()) == (1, False)
    assert "--padding=same or --padding=fixed" in done.err
    assert "--padding=same" in tosalint_opt(source, "--tosalint-fix-strides").err
    help = tosalint("check", source).out.partition("help: ")[2]
    assert ("--padding=same" in help, "--padding=fixed" in help) == (True, True)
    assert "floor mode" in tosalint("check", write(text, "unmarked.mlir")).out
    for word, pads in (("same", same), ("fixed", (pad, pad))):
        assert tosalint("fix", source, f"--padding={word}", "-o", "fixed.mlir").status == 0
        assert_pads(op, image, kernel, 2, *pads)
        passed = tosalint_opt(source, f"--tosalint-fix-strides=padding={word}")
        assert passed.out == tosalint_opt("fixed.mlir").out


@pytest.mark.parametrize("command", ["check", "specialize"])
def test_a_command_that_asks_about_an_old_model_takes_the_answer(command):
    image = "tensor<1x?x?x1xf32>"
    lists = "kernel = [2, 2], stride = [2, 2], pad = [0, 0, 0, 0]"
    pooling = f'%y = "tosa.max_pool2d"(%x) {{{lists}}} : ({image}) -> {image}'
    head = f"func.func @main(%x: {image}) -> {image} attributes {{tf.entry_function = {{}}}}"
    source = write(f"{head} {{\n{pooling}\nreturn %y : {image}\n}}")
    asked = [command, source, "--input-shape=0=1x5x5x1"]
    done = tosalint(*asked)
    assert (done.status, "--padding=same or" in done.out + done.err) == (1, True)
    for word, size in (("same", "1x3x3x1"), ("fixed", "1x2x2x1")):
        done = tosalint(*asked, f"--padding={word}")
        assert (done.status, size in done.out) == (0, command == "specialize")


def test_pads_that_are_not_those_of_same_need_no_question():
    text, image = window("conv2d", 6, 3, 2, 0)
    for flags in ([], ["--padding=same"]):
        assert tosalint("fix", write(marked(text)), *flags, "-o", "fixed.mlir").status == 0
        assert_pads("conv2d", image, 3, 2, 0, 0)
