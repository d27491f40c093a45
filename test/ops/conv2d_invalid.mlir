// RUN: %diagnose

func.func @conv2d_groups(%a0: tensor<1x9x9x12xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{input channels IC is 12 in input, but 4 in weight [dim-mismatch]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x12xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_rank(%a0: tensor<9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{input has rank 3, but needs rank 4: [N, IH, IW, IC] [rank-mismatch]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_result_rank(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{output has rank 3, but needs rank 4 [rank-mismatch]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<7x7x6xf32>
  return
}

// -----

// An unranked result must not hide the remainder.
func.func @conv2d_remainder(%a0: tensor<1x9x10x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{width span 7 is not divisible by stride 2 [stride-remainder]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x9x10x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_kernel(%a0: tensor<1x4x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{kernel height 5 does not fit in the padded input height 4 [kernel-too-large]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_bias(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<5xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{bias has 5 elements, but needs 1 or one for each output channel: OC = 6 [bias-channels]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_bias_against_result(%a0: tensor<1x9x9x4xf32>, %a1: tensor<?x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{output channels OC is declared as 8, but the operands give 6 [output-size]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<?x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x7x7x8xf32>
  return
}

// -----

func.func @conv2d_batch(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{batch size N of output is declared as 2, but the operands give 1 [output-size]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x7x7x6xf32>
  return
}

// -----

func.func @conv2d_height(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{output height OH is declared as 9, but the operands give 7 [output-size]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x9x7x6xf32>
  return
}

// -----

func.func @conv2d_no_input_gives_it(%a0: tensor<1x?x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{output height OH is declared as 3, but the operands give ? [9 or more] [output-size]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 5, 5, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x?x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x7x6xf32>
  return
}

// -----

func.func @conv2d_stride(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{stride_x is 0, but must be at least 1 [window-attribute]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 0>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_dilation(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{dilation_y is -1, but must be at least 1 [window-attribute]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: -1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_pad(%a0: tensor<*xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{pad_left is -1, but must be at least 0 [window-attribute]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, -1, 0>, stride = array<i64: 1, 1>} : (tensor<*xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_wide_pad(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{pad holds 2147483648, which does not fit in 32 bits [window-attribute]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 2147483648, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_pad_length(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{pad has length 2, but needs length 4 [list-length]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_no_accumulator(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{needs the attribute 'acc_type' (an element type) [malformed-op]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_operand_count(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{has 4 operands, but needs 5: input, weight, bias, input_zp, weight_zp [malformed-op]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_zero_point(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<1.5> : tensor<1xf32>}> : () -> tensor<1xf32>
  %c4 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{input_zp is 1.5, but must be 0 for f32 [zero-point]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c4 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_zero_point_int4(%a0: tensor<1x3x3x4xi8>, %a1: tensor<2x3x3x4xi4>, %a2: tensor<2xi32>) {
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c4 = "tosa.const"() <{values = dense<2> : tensor<1xi4>}> : () -> tensor<1xi4>
  // expected-error @below {{weight_zp is 2, but must be 0 for i4 [zero-point]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c4 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x4xi8>, tensor<2x3x3x4xi4>, tensor<2xi32>, tensor<1xi8>, tensor<1xi4>) -> tensor<*xi32>
  return
}

// -----

func.func @conv2d_zero_point_shape(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>, %a3: tensor<2xf32>) {
  %c4 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{input_zp has 2 elements, but must have 1 [dim-mismatch]}}
  %y = tosa.conv2d %a0, %a1, %a2, %a3, %c4 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<2xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_zero_point_type(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf16>}> : () -> tensor<1xf16>
  %c4 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{input_zp has element type f16, but input has f32 [element-type]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c4 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf16>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_bias_type(%a0: tensor<1x3x3x4xf16>, %a1: tensor<2x3x3x4xf16>, %a2: tensor<2xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf16>}> : () -> tensor<1xf16>
  // expected-error @below {{bias has element type f32, but output has f16 [element-type]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x4xf16>, tensor<2x3x3x4xf16>, tensor<2xf32>, tensor<1xf16>, tensor<1xf16>) -> tensor<*xf16>
  return
}

// -----

func.func @conv2d_accumulator(%a0: tensor<1x3x3x4xi16>, %a1: tensor<2x3x3x4xi8>, %a2: tensor<2xi32>) {
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %c4 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @below {{i16 input and i8 weight cannot have i32 output and i32 acc_type [type-combination]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c4 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x4xi16>, tensor<2x3x3x4xi8>, tensor<2xi32>, tensor<1xi16>, tensor<1xi8>) -> tensor<*xi32>
  return
}

// -----

func.func @conv2d_mixed_types(%a0: tensor<1x3x3x4xi8>, %a1: tensor<2x3x3x4xf32>, %a2: tensor<2xi32>) {
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c4 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{cannot combine i8 input and f32 weight [type-combination]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c4 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x4xi8>, tensor<2x3x3x4xf32>, tensor<2xi32>, tensor<1xi8>, tensor<1xf32>) -> tensor<*xi32>
  return
}

// -----

func.func @conv2d_partial_block(%a0: tensor<1x3x3x48x!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f8E4M3FN>>, %a1: tensor<2x3x3x48x!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f8E4M3FN>>, %a2: tensor<2xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{last dim of input is 48, but must be a multiple of 32 [block-size]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x48x!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f8E4M3FN>>, tensor<2x3x3x48x!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f8E4M3FN>>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_empty(%a0: tensor<0x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{dim 0 of input is 0, but every dim must be at least 1 [empty-dim]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<0x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_overflow(%a0: tensor<4611686018427387904x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{above the limit of 2^63 - 1 [size-overflow]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<4611686018427387904x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// Types and sizes do not depend on each other, so both faults are reported.
func.func @conv2d_two_faults(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<5xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{[type-combination]}}
  // expected-error @below {{[bias-channels]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f16, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_groups_and_stride(%a0: tensor<1x8x8x12xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{[dim-mismatch]}}
  // expected-error @below {{[stride-remainder]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x8x8x12xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// One mistake, the layout, gives one error, though the spans are off too.
func.func @conv2d_channels_first(%a0: tensor<1x4x8x8xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{[dim-mismatch]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x4x8x8xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv2d_bias_and_height(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<5xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{[bias-channels]}}
  // expected-error @below {{output height OH is declared as 8}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x8x7x6xf32>
  return
}

// -----

func.func @conv2d_filters_last(%a0: tensor<1x9x9x4xf32>, %a1: tensor<3x3x4x6xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{[dim-mismatch]}}
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<3x3x4x6xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x7x7x6xf32>
  return
}
