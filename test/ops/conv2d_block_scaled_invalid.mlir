// RUN: %diagnose

func.func @conv2d_block_scaled_scale_batch(%a0: tensor<1x9x9x64xf4E2M1FN>, %a1: tensor<2x9x9x2xf8E8M0FNU>, %a2: tensor<6x3x3x64xf4E2M1FN>, %a3: tensor<6x3x3x2xf8E8M0FNU>, %a4: tensor<6xf32>) {
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s6 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{batch size N is 1 in input_data, but 2 in input_scale [dim-mismatch]}}
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_32} : (tensor<1x9x9x64xf4E2M1FN>, tensor<2x9x9x2xf8E8M0FNU>, tensor<6x3x3x64xf4E2M1FN>, tensor<6x3x3x2xf8E8M0FNU>, tensor<6xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_block_scaled_scale_count(%a0: tensor<1x9x9x64xf4E2M1FN>, %a1: tensor<1x9x9x2xf8E8M0FNU>, %a2: tensor<6x3x3x64xf4E2M1FN>, %a3: tensor<6x3x3x3xf8E8M0FNU>, %a4: tensor<6xf32>) {
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s6 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{last dim of weight_scale is 3, but must be IC/32 = 64 / 32 = 2 [block-size]}}
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_32} : (tensor<1x9x9x64xf4E2M1FN>, tensor<1x9x9x2xf8E8M0FNU>, tensor<6x3x3x64xf4E2M1FN>, tensor<6x3x3x3xf8E8M0FNU>, tensor<6xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_block_scaled_scales_disagree(%a0: tensor<*xf4E2M1FN>, %a1: tensor<1x9x9x2xf8E8M0FNU>, %a2: tensor<*xf4E2M1FN>, %a3: tensor<6x3x3x3xf8E8M0FNU>, %a4: tensor<6xf32>) {
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s6 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{last dim of weight_scale is 3, but must be IC/32 = 64 / 32 = 2 [block-size]}}
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_32} : (tensor<*xf4E2M1FN>, tensor<1x9x9x2xf8E8M0FNU>, tensor<*xf4E2M1FN>, tensor<6x3x3x3xf8E8M0FNU>, tensor<6xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_block_scaled_bias_against_scale(%a0: tensor<1x9x9x64xf4E2M1FN>, %a1: tensor<1x9x9x2xf8E8M0FNU>, %a2: tensor<?x3x3x64xf4E2M1FN>, %a3: tensor<6x3x3x2xf8E8M0FNU>, %a4: tensor<5xf32>) {
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s6 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{[bias-channels]}}
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_32} : (tensor<1x9x9x64xf4E2M1FN>, tensor<1x9x9x2xf8E8M0FNU>, tensor<?x3x3x64xf4E2M1FN>, tensor<6x3x3x2xf8E8M0FNU>, tensor<5xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_block_scaled_partial_block(%a0: tensor<1x9x9x40xf4E2M1FN>, %a1: tensor<1x9x9x2xf8E8M0FNU>, %a2: tensor<6x3x3x40xf4E2M1FN>, %a3: tensor<6x3x3x2xf8E8M0FNU>, %a4: tensor<6xf32>) {
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s6 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{last dim of input_data is 40, but must be a multiple of 32 [block-size]}}
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_32} : (tensor<1x9x9x40xf4E2M1FN>, tensor<1x9x9x2xf8E8M0FNU>, tensor<6x3x3x40xf4E2M1FN>, tensor<6x3x3x2xf8E8M0FNU>, tensor<6xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_block_scaled_block_size(%a0: tensor<1x9x9x64xf4E2M1FN>, %a1: tensor<1x9x9x2xf8E8M0FNU>, %a2: tensor<6x3x3x64xf4E2M1FN>, %a3: tensor<6x3x3x2xf8E8M0FNU>, %a4: tensor<6xf32>) {
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s6 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{block_size is BLOCK_SIZE_1, but must be BLOCK_SIZE_32}}
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_1} : (tensor<1x9x9x64xf4E2M1FN>, tensor<1x9x9x2xf8E8M0FNU>, tensor<6x3x3x64xf4E2M1FN>, tensor<6x3x3x2xf8E8M0FNU>, tensor<6xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_block_scaled_stride(%a0: tensor<1x9x9x64xf4E2M1FN>, %a1: tensor<1x9x9x2xf8E8M0FNU>, %a2: tensor<6x3x3x64xf4E2M1FN>, %a3: tensor<6x3x3x2xf8E8M0FNU>, %a4: tensor<6xf32>) {
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s6 = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{stride_y is 0, but must be at least 1 [window-attribute]}}
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_32} : (tensor<1x9x9x64xf4E2M1FN>, tensor<1x9x9x2xf8E8M0FNU>, tensor<6x3x3x64xf4E2M1FN>, tensor<6x3x3x2xf8E8M0FNU>, tensor<6xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_block_scaled_data_types(%a0: tensor<1x9x9x64xf4E2M1FN>, %a1: tensor<1x9x9x2xf8E8M0FNU>, %a2: tensor<6x3x3x64xf8E5M2>, %a3: tensor<6x3x3x2xf8E8M0FNU>, %a4: tensor<6xf32>) {
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s6 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{[type-combination]}}
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_32} : (tensor<1x9x9x64xf4E2M1FN>, tensor<1x9x9x2xf8E8M0FNU>, tensor<6x3x3x64xf8E5M2>, tensor<6x3x3x2xf8E8M0FNU>, tensor<6xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_block_scaled_scale_type(%a0: tensor<1x9x9x64xf4E2M1FN>, %a1: tensor<1x9x9x2xf32>, %a2: tensor<6x3x3x64xf4E2M1FN>, %a3: tensor<6x3x3x2xf8E8M0FNU>, %a4: tensor<6xf32>) {
  %s5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s6 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s7 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{input_scale has element type f32, but needs f8E8M0FNU [element-type]}}
  %y = tosa.conv2d_block_scaled %a0, %a1, %a2, %a3, %a4, %s5, %s6, %s7 {block_size = BLOCK_SIZE_32} : (tensor<1x9x9x64xf4E2M1FN>, tensor<1x9x9x2xf32>, tensor<6x3x3x64xf4E2M1FN>, tensor<6x3x3x2xf8E8M0FNU>, tensor<6xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}
