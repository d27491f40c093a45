func.func @main(%x: tensor<4xf32>) {
  // expected-error @+1 {{something else}}
  %a = tosa.abs %x : (tensor<4xf32>) -> tensor<5xf32>
  %b = tosa.abs %x : (tensor<4xf32>) -> tensor<6xf32>
  // expected-error-re @above {{declared as {{[0-9]+}}, but}}
  return
}
