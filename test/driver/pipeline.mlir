// RUN: tosalint-opt %s --pass-pipeline='builtin.module(tosalint-infer-shapes{convert-function-boundaries=true}, func.func(cse, tosalint-verify, tosa-to-linalg-named), canonicalize)' | FileCheck %s --check-prefix=LOWERED
// RUN: tosalint-opt %s -cse -tosalint-infer-shapes -tosa-infer-shapes | FileCheck %s --check-prefix=FLAGS
// RUN: tosalint-opt --tosalint-verify < %s | FileCheck %s --check-prefix=UNCHANGED
// RUN: tosalint-opt %s --mlir-print-op-generic --mlir-print-debuginfo | FileCheck %s --check-prefix=GENERIC
// RUN: tosalint-opt %s --emit-bytecode -o %t && torch-mlir-opt %t | FileCheck %s --check-prefix=UNCHANGED
// RUN: not tosalint-opt %s --tosalint-verfy 2>&1 | FileCheck %s --check-prefix=BAD-FLAG
// RUN: not tosalint-opt %s --pass-pipeline='builtin.module(func.func(no-such-pass))' 2>&1 | FileCheck %s --check-prefix=BAD-PASS
// RUN: not tosalint-opt %s --pass-pipeline='builtin.module(cse,func.func(cse)' 2>&1 | FileCheck %s --check-prefix=BAD-PIPELINE
// RUN: not tosalint-opt %s --tosalint-infer-shapes=convert=true 2>&1 | FileCheck %s --check-prefix=BAD-OPTION
// RUN: not tosalint-opt %s --tosa-attach-target=profiles=pro_int --tosa-validate=strict-op-spec-alignment 2>&1 | FileCheck %s --check-prefix=FAILS

// LOWERED: @main({{.*}}) -> tensor<1x4x4x3xf32>
// LOWERED: linalg.pooling_nhwc_max
// LOWERED-NOT: linalg.pooling_nhwc_max
// FLAGS: tosa.max_pool2d {{.*}} -> tensor<1x4x4x3xf32>
// FLAGS-NEXT: tosa.add
// UNCHANGED: tosa.max_pool2d {{.*}} -> tensor<?x?x?x?xf32>
// BAD-FLAG: tosalint-opt: error: unknown flag or pass '--tosalint-verfy'; did you mean '--tosalint-verify'?
// BAD-PASS: tosalint-opt: error: {{.*}}'no-such-pass' does not refer to a registered pass
// BAD-PIPELINE: tosalint-opt: error: cannot parse the pass pipeline at character 1
// BAD-OPTION: has no option 'convert'; it takes convert-function-boundaries
func.func @main(%x: tensor<1x8x8x3xf32>) -> tensor<?x?x?x?xf32> {
  // GENERIC: "tosa.max_pool2d"
  // GENERIC: loc("{{.*}}pipeline.mlir":26:8)
  // FAILS: pipeline.mlir:26:8: error: 'tosa.max_pool2d' op {{.*}} [pass-failed]
  %a = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x8x8x3xf32>) -> tensor<?x?x?x?xf32>
  %b = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x8x8x3xf32>) -> tensor<?x?x?x?xf32>
  %y = tosa.add %a, %b : (tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return %y : tensor<?x?x?x?xf32>
}
