// RUN: %infer | FileCheck %s

// CHECK-LABEL: @add_shape_static(
func.func @add_shape_static(%x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.add_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<9x11xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @add_shape_dynamic(
func.func @add_shape_dynamic(%any: tensor<*xf32>, %x: tensor<*xf32>) {
  %s0_0 = tosa.const_shape {values = dense<7> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s0_1 = tosa.dim %any {axis = 1 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s0 = tosa.concat_shape %s0_0, %s0_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.add_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<9x?xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @sub_shape_static(
func.func @sub_shape_static(%x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.sub_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<5x5xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @sub_shape_dynamic(
func.func @sub_shape_dynamic(%any: tensor<*xf32>, %x: tensor<*xf32>) {
  %s0_0 = tosa.const_shape {values = dense<7> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s0_1 = tosa.dim %any {axis = 1 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s0 = tosa.concat_shape %s0_0, %s0_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.sub_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<5x?xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @mul_shape_static(
func.func @mul_shape_static(%x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.mul_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<14x24xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @mul_shape_dynamic(
func.func @mul_shape_dynamic(%any: tensor<*xf32>, %x: tensor<*xf32>) {
  %s0_0 = tosa.const_shape {values = dense<7> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s0_1 = tosa.dim %any {axis = 1 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s0 = tosa.concat_shape %s0_0, %s0_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.mul_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<14x?xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @div_ceil_shape_static(
func.func @div_ceil_shape_static(%x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.div_ceil_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<4x3xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @div_ceil_shape_dynamic(
func.func @div_ceil_shape_dynamic(%any: tensor<*xf32>, %x: tensor<*xf32>) {
  %s0_0 = tosa.const_shape {values = dense<7> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s0_1 = tosa.dim %any {axis = 1 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s0 = tosa.concat_shape %s0_0, %s0_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.div_ceil_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<4x?xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @div_floor_shape_static(
func.func @div_floor_shape_static(%x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.div_floor_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<3x2xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @div_floor_shape_dynamic(
func.func @div_floor_shape_dynamic(%any: tensor<*xf32>, %x: tensor<*xf32>) {
  %s0_0 = tosa.const_shape {values = dense<7> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s0_1 = tosa.dim %any {axis = 1 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s0 = tosa.concat_shape %s0_0, %s0_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.div_floor_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<3x?xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @mod_shape_static(
func.func @mod_shape_static(%x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.mod_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<1x2xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @mod_shape_dynamic(
func.func @mod_shape_dynamic(%any: tensor<*xf32>, %x: tensor<*xf32>) {
  %s0_0 = tosa.const_shape {values = dense<7> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s0_1 = tosa.dim %any {axis = 1 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s0 = tosa.concat_shape %s0_0, %s0_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.mod_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<1x?xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @max_shape_static(
func.func @max_shape_static(%x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.max_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<7x8xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @max_shape_dynamic(
func.func @max_shape_dynamic(%any: tensor<*xf32>, %x: tensor<*xf32>) {
  %s0_0 = tosa.const_shape {values = dense<7> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s0_1 = tosa.dim %any {axis = 1 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s0 = tosa.concat_shape %s0_0, %s0_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.max_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<7x?xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @min_shape_static(
func.func @min_shape_static(%x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.min_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<2x3xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @min_shape_dynamic(
func.func @min_shape_dynamic(%any: tensor<*xf32>, %x: tensor<*xf32>) {
  %s0_0 = tosa.const_shape {values = dense<7> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s0_1 = tosa.dim %any {axis = 1 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s0 = tosa.concat_shape %s0_0, %s0_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.min_shape %s0, %s1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<2x?xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @exp2_shape_static(
func.func @exp2_shape_static(%x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[5]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %y = tosa.exp2_shape %s0 : (!tosa.shape<1>) -> !tosa.shape<1>
  // CHECK: tosa.reshape{{.*}} -> tensor<32xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<1>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @exp2_shape_dynamic(
func.func @exp2_shape_dynamic(%any: tensor<*xf32>, %x: tensor<*xf32>) {
  %s0_0 = tosa.const_shape {values = dense<5> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s0_1 = tosa.dim %any {axis = 1 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s0 = tosa.concat_shape %s0_0, %s0_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %y = tosa.exp2_shape %s0 : (!tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<32x?xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @log2_ceil_shape_static(
func.func @log2_ceil_shape_static(%x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[5]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %y = tosa.log2_ceil_shape %s0 : (!tosa.shape<1>) -> !tosa.shape<1>
  // CHECK: tosa.reshape{{.*}} -> tensor<3xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<1>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @log2_ceil_shape_dynamic(
func.func @log2_ceil_shape_dynamic(%any: tensor<*xf32>, %x: tensor<*xf32>) {
  %s0_0 = tosa.const_shape {values = dense<5> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s0_1 = tosa.dim %any {axis = 1 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s0 = tosa.concat_shape %s0_0, %s0_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %y = tosa.log2_ceil_shape %s0 : (!tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<3x?xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @log2_floor_shape_static(
func.func @log2_floor_shape_static(%x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[5]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %y = tosa.log2_floor_shape %s0 : (!tosa.shape<1>) -> !tosa.shape<1>
  // CHECK: tosa.reshape{{.*}} -> tensor<2xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<1>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @log2_floor_shape_dynamic(
func.func @log2_floor_shape_dynamic(%any: tensor<*xf32>, %x: tensor<*xf32>) {
  %s0_0 = tosa.const_shape {values = dense<5> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s0_1 = tosa.dim %any {axis = 1 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s0 = tosa.concat_shape %s0_0, %s0_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %y = tosa.log2_floor_shape %s0 : (!tosa.shape<2>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<2x?xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @dim_static(
func.func @dim_static(%a0: tensor<2x3xf32>, %x: tensor<*xf32>) {
  %y = tosa.dim %a0 {axis = 1 : i32} : (tensor<2x3xf32>) -> !tosa.shape<1>
  // CHECK: tosa.reshape{{.*}} -> tensor<3xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<1>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @dim_dynamic(
func.func @dim_dynamic(%a0: tensor<2x?xf32>, %x: tensor<*xf32>) {
  %y = tosa.dim %a0 {axis = 1 : i32} : (tensor<2x?xf32>) -> !tosa.shape<1>
  // CHECK: tosa.reshape{{.*}} -> tensor<?xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<1>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @concat_shape_static(
func.func @concat_shape_static(%x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s1 = tosa.const_shape {values = dense<[3, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.concat_shape %s0, %s1 : (!tosa.shape<1>, !tosa.shape<2>) -> !tosa.shape<3>
  // CHECK: tosa.reshape{{.*}} -> tensor<2x3x4xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<3>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @concat_shape_dynamic(
func.func @concat_shape_dynamic(%any: tensor<*xf32>, %x: tensor<*xf32>) {
  %s0_0 = tosa.dim %any {axis = 0 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s0 = tosa.concat_shape %s0_0 : (!tosa.shape<1>) -> !tosa.shape<1>
  %s1 = tosa.const_shape {values = dense<[3]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %y = tosa.concat_shape %s0, %s1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<?x3xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @slice_shape_static(
func.func @slice_shape_static(%x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[2, 3, 4]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %c1 = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c2 = "tosa.const"() <{values = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %y = tosa.slice_shape %s0, %c1, %c2 : (!tosa.shape<3>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<3x4xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @slice_shape_dynamic(
func.func @slice_shape_dynamic(%a1: tensor<1xi32>, %x: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[2, 3, 4]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %c2 = "tosa.const"() <{values = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %y = tosa.slice_shape %s0, %a1, %c2 : (!tosa.shape<3>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<2>
  // CHECK: tosa.reshape{{.*}} -> tensor<?x?xf32>
  %r = tosa.reshape %x, %y : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @assert_equal_shape_static(
func.func @assert_equal_shape_static() {
  %s0 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 5]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.assert_equal_shape{{.*}} -> ()
  tosa.assert_equal_shape %s0, %s1 {allow_broadcast = true} : (!tosa.shape<2>, !tosa.shape<2>) -> ()
  return
}

// -----

// CHECK-LABEL: @assert_equal_shape_dynamic(
func.func @assert_equal_shape_dynamic(%any: tensor<*xf32>) {
  %s0_0 = tosa.const_shape {values = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s0_1 = tosa.dim %any {axis = 1 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s0 = tosa.concat_shape %s0_0, %s0_1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %s1 = tosa.const_shape {values = dense<[2, 5]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.assert_equal_shape{{.*}} -> ()
  tosa.assert_equal_shape %s0, %s1 {allow_broadcast = false} : (!tosa.shape<2>, !tosa.shape<2>) -> ()
  return
}

// -----

// CHECK-LABEL: @assert_equal_shape_zero(
func.func @assert_equal_shape_zero(%any: tensor<*xf32>) {
  %s0 = tosa.const_shape {values = dense<[0]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %s1_0 = tosa.dim %any {axis = 0 : i32} : (tensor<*xf32>) -> !tosa.shape<1>
  %s1 = tosa.concat_shape %s1_0 : (!tosa.shape<1>) -> !tosa.shape<1>
  // CHECK: tosa.assert_equal_shape{{.*}} -> ()
  tosa.assert_equal_shape %s0, %s1 {allow_broadcast = true} : (!tosa.shape<1>, !tosa.shape<1>) -> ()
  return
}
