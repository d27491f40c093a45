// RUN: %infer | FileCheck %s

// CHECK-LABEL: @concat_static(
func.func @concat_static(%a0: tensor<2x3xf32>, %a1: tensor<2x4xf32>) {
  // CHECK: tosa.concat{{.*}} -> tensor<2x7xf32>
  %y = tosa.concat %a0, %a1 {axis = 1 : i32} : (tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @concat_dynamic(
func.func @concat_dynamic(%a0: tensor<?x3xf32>, %a1: tensor<*xf32>, %a2: tensor<2x?xf32>) {
  // CHECK: tosa.concat{{.*}} -> tensor<2x?xf32>
  %y = tosa.concat %a0, %a1, %a2 {axis = 1 : i32} : (tensor<?x3xf32>, tensor<*xf32>, tensor<2x?xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @pad_static(
func.func @pad_static(%a0: tensor<2x3xf32>) {
  %s1 = tosa.const_shape {values = dense<[1, 2, 0, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.pad{{.*}} -> tensor<5x7xf32>
  %y = tosa.pad %a0, %s1, %c2 : (tensor<2x3xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @pad_dynamic(
func.func @pad_dynamic(%a0: tensor<?x3x2xf32>) {
  %s1 = tosa.const_shape {values = dense<[1, 1, -1, 0, 0, 1]> : tensor<6xindex>} : () -> !tosa.shape<6>
  %c2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // CHECK: tosa.pad{{.*}} -> tensor<?x?x3xf32>
  %y = tosa.pad %a0, %s1, %c2 : (tensor<?x3x2xf32>, !tosa.shape<6>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @slice_static(
func.func @slice_static(%a0: tensor<8x6xf32>) {
  %s1 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s2 = tosa.const_shape {values = dense<[3, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.slice{{.*}} -> tensor<3x5xf32>
  %y = tosa.slice %a0, %s1, %s2 : (tensor<8x6xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @slice_dynamic(
func.func @slice_dynamic(%a0: tensor<?x?xf32>) {
  %s1 = tosa.const_shape {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s2 = tosa.const_shape {values = dense<[3, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.slice{{.*}} -> tensor<3x?xf32>
  %y = tosa.slice %a0, %s1, %s2 : (tensor<?x?xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @tile_static(
func.func @tile_static(%a0: tensor<2x3xf32>) {
  %s1 = tosa.const_shape {values = dense<[3, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.tile{{.*}} -> tensor<6x3xf32>
  %y = tosa.tile %a0, %s1 : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @tile_dynamic(
func.func @tile_dynamic(%a0: tensor<?x3x2xf32>) {
  %s1 = tosa.const_shape {values = dense<[2, -1, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
  // CHECK: tosa.tile{{.*}} -> tensor<?x?x4xf32>
  %y = tosa.tile %a0, %s1 : (tensor<?x3x2xf32>, !tosa.shape<3>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @transpose_static(
func.func @transpose_static(%a0: tensor<2x3x4xf32>) {
  // CHECK: tosa.transpose{{.*}} -> tensor<4x2x3xf32>
  %y = tosa.transpose %a0 {perms = array<i32: 2, 0, 1>} : (tensor<2x3x4xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @transpose_dynamic(
func.func @transpose_dynamic(%a0: tensor<*xf32>) {
  // CHECK: tosa.transpose{{.*}} -> tensor<?x?x?xf32>
  %y = tosa.transpose %a0 {perms = array<i32: 2, 0, 1>} : (tensor<*xf32>) -> tensor<*xf32>
  return
}
