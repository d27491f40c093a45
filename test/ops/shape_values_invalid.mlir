// RUN: %diagnose

func.func @add_shape_lengths() {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{input2 has length 1, but needs length 2, like input1 [list-length]}}
  %y = tosa.add_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<1>) -> !tosa.shape<2>
  return
}

// -----

func.func @sub_shape_lengths() {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{input2 has length 1, but needs length 2, like input1 [list-length]}}
  %y = tosa.sub_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<1>) -> !tosa.shape<2>
  return
}

// -----

func.func @mul_shape_lengths() {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{input2 has length 1, but needs length 2, like input1 [list-length]}}
  %y = tosa.mul_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<1>) -> !tosa.shape<2>
  return
}

// -----

func.func @div_ceil_shape_lengths() {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{input2 has length 1, but needs length 2, like input1 [list-length]}}
  %y = tosa.div_ceil_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<1>) -> !tosa.shape<2>
  return
}

// -----

func.func @div_floor_shape_lengths() {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{input2 has length 1, but needs length 2, like input1 [list-length]}}
  %y = tosa.div_floor_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<1>) -> !tosa.shape<2>
  return
}

// -----

func.func @mod_shape_lengths() {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{input2 has length 1, but needs length 2, like input1 [list-length]}}
  %y = tosa.mod_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<1>) -> !tosa.shape<2>
  return
}

// -----

func.func @max_shape_lengths() {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{input2 has length 1, but needs length 2, like input1 [list-length]}}
  %y = tosa.max_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<1>) -> !tosa.shape<2>
  return
}

// -----

func.func @min_shape_lengths() {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{input2 has length 1, but needs length 2, like input1 [list-length]}}
  %y = tosa.min_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<1>) -> !tosa.shape<2>
  return
}

// -----

func.func @exp2_shape_domain() {
  %s0 = tosa.const_shape {values = dense<[63]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{[value-range]}}
  %y = tosa.exp2_shape %s0 : (!tosa.shape<1>) -> !tosa.shape<1>
  return
}

// -----

func.func @log2_ceil_shape_domain() {
  %s0 = tosa.const_shape {values = dense<[0]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{[value-range]}}
  %y = tosa.log2_ceil_shape %s0 : (!tosa.shape<1>) -> !tosa.shape<1>
  return
}

// -----

func.func @log2_floor_shape_domain() {
  %s0 = tosa.const_shape {values = dense<[0]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{[value-range]}}
  %y = tosa.log2_floor_shape %s0 : (!tosa.shape<1>) -> !tosa.shape<1>
  return
}

// -----

func.func @div_floor_shape_by_zero() {
  %s0 = tosa.const_shape {values = dense<[4]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s1 = tosa.const_shape {values = dense<[0]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{input2[0] is 0, but must be at least 1}}
  %y = tosa.div_floor_shape %s0, %s1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  return
}

// -----

func.func @mul_shape_overflow() {
  %s0 = tosa.const_shape {values = dense<[4611686018427387904]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s1 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{[size-overflow]}}
  %y = tosa.mul_shape %s0, %s1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  return
}

// -----

func.func @dim_axis(%a0: tensor<2x3xf32>) {
  // expected-error @below {{[axis-range]}}
  %y = tosa.dim %a0 {axis = 2 : i32} : (tensor<2x3xf32>) -> !tosa.shape<1>
  return
}

// -----

func.func @concat_shape_empty() {
  %s0 = tosa.const_shape {values = dense<> : tensor<0xindex>} : () -> !tosa.shape<0>
  %s1 = tosa.const_shape {values = dense<[3]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{[list-length]}}
  %y = tosa.concat_shape %s0, %s1 : (!tosa.shape<0>, !tosa.shape<1>) -> !tosa.shape<1>
  return
}

// -----

func.func @slice_shape_bounds() {
  %s0 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %c1 = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c2 = "tosa.const"() <{values = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  // expected-error @below {{[slice-bounds]}}
  %y = tosa.slice_shape %s0, %c1, %c2 : (!tosa.shape<2>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<2>
  return
}

// -----

func.func @assert_equal_shape_differs() {
  %s0 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 5]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{entry 1 is 1 in input1, but 5 in input2 [shape-assertion]}}
  tosa.assert_equal_shape %s0, %s1 {allow_broadcast = false} : (!tosa.shape<2>, !tosa.shape<2>) -> ()
  return
}

// -----

func.func @const_shape_length() {
  // expected-error @below {{output is !tosa.shape<3>, but must be !tosa.shape<2> [list-length]}}
  %y = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<3>
  return
}
