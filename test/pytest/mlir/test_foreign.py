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


def test_the_graph_that_was_read_stays_as_it_is():
    text = function("%x: tensor<?xf32>", "%y = math.exp %x : tensor<?xf32>")
    document = TextDocument(split(Source("model.mlir", text), "between ops")[0], Registry())
    read, known = (root.walk()[2].results[0] for root in (document.reader.root, document.root))
    assert (read.type, known.type.text, document.edits()) == (UNKNOWN, "tensor<?xf32>", [])
