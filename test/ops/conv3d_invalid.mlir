// RUN: %diagnose

func.func @conv3d_depth(%a0: tensor<2x8x8x9x4xf32>, %a1: tensor<6x3x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{depth span 5 is not divisible by stride 2 [stride-remainder]}}
  %y = tosa.conv3d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 2, 1>, pad = array<i64: 0, 0, 1, 1, 0, 0>, stride = array<i64: 2, 1, 3>} : (tensor<2x8x8x9x4xf32>, tensor<6x3x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv3d_channels(%a0: tensor<2x7x8x9x5xf32>, %a1: tensor<6x3x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{[dim-mismatch]}}
  %y = tosa.conv3d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 2, 1>, pad = array<i64: 0, 0, 1, 1, 0, 0>, stride = array<i64: 2, 1, 3>} : (tensor<2x7x8x9x5xf32>, tensor<6x3x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv3d_lists(%a0: tensor<2x7x8x9x4xf32>, %a1: tensor<6x3x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{pad has length 4, but needs length 6 [list-length]}}
  %y = tosa.conv3d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<2x7x8x9x4xf32>, tensor<6x3x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}
