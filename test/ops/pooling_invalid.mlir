// RUN: %diagnose

func.func @avg_pool2d_remainder(%a0: tensor<2x8x8x3xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{height span 7 is not divisible by stride 2 [stride-remainder]}}
  %y = tosa.avg_pool2d %a0, %c1, %c1 {acc_type = f32, kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<2x8x8x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @avg_pool2d_pad(%a0: tensor<*xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{pad_right is 2, but must be less than kernel_x = 2 [window-attribute]}}
  %y = tosa.avg_pool2d %a0, %c1, %c1 {acc_type = f32, kernel = array<i64: 3, 2>, pad = array<i64: 0, 0, 0, 2>, stride = array<i64: 2, 2>} : (tensor<*xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @avg_pool2d_channels(%a0: tensor<2x9x8x3xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{channels C of output is declared as 6, but the operands give 3 [output-size]}}
  %y = tosa.avg_pool2d %a0, %c1, %c1 {acc_type = f32, kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<2x9x8x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x5x4x6xf32>
  return
}

// -----

func.func @avg_pool2d_result_type(%a0: tensor<2x9x8x3xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{output has element type f16, but input has f32 [element-type]}}
  %y = tosa.avg_pool2d %a0, %c1, %c1 {acc_type = f32, kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<2x9x8x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf16>
  return
}

// -----

func.func @avg_pool2d_input_type(%a0: tensor<2x9x8x3xi32>) {
  %c1 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  // expected-error @below {{does not take i32 input [type-combination]}}
  %y = tosa.avg_pool2d %a0, %c1, %c1 {acc_type = f32, kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<2x9x8x3xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @max_pool2d_remainder(%a0: tensor<2x8x8x3xf32>) {
  // expected-error @below {{height span 7 is not divisible by stride 2 [stride-remainder]}}
  %y = tosa.max_pool2d %a0 {kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<2x8x8x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @max_pool2d_pad(%a0: tensor<*xf32>) {
  // expected-error @below {{pad_right is 2, but must be less than kernel_x = 2 [window-attribute]}}
  %y = tosa.max_pool2d %a0 {kernel = array<i64: 3, 2>, pad = array<i64: 0, 0, 0, 2>, stride = array<i64: 2, 2>} : (tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @max_pool2d_channels(%a0: tensor<2x9x8x3xf32>) {
  // expected-error @below {{channels C of output is declared as 6, but the operands give 3 [output-size]}}
  %y = tosa.max_pool2d %a0 {kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<2x9x8x3xf32>) -> tensor<2x5x4x6xf32>
  return
}

// -----

func.func @max_pool2d_result_type(%a0: tensor<2x9x8x3xf32>) {
  // expected-error @below {{output has element type f16, but input has f32 [element-type]}}
  %y = tosa.max_pool2d %a0 {kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<2x9x8x3xf32>) -> tensor<*xf16>
  return
}

// -----

func.func @max_pool2d_input_type(%a0: tensor<2x9x8x3xi32>) {
  // expected-error @below {{does not take i32 input [type-combination]}}
  %y = tosa.max_pool2d %a0 {kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<2x9x8x3xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @avg_pool2d_adaptive_remainder(%a0: tensor<2x8x8x3xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %s3 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s4 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s5 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // expected-error @below {{height span 7 is not divisible by stride 2 [stride-remainder]}}
  %y = tosa.avg_pool2d_adaptive %a0, %c1, %c1, %s3, %s4, %s5 {acc_type = f32} : (tensor<2x8x8x3xf32>, tensor<1xf32>, tensor<1xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf32>
  return
}

// -----

func.func @avg_pool2d_adaptive_pad(%a0: tensor<*xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %s3 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s4 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // expected-error @below {{pad_right is 2, but must be less than kernel_x = 2 [window-attribute]}}
  %y = tosa.avg_pool2d_adaptive %a0, %c1, %c1, %s3, %s4, %s5 {acc_type = f32} : (tensor<*xf32>, tensor<1xf32>, tensor<1xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf32>
  return
}

// -----

func.func @avg_pool2d_adaptive_channels(%a0: tensor<2x9x8x3xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %s3 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s4 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s5 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // expected-error @below {{channels C of output is declared as 6, but the operands give 3 [output-size]}}
  %y = tosa.avg_pool2d_adaptive %a0, %c1, %c1, %s3, %s4, %s5 {acc_type = f32} : (tensor<2x9x8x3xf32>, tensor<1xf32>, tensor<1xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<2x5x4x6xf32>
  return
}

// -----

func.func @avg_pool2d_adaptive_result_type(%a0: tensor<2x9x8x3xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %s3 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s4 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s5 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // expected-error @below {{output has element type f16, but input has f32 [element-type]}}
  %y = tosa.avg_pool2d_adaptive %a0, %c1, %c1, %s3, %s4, %s5 {acc_type = f32} : (tensor<2x9x8x3xf32>, tensor<1xf32>, tensor<1xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf16>
  return
}

// -----

func.func @avg_pool2d_adaptive_input_type(%a0: tensor<2x9x8x3xi32>) {
  %c1 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %s3 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s4 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s5 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // expected-error @below {{does not take i32 input [type-combination]}}
  %y = tosa.avg_pool2d_adaptive %a0, %c1, %c1, %s3, %s4, %s5 {acc_type = f32} : (tensor<2x9x8x3xi32>, tensor<1xi32>, tensor<1xi32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xi32>
  return
}

// -----

func.func @max_pool2d_adaptive_remainder(%a0: tensor<2x8x8x3xf32>) {
  %s1 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s2 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s3 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // expected-error @below {{height span 7 is not divisible by stride 2 [stride-remainder]}}
  %y = tosa.max_pool2d_adaptive %a0, %s1, %s2, %s3 : (tensor<2x8x8x3xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf32>
  return
}

// -----

func.func @max_pool2d_adaptive_pad(%a0: tensor<*xf32>) {
  %s1 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s2 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s3 = tosa.const_shape {values = dense<[0, 0, 0, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // expected-error @below {{pad_right is 2, but must be less than kernel_x = 2 [window-attribute]}}
  %y = tosa.max_pool2d_adaptive %a0, %s1, %s2, %s3 : (tensor<*xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf32>
  return
}

// -----

func.func @max_pool2d_adaptive_channels(%a0: tensor<2x9x8x3xf32>) {
  %s1 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s2 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s3 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // expected-error @below {{channels C of output is declared as 6, but the operands give 3 [output-size]}}
  %y = tosa.max_pool2d_adaptive %a0, %s1, %s2, %s3 : (tensor<2x9x8x3xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<2x5x4x6xf32>
  return
}

// -----

func.func @max_pool2d_adaptive_result_type(%a0: tensor<2x9x8x3xf32>) {
  %s1 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s2 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s3 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // expected-error @below {{output has element type f16, but input has f32 [element-type]}}
  %y = tosa.max_pool2d_adaptive %a0, %s1, %s2, %s3 : (tensor<2x9x8x3xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf16>
  return
}

// -----

func.func @max_pool2d_adaptive_input_type(%a0: tensor<2x9x8x3xi32>) {
  %s1 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s2 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s3 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // expected-error @below {{does not take i32 input [type-combination]}}
  %y = tosa.max_pool2d_adaptive %a0, %s1, %s2, %s3 : (tensor<2x9x8x3xi32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xi32>
  return
}
