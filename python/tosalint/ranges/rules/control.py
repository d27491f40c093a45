"""cond_if and while_loop."""

from collections.abc import Iterator, Sequence
from itertools import count

from tosalint.graph.arrays import element_of, limits_of
from tosalint.graph.ops import Op, Value
from tosalint.ranges.known import FlowRule, Known, Machine, State

_MOST_UNROLLED = 300
_MOST_TERMS = 8


def _may_be(flag: Known, truth: bool) -> bool:
    return truth in flag.interval.ends


def _implied(
    machine: Machine, flag: Value, truth: bool, depth: int = _MOST_TERMS
) -> Iterator[tuple[Value, int, int]]:
    """The limits that integers of one element keep if a condition of one element is so."""
    op = flag.owner
    if not isinstance(op, Op) or not depth:
        return
    if op.name in ("tosa.logical_not", "tosa.reshape"):
        yield from _implied(
            machine, op.operands[0], truth != (op.name != "tosa.reshape"), depth - 1
        )
    elif op.name == ("tosa.logical_and" if truth else "tosa.logical_or"):
        for operand in op.operands:
            yield from _implied(machine, operand, truth, depth - 1)
    elif op.name in ("tosa.greater", "tosa.greater_equal"):
        element = element_of(op.operands[0].type)
        if element and element.is_integer and element.bits > 1:
            larger, smaller = op.operands[:: 1 if truth else -1]
            gap, (least, most) = int(truth == (op.name == "tosa.greater")), limits_of(element)
            floor = min(machine.known(smaller).interval.ends[0] + gap, most)
            ceiling = max(machine.known(larger).interval.ends[1] - gap, least)
            yield larger, int(floor), int(most)
            yield smaller, int(least), int(ceiling)


def _assuming(
    machine: Machine, flag: Value, truth: bool, values: Sequence[Value], knowns: Sequence[Known]
) -> list[Known]:
    found = [known.anew() for known in knowns]
    for value, low, high in _implied(machine, flag, truth):
        for n in (n for n, other in enumerate(values) if other is value):
            found[n] = found[n].anew(found[n].interval.clipped(low, high))
    return found


def cond_if(machine: Machine, op: Op, operands: Sequence[Known]) -> Sequence[Known]:
    (flag, *inputs), before, after = operands, machine.variables, None
    for truth, block in zip((True, False), op.blocks(), strict=True):
        if _may_be(flag, truth):
            machine.variables = before
            arguments = _assuming(machine, op.operands[0], truth, op.operands[1:], inputs)
            state = State(machine.run_block(block, arguments, flag), machine.variables)
            after = state | (after or state)
    assert after is not None
    machine.variables = after.variables
    return [known.under(flag) for known in after.values]


def while_loop(machine: Machine, op: Op, operands: Sequence[Known]) -> Sequence[Known]:
    """Follows the first steps one by one, and then widens what still changes."""
    condition, body = op.blocks()
    flag_value = condition.ops[-1].operands[0]
    state, ended, flag = State([known.anew() for known in operands], machine.variables), None, None
    for steps in count():
        if is_last := machine.is_exhausted:
            state = state.unbounded()
        machine.variables = state.variables
        (latest,) = machine.run_block(condition, state.values, flag)
        flag, tested = latest.under(flag), machine.variables
        leaving, staying = (
            _assuming(machine, flag_value, truth, condition.arguments, state.values)
            for truth in (False, True)
        )
        if _may_be(flag, False):
            ended = State(leaving, tested) | (ended or State(leaving, tested))
        if not _may_be(flag, True):
            break
        yielded = machine.run_block(body, staying, flag)
        following = State([known.under(flag) for known in yielded], machine.variables)
        if is_last or state.holds(following):
            break
        is_followed = steps < _MOST_UNROLLED and not machine.is_tired
        state = following if is_followed else state.widened(following)
    ended = ended or state  # then nothing after the loop runs
    machine.variables = ended.variables
    return [known.under(flag) for known in ended.values]


FLOW_RULES: dict[str, FlowRule] = {"tosa.cond_if": cond_if, "tosa.while_loop": while_loop}
