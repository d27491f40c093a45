// RUN: %infer | FileCheck %s

// CHECK-LABEL: @branches_take_the_operand
// CHECK: tosa.cond_if {{.*}} -> tensor<1x3xf32> {
// CHECK: tosa.reduce_sum {{.*}} : (tensor<2x3xf32>) -> tensor<1x3xf32>
func.func @branches_take_the_operand(%c: tensor<1x1xi1>, %x: tensor<2x3xf32>) {
  %y = tosa.cond_if %c (%a = %x) : tensor<1x1xi1> (tensor<2x3xf32>) -> tensor<*xf32> {
  ^bb0(%a: tensor<*xf32>):
    %r = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<*xf32>) -> tensor<*xf32>
    tosa.yield %r : tensor<*xf32>
  } else {
  ^bb0(%a: tensor<?x?xf32>):
    %r = tosa.reduce_max %a {axis = 0 : i32} : (tensor<?x?xf32>) -> tensor<?x?xf32>
    tosa.yield %r : tensor<?x?xf32>
  }
  return
}

// -----

// The branch needs 4 elements and the op after it 5. That is legal while the branch is not taken.
// CHECK-LABEL: @a_branch_keeps_what_it_learns
// CHECK: tosa.cond_if {{.*}} -> tensor<?xf32> {
// CHECK: tosa.identity {{.*}} -> tensor<4xf32>
// CHECK: tosa.abs {{.*}} -> tensor<?xf32>
func.func @a_branch_keeps_what_it_learns(%c: tensor<i1>, %x: tensor<?xf32>) {
  %y = tosa.cond_if %c : tensor<i1> -> tensor<*xf32> {
    %four = tosa.identity %x : (tensor<?xf32>) -> tensor<4xf32>
    tosa.yield %x : tensor<?xf32>
  } else {
    tosa.yield %x : tensor<?xf32>
  }
  %open = tosa.abs %x : (tensor<?xf32>) -> tensor<*xf32>
  %five = tosa.identity %x : (tensor<?xf32>) -> tensor<5xf32>
  return
}

// -----

// CHECK-LABEL: @loop
// CHECK: tosa.while_loop {{.*}} -> tensor<?x3xf32> {
// CHECK: ^bb0(%{{.*}}: tensor<?x3xf32>):
// CHECK: tosa.add {{.*}} -> tensor<?x3xf32>
func.func @loop(%go: tensor<i1>, %x: tensor<?x3xf32>) {
  %y = tosa.while_loop (%v = %x) : (tensor<?x3xf32>) -> tensor<*xf32> {
    tosa.yield %go : tensor<i1>
  } do {
  ^bb0(%v: tensor<*xf32>):
    %next = tosa.add %v, %v : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
    tosa.yield %next : tensor<*xf32>
  }
  return
}

// -----

// CHECK-LABEL: @a_yield_fixes_the_loop
// CHECK: tosa.while_loop {{.*}} -> tensor<4xf32> {
// CHECK: ^bb0(%{{.*}}: tensor<4xf32>):
func.func @a_yield_fixes_the_loop(%go: tensor<i1>, %x: tensor<?xf32>, %four: tensor<4xf32>) {
  %y = tosa.while_loop (%v = %x) : (tensor<?xf32>) -> tensor<?xf32> {
    tosa.yield %go : tensor<i1>
  } do {
  ^bb0(%v: tensor<?xf32>):
    tosa.yield %four : tensor<4xf32>
  }
  return
}

// -----

tosa.variable @state = dense<0.0> : tensor<2x3xf32>
tosa.variable @open : tensor<?x3xf32>
// CHECK-LABEL: @variables
// CHECK: tosa.variable_read @state : tensor<2x3xf32>
// CHECK: tosa.variable_read @open : tensor<?x3xf32>
// CHECK: tosa.variable_write @open, %{{.*}} : tensor<2x3xf32>
// CHECK: tosa.custom {{.*}} : (tensor<?x3xf32>) -> tensor<*xf32>
func.func @variables() {
  %a = tosa.variable_read @state : tensor<*xf32>
  %b = tosa.variable_read @open : tensor<?x?xf32>
  tosa.variable_write @open, %a : tensor<*xf32>
  %c = tosa.custom %b {domain_name = "d", implementation_attrs = "", operator_name = "o"} : (tensor<?x?xf32>) -> tensor<*xf32>
  return
}
