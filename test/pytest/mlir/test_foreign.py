"""Ops of other dialects, which upstream checks."""

import pytest

from support import diagnostics, function
from tosalint.driver.documents.text import TextDocument
from tosalint.graph.types import UNKNOWN
from tosalint.rules.core.registry import Registry
from tosalint.syntax.pieces import split
from tosalint.syntax.source import Source

T = "tensor<3x3xf32>"
SHORT = f"linalg.matmul ins(%x : {T}) outs(%x : {T}) -> {T}"


def errors(*statements):
    found = diagnostics(function(f"%x: {T}", *statements))
    return [(d["code"], d["line"]) for d in found if d["severity"] == "error"]


@pytest.mark.parametrize("behind", [f"%b = math.exp %x : {T}", f"%b = tosa.exp %x : ({T}) -> {T}"])
def test_a_complaint_behind_an_op_is_about_that_op(behind):
    assert errors(f"%a = {SHORT}", behind) == [("syntax-error", 2)]


@pytest.mark.parametrize(
    "statements",
    [
        (f'%u = "npu.op"(%x) : ({T}) -> {T}', f"%a = arith.mulf %x# : {T}"),
        ("%u = npu.op %x", f"%a = arith.mulf %u# : {T}"),
        ("npu.repeat {", f"%a = arith.mulf %x# : {T}", "}"),
    ],
)
def test_an_unknown_op_hides_no_syntax_error(statements):
    assert errors(*(s.replace("#", "") for s in statements)) == [("syntax-error", 3)]
    assert errors(*(s.replace("#", ", %x") for s in statements)) == []


LOOP = "scf.for %i = %n to %n step %n {"
CAST = f"%a = arith.extf %u : {T} to tensor<#x3xf64>"


@pytest.mark.parametrize(
    ("before", "judged", "behind"),
    [
        (["%u = npu.op %x"], CAST, []),
        (["%t:2 = npu.op %x"], CAST.replace("%u", "%t"), []),
        (["npu.repeat (%u) {"], CAST, ["}"]),
        (["%u = npu.op", '"npu.repeat"() ({'], CAST, ["}) : () -> ()"]),
        (["%a = npu.op", "npu.apart {", "%u = npu.op"], CAST, ["}"]),
        (["%u = arith.constant 1 : i8", "npu.apart (%u : anew) {"], CAST, ["}"]),
        (["%u, %n = npu.op", LOOP], CAST, ["npu.store %a", "}"]),
        (["%u = npu.op"], f"%a = linalg.exp ins(%u : {T}) outs(%u : {T}) -> tensor<#x3xf32>", []),
    ],
)
def test_an_unknown_op_hides_nothing_from_the_verifier(before, judged, behind):
    assert errors(*before, judged.replace("#", "3"), *behind) == []
    found = errors(*before, judged.replace("#", "4"), *behind)
    assert found == [("invalid-ir", len(before) + 2)]


def test_an_op_with_no_result_is_verified_inside_an_unknown_op():
    store = "memref.store %v, %m[%i] : memref<2x2xf32>"
    assert errors("%v, %m, %i = npu.op", "npu.repeat {", store, "}") == [("invalid-ir", 4)]


def test_two_uses_must_agree_on_the_type_of_an_unknown_result():
    uses = "%a = math.exp %u : f32", "%b = math.exp %u : f16"
    assert errors("%u = npu.op", *uses) == [("syntax-error", 4)]


@pytest.mark.parametrize(
    "statement",
    [
        "%j = linalg.index 0 : index",
        "%g = memref.get_global @g : memref<f32>",
        "%v = affine.load %m[%i] : memref<2xf32>",
        "linalg.yield %i : index",
        "scf.yield",
    ],
)
def test_an_unknown_op_may_be_what_an_op_needs_around_it(statement):
    assert errors("%m = npu.op", "npu.loop %i = 0 {", statement, "}") == []


def test_the_graph_that_was_read_stays_as_it_is():
    text = function("%x: tensor<?xf32>", "%y = math.exp %x : tensor<?xf32>")
    document = TextDocument(split(Source("model.mlir", text), "between ops")[0], Registry())
    read, known = (root.walk()[2].results[0] for root in (document.reader.root, document.root))
    assert (read.type, known.type.text, document.edits()) == (UNKNOWN, "tensor<?xf32>", [])
