// RUN: %diagnose

// C divides OC even when M is unknown.
func.func @depthwise_conv2d_not_a_multiple(%a0: tensor<1x9x9x4xf32>, %a1: tensor<3x3x4x?xf32>, %a2: tensor<1xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{output channels OC is declared as 6, but the operands give ? [4, 8, 12, ... (a multiple of 4)] [output-size]}}
  %y = tosa.depthwise_conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<3x3x4x?xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x7x7x6xf32>
  return
}

// -----

func.func @depthwise_conv2d_bias(%a0: tensor<1x9x9x4xf32>, %a1: tensor<3x3x4x2xf32>, %a2: tensor<4xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{C * M = 8 [bias-channels]}}
  %y = tosa.depthwise_conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<3x3x4x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @depthwise_conv2d_channels(%a0: tensor<1x9x9x4xf32>, %a1: tensor<1x3x3x4xf32>, %a2: tensor<4xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{channels C is 4 in input, but 3 in weight [dim-mismatch]}}
  %y = tosa.depthwise_conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<1x3x3x4xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @depthwise_conv2d_mixed_floats(%a0: tensor<1x3x3x4xf16>, %a1: tensor<3x3x4x1xbf16>, %a2: tensor<4xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf16>}> : () -> tensor<1xf16>
  %c4 = "tosa.const"() <{values = dense<0.0> : tensor<1xbf16>}> : () -> tensor<1xbf16>
  // expected-error @below {{cannot combine f16 input and bf16 weight [type-combination]}}
  %y = tosa.depthwise_conv2d %a0, %a1, %a2, %c3, %c4 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x4xf16>, tensor<3x3x4x1xbf16>, tensor<4xf32>, tensor<1xf16>, tensor<1xbf16>) -> tensor<*xf32>
  return
}
