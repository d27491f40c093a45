"""Ten times as much of one thing, in graphs that hold little else, to find what grows too fast."""

from functools import partial
from math import sqrt

from .floats import branches, export, resnet18, transformer
from .measure import Row

OPEN, FIXED = "tensor<?x?x?x8xf32>", "tensor<1x7x7x8xf32>"
VECTOR, ENTRY, PADS = "tensor<?xf32>", "!tosa.shape<1>", "!tosa.shape<8>"
SHAPE = "--input-shape=0=1x7x7x8"
POOL = (
    "tosa.max_pool2d %x {{kernel = array<i64: {0}, {0}>, pad = array<i64: 0, 0, 0, 0>, "
    "stride = array<i64: {0}, {0}>}}"
)
SAME, REMAINDER = POOL.format(1), POOL.format(2)


def chain(count, op, written=OPEN, name="@main", arguments=1):
    """Each op reads %x, the value before it. `#` is the op's number, and %a# an argument."""
    head = ", ".join(f"%{'a' if n else 'v'}{n}: {written}" for n in range(arguments))
    types = f"({', '.join([written] * op.count('%'))}) -> {written}"
    ops = (op.replace("%x", f"%v{n}").replace("#", str(n + 1)) for n in range(count))
    body = "".join(f"%v{n + 1} = {text} : {types}\n" for n, text in enumerate(ops))
    return f"func.func {name}({head}) -> {written} {{\n{body}return %v{count} : {written}\n}}\n"


def functions(count, visibility="private", called="f", written=OPEN):
    callees = (chain(1, SAME, written, f"{visibility} @f{n + 1}") for n in range(count))
    return "".join(callees) + chain(count, f"call @{called}#(%x)", written)


def arguments(count, op):
    return chain(count, op, arguments=count + 1)


def remainders(count):
    pools = (f"%p{n} = {REMAINDER} : ({FIXED}) -> {OPEN}\n" for n in range(count))
    return f"func.func @main(%x: {FIXED}) {{\n{''.join(pools)}return\n}}\n"


def repairs_in_a_row(count):
    """Each pool has a remainder only once the pool before it is repaired."""
    steps = (
        f"%p{n} = {REMAINDER.replace('%x', f'%v{n}')} : ({OPEN if n else FIXED}) -> {OPEN}\n"
        f"%v{n + 1} = tosa.pad %p{n}, %pads, %zero : ({OPEN}, {PADS}, tensor<1xf32>) -> {OPEN}\n"
        for n in range(count)
    )
    return (
        f"func.func @main(%v0: {FIXED}, %zero: tensor<1xf32>) {{\n%pads = tosa.const_shape "
        f"{{values = dense<[0, 0, 0, 4, 0, 4, 0, 0]> : tensor<8xindex>}} : () -> {PADS}\n"
        f"{''.join(steps)}return\n}}\n"
    )


def with_sizes(count, statements):
    """A function of vectors %a0 to %aN, each of a size of its own."""
    head = ", ".join(f"%a{n}: {VECTOR}" for n in range(count + 1))
    return f"func.func @main({head}) {{\n{''.join(statements)}return\n}}\n"


def folded_shapes(count, op):
    dim = f"tosa.dim %a# {{axis = 0 : i32}} : ({VECTOR}) -> {ENTRY}\n"
    steps = (
        f"%d{n} = {dim.replace('#', str(n))}"
        f"%v{n} = {op} %v{n - 1}, %d{n} : ({ENTRY}, {ENTRY}) -> {ENTRY}\n"
        for n in range(1, count + 1)
    )
    return with_sizes(count, [f"%v0 = {dim.replace('#', '0')}", *steps])


def wide_concat(count):
    names, types = (", ".join(word.format(n) for n in range(count)) for word in ("%a{}", VECTOR))
    joined = f"%all = tosa.concat {names} {{axis = 0 : i32}} : ({types}) -> {VECTOR}\n"
    return with_sizes(count, [joined])


def with_tosa(count):
    return chain(count, "tosa.exp %x", FIXED)


def dumps(count, last="sin"):
    """A log of two dumps. The op in the middle of the second can be a wrong one."""
    text = chain(count, "tosa.sin %x", FIXED)
    later = text.replace(f"sin %v{count // 2} ", f"{last} %v{count // 2} ")
    return "".join(f"// -----// IR Dump After P //----- //\n{dump}" for dump in (text, later))


dynamic = partial(export, dynamic=True)
ADD, JOIN = "tosa.add %x, %a#", "tosa.concat %x, %a# {axis = 1 : i32}"
OLD_RESHAPE = '"tosa.reshape"(%x) {new_shape = [1, 7, 7, 8]}'
WAIVER = " // tosalint: ignore[stride-remainder]"
WORK = [  # what there is more of, the commands, their status, the smaller amount, and the model
    ("transformer layers", ["check", "target", "shapes", "sizes"], 0, 30, transformer),
    ("transformer layers", ["resize --input-shape=0=2x16x64"], 0, 10, transformer),
    ("transformer layers", ["view -o out.dot"], 0, 25, transformer),
    ("dynamic ops", ["check", "sizes", "shapes", "target"], 0, 600, dynamic),
    ("dynamic ops", ["specialize --input-shape=0=1x3x32x32"], 0, 600, dynamic),
    ("windows", ["resize --input-shape=0=1x9x9x8"], 0, 500, lambda n: chain(n, SAME, FIXED)),
    ("layers in a row", ["simplify -o out.mlir"], 0, 20, partial(branches, in_a_row=True)),
    ("layers on one tensor", ["simplify -o out.mlir"], 0, 20, branches),
    ("ops in a log", ["compare"], 0, 1000, dumps),
    ("ops in a log with a fault", ["compare"], 1, 1000, lambda n: dumps(n, "cos")),
    ("private functions", [f"specialize {SHAPE}", "shapes", "target"], 0, 100, functions),
    ("private functions", ["view -o out.dot"], 0, 100, functions),
    (
        "private functions",
        ["resize --input-shape=0=2x9x9x8"],
        0,
        100,
        lambda n: functions(n, written=FIXED),
    ),
    ("public functions", ["sizes", "check"], 0, 100, lambda n: functions(n, "public")),
    ("unknown callees", ["check"], 1, 100, lambda n: functions(n, called="model.f")),
    ("added arguments", ["check", "sizes", "shapes"], 0, 100, lambda n: arguments(n, ADD)),
    ("joined arguments", ["check", "sizes", "shapes"], 0, 100, lambda n: arguments(n, JOIN)),
    (
        "joined tensors",
        ["check", "shapes"],
        0,
        100,
        lambda n: arguments(n, "tensor.concat dim(1) %x, %a#"),
    ),
    ("operands of a concat", ["check", "sizes", "shapes"], 0, 1000, wide_concat),
    ("sums of shapes", ["check", "shapes"], 0, 200, lambda n: folded_shapes(n, "tosa.add_shape")),
    ("products of shapes", ["check"], 0, 200, lambda n: folded_shapes(n, "tosa.mul_shape")),
    ("errors", ["check", "check --format=sarif", "view -o out.dot"], 1, 500, remainders),
    ("repairs", ["fix -o out.mlir", "fix --diff"], 0, 300, remainders),
    ("repairs of inferred sizes", ["fix -o out.mlir"], 0, 100, repairs_in_a_row),
    (
        "waivers",
        ["check"],
        0,
        1000,
        lambda n: remainders(n).replace(f"-> {OPEN}", f"-> {OPEN}{WAIVER}"),
    ),
    (
        "f64 ops",
        ["fix --target=TOSA-1.0+FP -o out.mlir"],
        0,
        300,
        lambda n: with_tosa(n).replace("f32", "f64"),
    ),
    (
        "old ops",
        ["upgrade -o out.mlir", "upgrade --diff"],
        0,
        500,
        lambda n: chain(n, OLD_RESHAPE, FIXED),
    ),
    ("unknown ops", ["check"], 0, 1000, lambda n: chain(n, "npu.op# %x")),
    ("syntax errors", ["check"], 2, 1000, lambda n: chain(n, "tosa.exp %x ?")),
    ("undefined names", ["check"], 2, 1000, lambda n: chain(n, "tosa.exp %missing#")),
    ("test cases in a file", ["check"], 0, 200, lambda n: "// -----\n".join([with_tosa(2)] * n)),
    ("ops on one line", ["check"], 0, 1000, lambda n: with_tosa(n).replace("\n", " ")),
    ("ops, to a binary", ["fix -o out.mlirbc", "fix -o out.tosa"], 0, 2000, with_tosa),
    ("ops in a .mlirbc", ["check"], 0, 2000, with_tosa),
    ("ops in a .tosa", ["check"], 0, 2000, with_tosa),
    ("MB of text as a .mlirbc", ["check"], 0, 10, resnet18),
]


def _row(kind, command, status, amount, model):
    suffix = kind[kind.rindex(".") :] if kind.endswith((".mlirbc", ".tosa")) else None
    return Row(
        f"{{}} {kind}",
        amount,
        model,
        f"tosalint {command} model{suffix or '.mlir'}",
        status=status,
        prepare=suffix and f"tosalint fix model.mlir -o model{suffix}",
        most_runs=1,
    )


ROWS = [_row(kind, command, *rest) for kind, commands, *rest in WORK for command in commands]
ROWS.append(
    Row(
        "{} MB of weights in one layer",
        10,
        lambda megabytes: branches(1, round(170 * sqrt(megabytes))),
        "tosalint simplify model.mlir -o out.mlir",
        most_megabytes=400,
        most_runs=1,
    )
)
