// RUN: %diagnose

func.func @reduce_all_axis(%a0: tensor<2x3xi1>) {
  // expected-error @below {{[axis-range]}}
  %y = tosa.reduce_all %a0 {axis = 2 : i32} : (tensor<2x3xi1>) -> tensor<*xi1>
  return
}

// -----

func.func @reduce_any_axis(%a0: tensor<2x3xi1>) {
  // expected-error @below {{[axis-range]}}
  %y = tosa.reduce_any %a0 {axis = 2 : i32} : (tensor<2x3xi1>) -> tensor<*xi1>
  return
}

// -----

func.func @reduce_max_axis(%a0: tensor<2x3xf32>) {
  // expected-error @below {{[axis-range]}}
  %y = tosa.reduce_max %a0 {axis = 2 : i32} : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @reduce_min_axis(%a0: tensor<2x3xf32>) {
  // expected-error @below {{[axis-range]}}
  %y = tosa.reduce_min %a0 {axis = 2 : i32} : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @reduce_product_axis(%a0: tensor<2x3xf32>) {
  // expected-error @below {{[axis-range]}}
  %y = tosa.reduce_product %a0 {axis = 2 : i32} : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @reduce_sum_axis(%a0: tensor<2x3xf32>) {
  // expected-error @below {{[axis-range]}}
  %y = tosa.reduce_sum %a0 {axis = 2 : i32} : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @argmax_axis(%a0: tensor<2x3xf32>) {
  // expected-error @below {{[axis-range]}}
  %y = tosa.argmax %a0 {axis = 2 : i32} : (tensor<2x3xf32>) -> tensor<*xi32>
  return
}

// -----

func.func @argmin_axis(%a0: tensor<2x3xf32>) {
  // expected-error @below {{[axis-range]}}
  %y = tosa.argmin %a0 {axis = 2 : i32} : (tensor<2x3xf32>) -> tensor<*xi32>
  return
}

// -----

func.func @reduce_sum_not_one(%a0: tensor<2x3xf32>) {
  // expected-error @below {{[output-size]}}
  %y = tosa.reduce_sum %a0 {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
