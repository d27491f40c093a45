"""A signature infers, verifies and feeds `sizes`."""

import json
import re

import pytest

from support import INFER, diagnostics, function, tensor, tosalint, tosalint_opt, write
from tosalint.plugin import signature

SHUFFLE = "[N, H, W, C * r * r] -> [N, H * r, W * r, C]"
NORM = "[..., C], [C] -> [..., C]"
UNRANKED = "tensor<*xf32>"


def settings(text, name="acme.op"):
    write(f"[signatures]\n{json.dumps(name)} = {json.dumps(text)}\n", "tosalint.toml")


def spelled(shape):
    return UNRANKED if shape is None else shape if isinstance(shape, str) else tensor(shape)


def model(operands, results=(None,), attributes="", form='"acme.op"({}) {}'):
    names = [f"%x{n}" for n in range(len(operands))]
    inputs, outputs = ([spelled(shape) for shape in side] for side in (operands, results))
    head = form.format(", ".join(names), attributes)
    line = f"%y:{len(outputs)} = {head} : ({', '.join(inputs)}) -> ({', '.join(outputs)})"
    return function(", ".join(map(": ".join, zip(names, inputs, strict=True))), line)


def inferred(text, *passes):
    done = tosalint_opt(write(text), "--allow-unregistered-dialect", *passes, INFER)
    assert (done.status, done.err) == (0, "")
    return re.findall(r"tensor<(.*?)x?f32>", re.search(r"%0.* -> (.*)", done.out)[1])


@pytest.mark.parametrize(
    ("text", "operands", "wanted"),
    [
        (SHUFFLE, [[1, 4, 6, 12]], ["1x8x12x3"]),
        (SHUFFLE, [[None, 4, None, 12]], ["?x8x?x3"]),
        (SHUFFLE, [None], ["?x?x?x?"]),
        (NORM, [[2, 5, None], [3]], ["2x5x3"]),
        (NORM, [[3], [3]], ["3"]),
        (NORM, [None, [3]], ["*"]),
        ("[..., A], [..., B] -> [..., A + B]", [[None, 4, 1], [2, None, 5]], ["2x4x6"]),
        ("[..., A], [..., B] -> [..., A + B]", [None, [2, 4, 5]], ["2x4x?"]),
        ("[A + B], [B] -> [A], [B, 2], []", [[10], [3]], ["7", "3x2", ""]),
        ("[N] -> [(N - r) * (r + 1) + 1]", [[5]], ["10"]),
        ("[N] -> [-r + N * 3]", [[5]], ["13"]),
        ("[N * N] -> [N]", [[49]], ["7"]),
        ("[N, 3] -> [Found, N]", [[2, None]], ["?x2"]),
        ("[N], [] -> [N]", [[2], "f32"], ["2"]),
        ("-> [r, r]", [], ["2x2"]),
    ],
)
def test_inference(text, operands, wanted):
    settings(text)
    assert inferred(model(operands, [None] * len(wanted), "{r = 2 : i32}")) == wanted


@pytest.mark.parametrize("passes", [[], ["--symbol-dce"]], ids=["text", "live"])
@pytest.mark.parametrize("form", ['"acme.op"({}) {}', '"acme.op"({}) <{}>', "acme.op {} {}"])
def test_each_spelling(form, passes):
    settings(SHUFFLE)
    text = model([[1, 4, 6, 12]], attributes="{r = 2}", form=form)
    assert inferred(text, *passes) == ["1x8x12x3"]
    printed = tosalint_opt(write(text), "--allow-unregistered-dialect").out
    assert ("<{r = 2" in printed) == ("<{" in text)


@pytest.mark.parametrize("tail", ["(%x by 2) : tensor<3xf32>", " %x : (tensor<3xf32>) -> i8 fast"])
def test_a_syntax_of_its_own_is_not_passed_in_silence(tail):
    settings("[N] -> [N]")
    (found,) = diagnostics(function("%x: tensor<3xf32>", f"%y = acme.op{tail}"))
    assert (found["code"], "--mlir-print-op-generic" in found["help"]) == ("unknown-op", True)


def test_a_custom_op_is_matched_by_its_operator_name():
    settings("[2 * H] -> [H]", "tosa.custom:Halve")
    names = '{{domain_name = "acme", implementation_attrs = "", operator_name = "{}"}}'
    for name, wanted in (("Halve", "4"), ("Other", "*")):
        assert inferred(model([[8]], attributes=names.format(name), form="tosa.custom {} {}")) == [
            wanted
        ]


@pytest.mark.parametrize(
    ("text", "operands", "result", "code", "message"),
    [
        (NORM, [[2, 3], [4]], None, "dim-mismatch", "size C is 3 in input[0], but 4 in input[1]"),
        (NORM, [[], [4]], None, "rank-mismatch", "rank 0, but needs at least 1: [..., C]"),
        (NORM, [[3], [1, 3]], None, "rank-mismatch", "has rank 2, but needs rank 1: [C]"),
        (NORM, [[2, 3], [3]], [3, 3], "output-size", "declared as 3, but the operands give 2"),
        (NORM, [None, [3]], [2, 4], "output-size", "declared as 4, but the operands give 3"),
        (NORM, [[3]], None, "malformed-op", "has 1 operand, but needs 2"),
        (NORM, [[3], "f32"], None, "malformed-op", "input[1] is f32, but must be a tensor: [C]"),
        (SHUFFLE, [[1, 1, 1, 6]], None, "dim-mismatch", "C * r * r, which is 4, 8, 12, ..."),
        ("[N, 3] -> [N]", [[2, 4]], None, "dim-mismatch", "of input[0] is 4, but must be 3"),
        ("[N] -> [N - r]", [[2]], None, "empty-dim", "of output[0] is 0, but must be at least 1"),
        ("[N] -> [N * k]", [[2]], None, "malformed-op", "needs the attribute 'k' (an integer)"),
        ("[N] -> [N], [N]", [[2]], None, "malformed-op", "has 1 result, but needs 2"),
    ],
)
def test_faults(text, operands, result, code, message):
    settings(text)
    (found,) = diagnostics(model(operands, [result], "{r = 2}"))
    assert (found["code"], found["line"]) == (code, 2)
    assert message in found["message"]
    assert found["details"][-1] == f"its signature is {text}"


def test_the_ops_in_a_region_are_checked_each_time():
    settings("[N] -> [N]")
    lines = [
        f'%y{n} = "acme.op"(%x) ({{ %z = tosa.abs %x : (tensor<3xf32>) -> tensor<{n}xf32> }})'
        " : (tensor<3xf32>) -> tensor<3xf32>"
        for n in (3, 4)
    ]
    (found,) = diagnostics(function("%x: tensor<3xf32>", *lines))
    assert (found["code"], found["line"]) == ("output-size", 3)


def test_sizes():
    settings("[r * H + 1] -> [H]")
    path = write(model([[None]], attributes="{r = 3}"))
    (found,) = tosalint("sizes", path, "--format=json").json["functions"]
    assert (found["exact"], found["dims"][0]["min"], found["dims"][0]["step"]) == (True, 4, 3)


@pytest.mark.parametrize(
    ("text", "place", "problem"),
    [
        ("", 1, "expected a shape in square brackets"),
        ("[N, H -> [N]", 7, "expected '+', '-', '*', ',' or ']'"),
        ("[N] [H] -> [N]", 5, "expected ',' or '->'"),
        ("[N]", 4, "expected ',' or '->'"),
        ("[N] -> [N] x", 12, "expected ',' or the end"),
        ("[N] -> [N / 2]", 11, "expected '+'"),
        ("[N,] -> [N]", 4, "expected a name or a number"),
        ("[N, ...] -> [N]", 5, "'...' can only stand first"),
        ("[N] -> [..., N]", 9, "no operand has '...'"),
        ("[(N] -> [N]", 4, "or ')'"),
        ("[Ñ] -> []", 2, "expected a name or a number"),
        ("[" + "(" * 900 + "N] -> []", 18, "nested more than 16 deep"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_signature_that_cannot_be_read_is_refused_with_the_place(text, place, problem):
    settings(text)
    done = tosalint("check", write(function("")))
    assert done.status == 2
    assert (
        f"tosalint.toml:2: cannot read the signature of 'acme.op' at character {place}," in done.err
    )
    assert problem in done.err


@pytest.mark.parametrize("name", ["tosa.add", "tosa.custom", "func.call", "norm", "tosa.custom:"])
def test_a_name_that_cannot_have_one(name):
    with pytest.raises(ValueError, match=name):
        signature(name, "[N] -> [N]")
