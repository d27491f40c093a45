// RUN: tosalint-opt %s --split-input-file --tosalint-fix-strides --tosalint-infer-shapes -o %t.pass
// RUN: FileCheck %s --input-file %t.pass
// RUN: tosalint fix %s -o %t.text
// RUN: tosalint-opt %t.text --split-input-file --tosalint-infer-shapes | diff - %t.pass
// RUN: tosalint fix %t.text -o - | diff - %t.text

// The second pool's remainder shows only once the first is repaired.
// CHECK-LABEL: @chain
// CHECK: tosa.max_pool2d {{.*}}pad = array<i64: 1, 0, 1, 0>{{.*}} -> tensor<?x7x7x3xf32>
// CHECK: dense<[-1, 6, 6, 3]>
// CHECK: tosa.slice {{.*}} -> tensor<?x6x6x3xf32>
// CHECK: tosa.max_pool2d {{.*}} -> tensor<?x3x3x3xf32>
func.func @chain(%x: tensor<?x14x14x3xf32>) {
  %a = tosa.max_pool2d %x {kernel = array<i64: 3, 3>, stride = array<i64: 2, 2>, pad = array<i64: 1, 1, 1, 1>} : (tensor<?x14x14x3xf32>) -> tensor<*xf32>
  %b = tosa.max_pool2d %a {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>} : (tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @block_scaled
// CHECK: dense<0> : tensor<4xindex>
// CHECK: tosa.slice {{.*}} -> tensor<1x7x1x32xf4E2M1FN>
// CHECK: tosa.slice {{.*}} -> tensor<1x7x1x1xf8E8M0FNU>
// CHECK: tosa.conv2d_block_scaled {{.*}} -> tensor<1x3x1x2xf32>
func.func @block_scaled(%x: tensor<1x8x1x32xf4E2M1FN>, %xs: tensor<1x8x1x1xf8E8M0FNU>, %w: tensor<2x1x1x32xf4E2M1FN>, %ws: tensor<2x1x1x1xf8E8M0FNU>, %b: tensor<2xf32>) {
  %pad = tosa.const_shape {values = dense<[0, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %stride = tosa.const_shape {values = dense<[3, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %one = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.conv2d_block_scaled %x, %xs, %w, %ws, %b, %pad, %stride, %one {block_size = BLOCK_SIZE_32}
    : (tensor<1x8x1x32xf4E2M1FN>, tensor<1x8x1x1xf8E8M0FNU>, tensor<2x1x1x32xf4E2M1FN>, tensor<2x1x1x1xf8E8M0FNU>, tensor<2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// The height is dynamic but always even, so one row is always left over.
// CHECK-LABEL: @dynamic_cut
// CHECK: tosa.sub_shape
// CHECK: tosa.slice
func.func @dynamic_cut(%x: tensor<1x?x1x3xf32>) {
  %even = tosa.concat %x, %x {axis = 1 : i32} : (tensor<1x?x1x3xf32>, tensor<1x?x1x3xf32>) -> tensor<1x?x1x3xf32>
  %y = tosa.max_pool2d %even {kernel = array<i64: 1, 1>, stride = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x?x1x3xf32>) -> tensor<*xf32>
  return
}
