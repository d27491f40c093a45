"""What upstream's verifier refuses gets a diagnostic, and some faults are errors until waived."""

import random
import re

import pytest

from single_ops import OPS, single_op
from support import SPLIT, codes, const_shape, diagnostics, function, process, tosalint, write

HALF, QUARTER = (f"!quant.uniform<i8:f32, {scale}>" for scale in (0.5, 0.25))
ELEMENTS = ["i1", "i8", "si8", "i32", "index", "f16", "f32", HALF, "!quant.uniform<i2:f32, 0.5>"]
BLOCKS = "!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f8E4M3FN"


def refusals(texts):
    done = process("torch-mlir-opt", "--split-input-file", text=SPLIT.join(texts))
    assert done.status in (0, 1), done.err[-2000:]
    found = re.findall(r"(?m)^<stdin>:(\d+):\d+: error: (.*)", done.err)
    return {owners(texts)[int(line) - 1]: message for line, message in found}


def owners(texts):
    return [n for n, text in enumerate(texts) for _ in range(text.count("\n") + 1)]


def changed(written, rng):
    if not written.startswith("tensor"):
        return written
    *dims, element = written[len("tensor<") : -1].split("x")
    axis = rng.randrange(len(dims))
    resized = [[*dims[:axis], size, *dims[axis + 1 :]] for size in "??013"]
    if rng.random() < 0.3:
        element = rng.choice(ELEMENTS)
    else:
        dims = rng.choice([[], ["*"], ["1", *dims], *resized])
    return f"tensor<{'x'.join([*dims, element])}>"


def mutant(text, rng):
    """One operand or result gets another type, and a chosen constant becomes an argument."""
    _, *constants, op, _, _ = text.splitlines()
    head, *sides = re.fullmatch(r"(.*) : \((.*)\) -> \((.*)\)", op).groups()
    operands, results = (side.split(", ") for side in sides)
    n = rng.randrange(len(operands) + 1)
    side, index = (operands, n) if n < len(operands) else (results, 0)
    side[index] = changed(side[index], rng)
    kept = {line.split()[0]: line for line in constants if not line.startswith(f"%v{n} ")}
    arguments = [f"%v{k}: {found}" for k, found in enumerate(operands) if f"%v{k}" not in kept]
    line = f"{head} : ({', '.join(operands)}) -> ({', '.join(results)})"
    return function(", ".join(arguments), *kept.values(), line)


def test_one_change_to_a_valid_op():
    rng, pairs = random.Random(1), [("f32", "f32"), ("i8", "i32"), ("i1", "i1"), ("f32", "i32")]
    originals = [single_op(name, *pair) for name in OPS for pair in pairs]
    refused = refusals(originals)
    valid = [text for n, text in enumerate(originals) if n not in refused]
    texts = list(dict.fromkeys(mutant(text, rng) for text in valid for _ in range(5)))
    refused, by_line = refusals(texts), owners(texts)
    ours = [
        found for found in diagnostics(SPLIT.join(texts)) if found["code"] != "unspecified-type"
    ]
    reported = {by_line[found["line"] - 1] for found in ours}
    blamed = {by_line[found["line"] - 1] for found in ours if found["code"] == "upstream-rejects"}
    assert len(refused) > 200
    assert [(texts[n], why) for n, why in refused.items() if n not in reported] == []
    assert [texts[n] for n in blamed - refused.keys()] == []


def block_constant(scales="{2.0, 4.0}", values="1.0 : f8E4M3FN", result=""):
    listed = f"tensor<2x32x{BLOCKS}{', ' * bool(scales)}{scales}>>"
    attribute = f"<{{values = dense<{listed} : {values}>}}>"
    return function("", f'%k = "tosa.const"() {attribute} : () -> tensor<2x32x{BLOCKS}{result}>>')


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"scales": ""}, "lists 0 scales, but needs 2"),
        ({"scales": "{1.0, 1.0, 1.0}"}, "lists 3 scales, but needs 2"),
        ({"scales": "{1.0, -2.0}"}, "cannot be negative"),
        ({"scales": "{1.0, 2.0 : f16}"}, "needs an f8E8M0FNU"),
        ({"values": "1.0"}, "a value has no type"),
        ({"values": "1.0 : bf16"}, "has the type bf16"),
        ({"result": ", {2.0, 4.0}"}, "lists block scales"),
    ],
)
def test_a_malformed_block_scaled_constant(change, cause):
    assert codes(block_constant()) == []
    (found,) = diagnostics(block_constant(**change))
    assert (found["severity"], cause in found["message"]) == ("error", True)


def applied(value, shift="i8", result=None):
    types = f"({value}, i32, {shift}) -> {result or value}"
    line = f"%y = tosa.apply_scale %x, %m, %s {{rounding_mode = SINGLE_ROUND}} : {types}"
    return function(f"%x: {value}, %m: i32, %s: {shift}", line)


def block_reshape(rows):
    types = f"(tensor<6xf32>, !tosa.shape<2>) -> tensor<{rows}x2xf32>"
    size = "{block_size = #tosa.block_size<BLOCK_SIZE_1>}"
    line = f"%y = tosa.reshape_block_scaled %x, %s {size} : {types}"
    return function("%x: tensor<6xf32>", const_shape("%s", [-1, 2]), line)


def upsampled(kernel):
    image, weight, one = "tensor<1x2x2x1xf32>", f"tensor<1x{kernel}x3x1xf32>", "tensor<1xf32>"
    window = "acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>"
    types = f"({image}, {weight}, {one}, {one}, {one}) -> tensor<1x4x4x1xf32>"
    line = f"%y = tosa.transpose_conv2d %x, %w, %z, %z, %z {{{window}}} : {types}"
    return function(f"%x: {image}, %w: {weight}, %z: {one}", line)


OPEN_CONSTANT = '%k = "tosa.const"() <{values = dense<1> : tensor<2xi8>}> : () -> tensor<*xi8>'
NO_PERMS = "%y = tosa.transpose %x {perms = array<i32>} : (tensor<i8>) -> tensor<i8>"
LOOKUP = "%y = tosa.table %x, %t : (tensor<?xi8>, tensor<256xi8>) -> tensor<2xi8>"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (applied("i32"), []),
        (applied("vector<4xi32>"), []),
        (applied("vector<4xf16>"), ["element-type"]),
        (applied("i32", shift="i32"), ["element-type"]),
        (applied("i32", result="tensor<4xi32>"), ["malformed-op"]),
        (upsampled(3), []),
        (upsampled("?"), ["upstream-rejects"]),
        (block_reshape("?"), []),
        (block_reshape(3), ["upstream-rejects"]),
        (function("", OPEN_CONSTANT), ["upstream-rejects"]),
        (function("%x: tensor<i8>", NO_PERMS), ["rank-mismatch"]),
        (function("%x: tensor<?xi8>, %t: tensor<256xi8>", LOOKUP), ["upstream-rejects"]),
    ],
)
def test_rare_forms(text, wanted):
    assert codes(text) == wanted


def requantized(name, source, result):
    text = single_op(name, source, "i32")
    head, _, tail = text.rpartition(source)
    return head + result + tail


@pytest.mark.parametrize(
    "name", ["abs", "identity", "concat", "gather", "scatter", "select", "slice"]
)
def test_only_a_rescale_changes_a_scale(name):
    assert "scale-change" not in codes(requantized(name, HALF, HALF))
    assert codes(requantized(name, HALF, QUARTER)) == ["scale-change"]


@pytest.mark.parametrize(("kept", "wanted"), [("0.25", []), ("0.125", ["scale-change"])])
def test_a_slice_keeps_some_scales_of_an_axis(kept, wanted):
    source, result = (f"!quant.uniform<i8:f32:0, {{{scales}}}>" for scales in ("0.25, 0.5", kept))
    assert codes(requantized("slice", source, result)) == wanted


OPEN = "tensor<?xi8>"
SCALED = f"(tensor<2x{HALF}>) -> tensor<2x{QUARTER}>"


@pytest.mark.parametrize(
    ("source", "line", "code", "wider"),
    [
        (OPEN, f'%y = "tosa.relu"(%x) : ({OPEN}) -> {OPEN}', "no-such-op", "unknown-op"),
        (OPEN, f"%y = tosa.relu %x : ({OPEN}) -> {OPEN}", "no-such-op", "unknown-op"),
        (OPEN, f"call @main(%x) : ({OPEN}) -> ()", "analysis-limit", "analysis-limit"),
        (
            f"tensor<2x{HALF}>",
            f"%y = tosa.reverse %x {{axis = 0 : i32}} : {SCALED}",
            "scale-change",
            "upstream-rejects",
        ),
    ],
)
def test_an_error_until_it_is_waived(source, line, code, wider):
    text = function(f"%x: {source}", line)
    assert (codes(text), tosalint("check", write(text)).status) == ([code], 1)
    for name in (code, wider):
        assert codes(text, f"--ignore={name}") == []
        waived = f"{line} // tosalint: ignore[{name}]"
        assert codes(function(f"%x: {source}", waived)) == []
        assert codes(function(f"%x: {source}", waived, line.replace("%y", "%z"))) == [code]


@pytest.mark.parametrize(("depth", "wanted"), [(2, []), (9, ["analysis-limit"])])
def test_a_nest_of_loops_that_is_too_deep_to_follow(depth, wanted):
    lines = [f"%v0 = tensor.cast %x : tensor<4xi8> to {OPEN}"]
    for n in range(depth):
        carried = f"iter_args(%v{n + 1} = %v{n}) -> ({OPEN})"
        lines.append(f"%r{n} = scf.for %i{n} = %n to %n step %n {carried} {{")
    lines += [f"scf.yield %v{n + 1} : {OPEN} }}" for n in reversed(range(depth))]
    assert codes(function("%x: tensor<4xi8>, %n: index", *lines)) == wanted


@pytest.mark.parametrize(
    ("result", "wanted"), [(HALF, []), (QUARTER, ["scale-change"]), ("i8", ["upstream-rejects"])]
)
def test_a_scale_stays_across_regions_and_variables(result, wanted):
    given, taken = f"tensor<2x{HALF}>", f"tensor<2x{result}>"
    branch = f"{{ tosa.yield %x : {given} }}"
    line = f"%y = tosa.cond_if %c : tensor<i1> -> ({taken}) {branch} else {branch}"
    assert codes(function(f"%c: tensor<i1>, %x: {given}", line)) == wanted
    read = function("", f"%y = tosa.variable_read @v : {taken}")
    assert codes(f"tosa.variable @v : {given}\n{read}") == wanted
