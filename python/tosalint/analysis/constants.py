"""Finds the constant behind a value: through views, and through the calls that led here."""

from __future__ import annotations

from collections.abc import Sequence

from tosalint.analysis.frames import Frame
from tosalint.graph.attributes import Integers
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Block, Op, Value
from tosalint.rules.core.data import Constant
from tosalint.rules.core.facts import static_part
from tosalint.rules.core.registry import Registry

Callers = Sequence[tuple[Frame, Op]]


class Constants:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self.asked: dict[Op, set[int]] = {}
        """For each function, the arguments whose elements a rule has asked for."""
        self.direct: dict[Value, Constant] = {}
        """The results of constant ops that have been asked for. Many ops share a zero point."""

    def behind(self, value: Value, frame: Frame, callers: Callers) -> Constant | None:
        start, dims, transposes, calls = value, _static_dims(value, frame), [], list(callers)
        seen: set[tuple[Value, Frame]] = set()
        while dims is not None and (value, frame) not in seen:
            seen.add((value, frame))
            maker = value.owner
            if isinstance(maker, Block):
                if maker is not next(frame.owner.blocks(), None):
                    return None
                self.asked.setdefault(frame.owner, set()).add(value.index)
                if not calls:
                    return None
                frame, call = calls.pop()
                value = call.operands[value.index]
            elif maker is None or (site := frame.sites.get(maker)) is None or site.violations:
                return None
            elif (callee := frame.calls.get(maker)) and callee.returned:
                calls.append((frame, maker))
                frame, value = callee, next(callee.owner.blocks()).ops[-1].operands[value.index]
            elif self._registry.role(maker) == "view":
                value, perms = maker.operands[0], maker.attributes.get("perms")
                if isinstance(perms, Integers):
                    transposes.append((_static_dims(value, frame) or (), perms.values))
            else:
                is_constant = self._registry.role(maker) == "constant"
                elements = constant_of(value) if is_constant else None
                found = Constant(elements, dims, tuple(transposes[::-1])) if elements else None
                return self.direct.setdefault(value, found) if found and value is start else found
        return None


def _static_dims(value: Value, frame: Frame) -> tuple[int, ...] | None:
    dims = static_part(frame.facts[value]) if value in frame.facts else None
    return None if dims is None or None in dims else tuple(dim or 0 for dim in dims)
