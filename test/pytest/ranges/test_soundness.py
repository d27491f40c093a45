"""Holds every range rule to the interpreter, on seeded random ops and chains."""

import itertools
from math import inf, nan
from pathlib import Path

import numpy as np
import pytest

import single_ops
from random_ops import FAMILIES, Dice
from support import ROOT, SPLIT, document, function, tensor
from tosalint.analysis.symbols import functions_in
from tosalint.analysis.walker import analyse
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError
from tosalint.evaluate import kernels
from tosalint.evaluate.call import StoppedError
from tosalint.evaluate.inputs import Inputs
from tosalint.evaluate.program import Program
from tosalint.evaluate.seeded import uniform
from tosalint.graph.arrays import dtype_of, element_of, held, limits_of
from tosalint.ranges import rules
from tosalint.ranges.walker import ranges_of
from tosalint.rules.core.registry import Registry
from values import Fixed, Given, one_op

INTEGERS = ["i1", "i4", "i8", "ui8", "i16", "i32", "i48", "i64", "ui64"]
FLOATS = ["f16", "bf16", "f32", "f64", "f8E4M3FN", "f8E5M2"]


def some_number(d, element):
    least, most = limits_of(element)
    if dtype_of(element).kind == "f":
        size = d.choice([0, 1, d.uniform(0, 8), 2 ** d.uniform(-30, 30), most, most * d.random()])
    else:
        size = d.choice(
            [0, 1, d.randrange(40), d.getrandbits(d.randint(1, element.bits)), most + 1]
        )
    number = min(max(d.choice([-1, 1, 1]) * size, least), most)
    with np.errstate(all="ignore"):
        return held(np.asarray(number), element).item() + 0


def some_array(d, dims, element, ends):
    """Often with the values at which ops turn."""
    is_open, (low, high) = ends is None, ends or limits_of(element)
    special = [low, high, *(x for x in (0, -1, 1, some_number(d, element)) if low <= x <= high)]
    if dtype_of(element).kind == "f":
        special += [-0.0] * (low <= 0 <= high) + [inf, -inf, nan] * is_open
    with np.errstate(all="ignore"):
        array = np.array(uniform(dims, element, (low, high), [d.getrandbits(32)]))
        share, few = d.choice([0, 0.3, 1, 1]), d.sample(special, d.choice([1, 2, 2]))
        for n in range(min(array.size, 500)):
            if d.random() < share:
                array.flat[n] = d.choice(few)
        return array if element.block else held(array, element)


def check(text, d, runs=6):
    """The names of the ops that ran, all within their bounds and none against its verdict."""
    module = document(text)
    analysis = analyse(module.root, module.registry)
    if module.faults() or analysis.errors:
        return set()
    ran = set()
    for entry in functions_in(module.root):
        try:
            program = Program(analysis, entry, Inputs(fill_elided=True))
            usual = program.arguments()
        except (RequestError, StoppedError):
            continue
        elements, given = [element_of(value.type) for value in program.entry.arguments], {}
        for n, element in enumerate(elements):
            if d.random() < 0.85 and not element.block:
                given[n] = tuple(sorted(some_number(d, element) for _ in "ab"))
        ranges = ranges_of(analysis, entry, given)

        def observe(op, operands, results, ranges=ranges, given=given):
            ran.add(op.name)
            for value, array in zip(op.results, results, strict=True):
                found = ranges.intervals[value]
                is_inside = (found.low <= array) & (array <= found.high)
                is_inside |= (array != array) & found.may_be_nan
                assert is_inside.all(), f"{op.name} {given} {operands} {array} {found}\n{text}"

        for _ in range(runs if sum(array.size for array in usual) < 10_000 else 0):
            arguments = [
                some_array(d, array.shape, element, given.get(n))
                for n, (array, element) in enumerate(zip(usual, elements, strict=True))
            ]
            for error in program.run(arguments, observe).errors:
                if error.code == Code.UNDEFINED_RESULT and error.op in ranges.requiring:
                    said = f"{error.message} {given}\n{text}"
                    assert ranges.verdict(error.op) == "unknown", said
    return ran


def test_every_op_has_a_shape_rule_a_kernel_and_a_range_rule():
    described = {name for name, r in Registry().descriptions.items() if r.role != "terminator"}
    assert {*rules.RULES, *rules.FLOW_RULES} >= {*kernels.KERNELS, "tosa.custom"} >= described
    for path in Path(kernels.__path__[0]).glob("[!_]*.py"):
        if names := set(getattr(getattr(kernels, path.stem), "KERNELS", ())):
            family = vars(getattr(rules, path.stem))
            assert {*family.get("RULES", ()), *family.get("FLOW_RULES", ())} >= names


@pytest.mark.parametrize("family", FAMILIES)
def test_random_ops(family, seeds):
    ran = set()
    for seed in seeds(40):
        d = Dice(seed)
        name, operands, element, attributes = family(d)
        for n, operand in enumerate(operands):
            if isinstance(operand, Fixed) and d.random() < 0.25:
                operands[n] = Given(operand.array, operand.element)
        ran |= check(one_op(name, operands, element, attributes)[0], d)
    assert ran - {"tosa.const", "tosa.const_shape"}


@pytest.mark.parametrize("name", single_ops.OPS)
def test_each_op_in_each_type(name, seeds):
    ran, types = set(), INTEGERS + FLOATS
    pairs = [*itertools.product(types, types if single_ops.takes_two_types(name) else [None])]
    for seed, pair in itertools.product(seeds(2 if len(pairs) < 20 else 1), pairs):
        ran |= check(single_ops.single_op(name, *pair), Dice(f"{seed}{pair}"), runs=4)
    assert f"tosa.{name}" in ran


def chain(d, element):
    """Elementwise ops that read each other, by channel too, with a softmax's first steps."""
    whole, row, flags = tensor([2, 3], element), tensor([2, 1], element), tensor([2, 3], "i1")
    is_real, values = "f" in element, ["%x"]
    unary = "exp tanh sin abs reciprocal rsqrt log floor" if is_real else "abs clz bitwise_not"
    binary = "add sub sub mul maximum minimum" + (
        " pow" if is_real else " intdiv bitwise_and bitwise_xor bitwise_or logical_left_shift"
    )
    lines = [Fixed([0], "i8").line("%s")]
    for n in range(d.randint(3, 7)):
        a, b, kind = values[-1], d.choice([*values, "%y", f"%k{n}"]), d.random()
        constant = Fixed([[d.randint(-3, 9) for _ in range(d.choice([1, 3]))]], element)
        other, name = constant.type if b == f"%k{n}" else whole, d.choice(binary.split())
        lines.append(constant.line(f"%k{n}"))
        if kind < 0.25:
            text = f'"tosa.{d.choice(unary.split())}"({a}) : ({whole})'
        elif kind < 0.4:
            axis = "{axis = 1 : i32}"
            lines.append(f'%m{n} = "tosa.reduce_max"({a}) {axis} : ({whole}) -> {row}')
            text = f'"tosa.sub"({a}, %m{n}) : ({whole}, {row})'
        elif kind < 0.5:
            test = d.choice(["greater", "equal", "greater_equal"])
            lines.append(f'%c{n} = "tosa.{test}"({a}, {b}) : ({whole}, {other}) -> {flags}')
            text = f'"tosa.select"(%c{n}, {d.choice(values)}, {b}) : ({flags}, {whole}, {other})'
        else:
            shift, its_type = (", %s", ", tensor<1xi8>") if name == "mul" else ("", "")
            text = f'"tosa.{name}"({a}, {b}{shift}) : ({whole}, {other}{its_type})'
        lines.append(f"%{n} = {text} -> {whole}")
        values.append(f"%{n}")
        lines.append(f'%r{n} = "tosa.reduce_sum"(%{n}) {{axis = 1 : i32}} : ({whole}) -> {row}')
    return function(f"%x: {whole}, %y: {whole}", *lines)


@pytest.mark.parametrize("element", ["i32", "i64", "f16", "f32"])
def test_chains(element, seeds):
    ran = set()
    for seed in seeds(40):
        ran |= check(chain(d := Dice(seed), element), d)
    assert len(ran) > 12


QUANTIZED = "tensor<2x3x!quant.uniform<u8:f32:1, {0.5:3, 2.0:128, 0.01:250}>>"
OTHER_DIALECTS = f"""
func.func @main(%x: tensor<2x3xf32>) {{
  %k = arith.constant dense<[[1.0, -20.0, 300.0]]> : tensor<1x3xf32>
  %a = tosa.add %x, %k : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %q = "quant.qcast"(%a) : (tensor<2x3xf32>) -> {QUANTIZED}
  %s = "quant.scast"(%q) : ({QUANTIZED}) -> tensor<2x3xi8>
  %d = "quant.dcast"(%q) : ({QUANTIZED}) -> tensor<2x3xf32>
  %f = tensor.collapse_shape %a [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %e = tensor.expand_shape %f [[0, 1]] output_shape [3, 2] : tensor<6xf32> into tensor<3x2xf32>
  %c = tensor.cast %e : tensor<3x2xf32> to tensor<?x2xf32>
  return
}}
"""


def test_the_ops_of_other_dialects(seeds):
    ran = set().union(*(check(OTHER_DIALECTS, Dice(seed)) for seed in seeds(15)))
    assert len(ran) == 8


def test_the_valid_graphs_of_the_test_suite(seeds):
    ran = set()
    for path, seed in itertools.product(sorted((ROOT / "test").glob("[go]*/*.mlir")), seeds(1)):
        for text in path.read_text().split(SPLIT):
            if "expected-error" not in text and "while" not in text:
                ran |= check(text, Dice(seed), runs=2)
    assert {"tosa.cond_if", "func.call", "tosa.fft2d", "tosa.concat"} <= ran
