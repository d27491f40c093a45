// RUN: %infer | FileCheck %s

// CHECK-LABEL: @conv2d_static(
func.func @conv2d_static(%a0: tensor<2x11x13x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.conv2d{{.*}} -> tensor<2x6x4x6xf32>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 2>, pad = array<i64: 1, 1, 0, 1>, stride = array<i64: 2, 3>} : (tensor<2x11x13x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @conv2d_dynamic(
func.func @conv2d_dynamic(%a0: tensor<?x?x9x?xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.conv2d{{.*}} -> tensor<?x?x7x6xf32>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<?x?x9x?xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @conv2d_unranked(
func.func @conv2d_unranked(%a0: tensor<*xf32>, %a1: tensor<*xf32>, %a2: tensor<*xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.conv2d{{.*}} -> tensor<?x?x?x?xf32>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @conv2d_channels_from_bias(
func.func @conv2d_channels_from_bias(%a0: tensor<1x9x9x4xf32>, %a1: tensor<?x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.conv2d{{.*}} -> tensor<1x7x7x6xf32>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<?x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// A bias of 1 is broadcast, so it says nothing about the channels.
// CHECK-LABEL: @conv2d_scalar_bias(
func.func @conv2d_scalar_bias(%a0: tensor<1x9x9x4xf32>, %a1: tensor<?x3x3x4xf32>, %a2: tensor<1xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.conv2d{{.*}} -> tensor<1x7x7x?xf32>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<?x3x3x4xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @conv2d_unknown_bias(
func.func @conv2d_unknown_bias(%a0: tensor<1x9x9x4xf32>, %a1: tensor<?x3x3x4xf32>, %a2: tensor<?xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.conv2d{{.*}} -> tensor<1x7x7x?xf32>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<?x3x3x4xf32>, tensor<?xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @conv2d_keeps_declared(
func.func @conv2d_keeps_declared(%a0: tensor<?x9x?x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.conv2d{{.*}} -> tensor<3x7x5x6xf32>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<?x9x?x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<3x?x5x?xf32>
  return
}

// -----

// CHECK-LABEL: @conv2d_int8(
func.func @conv2d_int8(%a0: tensor<1x3x3x4xi8>, %a1: tensor<2x3x3x4xi8>, %a2: tensor<2xi32>) {
  %c3 = "tosa.const"() <{values = dense<-7> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c4 = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // CHECK: tosa.conv2d{{.*}} -> tensor<1x1x1x2xi32>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c4 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x4xi8>, tensor<2x3x3x4xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @conv2d_int4_weight(
func.func @conv2d_int4_weight(%a0: tensor<1x3x3x4xi8>, %a1: tensor<2x3x3x4xi4>, %a2: tensor<2xi32>) {
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c4 = "tosa.const"() <{values = dense<0> : tensor<1xi4>}> : () -> tensor<1xi4>
  // CHECK: tosa.conv2d{{.*}} -> tensor<1x1x1x2xi32>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c4 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x4xi8>, tensor<2x3x3x4xi4>, tensor<2xi32>, tensor<1xi8>, tensor<1xi4>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @conv2d_int16(
func.func @conv2d_int16(%a0: tensor<1x3x3x4xi16>, %a1: tensor<2x3x3x4xi8>, %a2: tensor<2xi48>) {
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %c4 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  // CHECK: tosa.conv2d{{.*}} -> tensor<1x1x1x2xi48>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c4 {acc_type = i48, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x4xi16>, tensor<2x3x3x4xi8>, tensor<2xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<*xi48>
  return
}

// -----

// CHECK-LABEL: @conv2d_float8(
func.func @conv2d_float8(%a0: tensor<1x3x3x4xf8E5M2>, %a1: tensor<2x3x3x4xf8E5M2>, %a2: tensor<2xf16>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf8E5M2>}> : () -> tensor<1xf8E5M2>
  // CHECK: tosa.conv2d{{.*}} -> tensor<1x1x1x2xf16>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f16, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x4xf8E5M2>, tensor<2x3x3x4xf8E5M2>, tensor<2xf16>, tensor<1xf8E5M2>, tensor<1xf8E5M2>) -> tensor<*xf16>
  return
}

// -----

// The zero-point operand decides; the type's own zero point is not compared with it.
// CHECK-LABEL: @conv2d_quantized(
func.func @conv2d_quantized(%a0: tensor<1x3x3x4x!quant.uniform<i8:f32, 0.5:3>>, %a1: tensor<2x3x3x4x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, %a2: tensor<2xi32>) {
  %c3 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c4 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  // CHECK: tosa.conv2d{{.*}} -> tensor<1x1x1x2xi32>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c4 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x4x!quant.uniform<i8:f32, 0.5:3>>, tensor<2x3x3x4x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @conv2d_block_scaled_type(
func.func @conv2d_block_scaled_type(%a0: tensor<1x3x3x64x!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f8E4M3FN>>, %a1: tensor<2x3x3x64x!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f8E4M3FN>>, %a2: tensor<2xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.conv2d{{.*}} -> tensor<1x1x1x2xf32>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x64x!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f8E4M3FN>>, tensor<2x3x3x64x!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f8E4M3FN>>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @conv2d_negative_zero(
func.func @conv2d_negative_zero(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<-0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %c4 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.conv2d{{.*}} -> tensor<1x7x7x6xf32>
  %y = tosa.conv2d %a0, %a1, %a2, %c3, %c4 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @conv2d_unknown_zero_point(
func.func @conv2d_unknown_zero_point(%a0: tensor<1x9x9x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>, %a3: tensor<1xf32>) {
  %c4 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.conv2d{{.*}} -> tensor<1x7x7x6xf32>
  %y = tosa.conv2d %a0, %a1, %a2, %a3, %c4 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}
