// A dense layer, as LLVM 17 printed it.
func.func @main(%x: tensor<1x4xf32>, %weight: tensor<2x4xf32>) -> tensor<1x2xf32> {
  %bias = "tosa.const"() <{value = dense<[0.5, -0.5]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %sum = "tosa.fully_connected"(%x, %weight, %bias) : (tensor<1x4xf32>, tensor<2x4xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  %relu = "tosa.clamp"(%sum) <{max_fp = 6.0 : f32, max_int = 6 : i64, min_fp = 0.0 : f32, min_int = 0 : i64}> : (tensor<1x2xf32>) -> tensor<1x2xf32>
  return %relu : tensor<1x2xf32>
}
