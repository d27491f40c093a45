"""The peak memory in `tosalint shapes`."""

import random

import pytest

from support import ROOT, const_shape, function, tensor, tosalint, write

SMALL, WIDE, FLAG = tensor([1, 64]), tensor([4, 64]), "tensor<i1>"
WEIGHT = f'%k = "tosa.const"() {{values = dense<2.0> : {WIDE}}} : () -> {WIDE}'
MODEL = function(
    f"%x: {SMALL}",
    WEIGHT,
    const_shape("%s", [256]),
    f"%wide = tosa.sub %x, %k : ({SMALL}, {WIDE}) -> {WIDE}",
    f"%flat = tosa.reshape %wide, %s : ({WIDE}, !tosa.shape<1>) -> tensor<256xf32>",
    f"%sum = tosa.reduce_sum %wide {{axis = 0 : i32}} : ({WIDE}) -> {SMALL}",
    f"%y = tosa.add %sum, %x : ({SMALL}, {SMALL}) -> {SMALL}",
    returns="%flat : tensor<256xf32>",
)


def peak(text, *flags):
    totals = tosalint("shapes", write(text), "--format=json", *flags).json["totals"]
    return totals["peak_bytes"], totals["peak_line"]


def unary(result, source, name="abs", kind=SMALL):
    return f"{result} = tosa.{name} {source} : ({kind}) -> {kind}"


def test_arguments_inputs_and_outputs_count_but_no_constant_or_reshape():
    assert peak(MODEL) == peak(MODEL, "--windows") == (256 + 1024 + 256 + 256, 7)
    assert tosalint("shapes", "model.mlir", "--format=csv").out.endswith(",1792,7\n")
    assert "1,792, at 'tosa.add' on line 7\n" in tosalint("shapes", "model.mlir").out


def test_a_transpose_copies_unless_it_is_of_a_constant():
    def transposed(source):
        return f"%t = tosa.transpose {source} {{perms = array<i32: 0, 1>}} : ({WIDE}) -> {WIDE}"

    assert peak(function(f"%x: {WIDE}", transposed("%x"))) == (2048, 2)
    assert peak(function("", WEIGHT, transposed("%k")))[0] == 0


def test_unused_arguments_are_live_at_the_start():
    assert peak(function(f"%x: {SMALL}, %unused: {WIDE}", unary("%y", "%x"))) == (1280, 1)


@pytest.mark.parametrize(
    ("limit", "status"),
    [("1792", 0), ("1791", 1), ("1K", 1), ("1.75KiB", 0), ("1.74 kb", 1), ("1m", 0), ("0", 1)]
    + [(bad, 2) for bad in ("", "-1", "1T", "K", "1e9")],
)
def test_limit(limit, status):
    assert tosalint("shapes", write(MODEL), f"--max-memory={limit}").status == status


def test_the_limit_names_the_op_and_the_largest_values():
    error = tosalint("shapes", write(MODEL), "--max-memory=1K").err
    assert "model.mlir:7:8: error: 'tosa.add' op needs 1,792 bytes" in error
    assert "model.mlir:4:11: note: %wide takes 1,024 of them" in error


def test_dynamic_sizes():
    unet = (ROOT / "examples/unet.mlir").read_text()
    assert peak(unet) == ("128*batch*height*width", 23)
    assert peak(unet, "--input-shape=0=1x8x8x3") == (128 * 64, 23)
    done = tosalint("shapes", "model.mlir", "--max-memory=1G")
    assert (done.status, "--input-shape" in done.err) == (2, True)
    rows = tensor([None])
    either = function(
        f"%x: {rows}", unary("%y", "%x", kind=rows), WEIGHT, unary("%z", "%k", kind=WIDE)
    )
    assert peak(either) == ("max(8*arg0[0], 1024)", None)


def test_only_one_branch_is_live():
    def branch(*body):
        return f"{{ ^bb0(%a: {SMALL}): {' '.join(body)} tosa.yield %r : {SMALL} }}"

    short = branch(unary("%r", "%a"))
    long = branch(unary("%b", "%a"), f"%r = tosa.add %a, %b : ({SMALL}, {SMALL}) -> {SMALL}")
    choice = f'%y = "tosa.cond_if"(%c, %x) ({short},\n{long}) : ({FLAG}, {SMALL}) -> {SMALL}'
    assert peak(function(f"%c: {FLAG}, %x: {SMALL}", choice)) == (3 * 256, 3)


def test_a_loop_keeps_what_it_captures_and_copies_what_it_changes():
    head = f"^bb0(%a: {SMALL}, %same: {SMALL}):"
    loop = f"""%y:2 = "tosa.while_loop"(%x, %x) ({{ {head} tosa.yield %c : {FLAG} }}, {{ {head}
      %b = tosa.add %a, %other : ({SMALL}, {SMALL}) -> {SMALL}
      %d = tosa.add %a, %b : ({SMALL}, {SMALL}) -> {SMALL}
      tosa.yield %d, %same : {SMALL}, {SMALL}
    }}) : ({SMALL}, {SMALL}) -> ({SMALL}, {SMALL})"""
    # %x as %same, %other, %a, %b, %d and %c
    assert peak(function(f"%c: {FLAG}, %x: {SMALL}, %other: {SMALL}", loop)) == (5 * 256 + 1, 4)


def test_recursion_has_no_known_peak():
    assert peak(function(f"%x: {SMALL}", f"call @main(%x) : ({SMALL}) -> ()")) == ("?", None)


def test_a_deep_and_wide_call_tree():
    def level(n):
        calls = [f"%{r} = call @f{n + 1}(%{a}) : ({SMALL}) -> {SMALL}" for r, a in ("ax", "ya")]
        body = calls if n < 300 else [unary("%y", "%x")]
        return function(f"%x: {SMALL}", *body, returns=f"%y : {SMALL}", name=f"f{n}")

    assert peak("".join(map(level, range(301))), "--function=f0")[0] == 512


def test_random_graphs_against_a_count_at_each_op_also_when_parts_are_callees(seeds):
    for seed in seeds(60):
        choose = random.Random(seed)
        memory, steps = {"%x": "%x", "%k": None}, []
        for name in (f"%v{n}" for n in range(12)):
            inputs = choose.choices([*memory], k=choose.choice([1, 2]))
            memory[name] = name if len(inputs) == 2 else memory[inputs[0]]
            steps.append((name, inputs))

        def line(name, inputs):
            op = "add" if len(inputs) == 2 else "identity"
            return f"{name} = tosa.{op} {', '.join(inputs)} : {types(inputs)} -> {WIDE}"

        def types(names):
            return f"({', '.join([WIDE] * len(names))})"

        def later(at, steps=steps):
            return {"%v11"}.union(*(inputs for _, inputs in steps[at:]))

        counts = [1]
        for at, (name, _) in enumerate(steps):
            live = ({"%x", *(made for made, _ in steps[:at])} & later(at)) | {name}
            counts.append(len({memory[value] for value in live} - {None}))
        lines, returns = [line(*step) for step in steps], f"%v11 : {WIDE}"
        assert peak(function(f"%x: {WIDE}", WEIGHT, *lines, returns=returns))[0] == 1024 * max(
            counts
        )

        start, end = sorted(choose.sample(range(13), 2))
        made = [name for name, _ in steps[start:end]]
        given = sorted({v for _, inputs in steps[start:end] for v in inputs} - {*made})
        kept = [name for name in made if name in later(end)]
        results = f"{', '.join(kept)} : {types(kept)[1:-1]}" if kept else ""
        callee = (
            f"func.func private @part({', '.join(f'{v}: {WIDE}' for v in given)}) -> {types(kept)} "
            f"{{ {' '.join(lines[start:end])} return {results} }}\n"
        )
        call = f"call @part({', '.join(given)}) : {types(given)} -> {types(kept)}"
        lines[start:end] = [f"{', '.join(kept)} = {call}" if kept else call]
        outlined = callee + function(f"%x: {WIDE}", WEIGHT, *lines, returns=returns)
        assert peak(outlined)[0] == 1024 * max(counts), outlined


def test_the_sums_of_a_convolution_count_only_if_more_than_a_rescale_reads_them():
    image, sums = tensor([1, 8, 8, 4], "i8"), tensor([1, 8, 8, 4], "i32")
    filters, byte, word = tensor([4, 1, 1, 4], "i8"), "tensor<1xi8>", "tensor<1xi32>"
    constants = {"w": (1, filters), "z": (0, byte), "n": (30, byte), "b": (0, word)}
    lines = [
        *(
            f'%{name} = "tosa.const"() {{values = dense<{value}> : {kind}}} : () -> {kind}'
            for name, (value, kind) in constants.items()
        ),
        "%sums = tosa.conv2d %x, %w, %b, %z, %z {acc_type = i32, dilation = array<i64: 1, 1>, "
        "pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : "
        f"({image}, {filters}, {word}, {byte}, {byte}) -> {sums}",
        "%y = tosa.rescale %sums, %b, %n, %b, %z {input_unsigned = false, output_unsigned = false, "
        "per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : "
        f"({sums}, {word}, {byte}, {word}, {byte}) -> {image}",
    ]
    assert peak(function(f"%x: {image}", *lines, returns=f"%y : {image}")) == (256 + 256, 7)
    assert peak(function(f"%x: {image}", *lines, returns=f"%sums : {sums}")) == (256 + 1024, 6)
