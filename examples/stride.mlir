// A convolution as PyTorch has it: kernel 3, stride 2, padding 1. TOSA does not round down.
func.func @main(%image: tensor<1x64x64x3xf32>, %filters: tensor<16x3x3x3xf32>, %zero: tensor<1xf32>) -> tensor<1x16x16x16xf32> {
  %small = tosa.max_pool2d %image {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
    : (tensor<1x64x64x3xf32>) -> tensor<*xf32>
  %out = tosa.conv2d %small, %filters, %zero, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>}
    : (tensor<*xf32>, tensor<16x3x3x3xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x16x16x16xf32>
  return %out : tensor<1x16x16x16xf32>
}
