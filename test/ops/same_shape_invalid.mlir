// RUN: %diagnose

func.func @abs_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.abs %a0 : (tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @bitwise_not_size(%a0: tensor<2x3xi32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.bitwise_not %a0 : (tensor<2x3xi32>) -> tensor<2x4xi32>
  return
}

// -----

func.func @ceil_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.ceil %a0 : (tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @clz_size(%a0: tensor<2x3xi32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.clz %a0 : (tensor<2x3xi32>) -> tensor<2x4xi32>
  return
}

// -----

func.func @cos_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.cos %a0 : (tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @erf_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.erf %a0 : (tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @exp_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.exp %a0 : (tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @floor_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.floor %a0 : (tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @identity_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.identity %a0 : (tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @log_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.log %a0 : (tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @logical_not_size(%a0: tensor<2x3xi1>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.logical_not %a0 : (tensor<2x3xi1>) -> tensor<2x4xi1>
  return
}

// -----

func.func @reciprocal_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.reciprocal %a0 : (tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @rsqrt_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.rsqrt %a0 : (tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @sigmoid_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.sigmoid %a0 : (tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @sin_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.sin %a0 : (tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @tanh_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.tanh %a0 : (tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @cast_size(%a0: tensor<2x3xf32>) {
  // expected-error @below {{dim 1 of output is declared as 4, but the operands give 3 [output-size]}}
  %y = tosa.cast %a0 : (tensor<2x3xf32>) -> tensor<2x4xf16>
  return
}

// -----

// Upstream's verifier crashes on this type.
func.func @abs_calibrated(%a0: tensor<2x!quant.calibrated<f32<-1.0:1.0>>>) {
  // expected-error @below {{[element-type]}}
  %y = tosa.abs %a0 : (tensor<2x!quant.calibrated<f32<-1.0:1.0>>>) -> tensor<2x!quant.calibrated<f32<-1.0:1.0>>>
  return
}

// -----

func.func @abs_type(%a0: tensor<2xf32>) {
  // expected-error @below {{[element-type]}}
  %y = tosa.abs %a0 : (tensor<2xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @clamp_bounds(%a0: tensor<2x4xf32>) {
  // expected-error @below {{max_val -1.0 is less than min_val 0.0 [value-range]}}
  %y = tosa.clamp %a0 {max_val = -1.0 : f32, min_val = 0.0 : f32} : (tensor<2x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @clamp_flags(%a0: tensor<4xi1>) {
  // expected-error @below {{max_val 0 is less than min_val 1 [value-range]}}
  %y = tosa.clamp %a0 {max_val = false, min_val = true} : (tensor<4xi1>) -> tensor<*xi1>
  return
}

// -----

func.func @clamp_nan(%a0: tensor<4xf32>) {
  // expected-error @below {{min_val is NaN}}
  %y = tosa.clamp %a0 {max_val = 6.0 : f32, min_val = 0x7FC00000 : f32} : (tensor<4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @negate_zero_point_type(%a0: tensor<2x4xi8>) {
  %c1 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %c2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @below {{[element-type]}}
  %y = tosa.negate %a0, %c1, %c2 : (tensor<2x4xi8>, tensor<1xi16>, tensor<1xi8>) -> tensor<*xi8>
  return
}

// -----

func.func @negate_zero_point(%a0: tensor<4xi32>) {
  %c1 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c2 = "tosa.const"() <{values = dense<3> : tensor<1xi32>}> : () -> tensor<1xi32>
  // expected-error @below {{output_zp is 3, but must be 0 for i32 [zero-point]}}
  %y = tosa.negate %a0, %c1, %c2 : (tensor<4xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @reverse_axis(%a0: tensor<2x4xf32>) {
  // expected-error @below {{axis is 2, but input has rank 2, so it must be from 0 to 1 [axis-range]}}
  %y = tosa.reverse %a0 {axis = 2 : i32} : (tensor<2x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @table_length(%a0: tensor<2x4xi8>, %a1: tensor<513xi8>) {
  // expected-error @below {{table has 513 entries, but i8 input needs 256 [dim-mismatch]}}
  %y = tosa.table %a0, %a1 : (tensor<2x4xi8>, tensor<513xi8>) -> tensor<*xi8>
  return
}

// -----

func.func @apply_scale_shapes(%a0: tensor<2x4xi32>, %a1: tensor<2x5xi32>, %a2: tensor<2x4xi8>) {
  // expected-error @below {{dim 1 is 4 in value, but 5 in multiplier [dim-mismatch]}}
  %y = tosa.apply_scale %a0, %a1, %a2 {rounding_mode = SINGLE_ROUND} : (tensor<2x4xi32>, tensor<2x5xi32>, tensor<2x4xi8>) -> tensor<*xi32>
  return
}

// -----

func.func @cast_from_block_scaled_scales(%a0: tensor<2x64xf8E4M3FN>, %a1: tensor<2x4xf8E8M0FNU>) {
  // expected-error @below {{last dim of input_scale is 4}}
  %y = tosa.cast_from_block_scaled %a0, %a1 {block_size = BLOCK_SIZE_32} : (tensor<2x64xf8E4M3FN>, tensor<2x4xf8E8M0FNU>) -> tensor<*xf32>
  return
}

// -----

func.func @cast_to_block_scaled_scalar(%a0: tensor<f32>) {
  // expected-error @below {{input_data has rank 0, but block scaling needs an axis [block-size]}}
  %y:2 = tosa.cast_to_block_scaled %a0 {block_size = BLOCK_SIZE_32} : (tensor<f32>) -> (tensor<*xf8E4M3FN>, tensor<*xf8E8M0FNU>)
  return
}
