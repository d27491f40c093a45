// RUN: %infer | FileCheck %s

// CHECK-LABEL: @conv2d_block_scaled_static(
func.func @conv2d_block_scaled_static(%a0: tensor<1x9x9x64xf4E2M1FN>, %a1: tensor<1x9x9x2xf8E8M0FNU>, %a2: tensor<6x3x3x64xf4E2M1FN>, %a3: tensor<6x3x3x2xf8E8M0FNU>, %a4: tensor<6xf32>) {
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s6 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.conv2d_block_scaled{{.*}} -> tensor<1x4x7x6xf32>
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_32} : (tensor<1x9x9x64xf4E2M1FN>, tensor<1x9x9x2xf8E8M0FNU>, tensor<6x3x3x64xf4E2M1FN>, tensor<6x3x3x2xf8E8M0FNU>, tensor<6xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @conv2d_block_scaled_sizes_from_scales(
func.func @conv2d_block_scaled_sizes_from_scales(%a0: tensor<?x?x?x?xf4E2M1FN>, %a1: tensor<1x9x9x2xf8E8M0FNU>, %a2: tensor<*xf4E2M1FN>, %a3: tensor<6x3x3x2xf8E8M0FNU>, %a4: tensor<1xf32>) {
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s6 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.conv2d_block_scaled{{.*}} -> tensor<1x4x7x6xf32>
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_32} : (tensor<?x?x?x?xf4E2M1FN>, tensor<1x9x9x2xf8E8M0FNU>, tensor<*xf4E2M1FN>, tensor<6x3x3x2xf8E8M0FNU>, tensor<1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @conv2d_block_scaled_unranked(
func.func @conv2d_block_scaled_unranked(%a0: tensor<*xf4E2M1FN>, %a1: tensor<*xf8E8M0FNU>, %a2: tensor<*xf4E2M1FN>, %a3: tensor<*xf8E8M0FNU>, %a4: tensor<6xf32>) {
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s6 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.conv2d_block_scaled{{.*}} -> tensor<?x?x?x6xf32>
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_32} : (tensor<*xf4E2M1FN>, tensor<*xf8E8M0FNU>, tensor<*xf4E2M1FN>, tensor<*xf8E8M0FNU>, tensor<6xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// Only the axis whose stride is not constant stays dynamic.
// CHECK-LABEL: @conv2d_block_scaled_unknown_stride(
func.func @conv2d_block_scaled_unknown_stride(%a0: tensor<1x9x9x64xf4E2M1FN>, %a1: tensor<1x9x9x2xf8E8M0FNU>, %a2: tensor<6x3x3x64xf4E2M1FN>, %a3: tensor<6x3x3x2xf8E8M0FNU>, %a4: tensor<6xf32>, %any: tensor<*xf32>) {
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s6_0 = tosa.const_shape {values = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s6_1 = tosa.dim %any {axis = 1 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s6 = tosa.concat_shape %s6_0, %s6_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.conv2d_block_scaled{{.*}} -> tensor<1x4x?x6xf32>
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_32} : (tensor<1x9x9x64xf4E2M1FN>, tensor<1x9x9x2xf8E8M0FNU>, tensor<6x3x3x64xf4E2M1FN>, tensor<6x3x3x2xf8E8M0FNU>, tensor<6xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @conv2d_block_scaled_unknown_pad(
func.func @conv2d_block_scaled_unknown_pad(%a0: tensor<1x9x9x64xf4E2M1FN>, %a1: tensor<1x9x9x2xf8E8M0FNU>, %a2: tensor<6x3x3x64xf4E2M1FN>, %a3: tensor<6x3x3x2xf8E8M0FNU>, %a4: tensor<6xf32>, %any: tensor<*xf32>) {
  %s5_0 = tosa.dim %any {axis = 0 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s5_1 = tosa.const_shape {values = dense<0> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s5_2 = tosa.const_shape {values = dense<0> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s5_3 = tosa.const_shape {values = dense<0> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s5 = tosa.concat_shape %s5_0, %s5_1, %s5_2, %s5_3 : (!tosa.shape<1>, !tosa.shape<1>, !tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<4>
  %s6 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.conv2d_block_scaled{{.*}} -> tensor<1x?x7x6xf32>
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_32} : (tensor<1x9x9x64xf4E2M1FN>, tensor<1x9x9x2xf8E8M0FNU>, tensor<6x3x3x64xf4E2M1FN>, tensor<6x3x3x2xf8E8M0FNU>, tensor<6xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}
