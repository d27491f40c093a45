"""The rule that a signature states."""

from collections.abc import Sequence
from functools import partial

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import counted
from tosalint.graph.attributes import Number
from tosalint.graph.types import TensorType
from tosalint.rules.core import require
from tosalint.rules.core.site import Site
from tosalint.rules.core.violation import Subject, Violation
from tosalint.rules.users.notation import Factor, Pattern, Signature, Sum, is_size, parse_signature
from tosalint.rules.users.rule import Rule
from tosalint.solver.forms import Size
from tosalint.solver.operations import product, summed
from tosalint.solver.progression import Progression, brief, show

Shapes = dict[str, Pattern]
"""By the name of an operand or result."""


def signature(name: str, text: str) -> Rule:
    """The rule for an op from a signature, such as `[..., C], [C] -> [..., C]`.

    Raises ValueError if it cannot be read.
    """
    return Rule(name, partial(_check, parse_signature(name, text)))


def _check(stated: Signature, site: Site) -> None:
    try:
        operands = _tensors(site, "operand", list(site.operand_index), stated.operands)
        results = _tensors(site, "result", list(site.result_index), stated.results)
        _Match(site, operands, results).run()
    except Violation as violation:
        violation.details = [*violation.details, f"its signature is {stated.text}"]
        raise


def _tensors(site: Site, role: str, names: list[str], patterns: Sequence[Pattern]) -> Shapes:
    """`[]` also stands for a value that is no tensor."""
    if len(names) != len(patterns):
        message = f"has {counted(len(names), role)}, but needs {len(patterns)}"
        raise site.fault(Code.MALFORMED_OP, message)
    shapes = {}
    for name, pattern in zip(names, patterns, strict=True):
        if isinstance(site.written(name), TensorType):
            shapes[name] = pattern
        elif pattern.dims or pattern.has_leading:
            message = f"{name} is {site.written(name)}, but must be a tensor: {pattern.text}"
            raise site.fault(Code.MALFORMED_OP, message)
    return shapes


def _key(letter: str) -> str:
    """A plain N or C would be taken in the meaning that TOSA gives it."""
    return f"size {letter}"


def _keys(dim: Sum) -> list[str]:
    return [_key(name) for name in dict.fromkeys(dim.names()) if is_size(name)]


def _is_letter(dim: Sum) -> bool:
    return dim.text.isidentifier() and is_size(dim.text)


class _Match:
    def __init__(self, site: Site, operands: Shapes, results: Shapes) -> None:
        self._site, self._operands, self._results = site, operands, results
        self._leading = self._leading_letters()

    def run(self) -> None:
        site, leading = self._site, self._leading
        # Without a rank for `...`, the operands and results that have it are left alone.
        operands, results = (
            {name: p for name, p in shapes.items() if leading is not None or not p.has_leading}
            for shapes in (self._operands, self._results)
        )
        for name, pattern in operands.items():
            require.dims(site, name, len(self._layout(pattern)), f": {pattern.text}")
        require.bind(site, {name: self._layout(p, name) for name, p in operands.items()})
        for name, pattern in operands.items():
            for axis, dim in enumerate(
                pattern.dims, len(self._layout(pattern)) - len(pattern.dims)
            ):
                if not _is_letter(dim):
                    self._match(Subject(f"dim {axis}", name, axis), dim)
        for name, pattern in results.items():
            self._give(name, pattern)

    def _leading_letters(self) -> list[str] | None:
        """As many as the first ranked operand or result with `...` has."""
        for name, pattern in (self._operands | self._results).items():
            if pattern.has_leading and (rank := self._site.rank(name)) is not None:
                if rank < len(pattern.dims):
                    least = len(pattern.dims)
                    message = f"{name} has rank {rank}, but needs at least {least}: {pattern.text}"
                    raise self._site.fault(Code.RANK_MISMATCH, message, name)
                return require.numbered(rank - len(pattern.dims))
        return None

    def _layout(self, pattern: Pattern, name: str = "") -> list[str]:
        """A dim that is no plain letter gets a name of its own."""
        last = [
            _key(d.text) if _is_letter(d) else f"{name}:{n}" for n, d in enumerate(pattern.dims)
        ]
        return [*(self._leading or ()), *last] if pattern.has_leading else last

    def _value(self, factor: Factor) -> Size:
        site = self._site
        if isinstance(factor, int):
            return factor
        if isinstance(factor, Sum):
            return summed(
                site.solver,
                [product(site.solver, *map(self._value, term)) for term in factor.terms],
            )
        if is_size(factor):
            return site.letters.setdefault(_key(factor), site.solver.unknown())
        found = site.op.attributes.get(factor)
        if isinstance(found, Number) and isinstance(found.value, int):
            return found.value
        raise site.fault(Code.MALFORMED_OP, f"needs the attribute '{factor}' (an integer)")

    def _numbers(self, dim: Sum) -> list[str]:
        values = {name: brief(self._value(name)) for name in dim.names()}
        known = [f"{name} = {value}" for name, value in values.items() if value != "?"]
        return [f"with {', '.join(known)}"] if known else []

    def _match(self, subject: Subject, dim: Sum) -> None:
        site, wanted = self._site, self._value(dim)
        size = (site.tensor(subject.operand).dims or ())[subject.axis or 0]
        if not site.solver.equal(size, wanted):
            values = str(Progression.of(wanted))
            meaning = dim.text if dim.text == values else f"{dim.text}, which is {values}"
            message = f"{subject.label} of {subject.operand} is {show(size)}, but must be {meaning}"
            details = self._numbers(dim)
            raise site.fault(Code.DIM_MISMATCH, message, subject, *_keys(dim), details=details)

    def _give(self, name: str, pattern: Pattern) -> None:
        site, leading = self._site, (self._leading or []) * pattern.has_leading
        sizes = [*(site.letters[letter] for letter in leading), *map(self._value, pattern.dims)]
        formulas = dict(enumerate(pattern.dims, len(leading)))

        def explain(axis: int) -> list[str]:
            if (dim := formulas.get(axis)) is None:
                return []
            return [" ".join([f"dim {axis} = {dim.text}", *self._numbers(dim)])]

        for axis, dim in formulas.items():
            if not _is_letter(dim) and not site.solver.within(sizes[axis], 1):
                message = f"dim {axis} of {name} is {show(sizes[axis])}, but must be at least 1"
                raise site.fault(Code.EMPTY_DIM, message, *_keys(dim), details=explain(axis))
        require.result(site, name, sizes, about="input[0]", explain=explain)
