// RUN: %infer | FileCheck %s

// CHECK-LABEL: @reshape_static(
func.func @reshape_static(%a0: tensor<2x3x4xf32>) {
  %s1 = tosa.const_shape {values = dense<[-1, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<3x8xf32>
  %y = tosa.reshape %a0, %s1 : (tensor<2x3x4xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @reshape_dynamic(
func.func @reshape_dynamic(%a0: tensor<?x3x4xf32>) {
  %s1 = tosa.const_shape {values = dense<[-1, 12]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<?x12xf32>
  %y = tosa.reshape %a0, %s1 : (tensor<?x3x4xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @reshape_to_scalar(
func.func @reshape_to_scalar(%a0: tensor<1x1xf32>) {
  %s1 = tosa.const_shape {values = dense<> : tensor<0xindex>} : () -> !tosa.shape<0>
  // CHECK: tosa.reshape{{.*}} -> tensor<f32>
  %y = tosa.reshape %a0, %s1 : (tensor<1x1xf32>, !tosa.shape<0>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @reshape_unknown_entry(
func.func @reshape_unknown_entry(%a0: tensor<4x6xf32>, %any: tensor<*xf32>) {
  %s1_0 = tosa.dim %any {axis = 0 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s1_1 = tosa.const_shape {values = dense<8> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s1 = tosa.concat_shape %s1_0, %s1_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<3x8xf32>
  %y = tosa.reshape %a0, %s1 : (tensor<4x6xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @reshape_block_scaled_static(
func.func @reshape_block_scaled_static(%a0: tensor<2x64xf8E4M3FN>, %a1: tensor<2x2xf8E8M0FNU>) {
  %s2 = tosa.const_shape {values = dense<[4, 32]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.reshape_block_scaled{{.*}} -> (tensor<4x32xf8E4M3FN>, tensor<4x1xf8E8M0FNU>)
  %y:2 = tosa.reshape_block_scaled %a0, %a1, %s2 {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<2x64xf8E4M3FN>, tensor<2x2xf8E8M0FNU>, !tosa.shape<2>) -> (tensor<*xf8E4M3FN>, tensor<*xf8E8M0FNU>)
  return
}

// -----

// CHECK-LABEL: @reshape_block_scaled_dynamic(
func.func @reshape_block_scaled_dynamic(%a0: tensor<?x64xf8E4M3FN>, %a1: tensor<?x2xf8E8M0FNU>) {
  %s2 = tosa.const_shape {values = dense<[-1, 32]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.reshape_block_scaled{{.*}} -> (tensor<?x32xf8E4M3FN>, tensor<?x1xf8E8M0FNU>)
  %y:2 = tosa.reshape_block_scaled %a0, %a1, %s2 {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<?x64xf8E4M3FN>, tensor<?x2xf8E8M0FNU>, !tosa.shape<2>) -> (tensor<*xf8E4M3FN>, tensor<*xf8E8M0FNU>)
  return
}
