# The same program runs on two builds of the bindings.
# RUN: %python %s torch_mlir | FileCheck %s
# RUN: %python %s iree.compiler | FileCheck %s

import sys
from importlib import import_module

import tosalint
from tosalint import build, passes

ir, passmanager, func = (
    import_module(f"{sys.argv[1]}.{name}") for name in ("ir", "passmanager", "dialects.func")
)


def retype(main, *texts):
    types = [ir.Type.parse(f"tensor<{text}xf32>") for text in texts]
    for argument, written in zip(main.arguments, types, strict=True):
        argument.set_type(written)
    main.attributes["function_type"] = ir.TypeAttr.get(
        ir.FunctionType.get(types, main.type.results)
    )


with ir.Context(), ir.Location.file("front_end.py", 7, 1):
    module, unknown = ir.Module.create(), ir.Type.parse("tensor<*xf32>")
    with ir.InsertionPoint(module.body):
        main = func.FuncOp("main", ([unknown] * 3, [ir.Type.parse("tensor<?x?x?x?xf32>")]))
    with ir.InsertionPoint(main.add_entry_block()):
        func.ReturnOp([build.conv2d(*main.arguments, stride=[2, 2])])

    def run(*steps):
        manager = passmanager.PassManager("builtin.module")
        for step in steps:
            manager.add(step)
        manager.run(module.operation)

    # CHECK: height: 3, 5, 7, ... (a multiple of 2, plus 1)
    retype(main, "1x?x9x4", "6x3x3x4", "6")
    print(*tosalint.sizes(module)[0].dims)

    # CHECK: tosa.conv2d {{.*}} -> tensor<1x?x4x6xf32>
    # CHECK-NEXT: tensor.cast
    run(passes.InferShapes(), "cse", passes.Verify())
    print(module)

    # CHECK: False stride-remainder
    refused = tosalint.specialize(module, {0: [1, 8, 9, 4]})
    print(refused.ok, refused.diagnostics[0].code)

    # CHECK: front_end.py":7:1: 'tosa.conv2d' op height span 5 is not divisible by stride 2
    # CHECK: ['stride-remainder'] front_end.py 7
    retype(main, "1x8x9x4", "6x3x3x4", "6")
    verify = passes.Verify()
    try:
        run(verify)
    except ir.MLIRError as error:
        print(error)
    found = verify.report.diagnostics
    print([str(d.code) for d in found], found[0].path, found[0].line)

    # CHECK: @main({{.*}}) -> tensor<1x3x4x6xf32>
    # CHECK: tosa.slice {{.*}} -> tensor<1x7x9x4xf32>
    # CHECK-NOT: tensor.cast
    run(passes.FixStrides(), passes.Specialize({}))
    print(module)

# CHECK: torch_mlir is loaded only by its users: True
print(
    "torch_mlir is loaded only by its users:",
    ("torch_mlir" in sys.modules) == ("torch" in sys.argv[1]),
)
