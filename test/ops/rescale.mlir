// RUN: %infer | FileCheck %s

// CHECK-LABEL: @rescale_static(
func.func @rescale_static(%a0: tensor<2x4xi32>, %a1: tensor<1xi32>, %a2: tensor<1xi8>) {
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c4 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // CHECK: tosa.rescale{{.*}} -> tensor<2x4xi8>
  %y = tosa.rescale %a0, %a1, %a2, %c3, %c4 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<2x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<*xi8>
  return
}

// -----

// One multiplier for each channel fixes the last dim.
// CHECK-LABEL: @rescale_dynamic(
func.func @rescale_dynamic(%a0: tensor<*xi32>, %a1: tensor<4xi32>, %a2: tensor<4xi8>) {
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c4 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // CHECK: tosa.rescale{{.*}} -> tensor<?x4xi8>
  %y = tosa.rescale %a0, %a1, %a2, %c3, %c4 {input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<*xi32>, tensor<4xi32>, tensor<4xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<?x?xi8>
  return
}

// -----

// An unsigned 32768 reads back as -32768.
// CHECK-LABEL: @rescale_unsigned_middle(
func.func @rescale_unsigned_middle(%a0: tensor<4xi16>, %a1: tensor<1xi32>, %a2: tensor<1xi8>) {
  %c3 = "tosa.const"() <{values = dense<-32768> : tensor<1xi16>}> : () -> tensor<1xi16>
  %c4 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // CHECK: tosa.rescale{{.*}} -> tensor<4xi8>
  %y = tosa.rescale %a0, %a1, %a2, %c3, %c4 {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<4xi16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi16>, tensor<1xi8>) -> tensor<*xi8>
  return
}

// -----

// CHECK-LABEL: @rescale_signless_zero_point(
func.func @rescale_signless_zero_point(%a0: tensor<4xui8>, %a1: tensor<1xi32>, %a2: tensor<1xi8>) {
  %c3 = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c4 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // CHECK: tosa.rescale{{.*}} -> tensor<4xi8>
  %y = tosa.rescale %a0, %a1, %a2, %c3, %c4 {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<4xui8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<*xi8>
  return
}
