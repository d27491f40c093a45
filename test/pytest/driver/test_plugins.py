"""Rules in Python: by `--plugin`, by an entry point, and with the passes."""

import os

import pytest
from torch_mlir import ir, passmanager

import tosalint as library
from support import INFER, const_shape, function, process, tosalint, tosalint_opt, write
from tosalint import passes
from tosalint.plugin import rule, signature

HEADS = """
from tosalint.plugin import rule

@rule("acme.heads")
def heads(op):
    *leading, width = op.shape(0)
    count = op.attribute("count")
    return [[*leading, count, op.divide(width, count, "the width")]]
"""


def model(shape, attributes="{count = 4}", result="*x"):
    types = f"(tensor<{shape}xf32>) -> tensor<{result}f32>"
    return function(f"%x: tensor<{shape}xf32>", f'%y = "acme.heads"(%x) {attributes} : {types}')


@pytest.fixture
def plugin(tmp_path):
    return f"--plugin={write(HEADS, tmp_path / 'rules.py')}"


@pytest.fixture
def parse():
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        yield ir.Module.parse


def test_it_infers_verifies_and_feeds_sizes(plugin):
    done = tosalint_opt(write(model("2x12")), plugin, INFER, "--allow-unregistered-dialect")
    assert "-> tensor<2x4x3xf32>" in done.out
    done = tosalint("check", write(model("2x10")), plugin)
    assert "the width is 10, but must be a multiple of 4 [dim-mismatch]" in done.out
    assert "dim 1 of input[0] = 10 comes from argument 0" in done.out
    assert "4, 8, 12, ..." in tosalint("sizes", write(model("2x?")), plugin).out


def test_in_worker_processes(plugin):
    paths = write(model("2x10"), "a.mlir"), write(model("2x12"), "b.mlir")
    done = process("tosalint", "check", *paths, plugin)
    assert (done.status, done.err) == (1, "checked 2 files: 1 error\n")


@pytest.mark.parametrize("installed", [False, True])
def test_by_module_name_or_entry_point(installed):
    write(HEADS, "site/acme_rules.py")
    if installed:
        write("Metadata-Version: 2.1\nName: acme\nVersion: 1\n", "site/acme-1.dist-info/METADATA")
        write("[tosalint.plugins]\nacme = acme_rules\n", "site/acme-1.dist-info/entry_points.txt")
    flags = [] if installed else ["--plugin", "acme_rules"]
    environment = {"PYTHONPATH": os.path.abspath("site")}
    done = process("tosalint", "check", write(model("2x10")), *flags, env=environment)
    assert (done.status, "[dim-mismatch]" in done.out) == (1, True)


def test_with_the_passes(parse):
    names = {}
    exec(HEADS, names)
    rules, module = [names["heads"]], parse(model("2x12"))
    manager = passmanager.PassManager()
    manager.add(passes.InferShapes(rules=rules))
    manager.run(module.operation)
    assert "-> tensor<2x4x3xf32>" in str(module)
    wrong = parse(model("2x10"))
    assert not library.verify(wrong, rules=rules).ok
    assert library.verify(wrong).ok  # no call leaves a rule behind
    assert library.sizes(parse(model("?")), rules=rules)[0].dims[0].step == 4
    with pytest.raises(TypeError, match="rule or signature"):
        library.verify(wrong, rules=[print])


def test_a_later_rule_replaces_an_earlier_one(parse):
    module = parse(model("5"))
    rules = [signature("acme.heads", f"[N] -> [N * {factor}]") for factor in (2, 3)]
    library.infer_shapes(module, rules=rules)
    assert "-> tensor<15xf32>" in str(module)


@pytest.fixture
def outcome(parse):
    def run(body, text):
        module = parse(text)
        report = library.infer_shapes(module, rules=[rule("acme.heads")(body)])
        line = next(line for line in str(module).splitlines() if "acme.heads" in line)
        return report.diagnostics[0].message if report.diagnostics else line.rpartition(" ")[2]

    return run


@pytest.mark.parametrize(
    ("body", "shape", "wanted"),
    [
        (lambda op: [op.shape(0)], "*", "tensor<*xf32>"),
        (lambda op: [op.shape(0, rank=2)], "*", "tensor<?x?xf32>"),
        (lambda op: [op.shape(-1, rank=2)], "3", "has rank 1, but needs rank 2"),
        (lambda op: [op.shape(1)], "3", "has 1 operand, but needs at least 2"),
        (lambda op: [[None, op.operand_count]], "3", "tensor<?x1xf32>"),
        (lambda op: [None], "3", "tensor<*xf32>"),
        (lambda op: [], "3", "has 1 result, but needs 0"),
        (lambda op: [[op.shape(0)[0] - 3]], "3", "is 0, but must be at least 1"),
        (lambda op: [[(2 * (n := op.shape(0)[0]) + 7) // 2 - n]], "?", "tensor<3xf32>"),
        (lambda op: [op.equal(op.shape(0)[0], 7, "n") or op.shape(0)], "?", "tensor<7xf32>"),
        (lambda op: [op.equal(op.shape(0)[0], 7, "n")], "3", "n is 3, but must be 7"),
        (lambda op: [op.at_least(op.shape(0)[0], 7, "n")], "3", "n is 3, but must be at least 7"),
        (lambda op: [[op.divide(6, 0, "n")]], "3", "divisor of n is 0"),
        (lambda op: op.fail("has no use"), "3", "'acme.heads' op has no use"),
        (lambda op: [[op.attribute("absent", 9)]], "3", "tensor<9xf32>"),
        (lambda op: [[op.attribute("absent")]], "3", "needs the attribute 'absent'"),
    ],
)
def test_what_a_rule_can_ask(outcome, body, shape, wanted):
    assert wanted in outcome(body, model(shape))


@pytest.mark.parametrize("value", ["array<i64: 2, 2>", "[2, 2]", "dense<2> : tensor<2xi32>"])
def test_list_attributes(outcome, value):
    text = model("3", f"{{sizes = {value}}}")
    assert outcome(lambda op: [op.attribute("sizes")], text) == "tensor<2x2xf32>"


def test_a_shape_operand(outcome):
    line = '%y = "acme.heads"(%s) : (!tosa.shape<2>) -> tensor<*xf32>'
    text = function("", const_shape("%s", [5, 6]), line)
    assert outcome(lambda op: [op.shape(0)], text) == "tensor<5x6xf32>"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "there is no such file"),
        ("x = 1", "has no rule or pass at its top level"),
        ("def f(:", "SyntaxError"),
        ("\nimport no_such_module", "ModuleNotFoundError at {path}:2"),
        (HEADS.replace('@rule("acme.heads")', "@rule"), "rule needs the name of an op"),
        (HEADS.replace("count, op.div", "1 // 0, op.div"), "ZeroDivisionError at {path}:8"),
        (HEADS.replace("count, op.div", "width > 4, op.div"), "use op.equal or op.at_least"),
        (HEADS.replace("count, op.div", "width == 4, op.div"), "use op.equal or op.at_least"),
        (HEADS.replace("return [[", "return [*["), "must return a list of shapes"),
        (HEADS.replace("count, op.div", "count / 2, op.div"), "must be an int or a Size"),
    ],
    ids=range(10),
)
def test_a_faulty_plugin_is_named(source, message, tmp_path):
    path = tmp_path / "rules.py" if source is None else write(source, tmp_path / "rules.py")
    done = tosalint("check", write(model("2x?")), "--plugin", path)
    assert done.status == 2
    assert message.format(path=path) in done.err
