"""What a user can choose about a check."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from tosalint.diagnostics.codes import UNREADABLE, Code
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import suggestion
from tosalint.graph.types import Dims
from tosalint.target.names import Choice
from tosalint.tuples import NamedTuple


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
    padding: str | None = None
    """For a repair of strides: "same" or "fixed", where the model does not show which."""
    device: str | None = None
    vela_flags: tuple[str, ...] = ()
    with_ranges: bool = False
    input_ranges: Mapping[int, tuple[float, float]] | None = None
    expectations: str | None = None
    """How `check` heeds `expected-*` comments: "all" or "only-expected"."""


def code_named(name: str) -> Code:
    try:
        return Code(name.strip("[] ").lower())
    except ValueError:
        hint = suggestion(name, map(str, Code)) or "`tosalint explain` lists them"
        raise RequestError(f"there is no code '{name}'; {hint}") from None


def ignored_codes(names: Iterable[str]) -> frozenset[Code]:
    codes = frozenset(map(code_named, names))
    if hidden := sorted(codes & UNREADABLE):
        raise RequestError(f"'{hidden[0]}' cannot be ignored: such a file is not checked at all")
    return codes
