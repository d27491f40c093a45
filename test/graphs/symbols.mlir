// RUN: %diagnose

// The batch is still the same symbol after a reshape with -1, so fixing one fixes the other.
func.func @batch_through_reshape(%x: tensor<?x4x6xf32>) {
  %s = tosa.const_shape {values = dense<[-1, 24]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %flat = tosa.reshape %x, %s : (tensor<?x4x6xf32>, !tosa.shape<2>) -> tensor<?x24xf32>
  // expected-note @below {{this 'tosa.abs' has already restricted the same size}}
  %two = tosa.abs %x : (tensor<?x4x6xf32>) -> tensor<2x4x6xf32>
  // expected-error @below {{dim 0 of output is declared as 3, but the operands give 2}}
  %three = tosa.abs %flat : (tensor<?x24xf32>) -> tensor<3x24xf32>
  return
}

// -----

// One pool needs an even height and the other an odd one.
func.func @parities(%x: tensor<1x?x1x1xf32>) {
  // expected-note @below {{this 'tosa.max_pool2d' has already restricted the same size}}
  %a = tosa.max_pool2d %x {kernel = array<i64: 2, 1>, stride = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x?x1x1xf32>) -> tensor<*xf32>
  // expected-error @below {{[stride-remainder]}}
  %b = tosa.max_pool2d %x {kernel = array<i64: 1, 1>, stride = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x?x1x1xf32>) -> tensor<*xf32>
  return
}

// -----

// A result of 5 does not show that the dynamic operand is 5: it may be 1. But it is one of the two.
func.func @broadcast_leaves_a_choice(%a: tensor<?xf32>, %b: tensor<?xf32>, %five: tensor<5xf32>) {
  %a5 = tosa.add %a, %five : (tensor<?xf32>, tensor<5xf32>) -> tensor<5xf32>
  %b5 = tosa.add %b, %five : (tensor<?xf32>, tensor<5xf32>) -> tensor<5xf32>
  %one = tosa.abs %a : (tensor<?xf32>) -> tensor<1xf32>
  // expected-error @below {{is declared as 3, but the operands give ? [1 or 5]}}
  %three = tosa.abs %b : (tensor<?xf32>) -> tensor<3xf32>
  return
}

// -----

// Each use gives an unranked value a rank, and it can have only one.
func.func @one_rank(%x: tensor<*xf32>) {
  %a = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<*xf32>) -> tensor<*xf32>
  // expected-error @below {{[list-length]}}
  %b = tosa.transpose %x {perms = array<i32: 1, 0, 2>} : (tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

// A failed op leaves its declared type and nothing else, so the second error is no echo.
func.func @recovery(%x: tensor<?x3xf32>, %empty: tensor<0xf32>) {
  // expected-error @below {{[output-size]}}
  %bad = tosa.abs %x : (tensor<?x3xf32>) -> tensor<2x4xf32>
  %user = tosa.abs %bad : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %free = tosa.abs %x : (tensor<?x3xf32>) -> tensor<7x3xf32>
  // expected-error @below {{[empty-dim]}}
  %first = tosa.abs %empty : (tensor<0xf32>) -> tensor<0xf32>
  %second = tosa.add %first, %empty : (tensor<0xf32>, tensor<0xf32>) -> tensor<0xf32>
  return
}

// -----

func.func private @halve(%x: tensor<?xf32>) {
  %s = tosa.const_shape {values = dense<[2, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @below {{[element-count]}}
  %y = tosa.reshape %x, %s : (tensor<?xf32>, !tosa.shape<2>) -> tensor<?x?xf32>
  return
}
func.func @the_note_names_the_call(%even: tensor<4xf32>, %odd: tensor<5xf32>) {
  %a = tensor.cast %even : tensor<4xf32> to tensor<?xf32>
  %b = tensor.cast %odd : tensor<5xf32> to tensor<?xf32>
  call @halve(%a) : (tensor<?xf32>) -> ()
  // expected-note @below {{@halve is called here with tensor<5xf32>}}
  call @halve(%b) : (tensor<?xf32>) -> ()
  // expected-error @below {{2 operands cannot match 1 @halve argument [signature-mismatch]}}
  call @halve(%a, %b) : (tensor<?xf32>, tensor<?xf32>) -> ()
  return
}

// -----

// The parser itself objects to these attributes; the graph is checked all the same.
func.func @malformed_attributes(%x: tensor<1x4x4x1xf32>) {
  // expected-error @below {{attribute 'axis' must be an i32 [malformed-op]}}
  %a = "tosa.reduce_sum"(%x) <{axis = "one"}> {other = 1} : (tensor<1x4x4x1xf32>) -> tensor<*xf32>
  // expected-error @below {{attribute 'axis' must be an i32, not i64 [malformed-op]}}
  %wide = tosa.reverse %x {axis = 1} : (tensor<1x4x4x1xf32>) -> tensor<*xf32>
  // expected-error @below {{stride has length 1, but needs length 2 [list-length]}}
  %b = tosa.max_pool2d %x kernel([1, 1]) stride([1]) pad([0, 0, 0, 0]) : (tensor<1x4x4x1xf32>) -> tensor<*xf32>
  // expected-error @below {{shape is tensor<1x4x4x1xf32>, but must be a !tosa.shape [malformed-op]}}
  %c = "tosa.reshape"(%x, %x) : (tensor<1x4x4x1xf32>, tensor<1x4x4x1xf32>) -> tensor<*xf32>
  // expected-error @below {{[output-size]}}
  %d = tosa.abs %x : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x2xf32>
  return
}

// -----

// No size of the failed pool could match 9 once it is doubled, but that is the same mistake.
func.func @no_echo_at_a_skip_connection(%x: tensor<1x9x1x1xf32>) {
  // expected-error @below {{[stride-remainder]}}
  %down = tosa.max_pool2d %x {kernel = array<i64: 2, 1>, stride = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x9x1x1xf32>) -> tensor<1x?x1x1xf32>
  %up = tosa.concat %down, %down {axis = 1 : i32} : (tensor<1x?x1x1xf32>, tensor<1x?x1x1xf32>) -> tensor<*xf32>
  %joined = tosa.concat %x, %up {axis = 3 : i32} : (tensor<1x9x1x1xf32>, tensor<*xf32>) -> tensor<*xf32>
  // expected-error @below {{dim 3 of output is declared as 2}}
  %own = tosa.abs %down : (tensor<1x?x1x1xf32>) -> tensor<1x?x1x2xf32>
  return
}

// -----

func.func @nor_through_unranked_values(%x: tensor<9xf32>) {
  // expected-error @below {{[axis-range]}}
  %bad = tosa.reverse %x {axis = 1 : i32} : (tensor<9xf32>) -> tensor<*xf32>
  %same = tosa.abs %bad : (tensor<*xf32>) -> tensor<*xf32>
  %even = tosa.concat %same, %same {axis = 0 : i32} : (tensor<*xf32>, tensor<*xf32>) -> tensor<?xf32>
  %odd = tosa.add %x, %even : (tensor<9xf32>, tensor<?xf32>) -> tensor<*xf32>
  return
}
