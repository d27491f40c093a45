"""The ops of other dialects that TOSA graphs commonly hold."""

import re

import numpy as np

from tosalint.evaluate.call import Call, Kernel
from tosalint.evaluate.kernels.reshape import reshape
from tosalint.evaluate.kernels.same_shape import nearest_integers
from tosalint.graph.arrays import Array, element_of
from tosalint.graph.attributes import Elements, Number
from tosalint.graph.types import Element
from tosalint.rules.core.facts import Opaque

_QUANTIZED = re.compile(
    r"!quant\.uniform<\w+(?:<(?P<least>-?\d+):(?P<most>-?\d+)>)?:\w+(?::(?P<axis>\d+))?,"
    r" *\{?(?P<scales>[^{}]+)\}?>"
)


def function_call(call: Call, *arguments: Array) -> list[Array]:
    return call.machine.run_function(call, call.site.symbol_name("callee"), arguments)


def constant(call: Call) -> Array:
    value = call.op.attributes.get("value")
    if isinstance(value, Elements):
        return call.data(call.op, value)
    if not isinstance(value, Number | bool):
        raise call.refusal("has a value that tosalint cannot read")
    return np.asarray(value.value if isinstance(value, Number) else value)


def same_bits(call: Call, *sources: Array) -> list[Array]:
    """A cast between two spellings of one storage type."""
    sides = (call.op.operands, call.op.results)
    before, after = ([_storage(element_of(value.type)) for value in side] for side in sides)
    if before != after:
        raise call.refusal("changes how its values are stored, and does not say how")
    return list(sources)


def _storage(element: Element | None) -> object:
    return element and (element.bits if element.is_integer else element.name)


def _quantization(call: Call, element: Element | None, rank: int) -> tuple[Array, Array, list[int]]:
    """The scales and zero points, to broadcast with the values, and the limits of the storage."""
    found = _QUANTIZED.fullmatch(element.text if element else "")
    if found is None:
        raise call.refusal("needs a !quant.uniform type with a scale for the tensor or for an axis")
    pairs = [pair.partition(":") for pair in found["scales"].split(",")]
    dims = [-1, *[1] * (rank - 1 - int(found["axis"]))] if found["axis"] else []
    scales = np.reshape([float(scale) for scale, _, _ in pairs], dims)
    zero_points = np.reshape([int(zero_point or 0) for _, _, zero_point in pairs], dims)
    return scales, zero_points, [int(end) for end in found.group("least", "most") if end]


def quantize(call: Call, input: Array) -> Array:
    element = element_of(call.op.results[0].type)
    scale, zero_point, limits = _quantization(call, element, input.ndim)
    assert element is not None
    # The dialect leaves the rounding open. This is how TOSA's mul, add and cast would do it.
    stored = input / scale.astype(input.dtype) + zero_point.astype(input.dtype)
    return nearest_integers(np.clip(stored, limits[0], limits[1]) if limits else stored, element)


def dequantize(call: Call, input: Array) -> Array:
    scale, zero_point, _ = _quantization(call, element_of(call.op.operands[0].type), input.ndim)
    return np.asarray((input - zero_point) * scale)


def size_arithmetic(call: Call, *_operands: Array) -> list[Array]:
    """Scalars that the op's rule works out, as for `tensor.dim` or `arith.muli`."""
    sizes = [fact.size if isinstance(fact, Opaque) else None for fact in call.site.results]
    if not all(isinstance(size, int) for size in sizes):
        raise call.refusal("has no kernel, so it cannot run")
    return [np.asarray(size) for size in sizes]


KERNELS: dict[str, Kernel] = {
    "func.call": function_call,
    "util.call": function_call,
    "arith.constant": constant,
    "builtin.unrealized_conversion_cast": same_bits,
    "quant.scast": same_bits,
    "quant.qcast": quantize,
    "quant.dcast": dequantize,
    "tensor.cast": same_bits,
    "tensor.collapse_shape": reshape,
    "tensor.expand_shape": reshape,
}
