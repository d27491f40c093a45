"""Sizes flow through tensor, arith, math, linalg and scf, in text and in a live module."""

import random
import re

import pytest
from torch_mlir import ir

import tosalint as library
from support import (
    GENERIC,
    INFER,
    codes,
    function,
    normal_form,
    process,
    summary,
    tensor,
    tosalint,
    tosalint_opt,
    write,
)

T = "tensor<?x?xf32>"
HEAD = [
    *(f"%c{n} = arith.constant {n} : index" for n in range(9)),
    "%zero = arith.constant 0.0 : f32",
]
FIRST = len(HEAD) + 3
"""The line of the first op of a body."""


def module(*body, argument="tensor<4x6xf32>", result="%f"):
    """`%a` has a dynamic type and the argument's sizes; `%out` shows what is known of `%f`."""
    return function(
        f"%x: {argument}, %flag: i1, %n: index",
        *HEAD,
        f"%a = tosa.abs %x : ({argument}) -> {T}",
        *body,
        f"%out = tosa.exp {result} : ({T}) -> {T}",
        returns=f"%out : {T}",
    )


def returned(text):
    return re.search(r"func.func @main.* -> tensor<(.*)xf32>", normal_form(text))[1]


def inferred(text):
    """The dims of the result. The custom form, the generic one and a live module must agree."""
    found = set()
    for source in (text, tosalint_opt(write(text), GENERIC).out):
        done = tosalint_opt(write(source), INFER)
        assert (done.status, done.err) == (0, "")
        found.add(returned(done.out))
    with ir.Context():
        live = ir.Module.parse(text)
        assert library.infer_shapes(live, True).ok
        found.add(returned(str(live)))
    (dims,) = found
    return dims


def dims_of(value, name="%d"):
    return [f"{name}{axis} = tensor.dim {value}, %c{axis} : {T}" for axis in (0, 1)]


def padded(source, result, rows):
    return (
        f"{result} = tensor.pad {source} low[{rows}, 0] high[0, 0] {{ ^bb0(%i: index, %j: index): "
        f"tensor.yield %zero : f32 }} : {T} to {T}"
    )


def branch(flag, then, otherwise):
    return [f"%f = scf.if {flag} -> {T} {{", *then, "} else {", *otherwise, "}"]


def loop(*body, end="%n"):
    return [f"%f = scf.for %k = %c0 to {end} step %c1 iter_args(%v = %a) -> {T} {{", *body, "}"]


def while_loop(*body):
    return [
        f"%f = scf.while (%v = %a) : ({T}) -> {T} {{",
        f"scf.condition(%flag) %v : {T}",
        "} do {",
        f"^bb0(%v: {T}):",
        *body,
        "}",
    ]


def yields(value):
    return f"scf.yield {value} : {T}"


FLOWS = {
    "a chain of elementwise ops": (
        "4x6",
        f"%s = math.sqrt %a : {T}",
        f"%m = arith.cmpf ogt, %s, %a : {T}",
        f"%f = arith.select %m, %s, %a : tensor<?x?xi1>, {T}",
    ),
    "a select by one flag": ("4x6", f"%f = arith.select %flag, %a, %a : {T}"),
    "an unknown index": ("?x6", *dims_of("%a"), f"%f = tensor.empty(%n, %d1) : {T}"),
    "the index dialect and a cast": (
        "12x3",
        *dims_of("%a"),
        "%three = index.constant 3",
        "%p = index.mul %d0, %three",
        "%narrow = arith.index_cast %d1 : index to i32",
        "%two = arith.constant 2 : i32",
        "%half = arith.divsi %narrow, %two : i32",
        "%q = arith.index_cast %half : i32 to index",
        f"%f = tensor.splat %zero[%p, %q] : {T}",
    ),
    "a product that wraps around": (
        "?x6",
        "%big = arith.constant 65536 : i32",
        "%square = arith.muli %big, %big : i32",
        "%p = arith.index_cast %square : i32 to index",
        f"%f = tensor.empty(%p, %c6) : {T}",
    ),
    "a negative number read as unsigned": (
        "?x6",
        "%minus = arith.subi %c0, %c2 : index",
        "%p = arith.maxui %minus, %c3 : index",
        f"%f = tensor.empty(%p, %c6) : {T}",
    ),
    "a slice that drops a dim": (
        "3x2",
        f"%e = tensor.expand_shape %a [[0], [1, 2]] output_shape [%c4, 3, %c2] : {T} "
        "into tensor<?x3x?xf32>",
        f"%s = tensor.extract_slice %e[1, 0, 0] [1, %c3, %c2] [1, 1, 1] : tensor<?x3x?xf32> to {T}",
        f"%f = math.exp %s : {T}",
    ),
    "a size that the product decides": (
        "4x6",
        f"%e = tensor.expand_shape %a [[0], [1, 2]] output_shape [%n, 3, %n] : {T} "
        "into tensor<?x3x?xf32>",
        f"%f = tensor.collapse_shape %e [[0], [1, 2]] : tensor<?x3x?xf32> into {T}",
    ),
    "a named linalg op": (
        "6x4",
        f"%init = tensor.empty(%c6, %c4) : {T}",
        f"%f = linalg.transpose ins(%a : {T}) outs(%init : {T}) permutation = [1, 0]",
    ),
    "the second result of a linalg op": (
        "6x4",
        f"%init = tensor.empty(%c6, %c4) : {T}",
        "%g:2 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, "
        'affine_map<(i, j) -> (j, i)>], iterator_types = ["parallel", "parallel"]} '
        f"outs(%a, %init : {T}, {T}) {{",
        "^bb0(%p: f32, %q: f32):",
        "linalg.yield %p, %p : f32, f32",
        f"}} -> ({T}, {T})",
        f"%f = math.exp %g#1 : {T}",
    ),
    "branches that differ": (
        "?x6",
        *branch("%flag", [padded("%a", "%p", "%c1"), yields("%p")], [yields("%a")]),
    ),
    "a branch that the sizes decide": (
        "4x6",
        *dims_of("%a"),
        "%tall = arith.cmpi sgt, %d0, %c7 : index",
        *branch(
            "%tall",
            [f"%s = tensor.extract_slice %a[0, 0] [%c8, %d1] [1, 1] : {T} to {T}", yields("%s")],
            [yields("%a")],
        ),
    ),
    "a loop that keeps its sizes": ("4x6", *loop(f"%w = arith.addf %v, %a : {T}", yields("%w"))),
    "a loop that grows": ("?x6", *loop(padded("%v", "%w", "%c1"), yields("%w"))),
    "a loop that never runs": ("4x6", *loop(padded("%v", "%w", "%c1"), yields("%w"), end="%c0")),
    "a loop that swaps its dims": (
        "?x?",
        *loop(*dims_of("%v"), f"%w = tensor.empty(%d1, %d0) : {T}", yields("%w")),
    ),
    "a loop whose second turn changes the other dim": (
        "?x?",
        *loop(
            *dims_of("%v"),
            "%p = arith.addi %d0, %c2 : index",
            f"%w = tensor.empty(%p, %p) : {T}",
            yields("%w"),
        ),
    ),
    "a while loop": ("4x6", *while_loop(f"%w = tosa.abs %v : ({T}) -> {T}", yields("%w"))),
    "a while loop that grows": ("?x6", *while_loop(padded("%v", "%w", "%c2"), yields("%w"))),
}


@pytest.mark.parametrize("name", FLOWS)
def test_flow(name):
    wanted, *body = FLOWS[name]
    assert inferred(module(*body)) == wanted


def test_a_growing_value_is_not_refined_inside_its_loop():
    text = module(*loop(f"%t = tosa.tanh %v : ({T}) -> {T}", padded("%t", "%w", 1), yields("%w")))
    assert re.search(r"tosa.tanh.* -> tensor<\?x6xf32>", tosalint_opt(write(text), INFER).out)


def test_specialize_gives_tosa_ops_static_operands():
    path = write(module(f"%f = math.sqrt %a : {T}", argument=T))
    out = normal_form(tosalint("specialize", path, "--input-shape=0=2x3").out)
    assert re.search(r"tosa.exp .* : \(tensor<2x3xf32>\) -> tensor<2x3xf32>", out)


def test_an_unknown_op_inside_a_region_does_not_hide_the_others():
    unknown = f'%u = "acme.probe"(%a) : ({T}) -> {T}'
    text = module(*branch("%flag", [unknown, yields("%a")], [yields("%a")]))
    done = tosalint_opt(write(text), INFER, "--allow-unregistered-dialect")
    assert returned(done.out) == "4x6"


@pytest.mark.parametrize(("predicate", "wanted"), [("slt", []), ("sgt", ["slice-bounds"])])
def test_an_else_behind_an_empty_branch(predicate, wanted):
    body = [
        *dims_of("%a"),
        f"%test = arith.cmpi {predicate}, %d0, %c8 : index",
        "scf.if %test {",
        "} else {",
        f"%s = tensor.extract_slice %a[0, 0] [%c8, %d1] [1, 1] : {T} to {T}",
        "}",
    ]
    assert codes(module(*body, result="%a")) == wanted


def test_an_index_flows_through_a_call():
    callee = function(
        "%n: index", f"%e = tensor.empty(%n, %n) : {T}", returns=f"%e : {T}", name="e"
    )
    calls = [f"{name} = call @e(%c{n}) : (index) -> {T}" for name, n in (("%g", 2), ("%f", 5))]
    assert inferred(module(*calls) + callee.replace("@e", "private @e")) == "5x5"


OTHER = f"%b = tensor.empty(%c4, %c7) : {T}"
FAULTS = [
    ("dim-mismatch", OTHER, f"%f = arith.mulf %a, %b : {T}"),
    ("dim-mismatch", OTHER, f"%f = tensor.concat dim(0) %a, %b : ({T}, {T}) -> {T}"),
    (
        "dim-mismatch",
        OTHER,
        f"%f = tensor.insert_slice %a into %b[0, 0] [%c4, %c5] [1, 1] : {T} into {T}",
    ),
    ("slice-bounds", f"%f = tensor.extract_slice %a[0, 2] [%c4, %c3] [1, 2] : {T} to {T}"),
    (
        "element-count",
        f"%f = tensor.expand_shape %a [[0], [1, 2]] output_shape [%n, 4, %n] : {T} "
        "into tensor<?x4x?xf32>",
    ),
    ("output-size", f"%f = tensor.concat dim(1) %a, %a : ({T}, {T}) -> tensor<?x13xf32>"),
    ("value-range", "%m = arith.subi %c1, %c3 : index", f"%f = tensor.empty(%m, %m) : {T}"),
]


@pytest.mark.parametrize("case", FAULTS, ids=lambda case: case[-1].split()[2])
def test_a_fault_that_only_inferred_sizes_show(case):
    code, *body = case
    text = module(*body, result="%a")
    assert summary(text) == [(code, FIRST + len(body) - 1, 8)]
    with ir.Context():
        assert [d.code for d in library.verify(ir.Module.parse(text)).diagnostics] == [code]


@pytest.mark.parametrize(
    "line",
    [
        "arith.addi %p, %q : tensor<2xf32>",
        '"arith.addf"(%p, %r) : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>',
    ],
)
def test_a_static_fault_is_reported_once_by_upstream(line):
    text = function("%p: tensor<2xf32>, %q: tensor<2xf32>, %r: tensor<3xf32>", f"%y = {line}")
    assert summary(text + "// ?") == [("invalid-ir", 2, 8)]


@pytest.mark.parametrize(
    "name",
    "tensor.dim tensor.empty tensor.pad tensor.concat tensor.extract_slice tensor.insert_slice "  # noqa: SIM905
    "tensor.collapse_shape tensor.expand_shape linalg.generic scf.if scf.for scf.while "
    "arith.cmpi arith.muli index.constant".split(),
)
def test_a_malformed_op_gets_an_error_of_upstream(name):
    for operands, types in (("", ""), ("%a, %c1, %a", f"{T}, index, {T}")):
        text = module(f'%f = "{name}"({operands}) : ({types}) -> {T}')
        assert codes(text) == ["invalid-ir"]


def test_the_inside_of_a_malformed_op_is_not_verified():
    text = tosalint_opt(write(module(*FLOWS["a named linalg op"][1:])), GENERIC).out
    text = text.replace("linalg.transpose", "linalg.exp").replace(
        "permutation = array<i64: 1, 0>", "operandSegmentSizes = array<i32: -1, 1>"
    )
    assert "[invalid-ir]" in process("tosalint", "check", write(text)).out


def test_an_empty_tensor_is_no_fault_outside_tosa():
    body = [
        f"%none = tensor.empty(%c0, %c6) : {T}",
        f"%any = tensor.empty(%n, %c6) : {T}",
        f"%sum = arith.addf %none, %any : {T}",
        f"%f = tensor.concat dim(0) %none, %a : ({T}, {T}) -> {T}",
    ]
    assert codes(module(*body)) == []


def sizes(*body):
    path = write(module(*body, argument="tensor<?x6xf32>"))
    (found,) = tosalint("sizes", path, "--format=json").json["functions"]
    return found["dims"][0]["min"], found["exact"]


def test_sizes_follow_a_slice_but_not_one_that_a_test_guards():
    cut = f"%s = tensor.extract_slice %a[0, 0] [%c8, %c6] [1, 1] : {T} to {T}"
    test = [*dims_of("%a"), "%tall = arith.cmpi sgt, %d0, %c7 : index"]
    assert sizes(cut, f"%f = math.exp %s : {T}") == (8, True)
    assert sizes(*test, *branch("%tall", [cut, yields("%s")], [yields("%a")])) == (1, False)


def test_a_deep_nest_of_growing_loops_is_not_run_once_for_each_guess():
    depth, lines = 40, []
    for level in range(depth):
        lines += [
            f"%e{level} = tensor.empty(%c4, %c6) : {T}",
            f"%r{level} = scf.for %k{level} = %c0 to %n step %c1 "
            f"iter_args(%v{level} = %e{level}) -> {T} {{",
        ]
    for level in reversed(range(depth)):
        lines += [padded(f"%v{level}", f"%w{level}", 1), yields(f"%w{level}"), "}"]
    assert codes(module(*lines, result="%r0")) == ["analysis-limit"]


class Program:
    """A random chain of ops, and the sizes that running it would give."""

    def __init__(self, seed):
        self.random, self.lines, self.count = random.Random(seed), [], 0
        self.value, self.dims = "%a", [4, 6]
        steps = [self.pad, self.slice, self.concat, self.reshape, self.compute, self.insert]
        for _ in range(6):
            self.random.choice(steps)()

    def add(self, text):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def index(self, wanted):
        """A number that is worked out from a dim."""
        axis, other = self.random.randrange(2), self.random.randrange(1, 9)
        name, compute = self.random.choice(
            [
                ("muli", lambda a, b: a * b),
                ("divui", lambda a, b: a // b),
                ("ceildivsi", lambda a, b: -(-a // b)),
                ("remsi", lambda a, b: a % b),
                ("maxsi", max),
                ("minui", min),
                ("subi", lambda a, b: a - b),
            ]
        )
        dim = self.add(f"tensor.dim {self.value}, %c{axis} : {T}")
        made = self.add(f"arith.{name} {dim}, %c{other} : index")
        rest = self.add(f"arith.constant {wanted - compute(self.dims[axis], other)} : index")
        return self.add(f"arith.addi {made}, {rest} : index")

    def mixed(self, numbers):
        return ", ".join(self.random.choice([str, self.index])(n) for n in numbers)

    def pad(self):
        low, high = ([self.random.randrange(3) for _ in self.dims] for _ in range(2))
        body = "{ ^bb0(%i: index, %j: index): tensor.yield %zero : f32 }"
        pads = f"low[{self.mixed(low)}] high[{self.mixed(high)}]"
        self.value = self.add(f"tensor.pad {self.value} {pads} {body} : {T} to {T}")
        self.dims = [sum(parts) for parts in zip(low, self.dims, high, strict=True)]

    def window(self):
        offsets = [self.random.randrange(dim) for dim in self.dims]
        strides = [self.random.randrange(1, 3) for _ in self.dims]
        sizes = [len(range(*parts)) for parts in zip(offsets, self.dims, strides, strict=True)]
        lists = (self.mixed(offsets), ", ".join(map(self.index, sizes)), self.mixed(strides))
        return sizes, " ".join(f"[{entries}]" for entries in lists)

    def slice(self):
        sizes, window = self.window()
        self.value = self.add(f"tensor.extract_slice {self.value}{window} : {T} to {T}")
        self.dims = sizes

    def insert(self):
        sizes, window = self.window()
        part = self.add(f"tensor.empty({', '.join(map(self.index, sizes))}) : {T}")
        self.value = self.add(
            f"tensor.insert_slice {part} into {self.value}{window} : {T} into {T}"
        )

    def concat(self):
        axis, twice = self.random.randrange(2), f"{self.value}, {self.value}"
        self.value = self.add(f"tensor.concat dim({axis}) {twice} : ({T}, {T}) -> {T}")
        self.dims[axis] *= 2

    def reshape(self):
        count, row = self.dims[0] * self.dims[1], "tensor<?xf32>"
        first = self.random.choice([n for n in range(1, count + 1) if count % n == 0])
        sizes = f"{self.index(first)}, {self.index(count // first)}"
        flat = self.add(f"tensor.collapse_shape {self.value} [[0, 1]] : {T} into {row}")
        self.value = self.add(
            f"tensor.expand_shape {flat} [[0, 1]] output_shape [{sizes}] : {row} into {T}"
        )
        self.dims = [first, count // first]

    def compute(self):
        init = self.add(f"tensor.empty({', '.join(map(self.index, self.dims))}) : {T}")
        made = self.add(f"linalg.exp ins({self.value} : {T}) outs({init} : {T}) -> {T}")
        self.value = self.add(f"arith.addf {made}, {self.value} : {T}")


def test_random_chains(seeds):
    for seed in seeds(20):
        program = Program(seed)
        text = module(*program.lines, result=program.value)
        assert f"tensor<{inferred(text)}xf32>" == tensor(program.dims), seed
        assert codes(text.replace("tensor<4x6xf32>", T)) == [], seed
