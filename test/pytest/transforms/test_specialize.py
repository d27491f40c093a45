"""`tosalint specialize`. Random graphs are in test_differential.py, and calls in the lit suite."""

import pytest

from support import ROOT, const_shape, function, normal_form, tosalint, write

UNET = ROOT / "examples/unet.mlir"


def test_the_result_passes_strict_validation_for_version_1_0():
    target = ["--spec-version=1.0", "--level=8k", "--profiles=pro_fp"]
    assert tosalint("check", UNET, *target).status == 1
    assert tosalint("specialize", UNET, "--input-shape=0=2x8x12x3", "-o", "static.mlir").status == 0
    assert tosalint("check", "static.mlir", *target).status == 0


def test_a_constant_reshape_is_refused_with_its_place():
    line = "%y = tosa.reshape %x, %s : (tensor<?x6xf32>, !tosa.shape<2>) -> tensor<?x?xf32>"
    model = write(function("%x: tensor<?x6xf32>", const_shape("%s", [2, 3]), line))
    done = tosalint("specialize", model, "--input-shape=0=2x6")
    assert (done.status, done.out) == (1, "")
    assert done.err.startswith("model.mlir:3:8: error: 'tosa.reshape' op")
    assert "help: the model is written for arg0[0] 1 only, not 2" in done.err


def two_functions():
    line = '%y = tosa.abs %x {kept = 1} : (tensor<?xf32>) -> tensor<?xf32> loc("layer")'
    names = ("first", "second")
    return write(
        "".join(
            function("%x: tensor<?xf32>", line, returns="%y : tensor<?xf32>", name=n) for n in names
        )
    )


def test_only_the_chosen_function_changes():
    out = tosalint("specialize", two_functions(), "--function=second", "--input-shape=0=5").out
    assert "@first(%arg0: tensor<?xf32>) -> tensor<?xf32>" in normal_form(out)
    assert "{kept = 1} : (tensor<5xf32>) -> tensor<5xf32>" in out
    assert 'loc("layer")' in out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--input-shape=0=5"], "choose @first or @second"),
        (["--function=third"], "there is no @third"),
        (["--function=first", "--input-shape=1=5"], "there is no argument 1"),
        (["--input-shape=5x5"], "must be ARG=SHAPE"),
        (["--input-shape=0=0"], "each from 1"),
    ],
)
def test_bad_requests(flags, message):
    done = tosalint("specialize", two_functions(), *flags)
    assert done.status == 2
    assert message in done.err


def test_an_op_of_another_dialect_keeps_its_types():
    lines = [
        "%y = math.absf %x : tensor<?xf32>",
        "%z = tosa.exp %x : (tensor<?xf32>) -> tensor<?xf32>",
    ]
    done = tosalint("specialize", write(function("%x: tensor<?xf32>", *lines)), "--input-shape=0=3")
    assert "tosa.exp %arg0 : (tensor<3xf32>) -> tensor<3xf32>" in normal_form(done.out)
    assert done.err.startswith("model.mlir:2:8: warning: 'math.absf' op result 0 is still")
