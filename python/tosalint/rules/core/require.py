"""Requirements on shapes that many rules share. Each raises a Violation if it cannot hold."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tosalint.diagnostics.codes import Code
from tosalint.graph.types import ShapeType, spell_tensor
from tosalint.rules.core.facts import Shape, Tensor
from tosalint.rules.core.site import Site
from tosalint.rules.core.violation import Subject
from tosalint.solver.forms import Size, resolve
from tosalint.solver.progression import brief, show

Explainer = Callable[[int], list[str]]
"""Gives the lines that derive a result's size on an axis."""
_MEANINGS = {
    "N": "batch size", "C": "channels", "IC": "input channels", "OC": "output channels",
    "ID": "input depth", "IH": "input height", "IW": "input width",
    "OD": "output depth", "OH": "output height", "OW": "output width",
    "KD": "kernel depth", "KH": "kernel height", "KW": "kernel width",
}  # fmt: skip


def _meaning(letter: str) -> str:
    return f"{_MEANINGS[letter]} {letter}" if letter in _MEANINGS else letter


def dims(site: Site, name: str, rank: int, why: str = "") -> tuple[Size, ...]:
    """The dims of an operand that must have this rank. An unranked one takes it."""
    tensor = site.tensor(name)
    if tensor.dims is None:
        found = tuple(site.solver.unknown() for _ in range(rank))
        ranked = tensor._replace(dims=found)
        site.analyser.ranked(site.value(name), ranked)
        for index, operand in enumerate(site.op.operands):
            if operand is site.value(name):
                site.facts[index] = ranked
        return found
    if len(tensor.dims) != rank:
        message = f"{name} has rank {len(tensor.dims)}, but needs rank {rank}{why}"
        raise site.fault(Code.RANK_MISMATCH, message, name)
    return tensor.dims


def signature(site: Site, **layouts: str) -> dict[str, Size]:
    """Name the dims of operands. A letter that stands twice is one size."""
    bind(site, {name: layout.split() for name, layout in layouts.items()})
    return site.letters


def bind(site: Site, layouts: dict[str, list[str]]) -> None:
    found = {
        name: dims(site, name, len(letters), f": [{', '.join(letters)}]")
        for name, letters in layouts.items()
    }
    for name, letters in layouts.items():
        for axis, (letter, size) in enumerate(zip(letters, found[name], strict=True)):
            here = Subject(letter, name, axis)
            if letter not in site.letters:
                site.letters[letter], site.subjects[letter] = size, here
                continue
            earlier, there = site.letters[letter], site.subjects[letter]
            if not site.solver.equal(earlier, size):
                message = (
                    f"{_meaning(letter)} is {show(earlier)} in {there.operand}, "
                    f"but {show(size)} in {name}"
                )
                raise site.fault(Code.DIM_MISMATCH, message, there, here)
            if isinstance(size, int) and not isinstance(earlier, int):
                site.letters[letter], site.subjects[letter] = size, here


def numbered(rank: int) -> list[str]:
    """A layout for dims that have no letters."""
    return [f"dim {axis}" for axis in range(rank)]


def one_element(site: Site, name: str) -> None:
    """A zero point, shift or the like has shape [1]."""
    (size,) = dims(site, name, 1, ": [1]")
    if not site.solver.equal(size, 1):
        message = f"{name} has {show(size)} elements, but must have 1"
        raise site.fault(Code.DIM_MISMATCH, message, name)
    if site.tensor_type(name).dims == (None,):
        site.objection = f"the size of {name} must be written as 1, not as ?"


def scalar(site: Site, name: str, low: int | None = None) -> Size:
    """The integer in a [1] tensor: a symbol if it is not a constant."""
    one_element(site, name)
    value = site.tensor(name).constant
    return value if isinstance(value, int) else site.solver.unknown(low)


def within(
    site: Site,
    code: Code,
    label: str,
    size: Size,
    low: int | None,
    high: int | None = None,
    about: str | Subject = "",
) -> None:
    if site.solver.within(size, low, high):
        return
    wanted = f"at least {low}" if high is None else f"from {low} to {high}"
    wanted = f"at most {high}" if low is None else wanted
    raise site.fault(code, f"{label} is {show(size)}, but must be {wanted}", about)


def axis(site: Site, name: str, rank: int | None) -> int:
    """The `axis` attribute, which must name a dim of the operand."""
    found = int(site.number("axis").value)
    if found >= 0 and (rank is None or found < rank):
        return found
    if rank is None:
        raise site.fault(Code.AXIS_RANGE, f"axis is {found}, but must be at least 0")
    wanted = f"it must be from 0 to {rank - 1}" if rank else "it has no axis"
    wraps = f"TOSA does not count from the end; use axis {found + rank}"
    message = f"axis is {found}, but {name} has rank {rank}, so {wanted}"
    raise site.fault(Code.AXIS_RANGE, message, name, help=wraps if -rank <= found < 0 else None)


def result(
    site: Site,
    name: str,
    sizes: Sequence[Size],
    layout: str = "",
    *,
    about: str = "",
    explain: Explainer | None = None,
) -> None:
    """Merge the sizes that the operands give into a declared result.

    A mismatch gets a note on the source of its letter, or else of the operand `about`.
    """
    written, element, _ = site.tensor_type(name)
    if written is not None:
        if len(written) != len(sizes):
            message = f"{name} has rank {len(written)}, but needs rank {len(sizes)}"
            raise site.fault(Code.RANK_MISMATCH, message, about, help=_declare(site, name, sizes))
        for index, (dim, size) in enumerate(zip(written, sizes, strict=True)):
            if dim is not None and dim is not size and not site.solver.equal(dim, size):
                letter = (layout.split() or numbered(len(sizes)))[index]
                is_plain = letter.startswith("O") and name == "output"
                subject = _meaning(letter) if is_plain else f"{_meaning(letter)} of {name}"
                raise site.fault(
                    Code.OUTPUT_SIZE,
                    f"{subject} is declared as {dim}, but the operands give {show(size)}",
                    letter if letter in site.subjects else about,
                    details=explain(index) if explain else (),
                    help=_declare(site, name, sizes),
                )
    site.results[site.result_index[name]] = Tensor(tuple(map(resolve, sizes)), element)


def _declare(site: Site, name: str, sizes: Sequence[Size]) -> str:
    element = site.element(name)
    spelled = spell_tensor(map(brief, sizes), "..." if element.quantized else element)
    return f"if the operands are right, declare the {name} as {spelled}"


def laid_out(site: Site, name: str, layout: str, explain: Explainer | None = None) -> None:
    """A result whose dims are letters that the rule has bound."""
    result(site, name, [site.letters[letter] for letter in layout.split()], layout, explain=explain)


def shape_result(site: Site, entries: Sequence[Size]) -> None:
    shape_length(site, len(entries))
    site.results[0] = Shape(tuple(map(resolve, entries)))


def shape_length(site: Site, length: int) -> None:
    if (found := site.written("output")) != ShapeType(length):
        raise site.fault(Code.LIST_LENGTH, f"output is {found}, but must be {ShapeType(length)}")
