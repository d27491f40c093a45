"""`typing.NamedTuple` for the modules that every run loads.

The standard one compiles a constructor for each class, which was a tenth of the time of a small
check. This one borrows the compiled parts of a named tuple of the same length. A module that
uses it needs `from __future__ import annotations`, without which Python 3.14 keeps the fields back.
"""

from collections import namedtuple
from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import NamedTuple as NamedTuple
else:

    @cache
    def _model(length):
        return namedtuple("Model", [f"field{n}" for n in range(length)])

    def _replace(self, /, **changes):
        made = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise TypeError(f"{type(self).__name__} has no fields {list(changes)}")
        return made

    def _repr(self):
        fields = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
        return f"{type(self).__name__}({fields})"

    class _Maker(type):
        def __new__(cls, name, _bases, body):
            fields = tuple(body["__annotations__"])
            model = vars(_model(len(fields)))
            new = model["__new__"].__func__
            code = new.__code__.replace(co_varnames=("_cls", *fields))
            defaults = tuple(body[field] for field in fields if field in body)
            members = {
                **{key: model[key] for key in ("_make", "_asdict", "__getnewargs__", "__slots__")},
                "__new__": FunctionType(code, new.__globals__, name, defaults),
                "__match_args__": fields,
                "__repr__": _repr,
                "_fields": fields,
                "_replace": _replace,
                **body,
                **{field: model[f"field{n}"] for n, field in enumerate(fields)},
            }
            return type(name, (tuple,), members)

    NamedTuple = type.__new__(_Maker, "NamedTuple", (), {})
