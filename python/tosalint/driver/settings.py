"""What a user can choose about a check."""

from collections.abc import Mapping
from typing import NamedTuple

from tosalint.diagnostics.codes import Code
from tosalint.features.target.names import Choice
from tosalint.graph.types import Dims


class Settings(NamedTuple):
    """Plain data, as it is sent to worker processes."""

    ignored: frozenset[Code] = frozenset()
    target: Choice | None = None
    error_on_warning: bool = False
    signatures: tuple[tuple[str, str], ...] = ()
    """The name of each op, and the text of its signature."""
    plugins: tuple[str, ...] = ()
    input_shapes: Mapping[int, Dims] | None = None
    function: str | None = None
    """The one that `input_shapes` are for."""
