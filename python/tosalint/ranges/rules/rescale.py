"""rescale."""

from tosalint.ranges.interval import Interval
from tosalint.ranges.rules.arithmetic import sign_turns
from tosalint.ranges.step import Step, rules


def rescale(step: Step, *operands: Interval) -> Interval:
    site = step.site
    input, input_zp, output_zp = (
        sign_turns(site.element(name), site.flag(f"{name.removesuffix('_zp')}_unsigned"))
        for name in ("input", "input_zp", "output_zp")
    )
    return step.corners(operands, input, (), (), input_zp, output_zp)


RULES = rules(is_elementwise=True, rescale=rescale)
