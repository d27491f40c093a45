// RUN: %python %S/../frontend.py | tosalint-opt --example-block-scale --cse --verify-values --atol=0.1 | FileCheck %s

// CHECK: tosa.conv3d
// CHECK: tosa.conv2d_block_scaled {{.*}} -> tensor<?x?x?x32xf32>
// CHECK: tosa.conv2d_block_scaled {{.*}} -> tensor<?x?x?x8xf32>
