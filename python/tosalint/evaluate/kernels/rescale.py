"""rescale. Its flags decide what is unsigned, whatever the types say."""

import numpy as np

from tosalint.evaluate.call import Call, kernels
from tosalint.evaluate.kernels.arithmetic import apply_scale, exact, extended
from tosalint.graph.arrays import Array


def rescale(
    call: Call, input: Array, multiplier: Array, shift: Array, input_zp: Array, output_zp: Array
) -> Array:
    site, bits = call.site, call.element.bits

    def read(side: str, array: Array) -> Array:
        return extended(array, site.element(side).bits, site.flag(f"{side}_unsigned"))

    value = exact(read("input", input), 2 ** (8 * multiplier.itemsize - 1))
    value -= int(read("input", input_zp))
    call.require("value", value, input=input, shift=shift)
    # INEXACT_ROUND allows several results, and that of SINGLE_ROUND is one of them.
    is_double = site.enumerator("rounding_mode") == "DOUBLE_ROUND"
    result = apply_scale(value, multiplier, shift, is_double)
    call.require("scaled value", result, input=input, multiplier=multiplier, shift=shift)
    result = result + int(read("output", output_zp))
    call.require("sum", result, input=input, output_zp=output_zp)
    least = 0 if site.flag("output_unsigned") else -(1 << bits - 1)
    return np.clip(np.asarray(result), least, least + (1 << bits) - 1)


KERNELS = kernels(rescale=rescale)
