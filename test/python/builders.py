# RUN: %python %s | FileCheck %s

from torch_mlir import ir
from torch_mlir.dialects import func

import tosalint
from tosalint import build


def show(builder, *types, **options):
    with ir.Context(), ir.Location.unknown():
        module = ir.Module.create()
        with ir.InsertionPoint(module.body):
            main = func.FuncOp("main", ([ir.Type.parse(f"tensor<{t}>") for t in types], []))
        with ir.InsertionPoint(main.add_entry_block()):
            try:
                builder(*main.arguments, **options)
            except tosalint.DiagnosticError as error:
                print(error.diagnostic.code, error.diagnostic.message)
                print("ops inserted:", len(main.entry_block.operations))
            except ValueError as error:
                print("ValueError:", error)
            func.ReturnOp([])
        module.operation.verify()
        print(module)


IMAGE, BIAS = "?x9x9x4xf32", "6xf32"

# CHECK: tosa.conv2d {{.*}}acc_type = f32{{.*}} -> tensor<?x5x5x6xf32>
show(build.conv2d, IMAGE, "6x3x3x4xf32", BIAS, pad=[1] * 4, stride=[2, 2])
# CHECK: tosa.conv3d {{.*}} -> tensor<1x2x3x4x6xf32>
show(build.conv3d, "1x4x5x6x4xf32", "?x3x3x3x4xf32", BIAS)
# CHECK: tosa.depthwise_conv2d {{.*}} -> tensor<?x5x7x8xf32>
show(build.depthwise_conv2d, IMAGE, "3x3x4x2xf32", "1xf32", dilation=[2, 1])
# CHECK: tosa.transpose_conv2d {{.*}} -> tensor<?x18x19x6xf32>
show(build.transpose_conv2d, IMAGE, "6x3x3x4xf32", BIAS, stride=[2, 2], out_pad=[0, -1, 0, 0])
# CHECK: tosa.conv2d_block_scaled {{.*}}BLOCK_SIZE_32{{.*}} -> tensor<2x7x7x6xf32>
data, scale = "xf4E2M1FN", "xf8E8M0FNU"
operands = ["*" + data, "2x9x9x2" + scale, "?x3x3x64" + data, "6x?x?x2" + scale, "1xf32"]
show(build.conv2d_block_scaled, *operands)
# CHECK: tosa.avg_pool2d {{.*}} -> tensor<?x3x3x4xf32>
# CHECK: tosa.avg_pool2d_adaptive {{.*}} -> tensor<?x3x3x4xf32>
# CHECK: tosa.max_pool2d {{.*}} -> tensor<?x3x3x4xf32>
# CHECK: tosa.max_pool2d_adaptive {{.*}} -> tensor<?x3x3x4xf32>
for name in ("avg_pool2d", "avg_pool2d_adaptive", "max_pool2d", "max_pool2d_adaptive"):
    show(getattr(build, name), IMAGE, kernel=[3, 3], stride=[3, 3])

# The zero point comes from the quantized type, and the accumulator from the table.
# CHECK: dense<-7> : tensor<1xi8>
# CHECK: dense<2> : tensor<1xi8>
# CHECK: tosa.conv2d {{.*}}acc_type = i32{{.*}} -> tensor<1x1x1x6xi32>
show(build.conv2d, "1x3x3x4x!quant.uniform<i8:f32, 0.5:-7>", "6x3x3x4xi8", "6xi32", weight_zp=2)
# CHECK: tosa.conv2d {{.*}}acc_type = i48{{.*}} -> tensor<1x1x1x6xi48>
show(build.conv2d, "1x3x3x4xi16", "6x3x3x4xi8", "6xi48")

# A zero point that TOSA cannot take is refused, as 0 in its place gives other numbers.
PER_AXIS = "2x1x1x4x!quant.uniform<i8<-127:127>:f32:0, {{0.5:{}, 2.5e-1:{}}}>"
# CHECK: dense<3> : tensor<1xi8>
show(build.conv2d, "1x3x3x4xi8", PER_AXIS.format(3, 3), "2xi32")
# CHECK: ValueError: weight has zero points from 0 to 3
show(build.conv2d, "1x3x3x4xi8", PER_AXIS.format(3, 0), "2xi32")
# CHECK: zero-point 'tosa.conv2d' op input_zp is 7, but must be 0 for i16
show(build.conv2d, "1x3x3x4x!quant.uniform<i16:f32, 0.5:7>", "6x3x3x4xi8", "6xi48")

# CHECK: dim-mismatch 'tosa.conv2d' op input channels IC is 4 in input, but 2 in weight
# CHECK-NEXT: ops inserted: 0
show(build.conv2d, IMAGE, "6x3x3x2xf32", BIAS)
# CHECK: stride-remainder 'tosa.max_pool2d_adaptive' op height span 7
# CHECK-NEXT: ops inserted: 0
show(build.max_pool2d_adaptive, IMAGE, kernel=[2, 2], stride=[2, 2])
# CHECK: list-length 'tosa.conv2d' op pad has length 2
# CHECK-NEXT: ops inserted: 0
show(build.conv2d, IMAGE, "6x3x3x4xf32", BIAS, pad=[1, 1])
