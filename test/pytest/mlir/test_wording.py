"""Each piece of upstream's English that tosalint relies on, from the upstream that is installed."""

import re
from pathlib import Path

import pytest
from torch_mlir import ir, passmanager

from support import function, pooled, process, write
from tosalint.mlir.upstream import wording

T = "tensor<2xf32>"
RETURNS_LESS = f"func.func @f(%x: {T}) -> tensor<?xf32> {{ return %x : {T} }}"
CALLS_WITH_MORE = "func.func private @f(tensor<?xf32>)\n" + function(
    f"%x: {T}", f"call @f(%x) : ({T}) -> ()"
)
TOO_EARLY = function("", *(f"%{a} = tosa.exp %{b} : ({T}) -> {T}" for a, b in ["ab", "ba"]))
OF_THE_BINDINGS = [
    ("UNDEFINED_SYMBOL", function("", "call @f() : () -> ()")),
    ("UNDEFINED_SYMBOL", function("", f"%v = tosa.variable_read @v : {T}")),
    ("INEXACT_TYPE", RETURNS_LESS),
    ("INEXACT_TYPE", CALLS_WITH_MORE),
    ("NOT_DOMINATED", TOO_EARLY),
    ("UNREGISTERED", '"npu.op"() : () -> ()'),
    ("UNREGISTERED", "npu.op"),
    ("OTHER_TYPE", function("%x: f16", f"%y = math.exp %x : {T}")),
    ("SURROUNDINGS", function("", "%i = linalg.index 0 : index")),
    ("SURROUNDINGS", function("", "%m = memref.get_global @g : memref<f32>")),
]


def objection(text):
    with ir.Context(), pytest.raises(ir.MLIRError) as raised:
        ir.Module.parse(text)
    return raised.value.error_diagnostics[0]


@pytest.mark.parametrize(("name", "text"), OF_THE_BINDINGS)
def test_of_the_parser_and_verifier(name, text):
    assert getattr(wording, name).search(wording.complaint(objection(text)))


def test_the_name_of_the_op_and_its_dump():
    found = objection(function(f"%x: {T}", f"tosa.exp %x : ({T}) -> tensor<3xf32>"))
    assert wording.named_op(found) == "tosa.exp"
    assert not wording.complaint(found).startswith("'")
    assert (len(found.notes), wording.notes_of(found)) == (1, [])


def test_of_the_pass_manager():
    with ir.Context(), pytest.raises(ir.MLIRError) as raised:
        manager = passmanager.PassManager.parse("builtin.module(tosa-to-linalg)")
        manager.run(ir.Module.parse("").operation)
    assert wording.UNSCHEDULED.match(raised.value.error_diagnostics[0].message)


def test_of_the_reader_of_bytecode():
    def complaint(data):
        return wording.first_error(process("torch-mlir-opt", write(data)).err)

    def bytecode(text):
        process("torch-mlir-opt", "--emit-bytecode", "-o", "whole", text=text)
        return Path("whole").read_bytes()

    aligned = f"module attributes {{my.w = dense_resource<w> : {T}}} {{}}\n"
    aligned += '{-# dialect_resources: { builtin: { w: "0x000010000000204100002042" } } #-}'
    bytecode(aligned)
    piped = process("sh", "-c", "torch-mlir-opt < whole")  # a mapped file may be aligned by chance
    assert wording.BYTECODE_ALIGNMENT.search(wording.first_error(piped.err))
    whole = bytecode(pooled(8))
    assert wording.BYTECODE_VERSION.search(complaint(whole[:4] + b"\xc7" + whole[5:]))
    assert wording.BYTECODE_CUT_SHORT.search(complaint(whole[: whole.index(0, 5) + 1]))


def test_no_pattern_is_left_out():
    patterns = {name for name, value in vars(wording).items() if isinstance(value, re.Pattern)}
    others = {"_OP_DUMP", "BYTECODE_ALIGNMENT", "BYTECODE_VERSION", "BYTECODE_CUT_SHORT"}
    others |= {"UNSCHEDULED"}
    assert patterns == {name for name, _ in OF_THE_BINDINGS} | others
