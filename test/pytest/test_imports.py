"""What imports what. `make lint` checks the order of the packages."""

import ast
from graphlib import TopologicalSorter

import grimp

from corpus import exported
from support import ROOT, SPLIT, process, write


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("tosalint", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "tosalint.syntax.reader" in imports["tosalint.driver.documents.text"]
    TopologicalSorter(imports).prepare()  # raises with the circle


def test_check_loads_no_bindings_for_tosa_and_func():
    for pattern in ("examples/*.mlir", "test/ops/conv2d*.mlir", "test/ops/reshape*.mlir"):
        for path in ROOT.glob(pattern):
            write(path.read_text(), f"models/{path.name}")
    write(SPLIT.join(exported()), "models/exported.mlir")
    cast = "%y = builtin.unrealized_conversion_cast %x : i8 to ui8"
    write(f"func.func @f(%x: i8) -> ui8 {{\n{cast}\nreturn %y : ui8\n}}", "models/cast.mlir")
    # Importing a package raises if its entry is None, in the workers too.
    script = (
        "import sys; sys.modules['torch_mlir'] = sys.modules['numpy'] = None;"
        "from tosalint.cli.main import main; main()"
    )
    arguments = ["check", "models", "--target=TOSA-1.0+FP", "--format=concise"]
    without = process("python", "-c", script, *arguments)
    assert without.status == 1
    assert without == process("tosalint", *arguments)


def test_a_plain_check_loads_nothing_slow():
    slow = ["dataclasses", "tosalint.shapes.gemm", "tempfile", "subprocess"]
    slow += ["tosalint.rules.tosa.variables", "tosalint.rules.std.tensors"]
    slow += ["tosalint.rules.tosa.stride_repair", "tosalint.mlir.guard", "tosalint.analysis.calls"]
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({slow}));"
        "from tosalint.cli.main import main; main()"
    )
    done = process("python", "-c", script, "check", ROOT / "examples/classifier.mlir")
    assert (done.status, done.err) == (0, "checked 1 file: no errors\n")
    wrong = '%0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<2xi8>'
    done = process("python", "-c", script, "check", write(wrong))
    assert (done.status, done.err) == (1, "checked 1 file: 1 error\n")


def test_one_file_names_the_private_modules_of_the_bindings():
    def imports_private(path):
        nodes = ast.walk(ast.parse(path.read_text()))
        texts = (node.value for node in nodes if isinstance(node, ast.Constant))
        return any(isinstance(text, str) and "torch_mlir._" in text for text in texts)

    paths = (ROOT / "python/tosalint").rglob("*.py")
    assert [path.name for path in paths if imports_private(path)] == ["bundled.py"]
