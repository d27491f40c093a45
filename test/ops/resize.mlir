// RUN: %infer | FileCheck %s

// CHECK-LABEL: @resize_static(
func.func @resize_static(%a0: tensor<1x4x5x3xf32>) {
  %s1 = tosa.const_shape {values = dense<[4, 2, 1, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s2 = tosa.const_shape {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s3 = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.resize{{.*}} -> tensor<1x8x3x3xf32>
  %y = tosa.resize %a0, %s1, %s2, %s3 {mode = BILINEAR} : (tensor<1x4x5x3xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}

// -----

// CHECK-LABEL: @resize_dynamic(
func.func @resize_dynamic(%a0: tensor<?x?x5x3xf32>) {
  %s1 = tosa.const_shape {values = dense<[2, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s2 = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // CHECK: tosa.resize{{.*}} -> tensor<?x?x9x3xf32>
  %y = tosa.resize %a0, %s1, %s2, %s2 {mode = BILINEAR} : (tensor<?x?x5x3xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xf32>
  return
}
