"""The dialect scf. Unlike in TOSA, branches and turns of a loop may differ in their sizes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest

from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.types import dims_of
from tosalint.rules.core.boundaries import as_written
from tosalint.rules.core.facts import Fact, Tensor, declared, mapped, varying
from tosalint.rules.core.foreign import UndecidedError, check_blocks, describe_foreign
from tosalint.rules.core.site import Site
from tosalint.rules.std.operands import integer
from tosalint.solver.bounds import provably
from tosalint.solver.forms import Size, resolve
from tosalint.solver.solver import Solver

Outline = tuple[Size | None, ...] | None
"""The dims that a tensor has every time. None stands for a dim, or a rank, that varies."""

_MOST_GUESSES = 2
_MOST_NESTING = 6
"""Each guess runs the inner loops again, so the outer loops of a deep nest make none."""


def _outline(fact: Fact) -> Outline:
    return fact.dims if isinstance(fact, Tensor) else None


def _shared(one: Outline, other: Outline) -> Outline:
    if one is None or other is None or len(one) != len(other):
        return None
    return tuple(
        a if a is not None and b is not None and resolve(a) == resolve(b) else None
        for a, b in zip(one, other, strict=True)
    )


def _filled(outline: Outline, value: Value) -> Fact:
    fact = declared(value.type)
    if outline is None or not isinstance(fact, Tensor):
        return fact
    written = dims_of(value.type) or (None,) * len(outline)
    sizes = (size if dim is None else dim for dim, size in zip(written, outline, strict=False))
    return fact._replace(dims=tuple(Solver.unknown() if n is None else resolve(n) for n in sizes))


def _need_form(site: Site, is_right: Callable[..., bool], regions: int) -> list[Block]:
    """The blocks of an op that is well made. Those of any other are only checked inside."""
    blocks = list(site.op.blocks())
    if len(blocks) == len(site.op.regions) == regions and is_right(*blocks):
        return blocks
    check_blocks(site)
    raise UndecidedError


def _passed(block: Block, terminator: str) -> Sequence[Value]:
    return block.ops[-1].operands if block.ops and block.ops[-1].name == terminator else ()


def _fit(*lists: Sequence[Value]) -> bool:
    return len({tuple(dims_of(value.type) for value in values) for values in lists}) == 1


@contextmanager
def _apart(site: Site) -> Iterator[None]:
    """A scope whose requirements never count outside it, not even for `sizes`."""
    mark = site.solver.trail.mark()
    yield
    site.solver.trail.rollback(mark)


def _check_unreached(site: Site, block: Block) -> None:
    """A test of sizes keeps them from a block, so it is held only to the written types."""
    ops = [inner for op in block.ops for inner in op.walk()]
    inside = {block, *ops, *(inner for op in ops for inner in op.blocks())}
    with _apart(site):
        for value in {v: None for op in ops for v in op.operands if v.owner not in inside}:
            site.analyser.ranked(value, declared(value.type))
        check_blocks(site, [block])


def branch(site: Site) -> None:
    results, flag = site.op.results, integer(site.facts[0]) if site.facts else None
    yields = []
    for number, region in enumerate(site.op.regions):
        for block in region:
            if flag == number:  # the first region is for true
                _check_unreached(site, block)
                continue
            is_guarded = flag is not None and not isinstance(flag, int)
            with _apart(site) if is_guarded else site.analyser.branch():
                facts = site.analyser.run(block, as_written(block.arguments))
                yields.append([mapped(fact, resolve) for fact in facts])
    blocks = list(site.op.blocks())
    if results and len(blocks) == 2 and _fit(results, *(_passed(b, "scf.yield") for b in blocks)):
        for value, one, other in zip(results, yields[0], yields[-1], strict=True):
            both = _filled(_shared(_outline(one), _outline(other)), value)
            site.results[value.index] = one if one == other else both


def _is_deep_nest(op: Op) -> bool:
    level = [op]
    for _ in range(_MOST_NESTING):
        level = [inner for outer in level for inner in outer.children() if inner.regions]
    return any(inner.name in ("scf.for", "scf.while") for op in level for inner in op.walk())


def _says_more(outline: Outline, value: Value) -> bool:
    """Whether it has a static size that the type does not."""
    pairs = zip_longest(outline or (), dims_of(value.type) or ())
    return any(isinstance(size, int) and dim is None for size, dim in pairs)


def _invariant(
    site: Site,
    initial: Sequence[Fact],
    arguments: Sequence[Value],
    turn: Callable[[list[Fact]], Sequence[Fact]],
) -> list[Outline]:
    """Guess that a turn keeps the sizes, and give up those that it changes. The last run counts."""
    outlines = [_outline(fact) for fact in initial]
    guesses = 0 if _is_deep_nest(site.op) else _MOST_GUESSES
    while True:
        if not guesses:
            if any(map(_says_more, outlines, arguments)):
                cause = "has too many loops inside, or changes too many sizes in turn"
                message = f"{cause}, so its body is not checked with the sizes that it is given"
                site.analyser.stopped(site.op, cause, message)
            outlines = [None] * len(outlines)
        with site.analyser.branch():
            following = turn([*map(_filled, outlines, arguments)])
            kept = [*map(_shared, outlines, map(_outline, following))]
        if kept == outlines:
            return outlines
        outlines, guesses = kept, guesses - 1


def for_loop(site: Site) -> None:
    op = site.op

    def is_right(body: Block) -> bool:
        carried = (op.operands[3:], body.arguments[1:], _passed(body, "scf.yield"), op.results)
        return len(op.operands) >= 3 and bool(body.arguments) and _fit(*carried)

    (body,) = _need_form(site, is_right, 1)
    low, high = map(integer, site.facts[:2])
    outlines = [_outline(fact) for fact in site.facts[3:]]
    if low is not None and high is not None and provably(high - low, high=0):
        _check_unreached(site, body)
    else:
        counter = declared(body.arguments[0].type)
        outlines = _invariant(
            site,
            site.facts[3:],
            body.arguments[1:],
            lambda carried: site.analyser.run(body, [counter, *carried]),
        )
    site.results[:] = map(_filled, outlines, op.results)


def while_loop(site: Site) -> None:
    op = site.op

    def is_right(test: Block, body: Block) -> bool:
        tested = _passed(test, "scf.condition")
        return (
            bool(tested)
            and _fit(op.operands, test.arguments, _passed(body, "scf.yield"))
            and _fit(tested[1:], body.arguments, op.results)
        )

    test, body = _need_form(site, is_right, 2)

    def turn(carried: list[Fact]) -> Sequence[Fact]:
        flag, *passed = site.analyser.run(test, carried)
        site.results[:] = passed = [mapped(varying(fact), resolve) for fact in passed]
        if integer(flag) == 0:
            _check_unreached(site, body)
            return carried
        return site.analyser.run(body, passed)

    _invariant(site, site.facts, test.arguments, turn)


def passes_on(site: Site) -> None:
    """The enclosing op takes the operands."""


OPS = [
    # A branch on sizes makes their limits a matter of cases, which `sizes` cannot list.
    *describe_foreign("scf.if", branch, "external", has_regions=True),
    *describe_foreign("scf.for", for_loop, has_regions=True),
    *describe_foreign("scf.while", while_loop, has_regions=True),
    *describe_foreign("scf.yield scf.condition", passes_on),
]
