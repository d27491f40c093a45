// Inputs for the help texts that no other snapshot shows.
// case: no terminator
func.func @main() {
  %s = tosa.const_shape values(dense<1> : tensor<1xindex>) : () -> !tosa.shape<1>
}
// -----
// case: a public declaration
func.func @main()
// -----
// case: a return of another type
func.func @main(%a: tensor<4xf32>) -> tensor<*xf32> {
  return %a : tensor<4xf32>
}
// -----
// case: an attribute of a module
module attributes {version = 1} {}
// -----
// case: a value from outside
%a = tosa.const values(dense<1.0> : tensor<4xf32>) : () -> tensor<4xf32>
func.func @main() {
  %y = tosa.exp %a : (tensor<4xf32>) -> tensor<4xf32>
  return
}
// -----
// case: an op like no other
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.wavelet %a : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
// case: a keyword like no other
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.reverse %a direction(0) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
// case: an op without its dialect
module {
  return
}
// -----
// tosalint-opt FILE
// case: an unknown dialect for upstream
func.func @main() {
  "npu.sync"() : () -> ()
  return
}
// -----
// case: a waiver of nothing
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  // tosalint: ignore
  %y = tosa.exp %a : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
// case: a waiver of no code
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  // tosalint: ignore[everything]
  %y = tosa.exp %a : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
// case: a waiver of a syntax error
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  // tosalint: ignore[syntax-error]
  %y = tosa.exp %a : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
// case: groups
func.func @main(%a: tensor<1x4x4x2xf32>, %b: tensor<1x1x1x2xf32>, %c: tensor<1xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) -> tensor<*xf32> {
  %y = tosa.conv2d %a, %b, %c, %d, %e pad([0, 0, 0, 0]) stride([1, 1]) dilation([1, 1]) acc_type(f32) {group = 2} : (tensor<1x4x4x2xf32>, tensor<1x1x1x2xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
// -----
// case: ceil mode
func.func @main(%a: tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32> {
  %y = tosa.max_pool2d %a kernel([1, 1]) stride([1, 1]) pad([0, 0, 0, 0]) {ceil_mode = true} : (tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
  return %y : tensor<1x4x4x2xf32>
}
// -----
// case: a dilated pool
func.func @main(%a: tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32> {
  %y = tosa.max_pool2d %a kernel([1, 1]) stride([1, 1]) pad([0, 0, 0, 0]) {dilation = array<i64: 2, 2>} : (tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
  return %y : tensor<1x4x4x2xf32>
}
// -----
// case: an operand as an attribute
func.func @main(%a: tensor<1x4x4x2xf32>, %b: tensor<1x1x1x2xf32>, %c: tensor<1xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) -> tensor<*xf32> {
  %y = tosa.conv2d %a, %b, %c, %d, %e pad([0, 0, 0, 0]) stride([1, 1]) dilation([1, 1]) acc_type(f32) {bias = 1.0} : (tensor<1x4x4x2xf32>, tensor<1x1x1x2xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
// -----
// case: another op's attribute
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.exp %a {axis = 0} : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
// tosalint specialize FILE --input-shape=0=4x4
// case: another rank
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.exp %a : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
// tosalint shapes FILE --max-memory=1K
// case: memory of a dynamic model
func.func @main(%a: tensor<?xf32>) -> tensor<?xf32> {
  %y = tosa.exp %a : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
// -----
// tosalint resize FILE --input-shape=0=3x4
// case: samples that mix
func.func @main(%a: tensor<2x4xf32>) -> tensor<1x4xf32> {
  %y = tosa.reduce_sum %a axis(0) : (tensor<2x4xf32>) -> tensor<1x4xf32>
  return %y : tensor<1x4xf32>
}
// -----
// tosalint resize FILE --input-shape=0=1x8x8x2
// case: a pool that may be global
func.func @main(%a: tensor<1x4x4x2xf32>) -> tensor<1x1x1x2xf32> {
  %y = tosa.max_pool2d %a kernel([4, 4]) stride([1, 1]) pad([0, 0, 0, 0]) : (tensor<1x4x4x2xf32>) -> tensor<1x1x1x2xf32>
  return %y : tensor<1x1x1x2xf32>
}
// -----
// tosalint fix FILE -o out.tosa
// case: two functions in a flatbuffer
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.exp %a : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
func.func @other() {
  return
}
// -----
// tosalint fix FILE -o out.tosa
// case: elided weights in a flatbuffer
func.func @main() -> tensor<4xf32> {
  %y = tosa.const values(dense_resource<__elided__> : tensor<4xf32>) : () -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
// tosalint fix FILE -o out.tosa
// case: unsigned values in a flatbuffer
func.func @main(%a: tensor<4xui8>) -> tensor<4xf32> {
  %y = tosa.cast %a : (tensor<4xui8>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
// tosalint check FILE --target=TOSA-1.0+INT
// case: i64 for a target
func.func @main(%a: tensor<4xi64>) -> tensor<4xi64> {
  %y = tosa.abs %a : (tensor<4xi64>) -> tensor<4xi64>
  return %y : tensor<4xi64>
}
// -----
// tosalint check FILE --level=none
// case: i64 in no profile
func.func @main(%a: tensor<4xi64>) -> tensor<4xf16> {
  %y = tosa.cast %a : (tensor<4xi64>) -> tensor<4xf16>
  return %y : tensor<4xf16>
}
// -----
// tosalint check FILE --target=TOSA-1.0+FP
// case: f64 for a target
func.func @main(%a: tensor<4xf64>) -> tensor<4xf64> {
  %y = tosa.exp %a : (tensor<4xf64>) -> tensor<4xf64>
  return %y : tensor<4xf64>
}
// -----
// tosalint check FILE --target=TOSA-1.0+INT
// case: a type like none of TOSA
func.func @main(%a: tensor<4xi3>) -> tensor<4xi3> {
  %y = tosa.abs %a : (tensor<4xi3>) -> tensor<4xi3>
  return %y : tensor<4xi3>
}
// -----
// tosalint check FILE --target=TOSA-1.0+FP
// case: a cast to the same type
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.cast %a : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
// tosalint check FILE --target=TOSA-1.0+FP
// case: other dialects for a target
func.func @main() {
  %c = arith.constant dense<1.0> : tensor<4xf32>
  %y = math.exp %c : tensor<4xf32>
  return
}
// -----
// tosalint check FILE --target=TOSA-1.0+FP
// case: a -1 for a target
func.func @main(%a: tensor<4xf32>) -> tensor<2x2xf32> {
  %b = tosa.const_shape {values = dense<[2, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.reshape %a, %b : (tensor<4xf32>, !tosa.shape<2>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
// -----
// tosalint check FILE --target=TOSA-1.0+FP
// case: a dynamic dim for a target
func.func @main(%a: tensor<?xf32>) -> tensor<?xf32> {
  %y = tosa.exp %a : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
// -----
// case: a signed type
func.func @main(%a: tensor<4xsi32>) -> tensor<4xsi32> {
  %y = tosa.abs %a : (tensor<4xsi32>) -> tensor<4xsi32>
  return %y : tensor<4xsi32>
}
// -----
// case: float indices
func.func @main(%a: tensor<1x4x2xf32>, %b: tensor<1x3xf32>) -> tensor<1x3x2xf32> {
  %y = tosa.gather %a, %b : (tensor<1x4x2xf32>, tensor<1x3xf32>) -> tensor<1x3x2xf32>
  return %y : tensor<1x3x2xf32>
}
// -----
// case: a negative index
func.func @main(%a: tensor<1x4x2xf32>) -> tensor<1x3x2xf32> {
  %b = tosa.const values(dense<-1> : tensor<1x3xi32>) : () -> tensor<1x3xi32>
  %y = tosa.gather %a, %b : (tensor<1x4x2xf32>, tensor<1x3xi32>) -> tensor<1x3x2xf32>
  return %y : tensor<1x3x2xf32>
}
// -----
// case: a negative axis
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.reverse %a axis(-1) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
// case: a negative base
func.func @main(%b: tensor<4xf32>) -> tensor<4xf32> {
  %a = tosa.const values(dense<-2.0> : tensor<4xf32>) : () -> tensor<4xf32>
  %y = tosa.pow %a, %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
// case: a narrow product
func.func @main(%a: tensor<4xi16>, %b: tensor<4xi16>) -> tensor<4xi8> {
  %c = tosa.const values(dense<0> : tensor<1xi8>) : () -> tensor<1xi8>
  %y = tosa.mul %a, %b, %c : (tensor<4xi16>, tensor<4xi16>, tensor<1xi8>) -> tensor<4xi8>
  return %y : tensor<4xi8>
}
// -----
// case: a matrix that needs transposing
func.func @main(%a: tensor<2x4x5xf32>, %b: tensor<2x6x5xf32>, %c: tensor<1xf32>, %d: tensor<1xf32>) -> tensor<*xf32> {
  %y = tosa.matmul %a, %b, %c, %d : (tensor<2x4x5xf32>, tensor<2x6x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
// -----
// case: channels first
func.func @main(%a: tensor<1x3x8x8xf32>, %b: tensor<4x1x1x3xf32>, %c: tensor<1xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) -> tensor<*xf32> {
  %y = tosa.conv2d %a, %b, %c, %d, %e pad([0, 0, 0, 0]) stride([1, 1]) dilation([1, 1]) acc_type(f32) : (tensor<1x3x8x8xf32>, tensor<4x1x1x3xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
// -----
// case: PyTorch's weight
func.func @main(%a: tensor<1x8x8x3xf32>, %b: tensor<4x3x2x2xf32>, %c: tensor<1xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) -> tensor<*xf32> {
  %y = tosa.conv2d %a, %b, %c, %d, %e pad([0, 0, 0, 0]) stride([1, 1]) dilation([1, 1]) acc_type(f32) : (tensor<1x8x8x3xf32>, tensor<4x3x2x2xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
// -----
// case: a depthwise weight
func.func @main(%a: tensor<1x8x8x3xf32>, %b: tensor<3x2x2x1xf32>, %c: tensor<1xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) -> tensor<*xf32> {
  %y = tosa.conv2d %a, %b, %c, %d, %e pad([0, 0, 0, 0]) stride([1, 1]) dilation([1, 1]) acc_type(f32) : (tensor<1x8x8x3xf32>, tensor<3x2x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
// -----
// case: bounds of another type
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.clamp %a min_val(0 : i32) max_val(6 : i32) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
// case: a cast of elements
func.func @main(%a: tensor<4xf32>) {
  %y = tensor.cast %a : tensor<4xf32> to tensor<4xf16>
  return
}
// -----
// case: blocks to integers
func.func @main(%a: tensor<32x!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f8E4M3FN>>) -> tensor<32xi32> {
  %y = tosa.cast %a : (tensor<32x!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f8E4M3FN>>) -> tensor<32xi32>
  return %y : tensor<32xi32>
}
// -----
// tosalint check FILE --target=TOSA-1.0+FP
// case: an op that was not lowered
func.func @main(%x: tensor<4xf32>) {
  %y = math.exp %x : tensor<4xf32>
  return
}
// -----
// tosalint check FILE
// case: an attribute beside an op's own
func.func @main(%x: tensor<4xf32>) {
  %y = tosa.reverse %x axis(0) {keepdims = true} : (tensor<4xf32>) -> tensor<4xf32>
  return
}
// -----
// tosalint resize FILE --input-shape=0=1x8x8x2
// case: a dim of 1 that would grow
func.func @main(%x: tensor<1x2x2x2xf32>) -> tensor<1x1x1x2xf32> {
  %y = tosa.max_pool2d %x kernel([3, 3]) stride([2, 2]) pad([1, 0, 1, 0]) : (tensor<1x2x2x2xf32>) -> tensor<1x1x1x2xf32>
  %z = tosa.exp %y : (tensor<1x1x1x2xf32>) -> tensor<1x1x1x2xf32>
  return %z : tensor<1x1x1x2xf32>
}
// -----
// tosalint resize FILE --input-shape=0=1x8x8x2
// case: padding that fits two frameworks
func.func @main(%x: tensor<1x7x7x2xf32>) -> tensor<1x4x4x2xf32> {
  %y = tosa.max_pool2d %x kernel([3, 3]) stride([2, 2]) pad([1, 1, 1, 1]) : (tensor<1x7x7x2xf32>) -> tensor<1x4x4x2xf32>
  return %y : tensor<1x4x4x2xf32>
}
// -----
// tosalint resize FILE --input-shape=0=1x20x20x2 --padding=symmetric
// case: a pool that may be adaptive
func.func @main(%x: tensor<1x16x16x2xf32>) -> tensor<1x2x2x2xf32> {
  %z = tosa.const values(dense<0.0> : tensor<1xf32>) : () -> tensor<1xf32>
  %y = tosa.avg_pool2d %x, %z, %z kernel([8, 8]) stride([8, 8]) pad([0, 0, 0, 0]) acc_type(f32) : (tensor<1x16x16x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x2xf32>
  return %y : tensor<1x2x2x2xf32>
}
// -----
// tosalint resize FILE --input-shape=0=1x6
// case: one callee for two sizes
func.func private @layer(%v: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %y = tosa.exp %v : (tensor<1x4xf32>) -> tensor<1x4xf32>
  return %y : tensor<1x4xf32>
}
func.func @main(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %c = tosa.const values(dense<1.0> : tensor<1x4xf32>) : () -> tensor<1x4xf32>
  %a = call @layer(%x) : (tensor<1x4xf32>) -> tensor<1x4xf32>
  %b = call @layer(%c) : (tensor<1x4xf32>) -> tensor<1x4xf32>
  return %a : tensor<1x4xf32>
}
// -----
// tosalint resize FILE --input-shape=0=1x15x1x1 --padding=symmetric
// case: a pool that may round up
func.func @main(%x: tensor<1x14x1x1xf32>) -> tensor<1x3x1x1xf32> {
  %a = tosa.max_pool2d %x kernel([2, 1]) stride([2, 1]) pad([0, 0, 0, 0]) : (tensor<1x14x1x1xf32>) -> tensor<1x7x1x1xf32>
  %y = tosa.max_pool2d %a kernel([3, 1]) stride([3, 1]) pad([0, 2, 0, 0]) : (tensor<1x7x1x1xf32>) -> tensor<1x3x1x1xf32>
  return %y : tensor<1x3x1x1xf32>
}
