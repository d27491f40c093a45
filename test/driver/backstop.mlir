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
// CHECK: "tosa.reverse"
func.func @sound_but_rejected(%x: tensor<4x!quant.uniform<i8:f32, 0.5>>) {
  // expected-warning @below {{[upstream-rejects]}}
  %y = tosa.reverse %x {axis = 0 : i32} : (tensor<4x!quant.uniform<i8:f32, 0.5>>) -> tensor<4xi8>
  return
}

// -----

func.func @does_not_parse() {
  // expected-error @below {{[syntax-error]}}
  %y = tosa.abs %nothing : tensor
}
