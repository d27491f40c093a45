"""A user's rule, whichever way it was given."""

import re
from collections.abc import Callable
from typing import TypeVar

from tosalint.diagnostics.errors import RequestError
from tosalint.graph.ops import MODULE, RETURN_OF
from tosalint.rules.core.description import Check, Description
from tosalint.rules.core.foreign import check_blocks, describe_foreign
from tosalint.rules.core.registry import CUSTOM, own_rules
from tosalint.rules.core.site import Site

Kernel = TypeVar("Kernel", bound=Callable[..., object])


class Rule:
    """The shape rule of one op. `rule` and `signature` make it."""

    def __init__(self, name: str, check: Check) -> None:
        self._description = _described(name, check)

    def kernel(self, function: Kernel) -> Kernel:
        """Makes a function the op's kernel, so that the op can run.

        The function takes an `Op` and an array for each operand, and returns a list of arrays.
        """
        self._description = self._description._replace(kernel=function)
        return function

    def __repr__(self) -> str:
        return f"<Rule for {self._description.name}>"


def description_of(rule: Rule) -> Description:
    return rule._description


def _described(name: str, check: Check) -> Description:
    def with_regions(site: Site) -> None:
        check_blocks(site)
        check(site)

    own = own_rules()
    if not isinstance(name, str) or not re.fullmatch(rf"{CUSTOM}:.+|\w+\.[\w.$-]+", name):
        raise RequestError(f"{name!r} must name an op, as acme.norm or {CUSTOM}:Norm does")
    if name in (*own, *RETURN_OF, MODULE):
        hint = f"; name one operator, as in {CUSTOM}:Norm" * (name == CUSTOM)
        raise RequestError(f"'{name}' has a rule of tosalint's, which cannot be replaced{hint}")
    (found,) = describe_foreign("any", with_regions, has_regions=True)
    if name.startswith(f"{CUSTOM}:"):
        return own[CUSTOM]._replace(name=name, check=found.check, role=found.role)
    return found._replace(name=name)
