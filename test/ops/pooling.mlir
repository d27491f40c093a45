// RUN: %infer | FileCheck %s

// CHECK-LABEL: @avg_pool2d_static(
func.func @avg_pool2d_static(%a0: tensor<2x9x8x3xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.avg_pool2d{{.*}} -> tensor<2x5x4x3xf32>
  %y = tosa.avg_pool2d %a0, %c1, %c1 {acc_type = f32, kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<2x9x8x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @avg_pool2d_dynamic(
func.func @avg_pool2d_dynamic(%a0: tensor<?x9x?x3xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.avg_pool2d{{.*}} -> tensor<?x5x?x3xf32>
  %y = tosa.avg_pool2d %a0, %c1, %c1 {acc_type = f32, kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<?x9x?x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @avg_pool2d_unranked(
func.func @avg_pool2d_unranked(%a0: tensor<*xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.avg_pool2d{{.*}} -> tensor<?x?x?x?xf32>
  %y = tosa.avg_pool2d %a0, %c1, %c1 {acc_type = f32, kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<*xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @max_pool2d_static(
func.func @max_pool2d_static(%a0: tensor<2x9x8x3xf32>) {
  // CHECK: tosa.max_pool2d{{.*}} -> tensor<2x5x4x3xf32>
  %y = tosa.max_pool2d %a0 {kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<2x9x8x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @max_pool2d_dynamic(
func.func @max_pool2d_dynamic(%a0: tensor<?x9x?x3xf32>) {
  // CHECK: tosa.max_pool2d{{.*}} -> tensor<?x5x?x3xf32>
  %y = tosa.max_pool2d %a0 {kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<?x9x?x3xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @max_pool2d_unranked(
func.func @max_pool2d_unranked(%a0: tensor<*xf32>) {
  // CHECK: tosa.max_pool2d{{.*}} -> tensor<?x?x?x?xf32>
  %y = tosa.max_pool2d %a0 {kernel = array<i64: 3, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @avg_pool2d_adaptive_static(
func.func @avg_pool2d_adaptive_static(%a0: tensor<2x9x8x3xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %s3 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s4 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s5 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // CHECK: tosa.avg_pool2d_adaptive{{.*}} -> tensor<2x5x4x3xf32>
  %y = tosa.avg_pool2d_adaptive %a0, %c1, %c1, %s3, %s4, %s5 {acc_type = f32} : (tensor<2x9x8x3xf32>, tensor<1xf32>, tensor<1xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @avg_pool2d_adaptive_dynamic(
func.func @avg_pool2d_adaptive_dynamic(%a0: tensor<?x9x?x3xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %s3 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s4 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s5 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // CHECK: tosa.avg_pool2d_adaptive{{.*}} -> tensor<?x5x?x3xf32>
  %y = tosa.avg_pool2d_adaptive %a0, %c1, %c1, %s3, %s4, %s5 {acc_type = f32} : (tensor<?x9x?x3xf32>, tensor<1xf32>, tensor<1xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @avg_pool2d_adaptive_unranked(
func.func @avg_pool2d_adaptive_unranked(%a0: tensor<*xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %s3 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s4 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s5 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // CHECK: tosa.avg_pool2d_adaptive{{.*}} -> tensor<?x?x?x?xf32>
  %y = tosa.avg_pool2d_adaptive %a0, %c1, %c1, %s3, %s4, %s5 {acc_type = f32} : (tensor<*xf32>, tensor<1xf32>, tensor<1xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @avg_pool2d_adaptive_unknown_kernel(
func.func @avg_pool2d_adaptive_unknown_kernel(%a0: tensor<2x9x8x3xf32>, %any: tensor<*xf32>) {
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %s3_0 = tosa.dim %any {axis = 0 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s3_1 = tosa.const_shape {values = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s3 = tosa.concat_shape %s3_0, %s3_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %s4 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s5 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // CHECK: tosa.avg_pool2d_adaptive{{.*}} -> tensor<2x?x4x3xf32>
  %y = tosa.avg_pool2d_adaptive %a0, %c1, %c1, %s3, %s4, %s5 {acc_type = f32} : (tensor<2x9x8x3xf32>, tensor<1xf32>, tensor<1xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @max_pool2d_adaptive_static(
func.func @max_pool2d_adaptive_static(%a0: tensor<2x9x8x3xf32>) {
  %s1 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s2 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s3 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // CHECK: tosa.max_pool2d_adaptive{{.*}} -> tensor<2x5x4x3xf32>
  %y = tosa.max_pool2d_adaptive %a0, %s1, %s2, %s3 : (tensor<2x9x8x3xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @max_pool2d_adaptive_dynamic(
func.func @max_pool2d_adaptive_dynamic(%a0: tensor<?x9x?x3xf32>) {
  %s1 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s2 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s3 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // CHECK: tosa.max_pool2d_adaptive{{.*}} -> tensor<?x5x?x3xf32>
  %y = tosa.max_pool2d_adaptive %a0, %s1, %s2, %s3 : (tensor<?x9x?x3xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @max_pool2d_adaptive_unranked(
func.func @max_pool2d_adaptive_unranked(%a0: tensor<*xf32>) {
  %s1 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s2 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s3 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // CHECK: tosa.max_pool2d_adaptive{{.*}} -> tensor<?x?x?x?xf32>
  %y = tosa.max_pool2d_adaptive %a0, %s1, %s2, %s3 : (tensor<*xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @max_pool2d_adaptive_unknown_kernel(
func.func @max_pool2d_adaptive_unknown_kernel(%a0: tensor<2x9x8x3xf32>, %any: tensor<*xf32>) {
  %s1_0 = tosa.dim %any {axis = 0 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s1_1 = tosa.const_shape {values = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s1 = tosa.concat_shape %s1_0, %s1_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %s2 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s3 = tosa.const_shape {values = dense<[1, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  // CHECK: tosa.max_pool2d_adaptive{{.*}} -> tensor<2x?x4x3xf32>
  %y = tosa.max_pool2d_adaptive %a0, %s1, %s2, %s3 : (tensor<2x9x8x3xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<*xf32>
  return
}
