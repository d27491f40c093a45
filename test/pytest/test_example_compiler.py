"""The example in examples/compiler, with the lit and CMake support that it shows."""

import re
import shutil
from pathlib import Path

import numpy as np
from torch_mlir import ir
from torch_mlir.dialects import func

import tosalint
from support import BIN, ROOT, blocks, process, write
from tosalint import build, passes

EXAMPLE = ROOT / "examples" / "compiler"


def test_its_suite_passes_under_cmake_and_can_fail():
    shutil.copytree(EXAMPLE, "compiler")
    found = (f"-DTosalint_DIR={ROOT / 'cmake'}", f"-DTOSALINT_EXECUTABLE={BIN / 'tosalint'}")
    assert process("cmake", "-S", "compiler", "-B", "build", *found).status == 0
    done = process("cmake", "--build", "build", "--target", "check-example")
    assert (done.status, bool(re.search(r"Passed *: 3 ", done.out))) == (0, True), done.out
    assert not Path("compiler/test/build").exists()
    plugin = Path("compiler/block_scale.py")
    write(plugin.read_text().replace("a static number", "some"), str(plugin))
    done = process("ctest", "--test-dir", "build", "-V", env={"LIT_FILTER": "invalid"})
    assert (done.status != 0, "was not produced" in done.out) == (True, True)


def test_the_pass_keeps_the_values_but_for_rounding():
    random = np.random.default_rng(0)
    image, filters, bias = (
        random.standard_normal(shape, np.float32) for shape in ((1, 9, 8, 40), (4, 3, 3, 40), 4)
    )
    with ir.Context(), ir.Location.unknown():
        module = ir.Module.create()
        with ir.InsertionPoint(module.body):

            @func.FuncOp.from_py_func(ir.Type.parse("tensor<1x9x8x40xf32>"))
            def main(x):
                window = {"pad": [0, 0, 1, 2], "stride": [2, 1], "dilation": [1, 2]}
                return build.conv2d(x, filters, bias, **window)

        (before,) = tosalint.run(module, [image]).results
        manager = passes.pipeline("example-block-scale", plugins=[EXAMPLE / "block_scale.py"])
        manager.run(module.operation)
        (after,) = tosalint.run(module, [image]).results
    assert 0 < np.linalg.norm(after - before) < 0.1 * np.linalg.norm(before)


def test_the_tutorial_quotes_the_example():
    files = [path for path in EXAMPLE.rglob("*") if path.suffix in (".py", ".mlir", ".txt")]
    quotes = [q for kind in ("python", "mlir", "cmake") for q in blocks("docs/tutorial.md", kind)]
    assert len(quotes) > 4
    assert [q for q in quotes if not any(q in path.read_text() for path in files)] == []
