// RUN: tosalint-opt %s --split-input-file --example-block-scale | FileCheck %s
// RUN: tosalint-opt %s --split-input-file --example-block-scale --verify-values --rtol=0.05 --atol=1
// RUN: tosalint-opt %s --split-input-file --example-block-scale=element=f4E2M1FN | FileCheck %s --check-prefix=FP4

// CHECK-LABEL: @whole_blocks
// CHECK: tosa.cast_to_block_scaled %arg0 {{.*}} -> (tensor<?x9x9x64xf8E4M3FN>, tensor<?x9x9x2xf8E8M0FNU>)
// CHECK: tosa.conv2d_block_scaled {{.*}} -> tensor<?x4x4x8xf32>
// FP4: tensor<?x9x9x64xf4E2M1FN>
func.func @whole_blocks(%x: tensor<?x9x9x64xf32>, %w: tensor<8x3x3x64xf32>, %b: tensor<8xf32>) -> tensor<?x4x4x8xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = tosa.conv2d %x, %w, %b, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
    : (tensor<?x9x9x64xf32>, tensor<8x3x3x64xf32>, tensor<8xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x4x4x8xf32>
  return %y : tensor<?x4x4x8xf32>
}

// -----

// CHECK-LABEL: @three_channels
// CHECK: tosa.pad %arg0, {{.*}} -> tensor<1x?x?x32xf32>
// CHECK: tosa.pad %arg1, {{.*}} -> tensor<8x3x3x32xf32>
// CHECK: tosa.conv2d_block_scaled
func.func @three_channels(%x: tensor<1x?x?x3xf32>, %w: tensor<8x3x3x3xf32>, %b: tensor<8xf32>) -> tensor<*xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = tosa.conv2d %x, %w, %b, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (tensor<1x?x?x3xf32>, tensor<8x3x3x3xf32>, tensor<8xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

// CHECK-LABEL: @f16_stays
// CHECK-NOT: block_scaled
// CHECK: return
func.func @f16_stays(%x: tensor<1x4x4x32xf16>, %w: tensor<8x1x1x32xf16>, %b: tensor<8xf16>) -> tensor<1x4x4x8xf16> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf16>}> : () -> tensor<1xf16>
  %y = tosa.conv2d %x, %w, %b, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (tensor<1x4x4x32xf16>, tensor<8x1x1x32xf16>, tensor<8xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<1x4x4x8xf16>
  return %y : tensor<1x4x4x8xf16>
}
