"""`tosalint cut`."""

import re
from pathlib import Path

import numpy as np
import pytest
from torch_mlir import ir

import tosalint as library
from support import ROOT, codes, function, normal_form, pool, tosalint, tosalint_opt, write

T = "tensor<2xf32>"


def unary(result, kind, operand, written=T):
    return f"{result} = tosa.{kind} {operand} : ({written}) -> {written}"


def binary(result, kind, left, right):
    return f"{result} = tosa.{kind} {left}, {right} : ({T}, {T}) -> {T}"


def cut(text, *flags):
    done = tosalint("cut", write(text), *flags)
    assert (done.status, done.err) == (0, "")
    normal_form(done.out)
    return done.out


def kinds(text):
    return re.findall(r'(?m)(?:^ *|= )"?tosa\.(\w+)', text)


CHAIN = function(
    f'%x: {T} {{my.name = "x"}}, %y: {T} {{my.name = "y}}"}}',
    "// about a",
    unary("%a", "abs", "%x") + " // beside a",
    "// about b",
    binary("%b", "sub", "%a", "%y") + " // beside b",
    unary("%c", "exp", "%b"),
    returns=f"%c : {T}",
)
LOOP = f"""\
func.func @main(%x: {T}, %go: tensor<i1>) -> {T} {{
  %k = "tosa.const"() <{{values = dense<[1.0, 2.0]> : {T}}}> : () -> {T}
  %r:2 = tosa.while_loop (%i = %x, %j = %x) : ({T}, {T}) -> ({T}, {T}) {{
    tosa.yield %go : tensor<i1>
  }} do {{
  ^bb0(%i: {T}, %j: {T}):
    // adds k
    {binary("%t", "add", "%i", "%k")}
    {binary("%u", "sub", "%t", "%j")}
    tosa.yield %u, %i : {T}, {T}
  }}
  {binary("%t", "maximum", "%r#0", "%r#1")}
  return %t : {T}
}}
"""
STATE = f"""\
tosa.variable @seen = dense<1.0> : {T}
tosa.variable @other = dense<2.0> : {T}
func.func private @twice(%v: {T}) -> {T} {{
  {binary("%w", "add", "%v", "%v")}
  return %w : {T}
}}
func.func @main(%x: {T}) -> {T} {{
  {unary("%a", "abs", "%x")}
  tosa.variable_write @seen, %a : {T}
  %b = tosa.variable_read @seen : {T}
  %c = call @twice(%b) : ({T}) -> {T}
  tosa.variable_write @other, %c : {T}
  {unary("%d", "exp", "%c")}
  return %d : {T}
}}
"""


def test_names_comments_and_attributes_stay_with_what_they_are_about():
    assert cut(CHAIN, "--from=%a", "--to=5") == function(
        f'%y: {T} {{my.name = "y}}"}}, %a: {T}',
        "// about b",
        binary("%b", "sub", "%a", "%y") + " // beside b",
        returns=f"%b : {T}",
    )


def test_arguments_and_results_come_in_the_order_given():
    head = cut(CHAIN, "--from=%b", "--from=x", "--to=%c", "--to=%a").splitlines()[0]
    assert head == f'func.func @main(%b: {T}, %x: {T} {{my.name = "x"}}) -> ({T}, {T}) {{'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_cut_of_nothing_changes_nothing(newline):
    for text in (CHAIN, LOOP, STATE):
        assert cut(text.replace("\n", newline)) == text.replace("\n", newline)


def test_a_part_of_a_region_becomes_the_function():
    part = cut(LOOP, "--to=%u")
    assert f"@main(%i: {T}, %j: {T}) -> {T}" in part
    assert (kinds(part), "// adds k" in part) == (["const", "add", "sub"], True)


def test_a_region_goes_whole_and_one_of_its_results_can_be_an_argument():
    part = cut(LOOP, "--from=%r#1", "--to=12")
    assert f"@main(%x: {T}, %go: tensor<i1>, %arg_1: {T})" in part
    assert "tosa.maximum %r#0, %arg_1" in part


def test_variables_and_callees_stay_only_if_the_part_needs_them():
    assert re.findall(r"@\w+", cut(STATE, "--to=%b")) == ["@seen", "@main", "@seen", "@seen"]
    assert "tosa.abs" in cut(STATE, "--to=%b")
    assert re.findall(r"@\w+", cut(STATE, "--from=%c")) == ["@other", "@main", "@other"]
    assert cut(STATE, "--to=%w").startswith("func.func @twice(")


def test_unused_aliases_and_resources_go():
    def weight(name):
        data = f"dense_resource<{name}> : !t"
        return f'%{name} = "tosa.const"() <{{values = {data}}}> : () -> !t loc(#{name})'

    lines = [weight("v"), weight("w"), binary("%a", "add", "%x", "%v")]
    text = f'!t = {T}\n#file = loc("f.py":1:1)\n#v = loc("v"(#file))\n'
    text += function(f"%x: {T}", *lines, binary("%b", "add", "%a", "%w"), returns=f"%b : {T}")
    blobs = 'v: "0x040000000000803F0000803F", w: "0x040000000000004000000040"'
    text += f'#w = loc("w")\n{{-# dialect_resources: {{ builtin: {{ {blobs} }} }} #-}}\n'
    first, second = cut(text, "--to=%a"), cut(text, "--from=%a")
    assert [word in first for word in ("#file", "803F", "#w", "0040")] == [1, 1, 0, 0]
    assert [word in second for word in ("#file", "803F", "#w", "0040")] == [0, 0, 1, 1]
    assert cut(text, "--from=%b") == function(f"%b: {T}", returns=f"%b : {T}")


def test_a_part_keeps_a_fault_that_rests_on_an_inferred_size():
    image, anything = "tensor<1x7x7x1xf32>", "tensor<*xf32>"
    lines = [f"%a = tosa.abs %x : ({image}) -> {anything}", pool("%a", "%b", types=[anything] * 2)]
    model = write(function(f"%x: {image}", *lines, returns=f"%b : {anything}"))
    assert codes(tosalint("cut", model, "--from=%a").out) == ["stride-remainder"]


def test_old_tosa_stays_old():
    done = tosalint("cut", ROOT / "examples/old.mlir")
    assert done.out == (ROOT / "examples/old.mlir").read_text()


def test_an_old_variable_stays_with_its_read():
    text = STATE.replace("variable_", "variable.")
    part = tosalint("cut", write(text), "--to=%b").out
    assert re.findall(r"@\w+", part) == ["@seen", "@main", "@seen", "@seen"]


@pytest.mark.parametrize("suffix", ["mlirbc", "tosa"])
def test_binary_files(suffix):
    assert tosalint_opt(write(CHAIN), "-o", f"model.{suffix}").status == 0
    name = re.search(r"(%\w+) = .tosa.sub", tosalint("cut", f"model.{suffix}").out)[1]
    assert tosalint("cut", f"model.{suffix}", f"--to={name}", "-o", f"part.{suffix}").status == 0
    assert kinds(tosalint_opt(f"part.{suffix}").out) == ["abs", "sub"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--to=%uu"], "there is no value %uu"),
        (["--from=4"], "no op that makes a value starts on line 4"),
        (["--to=%t"], "%t is defined on lines 8 and 12"),
        (["--from=%u", "--to=12"], "%u is in a region that cannot see %t"),
        (["--from=%k", "--from=2"], "%k can become only one argument"),
    ],
)
def test_bad_requests(flags, message):
    done = tosalint("cut", write(LOOP), *flags, "-o", "part.mlir")
    assert (done.status, message in done.err, Path("part.mlir").exists()) == (2, True, False)


def test_the_parts_of_a_module_compute_what_it_does():
    module = ir.Module.parse(CHAIN, ir.Context())
    before, x, y = str(module), np.float32([-1, 2]), np.float32([3, 0.5])
    middle = module.body.operations[0].regions[0].blocks[0].operations[0].result
    (a,) = library.run(library.cut(module, outputs=[middle]), [x]).results
    (c,) = library.run(library.cut(module, [middle]), [y, a]).results
    assert np.array_equal(c, library.run(module, [x, y]).results[0])
    assert str(module) == before


def test_a_module_that_upstream_rejects_is_cut_and_reduced():
    module = ir.Module.parse(LOOP, ir.Context())
    loop = module.body.operations[0].regions[0].blocks[0].operations[1]
    wrong = loop.regions[1].blocks[0].operations[0].result
    wrong.set_type(ir.Type.parse("tensor<3xf32>", module.context))
    with pytest.raises(ir.MLIRError):
        module.operation.verify()
    before = str(module)
    assert str(library.cut(module)) == before
    assert kinds(str(library.cut(module, outputs=[wrong]))) == ["const", "add"]
    small = library.reduce(module, lambda part: "tosa.add" in str(part))
    assert (kinds(str(small))[-1:], "while" in str(small), str(module)) == (["add"], False, before)


def test_a_part_of_a_module_keeps_resources_and_blocks():
    text = f"""
func.func private @jump(%x: {T}) -> {T} {{
  cf.br ^last
^early:
  {unary("%b", "exp", "%a")}
  return %b : {T}
^last:
  {unary("%a", "abs", "%x")}
  cf.br ^early
}}
func.func @main() -> {T} {{
  %w = "tosa.const"() <{{values = dense_resource<w> : {T}}}> : () -> {T}
  %y = call @jump(%w) : ({T}) -> {T}
  return %y : {T}
}}
{{-# dialect_resources: {{ builtin: {{ w: "0x040000000000803F0000803F" }} }} #-}}"""
    module = ir.Module.parse(text, ir.Context())
    part = library.cut(module)
    assert (part.operation.verify(), str(part)) == (True, str(module))
