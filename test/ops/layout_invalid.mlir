// RUN: %diagnose

func.func @concat_sizes(%a0: tensor<2x3xf32>, %a1: tensor<5x4xf32>) {
  // expected-error @below {{dim 0 is 2 in input[0], but 5 in input[1] [dim-mismatch]}}
  %y = tosa.concat %a0, %a1 {axis = 1 : i32} : (tensor<2x3xf32>, tensor<5x4xf32>) -> tensor<*xf32>
  return
}

// -----

// The dynamic operand has at least one element.
func.func @concat_too_short(%a0: tensor<3xf32>, %a1: tensor<?xf32>) {
  // expected-error @below {{[output-size]}}
  %y = tosa.concat %a0, %a1 {axis = 0 : i32} : (tensor<3xf32>, tensor<?xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @pad_sizes(%a0: tensor<2x3xf32>) {
  %s1 = tosa.const_shape {values = dense<[0, -2, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{padding[1] is -2, but must be at least 0 [value-range]}}
  %y = tosa.pad %a0, %s1, %c2 : (tensor<2x3xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @slice_sizes(%a0: tensor<8x6xf32>) {
  %s1 = tosa.const_shape {values = dense<[6, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s2 = tosa.const_shape {values = dense<[3, 6]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{start + size is 6 + 3 = 9, past the end of dim 0, which is 8 [slice-bounds]}}
  %y = tosa.slice %a0, %s1, %s2 : (tensor<8x6xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

func.func @slice_empty(%a0: tensor<8xf32>) {
  %s1 = tosa.const_shape {values = dense<[0]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{size[0] is 0}}
  %y = tosa.slice %a0, %s1, %s1 : (tensor<8xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<*xf32>
  return
}

// -----

func.func @slice_start_at_end(%a0: tensor<8xf32>) {
  %s1 = tosa.const_shape {values = dense<[8]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s2 = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{[slice-bounds]}}
  %y = tosa.slice %a0, %s1, %s2 : (tensor<8xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<*xf32>
  return
}

// -----

func.func @tile_sizes(%a0: tensor<2x3xf32>) {
  %s1 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{multiples has length 1, but needs length 2 for an input of rank 2 [list-length]}}
  %y = tosa.tile %a0, %s1 : (tensor<2x3xf32>, !tosa.shape<1>) -> tensor<*xf32>
  return
}

// -----

func.func @tile_unknown_multiple(%a0: tensor<3xf32>) {
  %s1 = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{[output-size]}}
  %y = tosa.tile %a0, %s1 : (tensor<3xf32>, !tosa.shape<1>) -> tensor<7xf32>
  return
}

// -----

func.func @transpose_sizes(%a0: tensor<2x3xf32>) {
  // expected-error @below {{[list-length]}}
  %y = tosa.transpose %a0 {perms = array<i32: 2, 0, 1>} : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @transpose_repeats(%a0: tensor<2x3xf32>) {
  // expected-error @below {{[permutation]}}
  %y = tosa.transpose %a0 {perms = array<i32: 0, 0>} : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}
