// RUN: %infer | FileCheck %s

// CHECK-LABEL: @conv3d_static(
func.func @conv3d_static(%a0: tensor<2x7x8x9x4xf32>, %a1: tensor<6x3x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.conv3d{{.*}} -> tensor<2x3x6x3x6xf32>
  %y = tosa.conv3d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 2, 1>, pad = array<i64: 0, 0, 1, 1, 0, 0>, stride = array<i64: 2, 1, 3>} : (tensor<2x7x8x9x4xf32>, tensor<6x3x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @conv3d_dynamic(
func.func @conv3d_dynamic(%a0: tensor<?x7x?x9x4xf32>, %a1: tensor<?x3x3x?x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.conv3d{{.*}} -> tensor<?x3x?x?x6xf32>
  %y = tosa.conv3d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 2, 1>, pad = array<i64: 0, 0, 1, 1, 0, 0>, stride = array<i64: 2, 1, 3>} : (tensor<?x7x?x9x4xf32>, tensor<?x3x3x?x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @conv3d_unranked(
func.func @conv3d_unranked(%a0: tensor<*xf32>, %a1: tensor<6x3x3x3x4xf32>, %a2: tensor<6xf32>) {
  %c3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.conv3d{{.*}} -> tensor<?x?x?x?x6xf32>
  %y = tosa.conv3d %a0, %a1, %a2, %c3, %c3 {acc_type = f32, dilation = array<i64: 1, 2, 1>, pad = array<i64: 0, 0, 1, 1, 0, 0>, stride = array<i64: 2, 1, 3>} : (tensor<*xf32>, tensor<6x3x3x3x4xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}
