"""Ops on `!tosa.shape` values. Their shape rules have bounded them."""

import numpy as np

from tosalint.ranges.interval import Interval, between
from tosalint.ranges.step import Rule, Step, counts
from tosalint.rules.core.facts import sizes_in
from tosalint.rules.core.well_formed import MAX_I64
from tosalint.rules.tosa.shape_values import OPS


def sizes(step: Step, *_operands: Interval) -> list[Interval]:
    found = []
    for fact in step.site.results:
        ends = np.array([counts(size) for size in sizes_in(fact)] if fact else [], object)
        ends = np.clip(ends, -MAX_I64 - 1, MAX_I64).astype(np.int64)
        found.append(between(*ends.T) if len(ends) else step.anything()[0])
    return found


SIZES = Rule(sizes, kind="moves")
RULES = dict.fromkeys((description.name for description in OPS), SIZES)
