"""The driver: a refused call changes nothing, and an ignored code switches nothing off."""

import pytest
from torch_mlir import ir

import tosalint as api
from support import codes, document, function, normal_form, pool, pooled, tosalint, write
from tosalint.driver.driver import Driver
from tosalint.rewrite.rewriter import Rewriter
from tosalint.transforms.specialize import specialize

OPEN, ODD = "tensor<1x?x?x1xf32>", "tensor<1x7x7x1xf32>"
NETWORK = function(f"%x: {OPEN}", pool("%x", "%y"), returns=f"%y : {OPEN}")
CALLER = function(
    "%x: tensor<1x4x4x1xf32>",
    pool("%x", "%half", types=("tensor<1x4x4x1xf32>", OPEN)),
    f"%y = call @main(%half) : ({OPEN}) -> {OPEN}",
    name="caller",
)
LATE_ERROR = function(
    f"%x: {ODD}", f"%a = tosa.exp %x : ({ODD}) -> {OPEN}", pool("%a", "%y"), returns=f"%y : {OPEN}"
)
REFUSED = {
    "an illegal size": (NETWORK, {0: (1, 7, 8, 1)}, "stride-remainder"),
    "a shape against the signature": (NETWORK, {0: (2, 8, 8, 1)}, "input-shape"),
    "a caller with other sizes": (NETWORK + CALLER, {0: (1, 8, 8, 1)}, "signature-mismatch"),
    "an error elsewhere": (
        NETWORK + LATE_ERROR.replace("main", "other"),
        {0: (1, 8, 8, 1)},
        "stride-remainder",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refused_specialization_changes_nothing(case):
    text, shapes, code = REFUSED[case]
    module, read = ir.Module.parse(text, ir.Context()), document(text)
    assert [found.code for found in api.specialize(module, shapes, "main").diagnostics] == [code]
    assert str(module) == normal_form(text)
    assert [found.code for found in specialize(Driver(read), shapes, "main")] == [code]
    assert read.edits() == []


def test_refused_inference_changes_nothing():
    module = ir.Module.parse(LATE_ERROR, ir.Context())
    assert not api.infer_shapes(module, convert_function_boundaries=True).ok
    assert str(module) == normal_form(LATE_ERROR)


def test_a_patch_is_checked_before_it_is_written():
    driver = Driver(read := document(pooled(8)))
    (result,) = read.root.children()[0].children()[0].results
    for size, found in [(5, {"output-size"}), (4, set())]:
        assert read.edits() == []
        rewriter = Rewriter(read.root, read.registry)
        rewriter.set_dims(result, (1, size, 4, 1))
        assert {error.code for error in driver.commit(rewriter.finish())} == found
    assert [edit.text for edit in read.edits()] == ["1x4x4x1x"]


EVERY_STAGE = function(
    f"%x: {ODD}, %n: index, %d: tensor<2xf64>",
    pool("%x", "%y", types=(ODD, OPEN)),
    '%sum = "arith.mulf"(%n, %n) : (index, index) -> index',
    '"npu.sync"() : () -> ()',
    "%e = tosa.exp %d : (tensor<2xf64>) -> tensor<2xf64>",
    "call @nowhere() : () -> ()",
)


def test_an_ignored_code_switches_off_no_other_stage():
    target = "--target=TOSA-1.0+FP"
    found = codes(EVERY_STAGE, target)
    stages = {
        "stride-remainder",
        "invalid-ir",
        "unknown-op",
        "target-unsupported",
        "unknown-symbol",
    }
    assert stages <= set(found)
    for code in set(found):
        assert codes(EVERY_STAGE, target, f"--ignore={code}") == [c for c in found if c != code]


def test_a_rewrite_goes_on_past_an_ignored_error():
    model = write(NETWORK + LATE_ERROR.replace("main", "other"))
    flags = ["--function=main", "--input-shape=0=1x8x6x1"]
    assert tosalint("specialize", model, *flags).status == 1
    done = tosalint("specialize", model, *flags, "--ignore=stride-remainder")
    assert (done.status, "-> tensor<1x4x3x1xf32> {" in done.out) == (0, True)
