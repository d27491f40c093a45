// RUN: %infer | FileCheck %s

// CHECK-LABEL: @matmul_static(
func.func @matmul_static(%a0: tensor<2x3x4xf32>, %a1: tensor<2x4x5xf32>) {
  %c2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.matmul{{.*}} -> tensor<2x3x5xf32>
  %y = tosa.matmul %a0, %a1, %c2, %c2 : (tensor<2x3x4xf32>, tensor<2x4x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @matmul_dynamic(
func.func @matmul_dynamic(%a0: tensor<*xf32>, %a1: tensor<2x?x5xf32>) {
  %c2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.matmul{{.*}} -> tensor<2x?x5xf32>
  %y = tosa.matmul %a0, %a1, %c2, %c2 : (tensor<*xf32>, tensor<2x?x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @matmul_t_static(
func.func @matmul_t_static(%a0: tensor<2x3x4xf32>, %a1: tensor<1x5x4xf32>) {
  %c2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.matmul_t{{.*}} -> tensor<2x3x5xf32>
  %y = tosa.matmul_t %a0, %a1, %c2, %c2 : (tensor<2x3x4xf32>, tensor<1x5x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @matmul_t_dynamic(
func.func @matmul_t_dynamic(%a0: tensor<?x3x4xf32>, %a1: tensor<2x?x4xf32>) {
  %c2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.matmul_t{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.matmul_t %a0, %a1, %c2, %c2 : (tensor<?x3x4xf32>, tensor<2x?x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @matmul_t_block_scaled_static(
func.func @matmul_t_block_scaled_static(%a0: tensor<2x3x64xf8E4M3FN>, %a1: tensor<2x3x2xf8E8M0FNU>, %a2: tensor<1x5x64xf8E4M3FN>, %a3: tensor<1x5x2xf8E8M0FNU>) {
  // CHECK: tosa.matmul_t_block_scaled{{.*}} -> tensor<2x3x5xf32>
  %y = tosa.matmul_t_block_scaled %a0, %a1, %a2, %a3 {block_size = BLOCK_SIZE_32} : (tensor<2x3x64xf8E4M3FN>, tensor<2x3x2xf8E8M0FNU>, tensor<1x5x64xf8E4M3FN>, tensor<1x5x2xf8E8M0FNU>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @matmul_t_block_scaled_dynamic(
func.func @matmul_t_block_scaled_dynamic(%a0: tensor<*xf8E4M3FN>, %a1: tensor<2x3x2xf8E8M0FNU>, %a2: tensor<?x?x64xf8E4M3FN>, %a3: tensor<1x?x2xf8E8M0FNU>) {
  // CHECK: tosa.matmul_t_block_scaled{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.matmul_t_block_scaled %a0, %a1, %a2, %a3 {block_size = BLOCK_SIZE_32} : (tensor<*xf8E4M3FN>, tensor<2x3x2xf8E8M0FNU>, tensor<?x?x64xf8E4M3FN>, tensor<1x?x2xf8E8M0FNU>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @gather_static(
func.func @gather_static(%a0: tensor<2x9x4xf32>, %a1: tensor<2x5xi32>) {
  // CHECK: tosa.gather{{.*}} -> tensor<2x5x4xf32>
  %y = tosa.gather %a0, %a1 : (tensor<2x9x4xf32>, tensor<2x5xi32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @gather_dynamic(
func.func @gather_dynamic(%a0: tensor<?x?x4xf32>, %a1: tensor<2x?xi32>) {
  // CHECK: tosa.gather{{.*}} -> tensor<2x?x4xf32>
  %y = tosa.gather %a0, %a1 : (tensor<?x?x4xf32>, tensor<2x?xi32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @row_gather_static(
func.func @row_gather_static(%a0: tensor<2x9x4xf32>, %a1: tensor<2x5xi32>) {
  %c2 = "tosa.const"() <{values = dense<3> : tensor<1xi32>}> : () -> tensor<1xi32>
  // CHECK: tosa.row_gather{{.*}} -> tensor<2x15x4xf32>
  %y = tosa.row_gather %a0, %a1, %c2 : (tensor<2x9x4xf32>, tensor<2x5xi32>, tensor<1xi32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @row_gather_dynamic(
func.func @row_gather_dynamic(%a0: tensor<2x9x4xf32>, %a1: tensor<2x5xi32>, %a2: tensor<1xi32>) {
  // CHECK: tosa.row_gather{{.*}} -> tensor<2x?x4xf32>
  %y = tosa.row_gather %a0, %a1, %a2 : (tensor<2x9x4xf32>, tensor<2x5xi32>, tensor<1xi32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @row_gather_block_scaled_static(
func.func @row_gather_block_scaled_static(%a0: tensor<2x9x64xf8E4M3FN>, %a1: tensor<2x9x2xf8E8M0FNU>, %a2: tensor<2x5xi32>) {
  %c3 = "tosa.const"() <{values = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  // CHECK: tosa.row_gather_block_scaled{{.*}} -> (tensor<2x10x64xf8E4M3FN>, tensor<2x10x2xf8E8M0FNU>)
  %y:2 = tosa.row_gather_block_scaled %a0, %a1, %a2, %c3 {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<2x9x64xf8E4M3FN>, tensor<2x9x2xf8E8M0FNU>, tensor<2x5xi32>, tensor<1xi32>) -> (tensor<*xf8E4M3FN>, tensor<*xf8E8M0FNU>)
  return
}

// -----

// CHECK-LABEL: @row_gather_block_scaled_dynamic(
func.func @row_gather_block_scaled_dynamic(%a0: tensor<?x9x?xf8E4M3FN>, %a1: tensor<?x9x2xf8E8M0FNU>, %a2: tensor<?x5xi32>) {
  %c3 = "tosa.const"() <{values = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  // CHECK: tosa.row_gather_block_scaled{{.*}} -> (tensor<?x10x64xf8E4M3FN>, tensor<?x10x2xf8E8M0FNU>)
  %y:2 = tosa.row_gather_block_scaled %a0, %a1, %a2, %c3 {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<?x9x?xf8E4M3FN>, tensor<?x9x2xf8E8M0FNU>, tensor<?x5xi32>, tensor<1xi32>) -> (tensor<*xf8E4M3FN>, tensor<*xf8E8M0FNU>)
  return
}

// -----

// CHECK-LABEL: @scatter_static(
func.func @scatter_static(%a0: tensor<2x9x4xf32>, %a1: tensor<2x5xi32>, %a2: tensor<2x5x4xf32>) {
  // CHECK: tosa.scatter{{.*}} -> tensor<2x9x4xf32>
  %y = tosa.scatter %a0, %a1, %a2 : (tensor<2x9x4xf32>, tensor<2x5xi32>, tensor<2x5x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @scatter_dynamic(
func.func @scatter_dynamic(%a0: tensor<*xf32>, %a1: tensor<2x?xi32>, %a2: tensor<?x5x4xf32>) {
  // CHECK: tosa.scatter{{.*}} -> tensor<2x?x4xf32>
  %y = tosa.scatter %a0, %a1, %a2 : (tensor<*xf32>, tensor<2x?xi32>, tensor<?x5x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @fft2d_static(
func.func @fft2d_static(%a0: tensor<2x4x8xf32>, %a1: tensor<2x4x8xf32>) {
  // CHECK: tosa.fft2d{{.*}} -> (tensor<2x4x8xf32>, tensor<2x4x8xf32>)
  %y:2 = tosa.fft2d %a0, %a1 {inverse = false} : (tensor<2x4x8xf32>, tensor<2x4x8xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}

// -----

// CHECK-LABEL: @fft2d_dynamic(
func.func @fft2d_dynamic(%a0: tensor<?x4x?xf32>, %a1: tensor<?x?x8xf32>) {
  // CHECK: tosa.fft2d{{.*}} -> (tensor<?x4x8xf32>, tensor<?x4x8xf32>)
  %y:2 = tosa.fft2d %a0, %a1 {inverse = false} : (tensor<?x4x?xf32>, tensor<?x?x8xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}

// -----

// CHECK-LABEL: @rfft2d_static(
func.func @rfft2d_static(%a0: tensor<2x4x8xf32>) {
  // CHECK: tosa.rfft2d{{.*}} -> (tensor<2x4x5xf32>, tensor<2x4x5xf32>)
  %y:2 = tosa.rfft2d %a0 : (tensor<2x4x8xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}

// -----

// CHECK-LABEL: @rfft2d_dynamic(
func.func @rfft2d_dynamic(%a0: tensor<2x4x?xf32>) {
  // CHECK: tosa.rfft2d{{.*}} -> (tensor<2x4x?xf32>, tensor<2x4x?xf32>)
  %y:2 = tosa.rfft2d %a0 : (tensor<2x4x?xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}
