"""What must not get lost in calls, and what keeps `fix` from guessing."""

import pytest

from support import codes, const_shape, function, pool, tosalint, write

ANY = "tensor<?xf32>"
CUSTOM = 'operator_name = "a", domain_name = "b", implementation_attrs = ""'


def calls_twice(total):
    both = f"({ANY}, {ANY}) -> {ANY}"
    joined = function(
        f"%a: {ANY}, %b: {ANY}",
        f"%c = tosa.add %a, %b : {both}",
        returns=f"%c : {ANY}",
        name="join",
    )
    return joined.replace("@join", "private @join") + function(
        f"%x: {ANY}, %y: {ANY}",
        f"%p = call @join(%x, %y) : {both}",
        f"%q = call @join(%y, %x) : {both}",
        f"%r = tosa.concat %p, %q {{axis = 0 : i32}} : ({ANY}, {ANY}) -> tensor<{total}xf32>",
    )


def test_two_calls_with_the_same_sizes_give_the_same_size():
    assert (codes(calls_twice(6)), codes(calls_twice(7))) == ([], ["output-size"])


def test_a_fault_behind_hundreds_of_functions():
    def link(n):
        line = f"%y = call @f{n + 1}(%x) : ({ANY}) -> {ANY}"
        return function(f"%x: {ANY}", line, returns=f"%y : {ANY}", name=f"f{n}")

    last = function(f"%x: {ANY}", returns=f"%x : {ANY}", name="f300")
    main = function(
        "%x: tensor<3xf32>",
        f"%c = tensor.cast %x : tensor<3xf32> to {ANY}",
        f"%y = call @f0(%c) : ({ANY}) -> {ANY}",
        f"%z = tosa.abs %y : ({ANY}) -> tensor<4xf32>",
    )
    assert codes("".join([*map(link, range(300)), last, main])) == ["output-size"]


def pooled(batch):
    source, result = f"tensor<{batch}x8x8x1xf32>", f"tensor<{batch}x?x?x1xf32>"
    return f"%x: {source}", pool("%x", "%p", kernel=3, types=(source, result)), result


def flattened(batch, shape, written):
    argument, line, result = pooled(batch)
    types = f"({result}, !tosa.shape<{len(shape)}>) -> {written}"
    return argument, [line, const_shape("%s", shape), f"%f = tosa.reshape %p, %s : {types}"]


def through_a_flatten(count):
    argument, lines = flattened(1, [-1], ANY)
    return function(argument, *lines, f"%y = tosa.abs %f : ({ANY}) -> tensor<{count}xf32>")


def through_a_call(count):
    argument, lines = flattened(1, [-1], ANY)
    callee = function(
        f"%a: {ANY}", f"%y = tosa.abs %a : ({ANY}) -> tensor<{count}xf32>", name="use"
    )
    return callee.replace("@use", "private @use") + function(
        argument, *lines, f"call @use(%f) : ({ANY}) -> ()"
    )


def through_a_branch(count):
    argument, lines = flattened(1, [-1], ANY)
    region = f"{{\n^bb0(%a: {ANY}):\ntosa.yield %a : {ANY}\n}}"
    branch = f'%b = "tosa.cond_if"(%c, %f) ({region}, {region}) : (tensor<i1>, {ANY}) -> {ANY}'
    use = f"%y = tosa.abs %b : ({ANY}) -> tensor<{count}xf32>"
    return function(f"{argument}, %c: tensor<i1>", *lines, branch, use)


def with_any_batch(count):
    argument, lines = flattened("?", [-1, count], f"tensor<?x{count}xf32>")
    return function(argument, *lines)


@pytest.mark.parametrize(
    "model", [through_a_flatten, through_a_call, through_a_branch, with_any_batch]
)
@pytest.mark.parametrize(("count", "is_floor"), [(9, True), (16, False)])
def test_fix_rounds_down_only_if_no_later_op_needs_it_up(model, count, is_floor):
    path = write(model(count))
    assert tosalint("fix", path, "--in-place").status == (0 if is_floor else 1)
    assert (path.read_text() != model(count)) == is_floor


def test_sizes_of_a_function_in_a_module_in_a_function():
    inner = function("%x: tensor<1x?x?x1xf32>", pool("%x", "%y"), name="inner")
    done = tosalint(
        "sizes", write(function("", f"builtin.module {{\n{inner}}}")), "--function=inner"
    )
    assert "a multiple of 2" in done.out


def test_a_call_tree_that_doubles_is_quick_and_says_what_it_skips():
    def level(n):
        lines = [
            f"%b = tosa.custom %x, %y {{{CUSTOM}}} : ({ANY}, {ANY}) -> {ANY}",
            f"%c = tosa.add %x, %y : ({ANY}, {ANY}) -> {ANY}",
            *(f"call @f{n + 1}({pair}) : ({ANY}, {ANY}) -> ()" for pair in ("%b, %c", "%c, %y")),
        ]
        return function(f"%x: {ANY}, %y: {ANY}", *lines[: 4 * (n < 30)], name=f"f{n}")

    assert codes("".join(map(level, range(31)))) == ["analysis-limit"]
