// RUN: %infer | FileCheck %s

// CHECK-LABEL: @depthwise_conv2d_static(
func.func @depthwise_conv2d_static(%a0: tensor<1x9x9x4xf32>, %a1: tensor<3x3x4x2xf32>, %a2: tensor<8xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.depthwise_conv2d{{.*}} -> tensor<1x4x4x8xf32>
  %y = tosa.depthwise_conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x9x9x4xf32>, tensor<3x3x4x2xf32>, tensor<8xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @depthwise_conv2d_dynamic(
func.func @depthwise_conv2d_dynamic(%a0: tensor<?x9x?x?xf32>, %a1: tensor<3x3x4x2xf32>, %a2: tensor<1xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.depthwise_conv2d{{.*}} -> tensor<?x7x?x8xf32>
  %y = tosa.depthwise_conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<?x9x?x?xf32>, tensor<3x3x4x2xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @depthwise_conv2d_unknown_multiplier(
func.func @depthwise_conv2d_unknown_multiplier(%a0: tensor<1x9x9x4xf32>, %a1: tensor<3x3x4x?xf32>, %a2: tensor<12xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.depthwise_conv2d{{.*}} -> tensor<1x7x7x12xf32>
  %y = tosa.depthwise_conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x9x9x4xf32>, tensor<3x3x4x?xf32>, tensor<12xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @depthwise_conv2d_unranked(
func.func @depthwise_conv2d_unranked(%a0: tensor<*xf32>, %a1: tensor<*xf32>, %a2: tensor<1xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.depthwise_conv2d{{.*}} -> tensor<?x?x?x?xf32>
  %y = tosa.depthwise_conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<*xf32>, tensor<*xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}
