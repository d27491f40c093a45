// RUN: %infer | FileCheck %s
// RUN: tosalint-opt %s --split-input-file --tosalint-infer-shapes=convert-function-boundaries=true -o %t
// RUN: FileCheck %s --check-prefix=CONVERTED --input-file %t
// RUN: tosalint-opt %t --split-input-file --ignore=analysis-limit --tosalint-infer-shapes=convert-function-boundaries=true | diff - %t

// The body is refined as far as holds for both callers, and each call's result is cast.
// CHECK-LABEL: @double
// CHECK: tosa.concat {{.*}} -> tensor<?x6xf32>
// CONVERTED: @double({{.*}}) -> tensor<?x6xf32>
func.func private @double(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %y = tosa.concat %x, %x {axis = 1 : i32} : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
// CHECK-LABEL: @two_callers
// CHECK: tosa.abs {{.*}} : (tensor<2x6xf32>) -> tensor<2x6xf32>
// CHECK: tosa.abs {{.*}} : (tensor<5x6xf32>) -> tensor<5x6xf32>
// CONVERTED: @two_callers({{.*}}) -> (tensor<2x6xf32>, tensor<5x6xf32>)
func.func @two_callers(%a: tensor<2x3xf32>, %b: tensor<5x3xf32>) -> (tensor<*xf32>, tensor<?x?xf32>) {
  %a1 = tensor.cast %a : tensor<2x3xf32> to tensor<?x?xf32>
  %b1 = tensor.cast %b : tensor<5x3xf32> to tensor<?x?xf32>
  %a2 = call @double(%a1) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %b2 = call @double(%b1) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %a3 = tosa.abs %a2 : (tensor<?x?xf32>) -> tensor<*xf32>
  %b3 = tosa.abs %b2 : (tensor<?x?xf32>) -> tensor<?x?xf32>
  return %a3, %b3 : tensor<*xf32>, tensor<?x?xf32>
}

// -----

// Anyone may call a public function, so one caller's sizes must not be written into it.
// CHECK-LABEL: @public
// CHECK: tosa.abs {{.*}} -> tensor<?xf32>
func.func @public(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = tosa.abs %x : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
// CONVERTED: @calls_public({{.*}}) -> tensor<4xf32>
func.func @calls_public(%x: tensor<4xf32>) -> tensor<?xf32> {
  %open = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %y = call @public(%open) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

// Followed for ever, the slices would run out of elements. At run time the recursion ends first.
// CHECK-LABEL: @shrink
// CHECK: tosa.slice {{.*}} -> tensor<?xf32>
func.func private @shrink(%more: tensor<i1>, %x: tensor<?xf32>) {
  tosa.cond_if %more : tensor<i1> -> () {
    %start = tosa.const_shape {values = dense<1> : tensor<1xindex>} : () -> !tosa.shape<1>
    %rest = tosa.const_shape {values = dense<-1> : tensor<1xindex>} : () -> !tosa.shape<1>
    %tail = tosa.slice %x, %start, %rest : (tensor<?xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<?xf32>
    func.call @shrink(%more, %tail) : (tensor<i1>, tensor<?xf32>) -> () // tosalint: ignore[analysis-limit]
    "tosa.yield"() : () -> ()
  } else {
    "tosa.yield"() : () -> ()
  }
  return
}
func.func @recursion(%more: tensor<i1>, %x: tensor<3xf32>) {
  %open = tensor.cast %x : tensor<3xf32> to tensor<?xf32>
  call @shrink(%more, %open) : (tensor<i1>, tensor<?xf32>) -> ()
  return
}

// -----

// Two calls with the same shapes need not return the same unknown size.
func.func private @unknown(%x: tensor<4xf32>) -> tensor<?xf32> {
  %y = tosa.custom %x {domain_name = "d", implementation_attrs = "", operator_name = "o"} : (tensor<4xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
// CHECK-LABEL: @each_call_has_its_own_unknown
func.func @each_call_has_its_own_unknown(%x: tensor<4xf32>) {
  %a = call @unknown(%x) : (tensor<4xf32>) -> tensor<?xf32>
  %b = call @unknown(%x) : (tensor<4xf32>) -> tensor<?xf32>
  %two = tosa.abs %a : (tensor<?xf32>) -> tensor<2xf32>
  %three = tosa.abs %b : (tensor<?xf32>) -> tensor<3xf32>
  return
}
