// RUN: not tosalint-opt %S/Inputs/wrong_expectations.mlir --verify-diagnostics 2>&1 | FileCheck %s

// CHECK: wrong_expectations.mlir:3:8: error: unexpected error: 'tosa.abs' op
// CHECK-NEXT: wrong_expectations.mlir:2:6: error: expected error "something else" was not produced
// CHECK-NOT: error
