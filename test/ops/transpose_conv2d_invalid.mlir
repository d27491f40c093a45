// RUN: %diagnose

func.func @transpose_conv2d_out_pad(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{out_pad_bottom is -3, but must be greater than -KH = -3 [window-attribute]}}
  %y = tosa.transpose_conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, out_pad = array<i64: 0, -3, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @transpose_conv2d_nothing_left(%a0: tensor<1x1x4x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{output height would be -1, but every dim must be at least 1 [empty-dim]}}
  %y = tosa.transpose_conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, out_pad = array<i64: -2, -2, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x1x4x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @transpose_conv2d_parity(%a0: tensor<1x?x4x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{output height OH is declared as 10, but the operands give ? [3, 5, 7, ... (a multiple of 2, plus 1)] [output-size]}}
  %y = tosa.transpose_conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x?x4x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x10x9x6xf32>
  return
}
