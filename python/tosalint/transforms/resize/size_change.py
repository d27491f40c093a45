"""Moves a model to new sizes if only one reading of it works, and else finds sizes that do."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from tosalint.diagnostics.text import listed
from tosalint.graph.ops import Op
from tosalint.rewrite.rewriter import Rewriter
from tosalint.transforms.resize.asking import Inquiry, Judge
from tosalint.transforms.resize.extents import Extent
from tosalint.transforms.resize.model import Model, Sizes, body_of, sizes_of
from tosalint.transforms.resize.padding import PaddingStyle
from tosalint.transforms.resize.propagation import Job, Propagation
from tosalint.transforms.resize.readings import Choices, Reader
from tosalint.transforms.resize.refusal import RefusalError
from tosalint.transforms.resize.scans import scan_steps
from tosalint.transforms.resize.tracing import traced

Request = Mapping[int, Sizes]
_Change = tuple[int, int, int]
"""An axis, with its old and new size."""

_MOST_DISTANCE = 64
_SEARCH_BUDGET = 16_000
"""The ops to visit in search of each nearest size."""


def _old(model: Model, index: int) -> Sizes:
    return sizes_of(body_of(model.function).arguments[index])


def _moved(job: Job, request: Request) -> Propagation:
    arguments = {
        index: tuple(map(Extent.of, _old(job.model, index), sizes))
        for index, sizes in request.items()
    }
    return traced(job, arguments)


def with_batch(model: Model, request: Request, must_lead: bool) -> Rewriter:
    """From a batch above 1, which must be all that changes. Raises RefusalError.

    With `must_lead`, each result needs the batch as the major factor of its dim 0.
    """
    try:
        reader = Reader(Choices(), lambda _: 0, {})  # all readings agree on a batch
        run = _moved(Job(model, PaddingStyle(model), {}, reader, is_batch=True), request)
    except RefusalError as refusal:
        refusal.advise(_left_behind(model, request))
        raise
    last = body_of(model.function).ops[-1]
    for position, value in enumerate(last.operands if must_lead else ()):
        factors = [
            factor for extent in run.operand(last, position)[:1] for factor in extent.factors
        ]
        if not (factors and factors[0].changes):
            message = (
                f"makes result {position}, whose dim 0 is not the batch, as `?` needs it to be"
            )
            raise RefusalError(next(model.makers(value), last), message)
    return run.rewriter


def with_sizes(
    model: Model,
    request: Request,
    choices: Choices,
    line_of: Callable[[Op], int],
    judge: Judge | None,
) -> Rewriter:
    """Raises RefusalError, QuestionsError or MismatchError."""
    padding_style, scans = PaddingStyle(model), scan_steps(model)

    def inquiry(sizes: Request) -> Inquiry:
        return Inquiry(
            lambda r: _moved(Job(model, padding_style, scans, r), sizes).rewriter, choices, line_of
        )

    try:
        return inquiry(request).shown_by(judge) if judge else inquiry(request).settled()
    except RefusalError as refusal:
        search = _Search(model, request, lambda sizes: inquiry(sizes).usual_works())
        refusal.advise(_left_behind(model, request) or search.advice())
        raise


def _left_behind(model: Model, request: Request) -> str | None:
    """The advice for an argument that keeps its shape, although another's like dim changes."""
    pairs = (zip(_old(model, index), sizes, strict=True) for index, sizes in request.items())
    changing = {old for dims in pairs for old, new in dims if old != new and old > 1}
    for value in body_of(model.function).arguments:
        sizes = sizes_of(value)
        if request.get(value.index, sizes) == sizes and changing.intersection(sizes):
            return f"argument {value.index} is still {value.type}; it may need a new shape too"
    return None


class _Search:
    """Looks along each changing dim on its own, with the others at their old sizes."""

    def __init__(self, model: Model, request: Request, works: Callable[[Request], bool]) -> None:
        self._model, self._request_works = model, works
        self._dims = {
            index: [
                (axis, *pair)
                for axis, pair in enumerate(zip(_old(model, index), sizes, strict=True))
            ]
            for index, sizes in request.items()
        }

    def advice(self) -> str | None:
        changes = sorted({dim for dims in self._dims.values() for dim in dims if dim[1] != dim[2]})
        nearest = {}
        for change in changes:
            nearest[change] = self._nearest(change)
            if not nearest[change]:
                return None
        sizes = {change: found[0] for change, found in nearest.items()}
        if all(size == new for (_, _, new), size in sizes.items()):
            return None
        if not self._works(sizes):
            return None
        offers = [
            f"{listed([str(size) for size in sorted(found)], 'or')} for dim {axis}"
            for (axis, _, new), found in nearest.items()
            if found != [new]
        ]
        return f"the nearest size that works is {', and '.join(offers)}"

    def _works(self, sizes: Mapping[_Change, int]) -> bool:
        request = {
            n: tuple(sizes.get(dim, dim[1]) for dim in dims) for n, dims in self._dims.items()
        }
        return self._request_works(request)

    def _nearest(self, change: _Change) -> list[int]:
        """The size itself, or else the nearest below and above it, the nearer one first."""
        _, old, new = change
        if self._works({change: new}):
            return [new]
        trials = max(min(_SEARCH_BUDGET // (2 * len(self._model.ops)), _MOST_DISTANCE), 1)

        def working(step: int) -> Iterator[int]:
            sizes = islice(range(new + step, 0 if step < 0 else new + trials + 1, step), trials)
            return (size for size in sizes if size == old or self._works({change: size}))

        found = [size for step in (-1, 1) for size in islice(working(step), 1)]
        return sorted(found, key=lambda size: abs(size - new))
