"""What a user says about the arguments of a function."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import counted
from tosalint.evaluate.conversion import converted
from tosalint.evaluate.operation import fits
from tosalint.graph.arrays import Array, dtype_of, element_of, limits_of
from tosalint.graph.numbers import Scalar
from tosalint.graph.ops import Op
from tosalint.graph.types import Dims, Element, TensorType, Type

Range = tuple[Scalar, Scalar]
"""Both ends are included."""
Arrays = Sequence[ArrayLike] | Mapping[int, ArrayLike]
"""In the order of the arguments or results, or by their numbers."""


class Inputs(NamedTuple):
    """The mappings are by argument number."""

    arrays: Mapping[int, Array] = {}
    ranges: Mapping[int, Range] = {}
    shapes: Mapping[int, Dims] = {}
    seed: int = 0
    fill_elided: bool = False
    is_extreme: bool = False
    """Random values go further, and open sizes are above the least and unlike each other."""


def by_number(name: str, given: Arrays | None) -> dict[int, Array]:
    if not isinstance(given, Sequence | Mapping):
        raise TypeError(f"{name} must be a list or dict of arrays, as in [x]")
    pairs = given.items() if isinstance(given, Mapping) else enumerate(given)
    return {number: np.asarray(array) for number, array in pairs}


def checked_inputs(function: Op, inputs: Inputs) -> Inputs:
    """With each array in its argument's dtype, and its shape in `shapes`. Raises RequestError."""
    types = [value.type for value in next(function.blocks()).arguments]
    for number in (*inputs.arrays, *inputs.ranges, *inputs.shapes):
        if number not in range(len(types)):
            count = counted(len(types), "argument")
            raise RequestError(f"there is no argument {number}: @{function.symbol} has {count}")
    if inputs.seed < 0:
        raise RequestError(f"the seed is {inputs.seed}, but must be at least 0")
    arrays, ranges, shapes = {}, {}, dict(inputs.shapes)
    for number, written in enumerate(types):
        name, element = f"argument {number}", element_of(written)
        if element is None:
            raise RequestError(f"{name} is {written}, and tosalint has no values of that type")
        if number in shapes:
            shapes[number] = _merged(name, written, shapes[number])
        if number in inputs.ranges:
            ranges[number] = _checked_range(name, inputs.ranges[number], element)
        if number in inputs.arrays:
            given = np.asarray(inputs.arrays[number])
            if number in shapes and isinstance(written, TensorType):
                written = written.with_dims(shapes[number])
            shapes[number] = _merged(name, written, given.shape)
            arrays[number] = converted(given, element, f"the input for {name}")
        if isinstance(written, TensorType) and written.dims is None and number not in shapes:
            raise RequestError(f"{name} is unranked; give it an input or a shape")
    return inputs._replace(arrays=arrays, ranges=ranges, shapes=shapes)


def _merged(name: str, written: Type, shape: Dims) -> Dims:
    dims = written.dims if isinstance(written, TensorType) else ()
    pairs = zip(shape, shape if dims is None else dims, strict=False)
    merged = tuple(dim if size is None else size for size, dim in pairs)
    is_empty = 0 in shape and 0 not in (dims or ())
    if is_empty or len(merged) != len(shape) or not (dims is None or fits(merged, dims)):
        raise RequestError(f"{name} is {written}, but its input has the shape {list(shape)}")
    return merged


def _checked_range(name: str, ends: Range, element: Element) -> Range:
    (low, high), (least, most) = ends, limits_of(element)
    is_whole = dtype_of(element).kind != "f"
    if not least <= low <= high <= most or (is_whole and (low % 1 or high % 1)):
        numbers = "whole numbers" if is_whole else "numbers"
        raise RequestError(
            f"the range of {name} is {low}:{high}, but {element} needs two {numbers} "
            f"from {least} to {most}, the lower one first"
        )
    return (int(low), int(high)) if is_whole else (float(low), float(high))
