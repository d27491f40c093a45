// RUN: tosalint-opt %s --split-input-file --tosalint-infer-shapes -o %t
// RUN: FileCheck %s --input-file %t
// RUN: torch-mlir-opt --split-input-file %t -o /dev/null
// RUN: tosalint-opt %t --split-input-file --tosalint-infer-shapes | diff - %t

// CHECK-LABEL: @one_cast_serves_all
// CHECK-NEXT: %[[Y:.*]] = tosa.abs {{.*}} -> tensor<2x3xf32>
// CHECK-NEXT: %[[OLD:.*]] = tensor.cast %[[Y]] : tensor<2x3xf32> to tensor<?x?xf32>
// CHECK-NEXT: tensor.collapse_shape %[[OLD]] {{.*}} into tensor<?xf32>
// CHECK-NEXT: tosa.exp {{.*}} -> tensor<6xf32>
// CHECK-NEXT: return %[[OLD]]
func.func @one_cast_serves_all(%x: tensor<2x3xf32>) -> tensor<?x?xf32> {
  %y = tosa.abs %x : (tensor<2x3xf32>) -> tensor<?x?xf32>
  %flat = tensor.collapse_shape %y [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %z = tosa.exp %flat : (tensor<?xf32>) -> tensor<*xf32>
  return %y : tensor<?x?xf32>
}

// -----

// CHECK-LABEL: @encoding
// CHECK: tosa.abs {{.*}} -> tensor<4xf32, "kept">
func.func @encoding(%x: tensor<4xf32>) {
  %y = tosa.abs %x : (tensor<4xf32>) -> tensor<?xf32, "kept">
  return
}

// -----

// CHECK-LABEL: @inside_a_foreign_region
// CHECK: tosa.abs {{.*}} -> tensor<4xf32>
// CHECK: scf.yield {{.*}} : tensor<?xf32>
func.func @inside_a_foreign_region(%x: tensor<4xf32>) {
  %y = scf.execute_region -> tensor<?xf32> {
    %inner = tosa.abs %x : (tensor<4xf32>) -> tensor<?xf32>
    scf.yield %inner : tensor<?xf32>
  }
  return
}

// -----

// Upstream adds a pad of -1 as a number once the input is static, so that op keeps the old type.
// CHECK-LABEL: @upstream_needs_the_old_type
// CHECK: tosa.abs {{.*}} -> tensor<4xf32>
// CHECK: tosa.pad {{.*}} : (tensor<?xf32>, {{.*}}) -> tensor<9xf32>
func.func @upstream_needs_the_old_type(%x: tensor<4xf32>, %fill: tensor<1xf32>) {
  %open = tosa.abs %x : (tensor<4xf32>) -> tensor<?xf32>
  %amounts = tosa.const_shape {values = dense<[-1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.pad %open, %amounts, %fill : (tensor<?xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<9xf32>
  return
}

// -----

// Upstream leaves an unranked operand out of a broadcast, and would then object to the 4.
// CHECK-LABEL: @unranked_operand
// CHECK: tosa.add {{.*}} : (tensor<?x?xf32>, tensor<1x3xf32>) -> tensor<4x3xf32>
func.func @unranked_operand(%x: tensor<4x3xf32>, %row: tensor<1x3xf32>) {
  %open = tensor.cast %x : tensor<4x3xf32> to tensor<*xf32>
  %y = tosa.add %open, %row : (tensor<*xf32>, tensor<1x3xf32>) -> tensor<*xf32>
  return
}

// -----

// The loop needs 4 elements, but only in its branch, so the cast must not go above it.
// An empty yield is one that upstream prints in a form that it cannot read.
// CHECK-LABEL: @a_narrowing_cast_stays_in_its_branch
// CHECK-NEXT: tosa.cond_if
// CHECK-NEXT: tensor.cast {{.*}} : tensor<?xf32> to tensor<4xf32>
// CHECK: "tosa.yield"()
func.func @a_narrowing_cast_stays_in_its_branch(%c: tensor<i1>, %x: tensor<?xf32>) {
  tosa.cond_if %c : tensor<i1> -> () {
    %y = "tosa.while_loop"(%x) ({
    ^bb0(%v: tensor<4xf32>):
      tosa.yield %c : tensor<i1>
    }, {
    ^bb0(%v: tensor<4xf32>):
      tosa.yield %v : tensor<4xf32>
    }) : (tensor<?xf32>) -> tensor<4xf32>
    tosa.yield
  } else {
    %five = tosa.abs %x : (tensor<?xf32>) -> tensor<5xf32>
    tosa.yield
  }
  return
}
