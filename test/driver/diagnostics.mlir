// RUN: not tosalint-opt %s --tosalint-verify 2>&1 | FileCheck %s

func.func @main(%x: tensor<1x64x66x12xf32>, %w: tensor<6x3x3x12xf32>, %grouped: tensor<6x1x1x4xf32>, %b: tensor<6xf32>, %z: tensor<1xf32>) {
  %p = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x64x66x12xf32>) -> tensor<*xf32>
  %q = tosa.tanh %p : (tensor<*xf32>) -> tensor<*xf32>

  // CHECK:      diagnostics.mlir:18:8: error: 'tosa.conv2d' op height span 31 is not divisible by stride 2 [stride-remainder]
  // CHECK-NEXT: %y = tosa.conv2d %q, %w, %b, %z, %z {{.*}} ...
  // CHECK-NEXT: ^~~~~~~~~~~
  // CHECK-NEXT: span = IH - 1 + pad_top + pad_bottom - (KH - 1) * dilation_y
  // CHECK-NEXT: = 32 - 1 + 1 + 1 - (3 - 1) * 1 = 31
  // CHECK-NEXT: diagnostics.mlir:4:8: note: IH = 32 comes from this 'tosa.max_pool2d', whose input has 64
  // CHECK-NEXT: %p = tosa.max_pool2d
  // CHECK-NEXT: ^~~~~~~~~~~~~~~
  // CHECK-NEXT: note: this op was made from 'stem' in conv.py:565, under model.py:18
  // CHECK-NEXT: help: use `pad = array<i64: 1, 0, 1, 1>` for OH = 16, as a framework's floor mode does;
  // CHECK-SAME: or change the input to height 31 or 33
  %y = tosa.conv2d %q, %w, %b, %z, %z {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>}
    : (tensor<*xf32>, tensor<6x3x3x12xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32> loc("stem"(callsite("conv.py":565:0 at "model.py":18:0)))

  // CHECK: diagnostics.mlir:25:8: error: {{.*}} [type-combination]
  // CHECK: help: use f32 output and f32 acc_type
  // CHECK: diagnostics.mlir:25:8: error: {{.*}} [dim-mismatch]
  // CHECK: help: TOSA has no groups; slice the input into 3 groups of 4 channels, convolve each with 2 of the 6 filters
  %g = tosa.conv2d %q, %grouped, %b, %z, %z {acc_type = f16, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (tensor<*xf32>, tensor<6x1x1x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>

  // The declared height is what rounding up gives, so the help adds a pad.
  // CHECK: diagnostics.mlir:31:8: error: {{.*}} [stride-remainder]
  // CHECK: help: use `pad = array<i64: 0, 1, 0, 0>` for OH = 16, as a framework's ceil mode does
  %c = tosa.max_pool2d %q {kernel = array<i64: 3, 1>, stride = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<*xf32>) -> tensor<1x16x33x12xf32>
  // CHECK-NOT: error:
  return
}
