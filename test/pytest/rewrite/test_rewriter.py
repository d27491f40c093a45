"""A rewriter leaves its graph alone, and means the same in text and in a live module."""

import pytest
from torch_mlir import ir

from support import document, function, normal_form, tensor
from tosalint.driver.documents.live import LiveDocument
from tosalint.rewrite.rewriter import Rewriter, pattern
from tosalint.rules.core.registry import Registry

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


def retype(rewriter, root):
    rewriter.set_dims(named(root, "sin").results[0], (3, 2))


def set_axis(rewriter, root):
    rewriter.update(named(root, "reverse"), axis=1)


def insert(rewriter, root):
    user = named(root, "reverse")
    rewriter.update(user, input=rewriter.before(user).cos(user.operands[0]))


def bypass(rewriter, root):
    rewriter.replace(op := named(root, "identity"), op.operands[0])


def replace(rewriter, root):
    op = named(root, "reverse")
    rewriter.replace(op, rewriter.before(op).abs(op.operands[0]))


def erase_unused(rewriter, root):
    for op in root.walk():
        rewriter.erase_if_dead(op)


def duplicate(rewriter, root):
    rewriter.update(rewriter.duplicate(named(root, "func.func")), sym_name="twin")


ADDED = f'  %cos_1 = tosa.cos %same : ({OPEN}) -> {OPEN} loc("flip")\n'
CHANGES = {
    retype: TEXT.replace(f"{OPEN}\n  %same", "tensor<3x2xf32>\n  %same"),
    set_axis: TEXT.replace("axis = 0", "axis = 1"),
    insert: TEXT.replace("reverse %same", "reverse %cos_1").replace("  // the", f"{ADDED}  // the"),
    bypass: TEXT.replace(f"%same = tosa.identity %x : ({OPEN}) -> {OPEN} ", "").replace(
        "%same", "%x"
    ),
    replace: TEXT.replace("reverse %same {axis = 0 : i32}", "abs %same"),
    erase_unused: TEXT.replace(TEXT.splitlines(True)[1], ""),
    duplicate: TEXT + TEXT.replace("@main", "@twin"),
}
each_change = pytest.mark.parametrize("change", CHANGES, ids=lambda change: change.__name__)


def apply(change, read):
    rewriter = Rewriter(read.root, read.registry)
    change(rewriter, read.root)
    read.commit(rewriter.finish().root)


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
    before, rewriter = state(), Rewriter(root, Registry())
    change(rewriter, root)
    assert not set(rewriter.finish().root.walk()) & set(root.walk())
    assert state() == before


def test_an_empty_patch_gives_the_same_graph():
    root = document(TEXT).root
    assert Rewriter(root, Registry()).finish().root is root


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


@pattern("tosa.transpose")
def merge_transposes(op, rewriter):
    if inner := rewriter.producer(op.operands[0], "tosa.transpose"):
        perms = [rewriter.entries(inner, "perms")[axis] for axis in rewriter.entries(op, "perms")]
        rewriter.replace(op, rewriter.before(op).transpose(inner.operands[0], perms))


@pattern("tosa.transpose")
def drop_idle_transpose(op, rewriter):
    if list(perms := rewriter.entries(op, "perms")) == sorted(perms):
        rewriter.replace(op, op.operands[0])


@pytest.mark.parametrize(("count", "left"), [(3000, []), (4, ["%v4 = tosa.transpose %v0"])])
def test_patterns_run_to_a_fixed_point_and_dead_ops_go(count, left):
    cube = tensor([2, 2, 2])
    rotation = f"{{perms = array<i32: 1, 2, 0>}} : ({cube}) -> {cube}"
    lines = [f"%v{n + 1} = tosa.transpose %v{n} {rotation}" for n in range(count)]
    read = document(function(f"%v0: {cube}", *lines, returns=f"%v{count} : {cube}"))
    apply(lambda rewriter, _: rewriter.apply([merge_transposes, drop_idle_transpose]), read)
    assert [line.split(" {")[0].strip() for line in written(read).splitlines()[1:-2]] == left


@pytest.mark.parametrize(
    ("build", "wanted"),
    [
        (lambda new, x: new.greater(x, x), "tensor<?x2xi1>"),
        (lambda new, x: new.argmax(x, axis=1), "tensor<?xi32>"),
        (lambda new, x: new.select(new.equal(x, x), x, x), OPEN),
        (lambda new, x: new.tile(new.mul(x, x), [1, 3]), "tensor<?x6xf32>"),
        (lambda new, x: new.reshape(x, [(x, 0), 1, (x, 1)]), "tensor<?x1x2xf32>"),
        (lambda new, x: new.concat(x, x, axis=1), "tensor<?x4xf32>"),
        (lambda new, x: new.concat(x, x, axis=2), "tensor<*xf32>"),
    ],
)
def test_a_new_op_gets_its_type_from_its_rule(build, wanted):
    user = named(root := document(TEXT).root, "sin")
    new = Rewriter(root, Registry()).before(user)
    assert str(build(new, user.operands[0]).type) == wanted


def test_a_constant_is_shared_only_with_later_ops():
    rewriter = Rewriter(root := document(TEXT).root, Registry())
    middle, last, first = (
        rewriter.before(named(root, name)).shape([1]) for name in ("identity", "reverse", "sin")
    )
    assert middle is last is not first
