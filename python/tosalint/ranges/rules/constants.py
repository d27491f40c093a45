"""const and const_shape. A custom op can give any value of its type."""

from tosalint.ranges.interval import Interval, exactly
from tosalint.ranges.rules.shape_values import SIZES
from tosalint.ranges.step import Step, rules


def constant(step: Step) -> Interval:
    """The kernel refuses elided data."""
    return exactly(step.kernel())


RULES = rules(const=constant, custom=Step.anything) | {"tosa.const_shape": SIZES}
