"""cond_if and while_loop."""

from collections.abc import Sequence

from tosalint.evaluate.call import Call, kernels
from tosalint.evaluate.limits import MOST_STEPS
from tosalint.graph.arrays import Array


def cond_if(call: Call, condition: Array, *inputs: Array) -> Sequence[Array]:
    then, otherwise = call.op.blocks()
    return call.machine.run_block(then if _flag(call, condition) else otherwise, inputs)


def while_loop(call: Call, *inputs: Array) -> Sequence[Array]:
    (condition, body), carried, steps = call.op.blocks(), list(inputs), 0
    while _flag(call, call.machine.run_block(condition, carried)[0]):
        if (steps := steps + 1) > MOST_STEPS:
            raise call.refusal(f"has not ended within the limit of {MOST_STEPS:,} steps")
        carried = call.machine.run_block(body, carried)
    return carried


def _flag(call: Call, condition: Array) -> bool:
    if condition.size != 1:
        raise call.refusal(f"has a condition of {condition.size} elements, but needs 1")
    return bool(condition.item())


KERNELS = kernels(cond_if=cond_if, while_loop=while_loop)
