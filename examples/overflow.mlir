// A dense layer in int8. Its rescale has a shift that is too small for the largest sums.
func.func @main(%x: tensor<1x1x4xi8>) -> tensor<1x1x2xi8> {
  %weights = "tosa.const"() <{values = dense<[[[90, -3], [-120, 7], [64, 2], [101, -5]]]> : tensor<1x4x2xi8>}> : () -> tensor<1x4x2xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %none = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %multiplier = "tosa.const"() <{values = dense<170> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<16> : tensor<1xi8>}> : () -> tensor<1xi8>
  %sums = tosa.matmul %x, %weights, %zero, %zero : (tensor<1x1x4xi8>, tensor<1x4x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x2xi32>
  %y = tosa.rescale %sums, %multiplier, %shift, %none, %zero {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<1x1x2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x1x2xi8>
  return %y : tensor<1x1x2xi8>
}
