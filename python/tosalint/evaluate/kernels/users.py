"""The kernel that a plugin gives its op."""

from collections.abc import Callable

import numpy as np

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import counted
from tosalint.evaluate.call import Call, StoppedError
from tosalint.evaluate.conversion import converted
from tosalint.graph.arrays import Array, dtype_of, element_of, held
from tosalint.rules.core.violation import Violation
from tosalint.rules.users.functions import Op, describe_exception


def plugged(function: Callable[..., object], call: Call, *operands: Array) -> list[Array]:
    """Raises RequestError if the function is at fault."""
    name, values = f"the kernel for '{call.op.name}'", call.op.results
    # Other ops read these arrays too, and a broadcast view cannot be written to.
    views = [np.broadcast_to(array, array.shape) for array in operands]
    try:
        results = function(Op(call.site), *views)
        if not isinstance(results, list | tuple) or len(results) != len(values):
            raise TypeError(f"it must return a list of {counted(len(values), 'array')}")
        arrays = [np.asarray(result) for result in results]
    except Violation as violation:
        raise StoppedError(Finding(call.op, violation.code, violation.message)) from None
    except Exception as error:
        raise RequestError(f"{name} failed with {describe_exception(error)}") from error
    for value in values:
        element, array = element_of(value.type), arrays[value.index]
        assert element is not None
        is_rounded = array.dtype.kind == dtype_of(element).kind == "f"
        what = f"result {value.index} of {name}"
        arrays[value.index] = (
            held(array, element) if is_rounded else converted(array, element, what)
        )
    return arrays
