// RUN: %infer | FileCheck %s

// CHECK-LABEL: @transpose_conv2d_static(
func.func @transpose_conv2d_static(%a0: tensor<1x4x5x4xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.transpose_conv2d{{.*}} -> tensor<1x10x9x6xf32>
  %y = tosa.transpose_conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, out_pad = array<i64: 1, 0, -1, -1>, stride = array<i64: 2, 2>} : (tensor<1x4x5x4xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @transpose_conv2d_dynamic(
func.func @transpose_conv2d_dynamic(%a0: tensor<?x?x5x4xf32>, %a1: tensor<?x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.transpose_conv2d{{.*}} -> tensor<?x?x11x6xf32>
  %y = tosa.transpose_conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<?x?x5x4xf32>, tensor<?x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @transpose_conv2d_unranked(
func.func @transpose_conv2d_unranked(%a0: tensor<*xf32>, %a1: tensor<6x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.transpose_conv2d{{.*}} -> tensor<?x?x?x6xf32>
  %y = tosa.transpose_conv2d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<*xf32>, tensor<6x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}
