// RUN: tosalint-opt %s --example-block-scale --verify-diagnostics

func.func @any_channels(%x: tensor<1x4x4x?xf32>, %w: tensor<8x1x1x?xf32>, %b: tensor<8xf32>) {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{needs a static number of channels}}
  %y = tosa.conv2d %x, %w, %b, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (tensor<1x4x4x?xf32>, tensor<8x1x1x?xf32>, tensor<8xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x8xf32>
  return
}
