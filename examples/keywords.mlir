// An int8 layer, and the start of a softmax over its channels.
func.func @main(%audio: tensor<1x16x16x8xi8>) -> tensor<1x16x16x8xi32> {
  %weights = "tosa.const"() <{values = dense<2> : tensor<8x3x3x8xi8>}> : () -> tensor<8x3x3x8xi8>
  %multiplier = "tosa.const"() <{values = dense<16384> : tensor<1xi16>}> : () -> tensor<1xi16>
  %shift = "tosa.const"() <{values = dense<20> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero8 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>

  %sums = tosa.conv2d %audio, %weights, %zero32, %zero8, %zero8 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (tensor<1x16x16x8xi8>, tensor<8x3x3x8xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x16x16x8xi32>
  %scores = tosa.rescale %sums, %multiplier, %shift, %zero32, %zero8 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false}
    : (tensor<1x16x16x8xi32>, tensor<1xi16>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x16x16x8xi8>

  %wide = tosa.cast %scores : (tensor<1x16x16x8xi8>) -> tensor<1x16x16x8xi32>
  %best = tosa.reduce_max %wide {axis = 3 : i32} : (tensor<1x16x16x8xi32>) -> tensor<1x16x16x1xi32>
  %gaps = tosa.sub %wide, %best : (tensor<1x16x16x8xi32>, tensor<1x16x16x1xi32>) -> tensor<1x16x16x8xi32>
  return %gaps : tensor<1x16x16x8xi32>
}
