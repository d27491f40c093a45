// A U-Net of two levels, with a dynamic batch, height and width.
func.func @main(%image: tensor<?x?x?x3xf32>) -> tensor<?x?x?x2xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>

  %w1 = "tosa.const"() <{values = dense<0.1> : tensor<8x3x3x3xf32>}> : () -> tensor<8x3x3x3xf32>
  %skip1 = tosa.conv2d %image, %w1, %zero, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (tensor<?x?x?x3xf32>, tensor<8x3x3x3xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x?x?x8xf32>
  %half = tosa.max_pool2d %skip1 {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
    : (tensor<?x?x?x8xf32>) -> tensor<?x?x?x8xf32>
  %w2 = "tosa.const"() <{values = dense<0.1> : tensor<16x3x3x8xf32>}> : () -> tensor<16x3x3x8xf32>
  %skip2 = tosa.conv2d %half, %w2, %zero, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (tensor<?x?x?x8xf32>, tensor<16x3x3x8xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x?x?x16xf32>
  %quarter = tosa.max_pool2d %skip2 {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
    : (tensor<?x?x?x16xf32>) -> tensor<?x?x?x16xf32>

  %w3 = "tosa.const"() <{values = dense<0.1> : tensor<16x2x2x16xf32>}> : () -> tensor<16x2x2x16xf32>
  %up2 = tosa.transpose_conv2d %quarter, %w3, %zero, %zero, %zero {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
    : (tensor<?x?x?x16xf32>, tensor<16x2x2x16xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x?x?x16xf32>
  %joined2 = tosa.concat %up2, %skip2 {axis = 3 : i32} : (tensor<?x?x?x16xf32>, tensor<?x?x?x16xf32>) -> tensor<?x?x?x32xf32>
  %w4 = "tosa.const"() <{values = dense<0.1> : tensor<8x2x2x32xf32>}> : () -> tensor<8x2x2x32xf32>
  %up1 = tosa.transpose_conv2d %joined2, %w4, %zero, %zero, %zero {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
    : (tensor<?x?x?x32xf32>, tensor<8x2x2x32xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x?x?x8xf32>
  %joined1 = tosa.concat %up1, %skip1 {axis = 3 : i32} : (tensor<?x?x?x8xf32>, tensor<?x?x?x8xf32>) -> tensor<?x?x?x16xf32>
  %w5 = "tosa.const"() <{values = dense<0.1> : tensor<2x3x3x16xf32>}> : () -> tensor<2x3x3x16xf32>
  %mask = tosa.conv2d %joined1, %w5, %zero, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (tensor<?x?x?x16xf32>, tensor<2x3x3x16xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x?x?x2xf32>
  return %mask : tensor<?x?x?x2xf32>
}
