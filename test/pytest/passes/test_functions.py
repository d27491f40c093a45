import subprocess
import sys
from textwrap import dedent

import pytest
from torch_mlir import ir, passmanager

import tosalint
from tosalint import build, passes

TWO_MISTAKES = """
func.func @main(%a: tensor<3x4xf32>, %b: tensor<3x5xf32>) {
  %0 = tosa.add %a, %a : (tensor<3x4xf32>, tensor<3x4xf32>) -> tensor<?x?xf32>
  %s = tosa.const_shape {values = dense<[5, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.reshape %0, %s : (tensor<?x?xf32>, !tosa.shape<2>) -> tensor<?x?xf32>
  %2 = tosa.sub %0, %b : (tensor<?x?xf32>, tensor<3x5xf32>) -> tensor<?x?xf32>
  %3 = tosa.abs %2 : (tensor<?x?xf32>) -> tensor<?x?xf32>
  return
}"""


def parsed(text):
    module = ir.Module.parse(text, ir.Context())
    return module, module.body.operations[0].regions[0].blocks[0]


def codes(thing, **settings):
    return [found.code for found in tosalint.verify(thing, **settings).diagnostics]


def test_one_op_gets_its_own_errors():
    _module, block = parsed(TWO_MISTAKES)
    assert [*map(codes, block.operations)] == [[], [], ["element-count"], ["broadcast"], [], []]
    assert "target-feature" in codes(block.operations[0], target="TOSA-1.0+INT")


def test_a_target_and_ignored_codes():
    module, _ = parsed("""func.func @main(%a: tensor<4xf32>) {
        %0 = tosa.abs %a : (tensor<4xf32>) -> tensor<4xf32>
        return
    }""")
    assert codes(module, target="TOSA-1.0+FP") == []
    assert codes(module, target="TOSA-1.0+INT") == ["target-feature"]
    assert codes(module, target="TOSA-1.0+INT", ignore="target-feature") == []
    manager = passmanager.PassManager("builtin.module", context=module.context)
    manager.add(passes.Verify(target="TOSA-1.0+INT", ignore=["broadcast"]))
    with pytest.raises(ir.MLIRError, match="target-feature"):
        manager.run(module.operation)
    with pytest.raises(ValueError, match="did you mean 'broadcast'"):
        passes.Verify(ignore=["broadcats"])


def test_verify_quotes_the_python_line_and_its_callers():
    def join(a, b):
        return ir.Operation.create("tosa.add", [a.type], [a, b])

    module, block = parsed(TWO_MISTAKES)
    with module.context, ir.InsertionPoint.at_block_begin(block), ir.loc_tracebacks():
        join(*block.arguments)
    text = str(tosalint.verify(module).diagnostics[0])
    assert text.startswith(f"{__file__}:{join.__code__.co_firstlineno + 1}:16: error")
    assert '\n  return ir.Operation.create("tosa.add", [a.type], [a, b])\n         ^~~' in text
    assert "note: called from here\n  join(*block.arguments)\n" in text


def test_dynamic_sizes_that_conflict_are_formulas():
    module, block = parsed("func.func @main(%x: tensor<1x?x8x2xf32>) { return }")
    with module.context, ir.InsertionPoint.at_block_terminator(block), ir.Location.unknown():
        x = block.arguments[0]
        parts = [build.max_pool2d(x, kernel=[kernel, 1]) for kernel in (3, 5)]
        parts[1] = build.reshape(parts[1], [1, build.dim(parts[1], axis=1), 8, 2])
        with pytest.raises(tosalint.DiagnosticError) as raised:
            build.concat(parts, axis=3)
        axis = {"axis": ir.Attribute.parse("3 : i32")}
        op = ir.Operation.create("tosa.concat", [ir.Type.parse("tensor<*xf32>")], parts, axis)
    for found in raised.value, tosalint.verify(op), tosalint.verify(module):
        (diagnostic,) = found.diagnostics
        assert "dim 1 is H - 2 in input[0], but H - 4 in input[1]" in diagnostic.message
        assert diagnostic.details == ("H is dim 1 of argument 0, which can be 5 or more",)


def test_a_value_outlives_the_op_that_a_call_erased():
    script = """
        import gc, tosalint
        from torch_mlir import ir
        module = ir.Module.parse('''func.func @main(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {
          %n = tosa.dim %x {axis = 0 : i32} : (tensor<?x4xf32>) -> !tosa.shape<1>
          %c = tosa.const_shape {values = dense<4> : tensor<1xindex>} : () -> !tosa.shape<1>
          %s = tosa.concat_shape %n, %c : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
          %y = tosa.reshape %x, %s : (tensor<?x4xf32>, !tosa.shape<2>) -> tensor<?x4xf32>
          return %y : tensor<?x4xf32>
        }''', ir.Context())
        block = module.body.operations[0].regions[0].blocks[0]
        held = block.operations[0].result
        tosalint.specialize(module, {0: [3, 4]}).raise_for_errors()
        assert "tosa.dim" not in str(module) and len(list(block.arguments[0].uses)) == 1
        del module, block
        gc.collect()
        print(held.type, held.owner.name, held.owner.parent.location, held)
    """
    done = subprocess.run([sys.executable, "-c", dedent(script)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith('!tosa.shape<1> tosa.dim loc("erased by tosalint")')
