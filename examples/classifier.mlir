// A small classifier whose inner shapes are left for inference to find.
func.func @main(%image: tensor<?x32x32x3xf32>) -> tensor<*xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %filters = "tosa.const"() <{values = dense<0.1> : tensor<16x3x3x3xf32>}> : () -> tensor<16x3x3x3xf32>
  %features = tosa.conv2d %image, %filters, %zero, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 1, 0, 1>, stride = array<i64: 2, 2>}
    : (tensor<?x32x32x3xf32>, tensor<16x3x3x3xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  %pooled = tosa.max_pool2d %features {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
    : (tensor<*xf32>) -> tensor<*xf32>
  %shape = tosa.const_shape {values = dense<[-1, 1024]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %flat = tosa.reshape %pooled, %shape : (tensor<*xf32>, !tosa.shape<2>) -> tensor<*xf32>
  return %flat : tensor<*xf32>
}
