"""All that tosalint knows about an op, in one record beside its rule."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from tosalint.graph.ops import Op
from tosalint.graph.schema import Schema
from tosalint.rules.core.quirks import Quirk
from tosalint.rules.core.site import Site
from tosalint.rules.core.target_needs import TargetNeeds
from tosalint.rules.core.type_tables import TypeTable
from tosalint.rules.core.value_bounds import Requires
from tosalint.solver.forms import Size
from tosalint.tuples import NamedTuple

if TYPE_CHECKING:
    from tosalint.rules.core.batching import Batching
Check = Callable[[Site], None]
Sizes = Sequence[Size]
Shapes = Sequence[Sizes]
HandsOn = Callable[[Op, Shapes, Sizes, int], Iterable[tuple[int, int]]]
"""From the operands' and a result's dims: the operands and axes that one dim may have come from."""

Role = Literal[
    "computation", "constant", "view", "conversion", "assertion", "external", "call", "terminator"
]
"""A view has the elements of its first operand; nothing is known of what an external op accepts."""


def same_axis(_op: Op, shapes: Shapes, result: Sizes, axis: int) -> Iterator[tuple[int, int]]:
    return ((position, axis) for position, dims in enumerate(shapes) if len(dims) == len(result))


def by_letters(result: str, operands: Mapping[int, str]) -> HandsOn:
    def sources(_op: Op, _shapes: Shapes, _result: Sizes, axis: int) -> Iterator[tuple[int, int]]:
        for position, layout in operands.items():
            for other, letter in enumerate(layout.split()):
                if [letter] == result.split()[axis : axis + 1]:
                    yield position, other

    return sources


class Description(NamedTuple):
    name: str
    schema: Schema
    check: Check
    role: Role = "computation"
    contextual: bool = False
    """Whether the outcome depends on more than the op and its operands."""
    types: TypeTable | None = None
    takes: str = ""
    """The element types without which the op is an error; see `require_kinds`."""
    needs: str = ""
    """What a target must have for the op, whatever its types; see TypeTable."""
    parameters: str = ""
    """The operands that steer the op, such as zero points, as opposed to its data."""
    result_shape: str = ""
    """The last operand, if it spells out the result's dims, where -1 stands for the rest."""
    hands_on: HandsOn = same_axis
    macs: str = ""
    """The letters whose product is the number of multiply-accumulates."""
    counts_bits: bool = False
    """Whether it gives another number for the same number in a wider type."""
    broadcasts: bool = False
    """Whether the operands that are not parameters do."""
    is_matrix_product: bool = False
    """Whether a window op can be run as one."""
    quirk: Quirk | None = None
    target_needs: TargetNeeds | None = None
    fixed: str = ""
    """Operands other than parameters that a target needs as constants."""
    always_constant: str = ""
    """The parameters that not even the extension `dynamic` lets vary."""
    wildcards: str = ""
    """The shape operands in which the dialect takes -1 for an unknown."""
    requires: Requires = lambda _site: ()
    """What must hold of the values when the op runs."""
    reads: str = ""
    """The operands that `check` holds to those bounds, if they are constants."""
    kernel: Callable[..., object] | None = None
    """One that a plugin gives. Ours are in `evaluate/kernels`, as they need NumPy."""
    is_in_specification: bool = True
    batching: Batching | None = None
    """Without one, `resize` runs the op on each sample in turn, and changes no other dim of it."""

    @property
    def compile_time(self) -> list[str]:
        return f"{self.parameters} {self.fixed}".split()

    @property
    def has_effects(self) -> bool:
        """Whether the op may do or read more than its results and operands show."""
        is_seen = self.role in ("computation", "constant", "view", "conversion")
        return self.contextual or self.schema.is_foreign or not (is_seen and self.schema.results)

    @property
    def is_tosa(self) -> bool:
        return self.name.startswith("tosa.")

    @property
    def makes_shape(self) -> bool:
        return [slot.kind for slot in self.schema.results] == ["shape"]


def describe(
    names: str, values: str, check: Check, attributes: str = "", *, regions: int = 0, **facts: Any
) -> list[Description]:
    """Describe ops that are alike. A name without a dialect is TOSA's; see Schema for the rest."""
    schema = Schema.parse(values, attributes, regions)
    facts.setdefault("contextual", regions > 0)
    full_names = (name if "." in name else f"tosa.{name}" for name in names.split())
    return [Description(name, schema, check, **facts) for name in full_names]
