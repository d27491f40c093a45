// RUN: %infer | FileCheck %s

// CHECK-LABEL: @add_static(
func.func @add_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.add{{.*}} -> tensor<2x3x4xi32>
  %y = tosa.add %a0, %a1 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @add_dynamic(
func.func @add_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.add{{.*}} -> tensor<5x?x?xi32>
  %y = tosa.add %a0, %a1 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @sub_static(
func.func @sub_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.sub{{.*}} -> tensor<2x3x4xi32>
  %y = tosa.sub %a0, %a1 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @sub_dynamic(
func.func @sub_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.sub{{.*}} -> tensor<5x?x?xi32>
  %y = tosa.sub %a0, %a1 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @mul_static(
func.func @mul_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  %c2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  // CHECK: tosa.mul{{.*}} -> tensor<2x3x4xi32>
  %y = tosa.mul %a0, %a1, %c2 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>, tensor<1xi8>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @mul_dynamic(
func.func @mul_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  %c2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  // CHECK: tosa.mul{{.*}} -> tensor<5x?x?xi32>
  %y = tosa.mul %a0, %a1, %c2 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>, tensor<1xi8>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @intdiv_static(
func.func @intdiv_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.intdiv{{.*}} -> tensor<2x3x4xi32>
  %y = tosa.intdiv %a0, %a1 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @intdiv_dynamic(
func.func @intdiv_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.intdiv{{.*}} -> tensor<5x?x?xi32>
  %y = tosa.intdiv %a0, %a1 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @pow_static(
func.func @pow_static(%a0: tensor<2x1x4xf32>, %a1: tensor<1x3x4xf32>) {
  // CHECK: tosa.pow{{.*}} -> tensor<2x3x4xf32>
  %y = tosa.pow %a0, %a1 : (tensor<2x1x4xf32>, tensor<1x3x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @pow_dynamic(
func.func @pow_dynamic(%a0: tensor<?x?x?xf32>, %a1: tensor<5x1x?xf32>) {
  // CHECK: tosa.pow{{.*}} -> tensor<5x?x?xf32>
  %y = tosa.pow %a0, %a1 : (tensor<?x?x?xf32>, tensor<5x1x?xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @maximum_static(
func.func @maximum_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.maximum{{.*}} -> tensor<2x3x4xi32>
  %y = tosa.maximum %a0, %a1 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @maximum_dynamic(
func.func @maximum_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.maximum{{.*}} -> tensor<5x?x?xi32>
  %y = tosa.maximum %a0, %a1 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @minimum_static(
func.func @minimum_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.minimum{{.*}} -> tensor<2x3x4xi32>
  %y = tosa.minimum %a0, %a1 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @minimum_dynamic(
func.func @minimum_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.minimum{{.*}} -> tensor<5x?x?xi32>
  %y = tosa.minimum %a0, %a1 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @arithmetic_right_shift_static(
func.func @arithmetic_right_shift_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.arithmetic_right_shift{{.*}} -> tensor<2x3x4xi32>
  %y = tosa.arithmetic_right_shift %a0, %a1 {round = true} : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @arithmetic_right_shift_dynamic(
func.func @arithmetic_right_shift_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.arithmetic_right_shift{{.*}} -> tensor<5x?x?xi32>
  %y = tosa.arithmetic_right_shift %a0, %a1 {round = true} : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @bitwise_and_static(
func.func @bitwise_and_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.bitwise_and{{.*}} -> tensor<2x3x4xi32>
  %y = tosa.bitwise_and %a0, %a1 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @bitwise_and_dynamic(
func.func @bitwise_and_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.bitwise_and{{.*}} -> tensor<5x?x?xi32>
  %y = tosa.bitwise_and %a0, %a1 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @bitwise_or_static(
func.func @bitwise_or_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.bitwise_or{{.*}} -> tensor<2x3x4xi32>
  %y = tosa.bitwise_or %a0, %a1 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @bitwise_or_dynamic(
func.func @bitwise_or_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.bitwise_or{{.*}} -> tensor<5x?x?xi32>
  %y = tosa.bitwise_or %a0, %a1 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @bitwise_xor_static(
func.func @bitwise_xor_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.bitwise_xor{{.*}} -> tensor<2x3x4xi32>
  %y = tosa.bitwise_xor %a0, %a1 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @bitwise_xor_dynamic(
func.func @bitwise_xor_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.bitwise_xor{{.*}} -> tensor<5x?x?xi32>
  %y = tosa.bitwise_xor %a0, %a1 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @logical_and_static(
func.func @logical_and_static(%a0: tensor<2x1x4xi1>, %a1: tensor<1x3x4xi1>) {
  // CHECK: tosa.logical_and{{.*}} -> tensor<2x3x4xi1>
  %y = tosa.logical_and %a0, %a1 : (tensor<2x1x4xi1>, tensor<1x3x4xi1>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @logical_and_dynamic(
func.func @logical_and_dynamic(%a0: tensor<?x?x?xi1>, %a1: tensor<5x1x?xi1>) {
  // CHECK: tosa.logical_and{{.*}} -> tensor<5x?x?xi1>
  %y = tosa.logical_and %a0, %a1 : (tensor<?x?x?xi1>, tensor<5x1x?xi1>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @logical_or_static(
func.func @logical_or_static(%a0: tensor<2x1x4xi1>, %a1: tensor<1x3x4xi1>) {
  // CHECK: tosa.logical_or{{.*}} -> tensor<2x3x4xi1>
  %y = tosa.logical_or %a0, %a1 : (tensor<2x1x4xi1>, tensor<1x3x4xi1>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @logical_or_dynamic(
func.func @logical_or_dynamic(%a0: tensor<?x?x?xi1>, %a1: tensor<5x1x?xi1>) {
  // CHECK: tosa.logical_or{{.*}} -> tensor<5x?x?xi1>
  %y = tosa.logical_or %a0, %a1 : (tensor<?x?x?xi1>, tensor<5x1x?xi1>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @logical_xor_static(
func.func @logical_xor_static(%a0: tensor<2x1x4xi1>, %a1: tensor<1x3x4xi1>) {
  // CHECK: tosa.logical_xor{{.*}} -> tensor<2x3x4xi1>
  %y = tosa.logical_xor %a0, %a1 : (tensor<2x1x4xi1>, tensor<1x3x4xi1>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @logical_xor_dynamic(
func.func @logical_xor_dynamic(%a0: tensor<?x?x?xi1>, %a1: tensor<5x1x?xi1>) {
  // CHECK: tosa.logical_xor{{.*}} -> tensor<5x?x?xi1>
  %y = tosa.logical_xor %a0, %a1 : (tensor<?x?x?xi1>, tensor<5x1x?xi1>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @logical_left_shift_static(
func.func @logical_left_shift_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.logical_left_shift{{.*}} -> tensor<2x3x4xi32>
  %y = tosa.logical_left_shift %a0, %a1 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @logical_left_shift_dynamic(
func.func @logical_left_shift_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.logical_left_shift{{.*}} -> tensor<5x?x?xi32>
  %y = tosa.logical_left_shift %a0, %a1 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @logical_right_shift_static(
func.func @logical_right_shift_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.logical_right_shift{{.*}} -> tensor<2x3x4xi32>
  %y = tosa.logical_right_shift %a0, %a1 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @logical_right_shift_dynamic(
func.func @logical_right_shift_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.logical_right_shift{{.*}} -> tensor<5x?x?xi32>
  %y = tosa.logical_right_shift %a0, %a1 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @equal_static(
func.func @equal_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.equal{{.*}} -> tensor<2x3x4xi1>
  %y = tosa.equal %a0, %a1 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @equal_dynamic(
func.func @equal_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.equal{{.*}} -> tensor<5x?x?xi1>
  %y = tosa.equal %a0, %a1 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @greater_static(
func.func @greater_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.greater{{.*}} -> tensor<2x3x4xi1>
  %y = tosa.greater %a0, %a1 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @greater_dynamic(
func.func @greater_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.greater{{.*}} -> tensor<5x?x?xi1>
  %y = tosa.greater %a0, %a1 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @greater_equal_static(
func.func @greater_equal_static(%a0: tensor<2x1x4xi32>, %a1: tensor<1x3x4xi32>) {
  // CHECK: tosa.greater_equal{{.*}} -> tensor<2x3x4xi1>
  %y = tosa.greater_equal %a0, %a1 : (tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @greater_equal_dynamic(
func.func @greater_equal_dynamic(%a0: tensor<?x?x?xi32>, %a1: tensor<5x1x?xi32>) {
  // CHECK: tosa.greater_equal{{.*}} -> tensor<5x?x?xi1>
  %y = tosa.greater_equal %a0, %a1 : (tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi1>
  return
}

// -----

// CHECK-LABEL: @select_static(
func.func @select_static(%a0: tensor<1x1x1xi1>, %a1: tensor<2x1x4xi32>, %a2: tensor<1x3x4xi32>) {
  // CHECK: tosa.select{{.*}} -> tensor<2x3x4xi32>
  %y = tosa.select %a0, %a1, %a2 : (tensor<1x1x1xi1>, tensor<2x1x4xi32>, tensor<1x3x4xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @select_dynamic(
func.func @select_dynamic(%a0: tensor<1x1x1xi1>, %a1: tensor<?x?x?xi32>, %a2: tensor<5x1x?xi32>) {
  // CHECK: tosa.select{{.*}} -> tensor<5x?x?xi32>
  %y = tosa.select %a0, %a1, %a2 : (tensor<1x1x1xi1>, tensor<?x?x?xi32>, tensor<5x1x?xi32>) -> tensor<*xi32>
  return
}

// -----

// CHECK-LABEL: @add_unranked(
func.func @add_unranked(%a0: tensor<*xf32>, %a1: tensor<5x1xf32>) {
  // CHECK: tosa.add{{.*}} -> tensor<5x?xf32>
  %y = tosa.add %a0, %a1 : (tensor<*xf32>, tensor<5x1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @add_all_unranked(
func.func @add_all_unranked(%a0: tensor<*xf32>, %a1: tensor<*xf32>) {
  // CHECK: tosa.add{{.*}} -> tensor<*xf32>
  %y = tosa.add %a0, %a1 : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

// The solver cannot solve (h + 1) * (w + 1) = 56, but each later op knows the product.
// CHECK-LABEL: @product_of_unknowns(
func.func @product_of_unknowns(%x: tensor<?x?xf32>, %zero: tensor<1xf32>, %c: tensor<56xf32>) {
  %ends = tosa.const_shape {values = dense<[1, 0, 1, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %rest = tosa.const_shape {values = dense<-1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %padded = tosa.pad %x, %ends, %zero : (tensor<?x?xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<?x?xf32>
  // CHECK: tosa.reshape{{.*}} -> tensor<?xf32>
  %flat = tosa.reshape %padded, %rest : (tensor<?x?xf32>, !tosa.shape<1>) -> tensor<?xf32>
  // CHECK: tosa.add{{.*}} -> tensor<56xf32>
  %sum = tosa.add %flat, %c : (tensor<?xf32>, tensor<56xf32>) -> tensor<?xf32>
  // CHECK: tosa.abs{{.*}} -> tensor<56xf32>
  %same = tosa.abs %flat : (tensor<?xf32>) -> tensor<?xf32>
  // CHECK: tosa.reshape{{.*}} -> tensor<56xf32>
  %again = tosa.reshape %padded, %rest : (tensor<?x?xf32>, !tosa.shape<1>) -> tensor<?xf32>
  return
}
