// RUN: %infer | FileCheck %s

// CHECK-LABEL: @reduce_all_static(
func.func @reduce_all_static(%a0: tensor<2x3x4xi1>) {
  // CHECK: tosa.reduce_all{{.*}} -> tensor<2x1x4xi1>
  %y = tosa.reduce_all %a0 {axis = 1 : i32} : (tensor<2x3x4xi1>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @reduce_all_dynamic(
func.func @reduce_all_dynamic(%a0: tensor<?x?x4xi1>) {
  // CHECK: tosa.reduce_all{{.*}} -> tensor<?x1x4xi1>
  %y = tosa.reduce_all %a0 {axis = 1 : i32} : (tensor<?x?x4xi1>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @reduce_any_static(
func.func @reduce_any_static(%a0: tensor<2x3x4xi1>) {
  // CHECK: tosa.reduce_any{{.*}} -> tensor<2x1x4xi1>
  %y = tosa.reduce_any %a0 {axis = 1 : i32} : (tensor<2x3x4xi1>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @reduce_any_dynamic(
func.func @reduce_any_dynamic(%a0: tensor<?x?x4xi1>) {
  // CHECK: tosa.reduce_any{{.*}} -> tensor<?x1x4xi1>
  %y = tosa.reduce_any %a0 {axis = 1 : i32} : (tensor<?x?x4xi1>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @reduce_max_static(
func.func @reduce_max_static(%a0: tensor<2x3x4xf32>) {
  // CHECK: tosa.reduce_max{{.*}} -> tensor<2x1x4xf32>
  %y = tosa.reduce_max %a0 {axis = 1 : i32} : (tensor<2x3x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @reduce_max_dynamic(
func.func @reduce_max_dynamic(%a0: tensor<?x?x4xf32>) {
  // CHECK: tosa.reduce_max{{.*}} -> tensor<?x1x4xf32>
  %y = tosa.reduce_max %a0 {axis = 1 : i32} : (tensor<?x?x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @reduce_min_static(
func.func @reduce_min_static(%a0: tensor<2x3x4xf32>) {
  // CHECK: tosa.reduce_min{{.*}} -> tensor<2x1x4xf32>
  %y = tosa.reduce_min %a0 {axis = 1 : i32} : (tensor<2x3x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @reduce_min_dynamic(
func.func @reduce_min_dynamic(%a0: tensor<?x?x4xf32>) {
  // CHECK: tosa.reduce_min{{.*}} -> tensor<?x1x4xf32>
  %y = tosa.reduce_min %a0 {axis = 1 : i32} : (tensor<?x?x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @reduce_product_static(
func.func @reduce_product_static(%a0: tensor<2x3x4xf32>) {
  // CHECK: tosa.reduce_product{{.*}} -> tensor<2x1x4xf32>
  %y = tosa.reduce_product %a0 {axis = 1 : i32} : (tensor<2x3x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @reduce_product_dynamic(
func.func @reduce_product_dynamic(%a0: tensor<?x?x4xf32>) {
  // CHECK: tosa.reduce_product{{.*}} -> tensor<?x1x4xf32>
  %y = tosa.reduce_product %a0 {axis = 1 : i32} : (tensor<?x?x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @reduce_sum_static(
func.func @reduce_sum_static(%a0: tensor<2x3x4xf32>) {
  // CHECK: tosa.reduce_sum{{.*}} -> tensor<2x1x4xf32>
  %y = tosa.reduce_sum %a0 {axis = 1 : i32} : (tensor<2x3x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @reduce_sum_dynamic(
func.func @reduce_sum_dynamic(%a0: tensor<?x?x4xf32>) {
  // CHECK: tosa.reduce_sum{{.*}} -> tensor<?x1x4xf32>
  %y = tosa.reduce_sum %a0 {axis = 1 : i32} : (tensor<?x?x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @argmax_static(
func.func @argmax_static(%a0: tensor<2x3x4xf32>) {
  // CHECK: tosa.argmax{{.*}} -> tensor<2x4xi32>
  %y = tosa.argmax %a0 {axis = 1 : i32} : (tensor<2x3x4xf32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @argmax_dynamic(
func.func @argmax_dynamic(%a0: tensor<?x?x4xf32>) {
  // CHECK: tosa.argmax{{.*}} -> tensor<?x4xi32>
  %y = tosa.argmax %a0 {axis = 1 : i32} : (tensor<?x?x4xf32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @argmin_static(
func.func @argmin_static(%a0: tensor<2x3x4xf32>) {
  // CHECK: tosa.argmin{{.*}} -> tensor<2x4xi32>
  %y = tosa.argmin %a0 {axis = 1 : i32} : (tensor<2x3x4xf32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @argmin_dynamic(
func.func @argmin_dynamic(%a0: tensor<?x?x4xf32>) {
  // CHECK: tosa.argmin{{.*}} -> tensor<?x4xi32>
  %y = tosa.argmin %a0 {axis = 1 : i32} : (tensor<?x?x4xf32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @reduce_sum_unranked(
func.func @reduce_sum_unranked(%a0: tensor<*xf32>) {
  // CHECK: tosa.reduce_sum{{.*}} -> tensor<?x1xf32>
  %y = tosa.reduce_sum %a0 {axis = 1 : i32} : (tensor<*xf32>) -> tensor<?x?xf32>
  return
}
