"""The rule that a Python function states. `Op` and `Size` are all that it sees."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import counted
from tosalint.graph import attributes as plain
from tosalint.graph.types import TensorType
from tosalint.rules.core import require
from tosalint.rules.core.facts import Shape, Tensor
from tosalint.rules.core.foreign import UndecidedError
from tosalint.rules.core.site import Site
from tosalint.rules.core.violation import Subject, Violation
from tosalint.rules.users.rule import Rule
from tosalint.solver import forms, operations
from tosalint.solver.progression import show

_REQUIRED: Any = object()


class Size:
    """A size that is not known. It takes `+`, `-`, `*` and `//`; a known size is an `int`."""

    def __init__(self, site: Site, form: forms.Poly) -> None:
        self._site, self._form = site, form

    def __add__(self, other: "Size | int") -> "Size | int":
        return _shown(self._site, self._form + _form(other))

    __radd__ = __add__

    def __mul__(self, other: "Size | int") -> "Size | int":
        return _shown(self._site, operations.product(self._site.solver, self._form, _form(other)))

    __rmul__ = __mul__

    def __neg__(self) -> "Size | int":
        return self * -1

    def __sub__(self, other: "Size | int") -> "Size | int":
        return self + -other

    def __rsub__(self, other: int) -> "Size | int":
        return -self + other

    def __floordiv__(self, other: "Size | int") -> "Size | int":
        return _floor(self._site, self._form, _form(other))

    def __rfloordiv__(self, other: int) -> "Size | int":
        return _floor(self._site, _form(other), self._form)

    def _undecided(self, *_: object) -> NoReturn:
        raise TypeError("this size is not known, so use op.equal or op.at_least to test it")

    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __bool__ = _undecided

    def __repr__(self) -> str:
        return show(self._form)


def _form(size: Size | int) -> forms.Size:
    if not isinstance(size, Size | int):
        raise TypeError(f"a size must be an int or a Size, not {size!r}")
    return size._form if isinstance(size, Size) else int(size)


def _shown(site: Site, size: forms.Size) -> Size | int:
    size = forms.resolve(size)
    return size if isinstance(size, int) else Size(site, size)


def _floor(site: Site, dividend: forms.Size, divisor: forms.Size) -> Size | int:
    require.within(site, Code.VALUE_RANGE, "the dividend of //", dividend, 0)
    require.within(site, Code.VALUE_RANGE, "the divisor of //", divisor, 1)
    return _shown(site, operations.floor_quotient(site.solver, dividend, divisor))


class Op:
    """The op that a rule is asked about. A requirement that cannot hold ends the rule."""

    def __init__(self, site: Site) -> None:
        self._site = site

    @property
    def operand_count(self) -> int:
        return len(self._site.facts)

    def shape(self, operand: int, rank: int | None = None) -> list[Size | int]:
        """The dims of a tensor, or the entries of a `!tosa.shape`.

        An unranked operand takes the given rank. Without one it ends the rule, with no error.
        """
        site, count = self._site, self.operand_count
        if not -count <= operand < count:
            message = (
                f"has {counted(count, 'operand')}, but needs at least {max(operand + 1, -operand)}"
            )
            raise site.fault(Code.MALFORMED_OP, message)
        name, fact = f"input[{operand % count}]", site.facts[operand]
        if isinstance(fact, Shape):
            sizes = site.sizes(name, len(fact.entries) if rank is None else rank)
        elif not isinstance(fact, Tensor):
            raise site.fault(Code.MALFORMED_OP, f"{name} is {fact}, but must be a tensor")
        elif rank is not None:
            sizes = require.dims(site, name, rank)
        elif fact.dims is None:
            raise UndecidedError
        else:
            sizes = fact.dims
        return [_shown(site, size) for size in sizes]

    def attribute(self, name: str, default: Any = _REQUIRED) -> Any:
        """A bool, number or string, or a list of numbers. Without a default it must be there."""
        match self._site.op.attributes.get(name):
            case None if default is not _REQUIRED:
                return default
            case None:
                raise self._site.fault(Code.MALFORMED_OP, f"needs the attribute '{name}'")
            case bool() | str() as found:
                return found
            case plain.Number(value, _):
                return value
            case plain.Integers(values, _) | plain.Numbers(values):
                return list(values)
            case plain.Elements() as found if found.stored is not None:
                return list(found.stored) * (found.count if len(found.stored) == 1 else 1)
        message = f"attribute '{name}' must be a flag, a string, a number or a list of numbers"
        raise self._site.fault(Code.MALFORMED_OP, message)

    def equal(self, size: Size | int, other: Size | int, what: str) -> None:
        """Require that two sizes are one. `what` names the first in the error."""
        ours, theirs = _form(size), _form(other)
        if not self._site.solver.equal(ours, theirs):
            message = f"{what} is {show(ours)}, but must be {show(theirs)}"
            raise self._fault(Code.DIM_MISMATCH, message, ours, theirs)

    def at_least(self, size: Size | int, least: Size | int, what: str) -> None:
        """Require a lower bound."""
        ours, theirs = _form(size), _form(least)
        if not self._site.solver.within(ours - theirs, 0):
            message = f"{what} is {show(ours)}, but must be at least {show(theirs)}"
            raise self._fault(Code.VALUE_RANGE, message, ours, theirs)

    def divide(self, size: Size | int, divisor: Size | int, what: str) -> Size | int:
        """Require a multiple of a positive divisor, and give the quotient."""
        self.at_least(divisor, 1, f"the divisor of {what}")
        ours, theirs = _form(size), _form(divisor)
        if (quotient := self._site.solver.quotient(ours, theirs)) is None:
            message = f"{what} is {show(ours)}, but must be a multiple of {show(theirs)}"
            raise self._fault(Code.DIM_MISMATCH, message, ours, theirs)
        return _shown(self._site, quotient)

    def fail(self, message: str) -> NoReturn:
        """Report that the op is malformed."""
        raise self._site.fault(Code.MALFORMED_OP, message)

    def _fault(self, code: Code, message: str, *sizes: forms.Size) -> Violation:
        """With notes on the sizes that can only be one dim of one operand."""
        site, subjects = self._site, []
        for size in map(forms.resolve, sizes):
            dims = [
                Subject(f"dim {axis} of {name}", name, axis)
                for name in site.operand_index
                if isinstance(fact := site.fact(name), Tensor)
                for axis, dim in enumerate(fact.dims or ())
                if forms.resolve(dim) == size
            ]
            subjects += dims * (len(dims) == 1)
        return site.fault(code, message, *subjects)


Shapes = Sequence[Sequence[Size | int | None] | None]
Function = Callable[[Op], Shapes]


def rule(name: str) -> Callable[[Function], Rule]:
    """Makes a function the rule for an op, such as `acme.norm` or `tosa.custom:Norm`.

    The function takes an `Op`, and returns a list with the shape of each result. None stands for
    a size or a shape that it cannot tell.
    """
    if not isinstance(name, str):
        raise TypeError('rule needs the name of an op, as in @rule("acme.norm")')
    return lambda function: Rule(name, partial(_check, function))


def describe_exception(error: BaseException) -> str:
    """With the innermost place that is outside tosalint."""
    from traceback import walk_tb

    places = [
        f" at {frame.f_code.co_filename}:{line}"
        for frame, line in walk_tb(error.__traceback__)
        if str(frame.f_globals.get("__name__")).partition(".")[0]
        not in ("tosalint", "importlib", "runpy")
    ]
    return f"{type(error).__name__}{''.join(places[-1:])}: {error}"


def _check(function: Function, site: Site) -> None:
    try:
        shapes = _forms(function(Op(site)))
    except (Violation, UndecidedError):
        raise
    except Exception as error:
        message = f"the rule for '{site.op.name}' failed with {describe_exception(error)}"
        raise RequestError(message) from error
    if len(shapes) != len(site.results):
        message = f"has {counted(len(site.results), 'result')}, but needs {len(shapes)}"
        raise site.fault(Code.MALFORMED_OP, message)
    for name, sizes in zip(site.result_index, shapes, strict=True):
        if sizes is None:
            continue
        if not isinstance(site.written(name), TensorType):
            message = f"{name} is {site.written(name)}, but must be a tensor"
            raise site.fault(Code.MALFORMED_OP, message)
        dims = [site.solver.unknown() if size is None else size for size in sizes]
        for axis, size in enumerate(dims):
            require.within(site, Code.EMPTY_DIM, f"dim {axis} of {name}", size, 1)
        require.result(site, name, dims, about="input[0]")


def _forms(shapes: object) -> list[list[forms.Size | None] | None]:
    if not isinstance(shapes, list | tuple) or not all(
        isinstance(shape, list | tuple | None) for shape in shapes
    ):
        raise TypeError(f"it returned {shapes!r}, but must return a list of shapes, as in [[n, c]]")
    return [
        None if shape is None else [None if size is None else _form(size) for size in shape]
        for shape in shapes
    ]
