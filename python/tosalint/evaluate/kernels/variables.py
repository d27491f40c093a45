"""Variables. Each takes its initial value when it is first read."""

from tosalint.evaluate.call import Call, kernels
from tosalint.graph.arrays import Array


def variable_write(call: Call, input: Array) -> list[Array]:
    call.machine.write(call.site.symbol_name("name"), input)
    return []


KERNELS = kernels(
    variable=lambda _call: [],
    variable_read=lambda call: call.machine.read(call, call.site.symbol_name("name")),
    variable_write=variable_write,
)
