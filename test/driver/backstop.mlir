// RUN: %diagnose | FileCheck %s

func.func @each_rejected_op_is_reported(%x: tensor<4xf32>) {
  // expected-error @below {{[invalid-ir]}}
  %a = arith.addi %x, %x : tensor<4xf32>
  // expected-error @below {{[invalid-ir]}}
  %b = arith.muli %x, %x : tensor<4xf32>
  return
}

// -----

// What upstream rejects has no reliable custom form.
// CHECK: "tosa.mul"
func.func @sound_but_rejected(%x: tensor<4xf32>, %shift: tensor<1xi8>) {
  // expected-warning @below {{[upstream-rejects]}}
  %y = tosa.mul %x, %x, %shift : (tensor<4xf32>, tensor<4xf32>, tensor<1xi8>) -> tensor<4xf16>
  return
}

// -----

func.func @does_not_parse() {
  // expected-error @below {{[syntax-error]}}
  %y = tosa.abs %nothing : tensor
}
