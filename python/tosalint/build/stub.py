"""Writes `__init__.pyi`, from which editors and type checkers learn the builders' signatures."""

from inspect import formatannotation, signature

from tosalint.build.builders import BUILDERS

_HEAD = """\
# Generated from the ops' descriptions by `make docs`.
# fmt: off
# ruff: noqa

from collections.abc import Callable, Iterable, Sequence
from typing import Any, SupportsIndex, TypeAlias

from tosalint.plugin import Rule

# Each build of the bindings has its own classes, so none can be named.
Value: TypeAlias = Any
Attribute: TypeAlias = Any
Location: TypeAlias = Any
InsertionPoint: TypeAlias = Any
Type: TypeAlias = Any
Tensor: TypeAlias = Any
Sizes: TypeAlias = Iterable[SupportsIndex] | SupportsIndex
Shape: TypeAlias = Sizes | Value
"""


def _spelled(annotation: object) -> str:
    text = annotation if isinstance(annotation, str) else formatannotation(annotation)
    for module in ("collections.abc.", "typing.", "tosalint.rules.users.rule."):
        text = text.replace(module, "")
    return text


class _Text(str):
    """Stands in a signature without quotes."""

    __repr__ = str.__str__


def stub() -> str:
    lines = [_HEAD, f"__all__ = {sorted(BUILDERS)}\n"]
    for name, builder in sorted(BUILDERS.items()):
        found = signature(builder)
        parameters = [
            parameter.replace(
                annotation=_Text(_spelled(parameter.annotation)),
                default=_Text("...") if isinstance(parameter.default, float) else parameter.default,
            )
            for parameter in found.parameters.values()
        ]
        returned = _Text(_spelled(found.return_annotation))
        found = found.replace(parameters=parameters, return_annotation=returned)
        lines.append(f'def {name}{found}:\n    """{builder.__doc__}"""')
    return "\n".join(lines) + "\n"
