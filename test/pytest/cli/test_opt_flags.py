"""tosalint-opt in RUN lines that were written for mlir-opt."""

import re
from pathlib import Path

import pytest

from support import INFER, function, pool, process, tosalint, tosalint_opt, write
from tosalint.cli.opt.flags import FLAGS, HELP

VECTOR = "tensor<2xf32>"
OPEN = function(
    f"%x: {VECTOR}", f"%y = tosa.abs %x : ({VECTOR}) -> tensor<?xf32>", returns="%y : tensor<?xf32>"
)
IMAGES = ("tensor<1x4x4x1xi32>", "tensor<1x2x2x1xi32>")
I32_POOL = function(f"%x: {IMAGES[0]}", pool("%x", "%y", types=IMAGES), returns=f"%y : {IMAGES[1]}")
LOWER = "--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named))"


def test_the_help_names_every_flag():
    assert [name for name in FLAGS if f"-{name}" not in HELP] == []


def test_flags_that_change_no_output():
    flags = (
        "-verify-each --verify-each=0 --verify-roundtrip --mlir-disable-threading "
        "--mlir-print-op-on-diagnostic=false"
    )
    wanted = tosalint_opt(write(OPEN), "--cse")
    assert tosalint_opt("model.mlir", *flags.split(), "-p", "builtin.module(cse)") == wanted


def test_a_round_trip_that_loses_something_fails(monkeypatch):
    from tosalint.mlir import printing

    def lossy(module, syntax, *rest, real=printing.as_text, **options):
        text = b"".join(real(module, syntax, *rest, **options))
        return [text if syntax == "generic" else text.replace(b"tosa.abs", b"tosa.exp")]

    monkeypatch.setattr(printing, "as_text", lossy)
    assert "does not read back" in tosalint_opt(write(OPEN), "--verify-roundtrip").err


def banners(*flags, text=OPEN):
    """Upstream's passes write to the process's own standard error."""
    done = process("tosalint-opt", write(text), *flags)
    write(done.err, "log.mlir")
    found = re.findall(r"IR Dump (Before|After) \S+( Failed)? \(?([a-z-]+)", done.err)
    return [f"{moment} {name}{failed}" for moment, failed, name in found]


def test_dumps_around_all_passes():
    flags = (INFER, "--cse", "--tosalint-verify", "--mlir-print-ir-before-all")
    names = ("tosalint-infer-shapes", "cse", "tosalint-verify")
    wanted = [f"{moment} {name}" for name in names for moment in ("Before", "After")]
    assert banners(*flags, "--mlir-print-ir-after-all", text=f"// a comment\n{OPEN}") == wanted
    before, after = Path("log.mlir").read_text().split("// -----//")[1:3]
    assert ("?" in before, "?" in after, "comment" in before) == (True, False, False)
    assert tosalint("check", "log.mlir").status == 0


def test_dumps_of_some_passes():
    passes = (INFER, "--cse", "--canonicalize", "--tosalint-verify")
    chosen = ("--mlir-print-ir-before", "cse", "--mlir-print-ir-after=tosalint-verify,canonicalize")
    assert banners(*passes, *chosen) == [
        "Before cse",
        "After canonicalize",
        "After tosalint-verify",
    ]
    changed = ("--mlir-print-ir-after-all", "--mlir-print-ir-after-change")
    assert banners(*passes, *changed) == ["After tosalint-infer-shapes"]
    assert banners("--tosalint-verify", "--mlir-print-ir-after-failure", text=I32_POOL) == [
        "After tosalint-verify Failed"
    ]
    assert "'cs', which is no pass" in tosalint_opt("model.mlir", "--mlir-print-ir-after=cs").err


def test_timing():
    err = tosalint_opt(write(OPEN), INFER, "--cse", "--mlir-timing").err
    names = set(re.findall(r"%\)  (.*)", err))
    assert "Execution time report" in err
    assert names == {"Parser", "Verifier", "tosalint-infer-shapes", "cse", "Output", "Total"}


def test_printing():
    constant = '%{} = "tosa.const"() {{values = {} : tensor<2xi8>}} : () -> tensor<2xi8>'
    text = function(
        "%m: memref<2xf32, affine_map<(i) -> (i + 1)>>",
        constant.format("a", "dense<[11, 22]>"),
        constant.format("b", "dense_resource<blob>"),
    )
    path = write(text + '{-# dialect_resources: {builtin: {blob: "0x01000000ABCD"}} #-}')
    for flag, shown in (
        ("--mlir-print-local-scope", "#map"),
        ("--mlir-elide-elementsattrs-if-larger=1", "[11, 22]"),
        ("--mlir-elide-resource-strings-if-larger=1", "ABCD"),
    ):
        assert shown in tosalint_opt(path).out
        done = tosalint_opt(path, flag)
        assert (done.status, shown in done.out) == (0, False)
    assert "whole number" in tosalint_opt(path, "--mlir-elide-elementsattrs-if-larger=x").err


def test_markers():
    path = write(f"// RUN: --split-input-file='// ==='\n{OPEN}// ===\n// -----\n{OPEN}")
    done = tosalint_opt(path, "--split-input-file=// ===", "--output-split-marker=// next")
    assert (done.status, done.out.count("func.func"), done.out.count("// next\n")) == (0, 2, 1)


@pytest.mark.parametrize("flags", [[], ["--mlir-print-debuginfo"]])
def test_a_waived_op_is_lowered(flags):
    assert tosalint_opt(write(I32_POOL), LOWER, *flags).status == 1
    assert (
        "linalg.pool" in tosalint_opt("model.mlir", LOWER, *flags, "--ignore=type-combination").out
    )
    path = write(I32_POOL.replace("  %y =", "  // tosalint: ignore[type-combination]\n  %y ="))
    assert "linalg.pool" in tosalint_opt(path, LOWER, *flags).out
    assert "= tosa.max_pool2d" in tosalint_opt(path, "--cse", "--tosalint-verify", *flags).out


def test_verify_warns_of_a_waiver_that_waives_nothing():
    path = write(OPEN.replace("  %y", "  // tosalint: ignore[broadcast, unknown-op]\n  %y"))
    done = tosalint_opt(path, "--tosalint-verify")
    assert (done.status, done.err.count("[unused-waiver]")) == (0, 1)


def test_a_waived_op_that_upstream_refuses_stops_its_passes():
    line = f"%y = tosa.reduce_sum %x {{axis = 1 : i32}} : ({VECTOR}) -> tensor<1xf32>"
    path = write(function(f"%x: {VECTOR}", line))
    assert tosalint_opt(path, "--ignore=axis-range").status == 0
    done = tosalint_opt(path, "--ignore=axis-range", "--cse")
    assert (done.status, "model.mlir:2:8: error: cannot run 'cse'" in done.err) == (1, True)


def transformed(comment, action):
    handle = "!transform.any_op"
    return f"""module attributes {{transform.with_named_sequence}} {{
  func.func @f(%x: {VECTOR}) {{
    %y = tosa.abs %x : ({VECTOR}) -> {VECTOR} loc("shared") // {comment}
    return
  }}
  transform.named_sequence @__transform_main(%root: {handle} {{transform.readonly}}) {{
    %op = transform.structured.match ops{{["tosa.abs"]}} in %root : ({handle}) -> {handle}
    {action}
    transform.yield
  }}
}}"""


REMARK = 'transform.debug.emit_remark_at %op, "took 12 ms" : !transform.any_op'


@pytest.mark.parametrize("flags", [[], ["--mlir-print-debuginfo"]])
def test_a_remark_is_printed_once_at_its_op(flags):
    done = tosalint_opt(write(transformed("", REMARK)), "--transform-interpreter", *flags)
    assert done.status == 0
    assert re.findall(r".*remark.*", done.err) == ["model.mlir:3:10: remark: took 12 ms"]


@pytest.mark.parametrize(
    ("comment", "problem"),
    [
        ("expected-remark {{took}}", ""),
        ("expected-remark-re {{took{{[[:space:]][[:digit:]]{2}}} {{[[:alpha:]_]+$}}}}", ""),
        ("expected-remark-re {{took {{[^[:digit:]]}}}}", "was not produced"),
        ("expected-remark-re {{{{[[:digits:]]}}}}", "invalid regex"),
        ("expected-warning {{took}}", "was not produced"),
        ("", "unexpected remark: took 12 ms"),
    ],
)
def test_expectations(comment, problem):
    path = write(transformed(comment, REMARK))
    done = tosalint_opt(path, "--transform-interpreter", "--verify-diagnostics")
    assert (done.status, problem in done.err) == (int(bool(problem)), True)


def test_a_note_of_a_pass():
    action = (
        "// expected-error @below {{could not find a parent}}\n"
        '%p = transform.get_parent_op %op {op_name = "scf.for"} '
        ": (!transform.any_op) -> !transform.any_op"
    )
    path = write(transformed("expected-note {{target op}}", action))
    assert tosalint_opt(path, "--transform-interpreter", "--verify-diagnostics").err == ""


def test_a_note_of_the_verifier():
    text = function(
        "%c: i1, %n: i32",
        "// expected-error @below {{region}}",
        "%r = scf.execute_region -> f32 {",
        "// expected-note @below {{}}",
        "scf.yield %n : i32",
        "}",
    )
    assert tosalint_opt(write(text), "--verify-diagnostics").err == ""


def test_a_warning_of_a_pass():
    types = "(!transform.any_op) -> !transform.any_op"
    action = (
        f"%made = transform.structured.generalize %op : {types}\n"
        f"// expected-note @below {{{{freed here}}}}\n"
        f"%next = transform.structured.generalize %made : {types}\n"
        f"// expected-warning @below {{{{may be used after free}}}}\n"
        f"%last = transform.structured.generalize %made : {types}"
    )
    flags = (write(transformed("", action)), "--transform-dialect-check-uses")
    assert tosalint_opt(*flags, "--verify-diagnostics").err == ""
    assert (tosalint_opt(*flags).status, tosalint_opt(*flags, "--error-on-warning").status) == (
        0,
        1,
    )


@pytest.mark.parametrize("flags", [[], ["--mlir-print-debuginfo"], ["--emit-bytecode"]])
def test_an_error_stands_at_its_op_although_ops_share_a_location(flags):
    lines = [
        f'%{name} = tosa.abs %{name}0 : (tensor<2x{element}>) -> tensor<2x{element}> loc("m":1:1)'
        for name, element in (("a", "f32"), ("b", "i32"), ("c", "f32"))
    ]
    text = function(f"%a0: {VECTOR}, %b0: tensor<2xi32>, %c0: {VECTOR}", *lines)
    passes = ("--tosa-attach-target=profiles=pro_fp", "--tosa-validate=strict-op-spec-alignment")
    err = tosalint_opt(write(text), *passes, *flags, "-o", "out").err
    assert re.findall(r"(.*): error", err) == ["model.mlir:3:8"]
