// RUN: %diagnose

func.func @branches_differ(%c: tensor<i1>, %a: tensor<4xf32>, %b: tensor<5xf32>) {
  // expected-error @below {{then yield 0 is tensor<4xf32>, but else yield 0 is tensor<5xf32> [region-mismatch]}}
  %y = tosa.cond_if %c : tensor<i1> -> tensor<?xf32> {
    tosa.yield %a : tensor<4xf32>
  } else {
    %hidden = tosa.abs %b : (tensor<5xf32>) -> tensor<?xf32>
    tosa.yield %hidden : tensor<?xf32>
  }
  return
}

// -----

func.func @a_bad_boundary_hides_nothing(%c: tensor<2xi1>, %x: tensor<4xf32>) {
  // expected-error @below {{condition is tensor<2xi1>, but must be a tensor of one i1}}
  tosa.cond_if %c : tensor<2xi1> -> () {
    // expected-error @below {{[output-size]}}
    %y = tosa.abs %x : (tensor<4xf32>) -> tensor<5xf32>
    tosa.yield
  } else {
    tosa.yield
  }
  return
}

// -----

func.func @a_dynamic_loop_value_doubles(%go: tensor<i1>, %x: tensor<?xf32>) {
  // expected-error @below {{[region-mismatch]}}
  %y = tosa.while_loop (%v = %x) : (tensor<?xf32>) -> tensor<?xf32> {
    tosa.yield %go : tensor<i1>
  } do {
  ^bb0(%v: tensor<?xf32>):
    %next = tosa.concat %v, %v {axis = 0 : i32} : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    tosa.yield %next : tensor<?xf32>
  }
  return
}

// -----

// expected-error @below {{initial value is tensor<3xf32>, but the variable is tensor<2xf32>}}
"tosa.variable"() <{sym_name = "odd", type = f32, var_shape = dense<2> : tensor<1xindex>, initial_value = dense<0.0> : tensor<3xf32>}> : () -> ()
tosa.variable @state : tensor<2xf32>
func.func @variables(%x: tensor<3xf32>) {
  // expected-error @below {{input is tensor<3xf32>, but the variable is tensor<2xf32> [dim-mismatch]}}
  tosa.variable_write @state, %x : tensor<3xf32>
  // expected-error @below {{[element-type]}}
  %a = tosa.variable_read @state : tensor<2xi8>
  // expected-error @below {{refers to @other, which this module does not declare [unknown-symbol]}}
  %b = tosa.variable_read @other : tensor<2xf32>
  // expected-error @below {{needs the attribute 'domain_name' (a string) [malformed-op]}}
  %c = tosa.custom %x {operator_name = "o"} : (tensor<3xf32>) -> tensor<*xf32>
  // expected-error @below {{dim 0 of output is declared as 3, but the operands give 2}}
  %d = "tosa.const"() <{values = dense<1> : tensor<2xi8>}> : () -> tensor<3xi8>
  return
}
