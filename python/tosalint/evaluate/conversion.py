"""Arrays from outside, as values of a type."""

from math import isfinite

import numpy as np

from tosalint.diagnostics.errors import RequestError
from tosalint.graph.arrays import Array, dtype_of, held
from tosalint.graph.types import Element


def as_numbers(array: Array, what: str) -> Array:
    """In a dtype of NumPy's own."""
    if array.dtype.type.__module__ == "ml_dtypes":
        return array.astype(np.float32)
    if array.dtype.kind not in "biuf":
        raise RequestError(f"{what} has the dtype {array.dtype}, but must hold numbers")
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def converted(array: Array, element: Element, what: str) -> Array:
    """An array from outside, as a value of the type. Raises RequestError if that would change it.

    Floats are rounded if they come as float64, or in the dtype that stands for their type.
    """
    array, dtype = as_numbers(array, what), dtype_of(element)
    with np.errstate(all="ignore"):
        found = held(array, element)
        if dtype.kind == "f" and array.dtype in (np.float64, dtype):
            is_kept = np.isfinite(found) == np.isfinite(array)
        else:
            # Both ways, as a comparison of int64 with a float is itself rounded.
            is_kept = (found == array) & (found.astype(array.dtype) == array)
            is_kept |= (found != found) & (array != array)
    if not is_kept.all():
        place = np.argwhere(~is_kept)[0].tolist()
        value = array[tuple(place)]
        how = "cannot hold exactly" if isfinite(value) else "does not have"
        raise RequestError(f"{what} has {value!s} at {place}, which {element} {how}")
    return found
