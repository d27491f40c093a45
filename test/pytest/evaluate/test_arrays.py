"""Constants as arrays and back, in every element type and form of storage."""

import numpy as np
import pytest
from torch_mlir import ir

from support import document, function, normal_form
from tosalint.evaluate.seeded import uniform
from tosalint.graph.arrays import block_scaled, dtype_of, held, limits_of
from tosalint.graph.attributes import Elements
from tosalint.graph.numbers import FLOATS, nearest_float
from tosalint.graph.types import element_named
from tosalint.mlir.read import Graph
from tosalint.syntax.spelling import spell_attribute

SCALED = [
    f"!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:{of}>" for of in ("f4E2M1FN", "!tosa.mxint8")
]
TYPES = [
    *["i1", "i4", "i8", "ui8", "i16", "ui16", "i32", "i48", "i64", "index", "!tosa.mxint8"],
    *FLOATS,
    *SCALED,
]


def constant(attribute, written):
    line = f'%k = "tosa.const"() {{values = {attribute}}} : () -> {written}'
    return function("", line.replace('"tosa.const"', '"acme.const"'))


def elements_in(root):
    return next(op for op in root.walk() if op.name == "acme.const").attributes["values"]


@pytest.mark.parametrize("name", TYPES)
@pytest.mark.parametrize("rows", [1, 8, "splat"])
def test_an_array_is_spelled_so_that_upstream_and_we_read_it_back(name, rows):
    element = element_named(name)
    ends = (-9, 9) if element.block else limits_of(element)
    values = uniform([1 if rows == "splat" else rows, 32], element, ends, [1])
    values = np.broadcast_to(values[0, 0], (8, 32)) if rows == "splat" else values
    elements = Elements.of_array(values, element)
    text = constant(spell_attribute(elements), elements.type.text)
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        live = elements_in(Graph(ir.Module.parse(text).operation).root).array()
    read = [elements_in(document(form).root).array() for form in (text, normal_form(text))]
    for found in (elements.array(), live, *read):
        np.testing.assert_array_equal(found, values, strict=True)


def test_a_resource_is_a_view_of_its_bytes():
    text = constant("dense_resource<k> : tensor<2x1xi16>", "tensor<2x1xi16>")
    elements = elements_in(
        document(text + '{-# dialect_resources: {builtin: {k: "0x040000000100FEFF"}} #-}').root
    )
    array = elements.array()
    assert array.tolist() == [[1], [-2]]
    assert not (array.flags.writeable or array.flags.owndata or "stored" in vars(elements))
    assert elements_in(document(text).root).array() is None


def test_a_splat_takes_no_memory():
    written = "tensor<1000000x1000000xf32>"
    assert (
        elements_in(document(constant(f"dense<2.0> : {written}", written)).root).array()[-1, -1]
        == 2
    )


def test_a_listed_block_scaled_constant_has_its_scales():
    written = "tensor<64x!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f8E5M2, {0.5, 8.0}>>"
    array = elements_in(
        document(constant(f"dense<{written} : 1.5 : f8E5M2>", written)).root
    ).array()
    assert array.tolist() == [0.75] * 32 + [12] * 32


def test_the_least_mxint8_keeps_its_block_exact():
    element, values = element_named(SCALED[1]), np.array([-2, 1 / 64] * 16, np.float32)
    assert Elements.of_array(values, element).array().tolist() == values.tolist()
    assert block_scaled(values, element).tolist() == [-2, 0] * 16


@pytest.mark.parametrize("name", [name for name in FLOATS if name not in ("f64", "f8E8M0FNU")])
def test_rounding_is_that_of_the_reader(name):
    element, rng = element_named(name), np.random.default_rng(0)
    ties = (rng.integers(1, 2**12, 200) + 0.5) / 2.0 ** rng.integers(0, 12, 200)
    values = np.concatenate([ties, np.nextafter(ties, 0), -np.nextafter(ties, np.inf)])
    with np.errstate(all="ignore"):
        found = held(values, element)
    wanted = np.array([nearest_float(value, element) for value in values], dtype_of(element))
    np.testing.assert_array_equal(found, wanted, strict=True)
