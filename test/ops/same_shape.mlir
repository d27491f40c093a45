// RUN: %infer | FileCheck %s

// CHECK-LABEL: @abs_static(
func.func @abs_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.abs{{.*}} -> tensor<2x3xf32>
  %y = tosa.abs %a0 : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @abs_dynamic(
func.func @abs_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.abs{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.abs %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf32>
  return
}

// -----

// CHECK-LABEL: @bitwise_not_static(
func.func @bitwise_not_static(%a0: tensor<2x3xi32>) {
  // CHECK: tosa.bitwise_not{{.*}} -> tensor<2x3xi32>
  %y = tosa.bitwise_not %a0 : (tensor<2x3xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @bitwise_not_dynamic(
func.func @bitwise_not_dynamic(%a0: tensor<?x3x?xi32>) {
  // CHECK: tosa.bitwise_not{{.*}} -> tensor<2x3x?xi32>
  %y = tosa.bitwise_not %a0 : (tensor<?x3x?xi32>) -> tensor<2x?x?xi32>
  return
}

// -----

// CHECK-LABEL: @ceil_static(
func.func @ceil_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.ceil{{.*}} -> tensor<2x3xf32>
  %y = tosa.ceil %a0 : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @ceil_dynamic(
func.func @ceil_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.ceil{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.ceil %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf32>
  return
}

// -----

// CHECK-LABEL: @clz_static(
func.func @clz_static(%a0: tensor<2x3xi32>) {
  // CHECK: tosa.clz{{.*}} -> tensor<2x3xi32>
  %y = tosa.clz %a0 : (tensor<2x3xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @clz_dynamic(
func.func @clz_dynamic(%a0: tensor<?x3x?xi32>) {
  // CHECK: tosa.clz{{.*}} -> tensor<2x3x?xi32>
  %y = tosa.clz %a0 : (tensor<?x3x?xi32>) -> tensor<2x?x?xi32>
  return
}

// -----

// CHECK-LABEL: @cos_static(
func.func @cos_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.cos{{.*}} -> tensor<2x3xf32>
  %y = tosa.cos %a0 : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @cos_dynamic(
func.func @cos_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.cos{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.cos %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf32>
  return
}

// -----

// CHECK-LABEL: @erf_static(
func.func @erf_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.erf{{.*}} -> tensor<2x3xf32>
  %y = tosa.erf %a0 : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @erf_dynamic(
func.func @erf_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.erf{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.erf %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf32>
  return
}

// -----

// CHECK-LABEL: @exp_static(
func.func @exp_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.exp{{.*}} -> tensor<2x3xf32>
  %y = tosa.exp %a0 : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @exp_dynamic(
func.func @exp_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.exp{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.exp %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf32>
  return
}

// -----

// CHECK-LABEL: @floor_static(
func.func @floor_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.floor{{.*}} -> tensor<2x3xf32>
  %y = tosa.floor %a0 : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @floor_dynamic(
func.func @floor_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.floor{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.floor %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf32>
  return
}

// -----

// CHECK-LABEL: @identity_static(
func.func @identity_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.identity{{.*}} -> tensor<2x3xf32>
  %y = tosa.identity %a0 : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @identity_dynamic(
func.func @identity_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.identity{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.identity %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf32>
  return
}

// -----

// CHECK-LABEL: @log_static(
func.func @log_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.log{{.*}} -> tensor<2x3xf32>
  %y = tosa.log %a0 : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @log_dynamic(
func.func @log_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.log{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.log %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf32>
  return
}

// -----

// CHECK-LABEL: @logical_not_static(
func.func @logical_not_static(%a0: tensor<2x3xi1>) {
  // CHECK: tosa.logical_not{{.*}} -> tensor<2x3xi1>
  %y = tosa.logical_not %a0 : (tensor<2x3xi1>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @logical_not_dynamic(
func.func @logical_not_dynamic(%a0: tensor<?x3x?xi1>) {
  // CHECK: tosa.logical_not{{.*}} -> tensor<2x3x?xi1>
  %y = tosa.logical_not %a0 : (tensor<?x3x?xi1>) -> tensor<2x?x?xi1>
  return
}

// -----

// CHECK-LABEL: @reciprocal_static(
func.func @reciprocal_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.reciprocal{{.*}} -> tensor<2x3xf32>
  %y = tosa.reciprocal %a0 : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @reciprocal_dynamic(
func.func @reciprocal_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.reciprocal{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.reciprocal %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf32>
  return
}

// -----

// CHECK-LABEL: @rsqrt_static(
func.func @rsqrt_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.rsqrt{{.*}} -> tensor<2x3xf32>
  %y = tosa.rsqrt %a0 : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @rsqrt_dynamic(
func.func @rsqrt_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.rsqrt{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.rsqrt %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf32>
  return
}

// -----

// CHECK-LABEL: @sigmoid_static(
func.func @sigmoid_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.sigmoid{{.*}} -> tensor<2x3xf32>
  %y = tosa.sigmoid %a0 : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @sigmoid_dynamic(
func.func @sigmoid_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.sigmoid{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.sigmoid %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf32>
  return
}

// -----

// CHECK-LABEL: @sin_static(
func.func @sin_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.sin{{.*}} -> tensor<2x3xf32>
  %y = tosa.sin %a0 : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @sin_dynamic(
func.func @sin_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.sin{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.sin %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf32>
  return
}

// -----

// CHECK-LABEL: @tanh_static(
func.func @tanh_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.tanh{{.*}} -> tensor<2x3xf32>
  %y = tosa.tanh %a0 : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @tanh_dynamic(
func.func @tanh_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.tanh{{.*}} -> tensor<2x3x?xf32>
  %y = tosa.tanh %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf32>
  return
}

// -----

// CHECK-LABEL: @cast_static(
func.func @cast_static(%a0: tensor<2x3xf32>) {
  // CHECK: tosa.cast{{.*}} -> tensor<2x3xf16>
  %y = tosa.cast %a0 : (tensor<2x3xf32>) -> tensor<*xf16>
  return
}

// -----

// CHECK-LABEL: @cast_dynamic(
func.func @cast_dynamic(%a0: tensor<?x3x?xf32>) {
  // CHECK: tosa.cast{{.*}} -> tensor<2x3x?xf16>
  %y = tosa.cast %a0 : (tensor<?x3x?xf32>) -> tensor<2x?x?xf16>
  return
}

// -----

// CHECK-LABEL: @abs_scalar(
func.func @abs_scalar(%a0: tensor<f32>) {
  // CHECK: tosa.abs{{.*}} -> tensor<f32>
  %y = tosa.abs %a0 : (tensor<f32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @clamp_static(
func.func @clamp_static(%a0: tensor<2x4xf32>) {
  // CHECK: tosa.clamp{{.*}} -> tensor<2x4xf32>
  %y = tosa.clamp %a0 {max_val = 6.0 : f32, min_val = 0.0 : f32} : (tensor<2x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @clamp_dynamic(
func.func @clamp_dynamic(%a0: tensor<?x4xf32>) {
  // CHECK: tosa.clamp{{.*}} -> tensor<?x4xf32>
  %y = tosa.clamp %a0 {max_val = 6.0 : f32, min_val = 0.0 : f32} : (tensor<?x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @clamp_unsigned(
func.func @clamp_unsigned(%a0: tensor<4xui8>) {
  // CHECK: tosa.clamp{{.*}} -> tensor<4xui8>
  %y = tosa.clamp %a0 {max_val = 200 : ui8, min_val = 10 : ui8} : (tensor<4xui8>) -> tensor<*xui8>
  return
}

// -----

// CHECK-LABEL: @clamp_flags(
func.func @clamp_flags(%a0: tensor<4xi1>) {
  // CHECK: tosa.clamp{{.*}} -> tensor<4xi1>
  %y = tosa.clamp %a0 {max_val = true, min_val = false} : (tensor<4xi1>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @negate_static(
func.func @negate_static(%a0: tensor<2x4xi8>) {
  %c1 = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c2 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // CHECK: tosa.negate{{.*}} -> tensor<2x4xi8>
  %y = tosa.negate %a0, %c1, %c2 : (tensor<2x4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<*xi8>
  return
}

// -----

// CHECK-LABEL: @negate_dynamic(
func.func @negate_dynamic(%a0: tensor<?x4xi8>) {
  %c1 = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c2 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // CHECK: tosa.negate{{.*}} -> tensor<?x4xi8>
  %y = tosa.negate %a0, %c1, %c2 : (tensor<?x4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<*xi8>
  return
}

// -----

// CHECK-LABEL: @reverse_static(
func.func @reverse_static(%a0: tensor<2x4xf32>) {
  // CHECK: tosa.reverse{{.*}} -> tensor<2x4xf32>
  %y = tosa.reverse %a0 {axis = 1 : i32} : (tensor<2x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @reverse_dynamic(
func.func @reverse_dynamic(%a0: tensor<?x4xf32>) {
  // CHECK: tosa.reverse{{.*}} -> tensor<?x4xf32>
  %y = tosa.reverse %a0 {axis = 1 : i32} : (tensor<?x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @table_static(
func.func @table_static(%a0: tensor<2x4xi8>, %a1: tensor<256xi8>) {
  // CHECK: tosa.table{{.*}} -> tensor<2x4xi8>
  %y = tosa.table %a0, %a1 : (tensor<2x4xi8>, tensor<256xi8>) -> tensor<*xi8>
  return
}

// -----

// CHECK-LABEL: @table_dynamic(
func.func @table_dynamic(%a0: tensor<?x4xi8>, %a1: tensor<256xi8>) {
  // CHECK: tosa.table{{.*}} -> tensor<?x4xi8>
  %y = tosa.table %a0, %a1 : (tensor<?x4xi8>, tensor<256xi8>) -> tensor<*xi8>
  return
}

// -----

// CHECK-LABEL: @apply_scale_static(
func.func @apply_scale_static(%a0: tensor<2x4xi32>, %a1: tensor<2x4xi32>, %a2: tensor<2x4xi8>) {
  // CHECK: tosa.apply_scale{{.*}} -> tensor<2x4xi32>
  %y = tosa.apply_scale %a0, %a1, %a2 {rounding_mode = SINGLE_ROUND} : (tensor<2x4xi32>, tensor<2x4xi32>, tensor<2x4xi8>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @apply_scale_dynamic(
func.func @apply_scale_dynamic(%a0: tensor<?x4xi32>, %a1: tensor<?x4xi32>, %a2: tensor<?x4xi8>) {
  // CHECK: tosa.apply_scale{{.*}} -> tensor<?x4xi32>
  %y = tosa.apply_scale %a0, %a1, %a2 {rounding_mode = SINGLE_ROUND} : (tensor<?x4xi32>, tensor<?x4xi32>, tensor<?x4xi8>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @cast_from_block_scaled_static(
func.func @cast_from_block_scaled_static(%a0: tensor<2x64xf8E4M3FN>, %a1: tensor<2x2xf8E8M0FNU>) {
  // CHECK: tosa.cast_from_block_scaled{{.*}} -> tensor<2x64xf32>
  %y = tosa.cast_from_block_scaled %a0, %a1 {block_size = BLOCK_SIZE_32} : (tensor<2x64xf8E4M3FN>, tensor<2x2xf8E8M0FNU>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @cast_from_block_scaled_dynamic(
func.func @cast_from_block_scaled_dynamic(%a0: tensor<?x?xf8E4M3FN>, %a1: tensor<?x3xf8E8M0FNU>) {
  // CHECK: tosa.cast_from_block_scaled{{.*}} -> tensor<?x96xf32>
  %y = tosa.cast_from_block_scaled %a0, %a1 {block_size = BLOCK_SIZE_32} : (tensor<?x?xf8E4M3FN>, tensor<?x3xf8E8M0FNU>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @cast_to_block_scaled_static(
func.func @cast_to_block_scaled_static(%a0: tensor<2x64xf32>) {
  // CHECK: tosa.cast_to_block_scaled{{.*}} -> (tensor<2x64xf8E4M3FN>, tensor<2x2xf8E8M0FNU>)
  %y:2 = tosa.cast_to_block_scaled %a0 {block_size = BLOCK_SIZE_32} : (tensor<2x64xf32>) -> (tensor<*xf8E4M3FN>, tensor<*xf8E8M0FNU>)
  return
}

// -----

// CHECK-LABEL: @cast_to_block_scaled_dynamic(
func.func @cast_to_block_scaled_dynamic(%a0: tensor<?x?xf32>) {
  // CHECK: tosa.cast_to_block_scaled{{.*}} -> (tensor<?x96xf8E4M3FN>, tensor<?x3xf8E8M0FNU>)
  %y:2 = tosa.cast_to_block_scaled %a0 {block_size = BLOCK_SIZE_32} : (tensor<?x?xf32>) -> (tensor<*xf8E4M3FN>, tensor<?x3xf8E8M0FNU>)
  return
}
