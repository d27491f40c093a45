// RUN: %diagnose

func.func @reshape_sizes(%a0: tensor<2x3xf32>) {
  %s1 = tosa.const_shape {values = dense<[4, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{input [2, 3] has 6 elements, but shape [4, 2] holds 8 [element-count]}}
  %y = tosa.reshape %a0, %s1 : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// Upstream's verifier divides by zero here.
func.func @reshape_zero(%a0: tensor<4x4xf32>) {
  %s1 = tosa.const_shape {values = dense<[0, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{shape[0] is 0, but must be at least 1, or -1 [value-range]}}
  %y = tosa.reshape %a0, %s1 : (tensor<4x4xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

func.func @reshape_two_wildcards(%a0: tensor<4x4xf32>) {
  %s1 = tosa.const_shape {values = dense<[-1, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{at most one entry may be -1}}
  %y = tosa.reshape %a0, %s1 : (tensor<4x4xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

func.func @reshape_wildcard(%a0: tensor<4x4xf32>) {
  %s1 = tosa.const_shape {values = dense<[3, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{needs a multiple of 3 [element-count]}}
  %y = tosa.reshape %a0, %s1 : (tensor<4x4xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// No multiple of 4 is 6.
func.func @reshape_dynamic(%a0: tensor<?x4xf32>) {
  %s1 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{[element-count]}}
  %y = tosa.reshape %a0, %s1 : (tensor<?x4xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

func.func @reshape_block_scaled_sizes(%a0: tensor<2x64xf8E4M3FN>, %a1: tensor<2x2xf8E8M0FNU>) {
  %s2 = tosa.const_shape {values = dense<[8, 16]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{[block-size]}}
  %y:2 = tosa.reshape_block_scaled %a0, %a1, %s2 {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<2x64xf8E4M3FN>, tensor<2x2xf8E8M0FNU>, !tosa.shape<2>) -> (tensor<*xf8E4M3FN>, tensor<*xf8E8M0FNU>)
  return
}
