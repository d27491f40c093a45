"""A user's pass: a Python function, whose keyword parameters are its options."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import partial, update_wrapper
from types import GenericAlias, NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import listed
from tosalint.driver.pipeline.options import parse_flag_value


class ModulePass:
    """What `module_pass` makes. Calling it calls the function."""

    def __init__(self, name: str, function: Callable[..., object]) -> None:
        update_wrapper(self, function)
        self.name, self._function = name, function
        self.summary = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
        parameters = list(inspect.signature(function).parameters.values())
        if not parameters:
            raise TypeError(f"the pass '{name}' must take the module as its first parameter")
        self.options = {
            found.name.replace("_", "-"): found
            for found in parameters[1:]
            if found.kind in (found.POSITIONAL_OR_KEYWORD, found.KEYWORD_ONLY)
        }

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._function(*arguments, **keywords)

    def defaults(self) -> dict[str, str]:
        """As a pipeline would spell them."""
        return {option: _spelled(found.default) for option, found in self.options.items()}

    def with_options(self, given: Mapping[str, list[str]]) -> Callable[[Any], object]:
        """Raises RequestError."""
        values = {}
        for option, parameter in self.options.items():
            if option in given:
                kind = self._type_of(parameter)
                values[parameter.name] = _value(f"{self.name}{{{option}}}", given[option], kind)
            elif parameter.default is parameter.empty:
                raise RequestError(f"'{self.name}' needs the option '{option}'")
        return partial(self._function, **values)

    def _type_of(self, parameter: inspect.Parameter) -> Any:
        """Its annotation, or else the type of its default."""
        kind, default = parameter.annotation, parameter.default
        if isinstance(kind, str):
            # Not get_type_hints: the module's own type may be known only to a type checker.
            try:
                return eval(kind, getattr(inspect.unwrap(self._function), "__globals__", {}))
            except Exception as error:
                where = f"the type of '{parameter.name}' in the pass '{self.name}'"
                raise RequestError(f"cannot tell {where}: {error}") from None
        if kind is not parameter.empty:
            return kind
        if isinstance(default, list | tuple) and default:
            return GenericAlias(type(default), type(default[0]))
        return str if default is None or default is parameter.empty else type(default)


def _spelled(default: object) -> str:
    if isinstance(default, list | tuple):
        return ",".join(map(_spelled, default))
    if default is None or default is inspect.Parameter.empty:
        return "VALUE"
    return (
        str(default).lower()
        if isinstance(default, bool)
        else str(getattr(default, "value", default))
    )


def _value(option: str, texts: list[str], kind: Any) -> object:
    """A list takes all that is given, with commas between; any other type takes the last."""
    origin, members, text = get_origin(kind) or kind, get_args(kind), texts[-1]
    if origin in (Union, UnionType):
        return _value(option, texts, next(found for found in members if found is not NoneType))
    if origin in (list, tuple, set, frozenset, Sequence):
        items = (item.strip() for item in ",".join(texts).split(","))
        values = [_value(option, [item], (*members, str)[0]) for item in items if item]
        return values if origin is Sequence else origin(values)
    if origin is Literal or (isinstance(kind, type) and issubclass(kind, Enum)):
        choices = {str(getattr(found, "value", found)): found for found in members or kind}
        if text not in choices:
            raise RequestError(f"'{option}' is '{text}', but must be {listed([*choices], 'or')}")
        return choices[text]
    if kind is bool:
        return parse_flag_value(option, text)
    try:
        return text if kind is Any else kind(text)
    except (TypeError, ValueError):
        wanted = {int: "a whole number", float: "a number"}.get(kind, f"a {kind!r}")
        raise RequestError(f"'{option}' is '{text}', but must be {wanted}") from None


def module_pass(name: str) -> Callable[[Callable[..., object]], ModulePass]:
    """Make a function a pass of this name, for `tosalint-opt` and `passes.pipeline`.

    The function gets the module's operation, and changes it in place. Its other parameters are the
    pass's options, and its docstring is its help.
    """
    if not isinstance(name, str):
        raise TypeError('module_pass takes the name of the pass: @module_pass("acme-fuse")')
    if not re.fullmatch(r"\w[\w.-]*", name) or name.startswith("tosalint"):
        raise ValueError(
            f"'{name}' cannot name a pass; use letters, digits and dashes, after your own prefix"
        )
    return partial(ModulePass, name)
