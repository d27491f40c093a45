"""One op with what is known of its operands: all that a rule can see."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Protocol, TypeVar

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import counted
from tosalint.graph.attributes import (
    Elements,
    Enumerator,
    Integers,
    Number,
    Signature,
    SymbolName,
    as_number,
)
from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.schema import Schema, Slot
from tosalint.graph.types import Element, OtherType, ShapeType, TensorType, Type, element_named
from tosalint.rules.core.data import Constant
from tosalint.rules.core.facts import Fact, Shape, Tensor, sizes_in, spell_list
from tosalint.rules.core.spatial import Axis, StrideRepair
from tosalint.rules.core.violation import Source, Subject, Violation
from tosalint.solver.forms import Size, resolve
from tosalint.solver.progression import show
from tosalint.solver.solver import Solver, causes_of

Kind = TypeVar("Kind")
_KINDS: dict[str, type | tuple[type, ...]] = {
    "tensor": TensorType,
    "shape": ShapeType,
    "any": object,
}
_I32 = range(-(2**31), 2**31)


class Analyser(Protocol):
    """What the analysis does for a rule."""

    solver: Solver
    repairable: Mapping[Op, str]
    rounding_open: bool
    signature: Signature | None
    """That of the enclosing function."""

    @property
    def is_from_tensorflow(self) -> bool:
        """Whether the model has TensorFlow's marks."""

    def symbol(self, name: str) -> Op | None:
        """The function or variable of that name; raises a Violation if there must be one."""

    def branch(self) -> AbstractContextManager[None]:
        """A scope that keeps what is learned in it."""

    def run(self, block: Block, arguments: Sequence[Fact]) -> list[Fact]:
        """Check a block and give the operands of its last op."""

    def call(self, call: Op, callee: Op, arguments: Sequence[Fact]) -> Sequence[Fact] | None:
        """Check a callee and give what it returns, if that can be known."""

    def stopped(self, op: Op, cause: str, message: str) -> None:
        """Report that a limit left the op less than fully checked."""

    def constant(self, value: Value) -> Constant | None:
        """The data of a value that is a constant, or a mere view of one."""

    def ranked(self, value: Value, fact: Fact) -> None:
        """Remember the rank that an unranked value was found to have."""


class Site:
    def __init__(self, op: Op, facts: Sequence[Fact], analyser: Analyser) -> None:
        self.op = op
        self.analyser = analyser
        self.solver = analyser.solver
        self.facts = list(facts)
        self.results: list[Fact | None] = [None] * len(op.results)
        self.violations: list[Violation] = []
        self.operand_index: dict[str, int] = {}
        self.result_index: dict[str, int] = {}
        self.letters: dict[str, Size] = {}
        self.subjects: dict[str, Subject] = {}
        self.axes: Sequence[Axis] = ()
        self.repair: StrideRepair | None = None
        self.objection: str | None = None
        """Why upstream refuses the op as it is written, though it breaks no rule."""
        self.is_well_formed = False
        self.is_excused = False
        """Whether it had violations, which were all waived."""
        self.element_types: dict[str, Element] = {}
        """Those of the operands and results that are tensors."""

    def bind(self, schema: Schema) -> None:
        """Name the operands and results, and check that the op is made as the schema says."""
        self.operand_index = self._bind("operand", schema.operands, self.op.operands)
        self.result_index = self._bind("result", schema.results, self.op.results)
        attributes = self.op.template.attributes
        if len(self.op.regions) != schema.regions and not schema.is_foreign:
            found = counted(len(self.op.regions), "region")
            raise Violation(Code.MALFORMED_OP, f"has {found}, but needs {schema.regions}")
        for name, field in schema.fields.items():
            value = attributes.get(name)
            if value is None and not field.optional:
                raise Violation(Code.MALFORMED_OP, f"needs the attribute '{name}' ({field.wanted})")
            if value is not None and not field.accepts(value):
                other = f", not {value.element}" if isinstance(value, Number) else ""
                message = f"attribute '{name}' must be {field.wanted}{other}"
                raise Violation(Code.MALFORMED_OP, message)
        self.is_well_formed = True

    def _bind(self, role: str, slots: tuple[Slot, ...], values: Sequence[Value]) -> dict[str, int]:
        indices, kinds = _named(role, slots, len(values))
        for name, index in indices.items():
            found, kind = values[index].type, kinds[index]
            if not isinstance(found, _KINDS[kind]):
                wanted = "a !tosa.shape" if kind == "shape" else "a tensor"
                raise Violation(Code.MALFORMED_OP, f"{name} is {found}, but must be {wanted}")
            if isinstance(found, TensorType):
                self.element_types.setdefault(name, found.element)
        return indices

    def __contains__(self, name: str) -> bool:
        return name in self.operand_index or name in self.result_index

    def group(self, name: str) -> list[str]:
        """The names of the members of an operand or result list."""
        return [n for n in (*self.operand_index, *self.result_index) if n.startswith(f"{name}[")]

    def value(self, name: str) -> Value:
        if name in self.operand_index:
            return self.op.operands[self.operand_index[name]]
        return self.op.results[self.result_index[name]]

    def written(self, name: str) -> Type:
        return self.value(name).type

    def tensor_type(self, name: str) -> TensorType:
        found = self.value(name).type
        assert isinstance(found, TensorType)
        return found

    def element(self, name: str) -> Element:
        """That of an operand or result, or the one that an attribute names."""
        if found := self.element_types.get(name):
            return found
        if name in self:
            return self.tensor_type(name).element
        return element_named(self._attribute(name, OtherType).text)

    def fact(self, name: str) -> Fact:
        return self.facts[self.operand_index[name]]

    def tensor(self, name: str) -> Tensor:
        found = self.facts[self.operand_index[name]]
        assert isinstance(found, Tensor)
        return found

    def constant(self, name: str) -> Constant | None:
        """Only for an operand that the op's description `reads`."""
        return self.analyser.constant(self.value(name))

    def entries(self, name: str) -> tuple[Size, ...]:
        found = self.fact(name)
        assert isinstance(found, Shape)
        return found.entries

    def rank(self, *names: str) -> int | None:
        """The rank of the first of these operands and results that has one."""
        for name in names:
            dims = (
                self.tensor(name) if name in self.operand_index else self.tensor_type(name)
            ).dims
            if dims is not None:
                return len(dims)
        return None

    def _attribute(self, name: str, kind: type[Kind]) -> Kind:
        found = self.op.template.attributes[name]
        assert isinstance(found, kind)
        return found

    def flag(self, name: str) -> bool:
        return self.op.attributes.get(name) is True

    def number(self, name: str) -> Number:
        return as_number(self.op.template.attributes[name])

    def integers(self, name: str) -> tuple[int, ...]:
        return self._attribute(name, Integers).values

    def elements(self, name: str) -> Elements:
        return self._attribute(name, Elements)

    def enumerator(self, name: str) -> str:
        return self._attribute(name, Enumerator).case

    def symbol_name(self, name: str) -> str:
        found = self.op.attributes[name]
        return found.name if isinstance(found, SymbolName) else self._attribute(name, str)

    def sizes(self, name: str, length: int, why: str = "") -> tuple[Size, ...]:
        """A list such as pad or stride, whether it is an attribute or a shape operand."""
        values: tuple[Size, ...]
        if name in self:
            values = self.entries(name)
        else:
            values = self.integers(name)
            for value in values:
                if value not in _I32:
                    message = f"{name} holds {value}, which does not fit in 32 bits"
                    raise Violation(Code.WINDOW_ATTRIBUTE, message)
        if len(values) != length:
            message = f"{name} has length {len(values)}, but needs length {length}{why}"
            raise self.fault(Code.LIST_LENGTH, message, name)
        return values

    def independently(self) -> AbstractContextManager[None]:
        """Report a violation inside and go on: what follows does not rest on it."""
        return _Independently(self)

    def report(self, violation: Violation) -> None:
        # Its traceback would keep every frame of the rule alive until the run ends.
        self.violations.append(violation.with_traceback(None))

    def fault(
        self,
        code: Code,
        message: str,
        *about: str | Subject,
        details: Sequence[str] = (),
        help: str | None = None,
    ) -> Violation:
        """A violation with notes on the sources of some letters, operands or dims."""
        sources: list[Source] = []
        sizes: list[Size] = []
        dims: list[Size] = []
        for item in about:
            subject = (
                self.subjects.get(item, Subject(item, item)) if isinstance(item, str) else item
            )
            if subject.operand not in self.operand_index:
                continue
            fact = self.fact(subject.operand)
            if subject.axis is None:
                sizes += sizes_in(fact)
                text = f"{subject.label} = {_spell(fact)}"
            else:
                dims.append(sizes_in(fact)[subject.axis])
                text = f"{subject.label} = {show(dims[-1])}"
            sources.append(Source(text, self.operand_index[subject.operand], subject.axis))
        broken = [self.solver.broken.cause] if self.solver.broken else []
        restrictors = [
            op for op in dict.fromkeys(causes_of(sizes + dims) + broken) if op is not self.op
        ]
        violation = Violation(
            code, message, sources=sources, restrictors=restrictors, details=details, help=help
        )
        violation.unknown_from = causes_of(map(resolve, dims))
        return violation


class _Independently:
    def __init__(self, site: Site) -> None:
        self._site = site

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if isinstance(error, Violation):
            self._site.report(error)
        return isinstance(error, Violation)


@lru_cache(maxsize=1024)
def _named(role: str, slots: tuple[Slot, ...], count: int) -> tuple[dict[str, int], list[str]]:
    """The position of each operand or result by its name, and the kind of each."""
    fixed = sum(not slot.variadic for slot in slots)
    spare = count - fixed
    if spare < 0 or (spare and fixed == len(slots)):
        wanted = f"{fixed}" if fixed == len(slots) else f"at least {fixed}"
        names = f": {', '.join(slot.name for slot in slots)}" if slots else ""
        raise Violation(Code.MALFORMED_OP, f"has {counted(count, role)}, but needs {wanted}{names}")
    kinds = {
        name: slot.kind
        for slot in slots
        for name in ([f"{slot.name}[{n}]" for n in range(spare)] if slot.variadic else [slot.name])
    }
    return {name: index for index, name in enumerate(kinds)}, [*kinds.values()]


def _spell(fact: Fact) -> str:
    if isinstance(fact, Shape):
        return spell_list(fact.entries)
    return str(fact.constant if isinstance(fact, Tensor) and fact.constant is not None else fact)
