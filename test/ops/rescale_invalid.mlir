// RUN: %diagnose

func.func @rescale_channels(%a0: tensor<2x4xi32>, %a1: tensor<3xi32>, %a2: tensor<3xi8>) {
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c4 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @below {{multiplier has 3 elements, but needs 4: one for each channel [dim-mismatch]}}
  %y = tosa.rescale %a0, %a1, %a2, %c3, %c4 {input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<2x4xi32>, tensor<3xi32>, tensor<3xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<*xi8>
  return
}

// -----

func.func @rescale_scalar(%a0: tensor<i32>, %a1: tensor<1xi32>, %a2: tensor<1xi8>) {
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c4 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @below {{[rank-mismatch]}}
  %y = tosa.rescale %a0, %a1, %a2, %c3, %c4 {input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<i32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<*xi8>
  return
}

// -----

func.func @rescale_zero_point(%a0: tensor<4xi16>, %a1: tensor<1xi32>, %a2: tensor<1xi8>) {
  %c3 = "tosa.const"() <{values = dense<5> : tensor<1xi16>}> : () -> tensor<1xi16>
  %c4 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @below {{input_zp is 5, but must be 0 or 32768}}
  %y = tosa.rescale %a0, %a1, %a2, %c3, %c4 {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<4xi16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi16>, tensor<1xi8>) -> tensor<*xi8>
  return
}

// -----

func.func @rescale_double_round(%a0: tensor<2x4xi32>, %a1: tensor<1xi16>, %a2: tensor<1xi8>) {
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c4 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @below {{DOUBLE_ROUND, which needs scale32 = true [unsupported-mode]}}
  %y = tosa.rescale %a0, %a1, %a2, %c3, %c4 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = false} : (tensor<2x4xi32>, tensor<1xi16>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<*xi8>
  return
}

// -----

func.func @rescale_wide_input(%a0: tensor<4xi48>, %a1: tensor<1xi32>, %a2: tensor<1xi8>) {
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
  %c4 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @below {{i48 input needs a 16-bit multiplier}}
  %y = tosa.rescale %a0, %a1, %a2, %c3, %c4 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<4xi48>, tensor<1xi32>, tensor<1xi8>, tensor<1xi48>, tensor<1xi8>) -> tensor<*xi8>
  return
}

// -----

func.func @rescale_both_unsigned(%a0: tensor<4xi8>, %a1: tensor<1xi32>, %a2: tensor<1xi8>) {
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c4 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @below {{at most one may be [unsupported-mode]}}
  %y = tosa.rescale %a0, %a1, %a2, %c3, %c4 {input_unsigned = true, output_unsigned = true, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<4xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<*xi8>
  return
}

// -----

func.func @rescale_unsigned_i32(%a0: tensor<2x4xi32>, %a1: tensor<1xi32>, %a2: tensor<1xi8>) {
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c4 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @below {{a rescale from i32 to i8 must be signed}}
  %y = tosa.rescale %a0, %a1, %a2, %c3, %c4 {input_unsigned = false, output_unsigned = true, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<2x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<*xi8>
  return
}
