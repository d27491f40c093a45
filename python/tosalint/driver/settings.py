"""What a user can choose about a check."""

from typing import NamedTuple

from tosalint.diagnostics.codes import Code
from tosalint.features.target.names import Choice


class Settings(NamedTuple):
    ignored: frozenset[Code] = frozenset()
    target: Choice | None = None
