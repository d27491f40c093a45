// The command edits the text, so these comments are in its output too.
// RUN: tosalint specialize %s --input-shape=0=2x4x3 --input-shape=1=5x4x3 | grep -v '^//' > %t
// RUN: FileCheck %s --input-file %t
// RUN: FileCheck %s --check-prefix=STATIC --input-file %t
// RUN: tosalint-opt %t -o %t.printed
// RUN: tosalint-opt %s --tosalint-specialize='input-shape=0=2x4x3 input-shape=1=5x4x3' | diff - %t.printed
// RUN: not tosalint specialize %s --input-shape=0=2x5x3 2>&1 | FileCheck %s --check-prefix=ILLEGAL
// RUN: not tosalint specialize %s --input-shape=0=2x4x7 2>&1 | FileCheck %s --check-prefix=WRITTEN
// RUN: tosalint specialize %s --input-shape=0=2x4x3 -o %t 2>&1 | FileCheck %s --check-prefix=PARTLY

// STATIC-NOT: {{\?|-1|tensor.cast|tosa.dim|concat_shape|shape<1>}}
// ILLEGAL: [element-count]
// ILLEGAL: help: the nearest legal arg0[1] to 5: 4 and 6
// WRITTEN: error: 'func.func' op argument 0 of @main is tensor<?x?x3xf32>, so it cannot be tensor<2x4x7xf32> [input-shape]
// PARTLY: warning: 'func.func' op argument 1 is still tensor<?x?x3xf32> [still-dynamic]

// Each call with other shapes gets its own copy of the callee.
// CHECK-DAG: func.func private @{{fold.*}}(%x: tensor<2x4x3xf32>) -> tensor<2x2x6xf32>
// CHECK-DAG: func.func private @{{fold.*}}(%x: tensor<5x4x3xf32>) -> tensor<5x2x6xf32>
func.func private @fold(%x: tensor<?x?x3xf32>) -> tensor<?x?x6xf32> {
  %batch = tosa.dim %x {axis = 0 : i32} : (tensor<?x?x3xf32>) -> !tosa.shape<1>
  %rest = tosa.const_shape {values = dense<[-1, 6]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.concat_shape %batch, %rest : (!tosa.shape<1>, !tosa.shape<2>) -> !tosa.shape<3>
  %y = tosa.reshape %x, %shape : (tensor<?x?x3xf32>, !tosa.shape<3>) -> tensor<?x?x6xf32>
  return %y : tensor<?x?x6xf32>
}

// CHECK: func.func @main({{.*}}) -> tensor<6x2x6xf32> attributes {kept = "yes"}
func.func @main(%a: tensor<?x?x3xf32>, %b: tensor<?x?x3xf32>) -> tensor<*xf32> attributes {kept = "yes"} {
  %a1 = call @fold(%a) : (tensor<?x?x3xf32>) -> tensor<?x?x6xf32>
  %b1 = call @fold(%b) : (tensor<?x?x3xf32>) -> tensor<?x?x6xf32>
  %both = tosa.concat %a1, %b1 {axis = 0 : i32} : (tensor<?x?x6xf32>, tensor<?x?x6xf32>) -> tensor<?x?x6xf32>
  %start = tosa.const_shape {values = dense<[1, 0, 0]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %size = tosa.const_shape {values = dense<-1> : tensor<3xindex>} : () -> !tosa.shape<3>
  %y = tosa.slice %both, %start, %size : (tensor<?x?x6xf32>, !tosa.shape<3>, !tosa.shape<3>) -> tensor<?x?x6xf32>
  %out = tensor.cast %y : tensor<?x?x6xf32> to tensor<*xf32>
  return %out : tensor<*xf32>
}
