from support import const_shape, diagnostics, function

IMAGE = "tensor<1x?x8x2xf32>"


def pooled(name, source, kernel, stride=1):
    lists = f"kernel = array<i64: {kernel}, 1>, stride = array<i64: {stride}, 1>"
    attributes = f"{{{lists}, pad = array<i64: 0, 0, 0, 0>}}"
    return f"{name} = tosa.max_pool2d {source} {attributes} : ({IMAGE}) -> {IMAGE}"


def joined(written):
    return f"%c = tosa.concat %a, %b {{axis = 0 : i32}} : ({written}, {written}) -> tensor<*xf32>"


def test_sizes_are_spelled_by_the_argument_and_not_by_the_solvers_symbols():
    body = pooled("%a", "%x", 2, stride=2), pooled("%b", "%a", 3), joined(IMAGE)
    (found,) = diagnostics(function(f"%x: {IMAGE}", *body))
    assert "dim 1 is H/2 in input[0], but (H - 4)/2 in input[1]" in found["message"]
    assert found["details"][0].startswith("H is dim 1 of argument 0, which can be 6, 8, 10, ...")


def test_a_dim_that_no_window_uses_is_named_by_its_place():
    rows = "tensor<1x?xf32>"
    types = f"({rows}, !tosa.shape<4>, tensor<1xf32>) -> {rows}"
    body = const_shape("%p", [0, 0, 1, 2]), f"%b = tosa.pad %a, %p, %zero : {types}", joined(rows)
    (found,) = diagnostics(function(f"%a: {rows}, %zero: tensor<1xf32>", *body))
    assert "dim 1 is arg0[1] in input[0], but arg0[1] + 3 in input[1]" in found["message"]
