"""The ops of other dialects that TOSA graphs commonly hold."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from tosalint.evaluate.kernels import KERNELS
from tosalint.graph.ops import Op
from tosalint.ranges.interval import Interval
from tosalint.ranges.known import FlowRule, Known, Machine
from tosalint.ranges.rules.constants import constant
from tosalint.ranges.rules.reshape import reshape
from tosalint.ranges.step import Rule, Step


def function_call(machine: Machine, op: Op, arguments: Sequence[Known]) -> Sequence[Known]:
    return machine.run_call(op, arguments)


def same_bits(step: Step, *sources: Interval) -> Sequence[Interval]:
    KERNELS[step.op.name](step.call, *(source.low for source in sources))  # which may refuse
    return sources


def quantization(step: Step, input: Interval) -> Interval:
    """The kernel finds the axis of the scales from the rank."""
    dims = getattr(step.site.facts[0], "dims", None)
    if dims is None or (input.may_be_nan and step.element.is_integer):
        return step.anything()[0]
    return step.corners([input.at_rank(len(dims))])


RULES = {
    "arith.constant": Rule(constant),
    "builtin.unrealized_conversion_cast": Rule(same_bits, kind="moves"),
    "quant.scast": Rule(same_bits, kind="moves"),
    "quant.qcast": Rule(quantization),
    "quant.dcast": Rule(quantization),
    "tensor.cast": Rule(same_bits, kind="moves"),
    "tensor.collapse_shape": Rule(reshape, kind="moves"),
    "tensor.expand_shape": Rule(reshape, kind="moves"),
    "tensor.extract": Rule(lambda _step, tensor, *_indices: tensor.last(0), kind="moves"),
    "tensor.from_elements": Rule(lambda _step, *elements: reduce(or_, elements), kind="moves"),
}
FLOW_RULES: dict[str, FlowRule] = {"func.call": function_call, "util.call": function_call}
