"""A patch leaves its graph alone, and means the same in text and in a live module."""

import pytest
from torch_mlir import ir

from support import document, normal_form
from tosalint.driver.documents.live import LiveDocument
from tosalint.graph.attributes import Number
from tosalint.graph.patch import Patch
from tosalint.graph.types import element_named

OPEN = "tensor<?x2xf32>"
TEXT = f"""\
func.func @main(%x: {OPEN}) -> {OPEN} {{
  %unused = tosa.sin %x : ({OPEN}) -> {OPEN}
  %same = tosa.identity %x : ({OPEN}) -> {OPEN} // does nothing
  // the last layer
  %y = tosa.reverse %same {{axis = 0 : i32}} : ({OPEN}) -> {OPEN} loc("flip")
  return %y : {OPEN}
}}
"""


def named(root, name):
    return next(op for op in root.walk() if op.name.endswith(name))


def retype(patch):
    result = named(patch.root, "sin").results[0]
    patch.types[result] = result.type.with_dims((3, 2))


def set_axis(patch):
    patch.set_attributes(named(patch.root, "reverse"), axis=Number(1, element_named("i32")))


def insert(patch):
    user = named(patch.root, "reverse")
    patch.set_operand(user, 0, patch.insert(user, "tosa.cos", user.operands, user.results[0].type))


def bypass(patch):
    patch.bypass(named(patch.root, "identity"))


def erase_unused(patch):
    patch.erase_unused(lambda op: op.dialect == "tosa")


def duplicate(patch):
    patch.set_attributes(patch.duplicate(named(patch.root, "func.func")), sym_name="twin")


ADDED = f'  %cos_1 = tosa.cos %same : ({OPEN}) -> {OPEN} loc("flip")\n'
CHANGES = {
    retype: TEXT.replace(f"{OPEN}\n  %same", "tensor<3x2xf32>\n  %same"),
    set_axis: TEXT.replace("axis = 0", "axis = 1"),
    insert: TEXT.replace("reverse %same", "reverse %cos_1").replace("  // the", f"{ADDED}  // the"),
    bypass: TEXT.replace(f"%same = tosa.identity %x : ({OPEN}) -> {OPEN} ", "").replace(
        "%same", "%x"
    ),
    erase_unused: TEXT.replace(TEXT.splitlines(True)[1], ""),
    duplicate: TEXT + TEXT.replace("@main", "@twin"),
}
each_change = pytest.mark.parametrize("change", CHANGES, ids=lambda change: change.__name__)


def apply(change, read):
    patch = Patch(read.root)
    change(patch)
    read.commit(patch.applied())


def written(read):
    return b"".join(read.piece.source.written(read.edits())).decode()


@each_change
def test_in_text_all_else_stays(change):
    apply(change, read := document(TEXT))
    assert written(read) == CHANGES[change]


@each_change
def test_in_a_live_module(change):
    module = ir.Module.parse(TEXT, ir.Context())
    apply(change, LiveDocument(module.operation, document("").registry))
    assert module.operation.verify()
    assert str(module) == normal_form(CHANGES[change])


@each_change
def test_the_graph_itself_stays(change):
    def state():
        return [
            (op, dict(op.attributes), [(v, v.type, v.owner) for v in (*op.operands, *op.results)])
            for op in root.walk()
        ]

    root = document(TEXT).root
    before, patch = state(), Patch(root)
    change(patch)
    assert not set(patch.applied().walk()) & set(root.walk())
    assert state() == before


def test_an_empty_patch_gives_the_same_graph():
    root = document(TEXT).root
    assert Patch(root).applied() is root


def test_patches_of_patches_are_written_once():
    read = document(TEXT)
    for change in (insert, bypass, set_axis, erase_unused):
        apply(change, read)
    assert [line.split(" : (")[0] for line in written(read).splitlines()[1:-2]] == [
        "  // does nothing",
        "  %cos_1 = tosa.cos %x",
        "  // the last layer",
        "  %y = tosa.reverse %cos_1 {axis = 1 : i32}",
    ]
