// RUN: %diagnose

func.func @add_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.add %a0, %a1 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @sub_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.sub %a0, %a1 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @mul_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  %c2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.mul %a0, %a1, %c2 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>, tensor<1xi8>) -> tensor<*xi32>
  return
}

// -----

func.func @intdiv_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.intdiv %a0, %a1 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @pow_sizes(%a0: tensor<2x3x4xf32>, %a1: tensor<2x5x4xf32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.pow %a0, %a1 : (tensor<2x3x4xf32>, tensor<2x5x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @maximum_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.maximum %a0, %a1 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @minimum_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.minimum %a0, %a1 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @arithmetic_right_shift_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.arithmetic_right_shift %a0, %a1 {round = true} : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @bitwise_and_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.bitwise_and %a0, %a1 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @bitwise_or_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.bitwise_or %a0, %a1 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @bitwise_xor_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.bitwise_xor %a0, %a1 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @logical_and_sizes(%a0: tensor<2x3x4xi1>, %a1: tensor<2x5x4xi1>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.logical_and %a0, %a1 : (tensor<2x3x4xi1>, tensor<2x5x4xi1>) -> tensor<*xi1>
  return
}

// -----

func.func @logical_or_sizes(%a0: tensor<2x3x4xi1>, %a1: tensor<2x5x4xi1>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.logical_or %a0, %a1 : (tensor<2x3x4xi1>, tensor<2x5x4xi1>) -> tensor<*xi1>
  return
}

// -----

func.func @logical_xor_sizes(%a0: tensor<2x3x4xi1>, %a1: tensor<2x5x4xi1>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.logical_xor %a0, %a1 : (tensor<2x3x4xi1>, tensor<2x5x4xi1>) -> tensor<*xi1>
  return
}

// -----

func.func @logical_left_shift_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.logical_left_shift %a0, %a1 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @logical_right_shift_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.logical_right_shift %a0, %a1 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @equal_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.equal %a0, %a1 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi1>
  return
}

// -----

func.func @greater_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.greater %a0, %a1 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi1>
  return
}

// -----

func.func @greater_equal_sizes(%a0: tensor<2x3x4xi32>, %a1: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.greater_equal %a0, %a1 : (tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi1>
  return
}

// -----

func.func @select_sizes(%a0: tensor<1x1x1xi1>, %a1: tensor<2x3x4xi32>, %a2: tensor<2x5x4xi32>) {
  // expected-error @below {{but sizes must be equal or 1 to broadcast [broadcast]}}
  %y = tosa.select %a0, %a1, %a2 : (tensor<1x1x1xi1>, tensor<2x3x4xi32>, tensor<2x5x4xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @add_ranks(%a0: tensor<2x3xf32>, %a1: tensor<3xf32>) {
  // expected-error @below {{input2 has rank 1, but input1 has rank 2 [rank-mismatch]}}
  %y = tosa.add %a0, %a1 : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @add_ones_give_one(%a0: tensor<1xf32>, %a1: tensor<1xf32>) {
  // expected-error @below {{[output-size]}}
  %y = tosa.add %a0, %a1 : (tensor<1xf32>, tensor<1xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @add_types(%a0: tensor<4xf32>, %a1: tensor<4xf16>) {
  // expected-error @below {{[element-type]}}
  %y = tosa.add %a0, %a1 : (tensor<4xf32>, tensor<4xf16>) -> tensor<*xf32>
  return
}

// -----

func.func @equal_result_type(%a0: tensor<4xf32>, %a1: tensor<4xf32>) {
  // expected-error @below {{output has element type f32, but needs i1}}
  %y = tosa.equal %a0, %a1 : (tensor<4xf32>, tensor<4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @mul_shift(%a0: tensor<4xf32>, %a1: tensor<4xf32>) {
  %c2 = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @below {{shift[0] is 2, but must be 0 for f32}}
  %y = tosa.mul %a0, %a1, %c2 : (tensor<4xf32>, tensor<4xf32>, tensor<1xi8>) -> tensor<*xf32>
  return
}
