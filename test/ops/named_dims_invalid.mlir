// RUN: %diagnose

func.func @matmul_sizes(%a0: tensor<2x3x4xf32>, %a1: tensor<2x6x5xf32>) {
  %c2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{C is 4 in a, but 6 in b [dim-mismatch]}}
  %y = tosa.matmul %a0, %a1, %c2, %c2 : (tensor<2x3x4xf32>, tensor<2x6x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @matmul_t_sizes(%a0: tensor<2x3x4xf32>, %a1: tensor<3x5x4xf32>) {
  %c2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{batch size N is 2 in a, but 3 in b [broadcast]}}
  %y = tosa.matmul_t %a0, %a1, %c2, %c2 : (tensor<2x3x4xf32>, tensor<3x5x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @matmul_t_block_scaled_sizes(%a0: tensor<2x3x64xf8E4M3FN>, %a1: tensor<2x3x1xf8E8M0FNU>, %a2: tensor<1x5x64xf8E4M3FN>, %a3: tensor<1x5x2xf8E8M0FNU>) {
  // expected-error @below {{[block-size]}}
  %y = tosa.matmul_t_block_scaled %a0, %a1, %a2, %a3 {block_size = BLOCK_SIZE_32} : (tensor<2x3x64xf8E4M3FN>, tensor<2x3x1xf8E8M0FNU>, tensor<1x5x64xf8E4M3FN>, tensor<1x5x2xf8E8M0FNU>) -> tensor<*xf32>
  return
}

// -----

func.func @gather_sizes(%a0: tensor<2x9x4xf32>, %a1: tensor<3x5xi32>) {
  // expected-error @below {{[dim-mismatch]}}
  %y = tosa.gather %a0, %a1 : (tensor<2x9x4xf32>, tensor<3x5xi32>) -> tensor<*xf32>
  return
}

// -----

func.func @row_gather_sizes(%a0: tensor<2x9x4xf32>, %a1: tensor<2x5xi32>) {
  %c2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  // expected-error @below {{row_count is 0, but must be at least 1 [value-range]}}
  %y = tosa.row_gather %a0, %a1, %c2 : (tensor<2x9x4xf32>, tensor<2x5xi32>, tensor<1xi32>) -> tensor<*xf32>
  return
}

// -----

func.func @row_gather_block_scaled_sizes(%a0: tensor<2x9x64xf8E4M3FN>, %a1: tensor<2x8x2xf8E8M0FNU>, %a2: tensor<2x5xi32>) {
  %c3 = "tosa.const"() <{values = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  // expected-error @below {{[dim-mismatch]}}
  %y:2 = tosa.row_gather_block_scaled %a0, %a1, %a2, %c3 {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<2x9x64xf8E4M3FN>, tensor<2x8x2xf8E8M0FNU>, tensor<2x5xi32>, tensor<1xi32>) -> (tensor<*xf8E4M3FN>, tensor<*xf8E8M0FNU>)
  return
}

// -----

func.func @scatter_sizes(%a0: tensor<2x3x4xf32>, %a1: tensor<2x5xi32>, %a2: tensor<2x5x4xf32>) {
  // expected-error @below {{no row may be written twice}}
  %y = tosa.scatter %a0, %a1, %a2 : (tensor<2x3x4xf32>, tensor<2x5xi32>, tensor<2x5x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @fft2d_sizes(%a0: tensor<2x6x8xf32>, %a1: tensor<2x6x8xf32>) {
  // expected-error @below {{H is 6, but must be a power of two [power-of-two]}}
  %y:2 = tosa.fft2d %a0, %a1 {inverse = false} : (tensor<2x6x8xf32>, tensor<2x6x8xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}

// -----

func.func @rfft2d_sizes(%a0: tensor<2x4x12xf32>) {
  // expected-error @below {{[power-of-two]}}
  %y:2 = tosa.rfft2d %a0 : (tensor<2x4x12xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}
