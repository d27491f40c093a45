"""The functions that make a new, smaller module, and leave the given one as it is."""

from collections.abc import Callable, Iterable

from tosalint.diagnostics.errors import RequestError
from tosalint.driver.parts import Whole
from tosalint.driver.reducing import Reducer
from tosalint.driver.settings.registries import registry_for
from tosalint.driver.settings.values import Settings
from tosalint.graph.ops import Op, Value
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.rebuilding import rebuilt
from tosalint.passes.printed import printed
from tosalint.rules.users.rule import Rule
from tosalint.transforms.reduce.steps import Candidate


def _twins(handles: dict[Op, Mlir]) -> dict[Mlir, Value]:
    twins: dict[Mlir, Value] = {}
    for op, handle in handles.items():
        twins.update(zip(handle.results, op.results, strict=True))
        blocks = (block for region in handle.regions for block in region.blocks)
        for block, twin in zip(blocks, op.blocks(), strict=False):
            twins.update(zip(block.arguments, twin.arguments, strict=True))
    return twins


def cut(
    module: Mlir,
    inputs: Iterable[Mlir] = (),
    outputs: Iterable[Mlir] = (),
    function: str | None = None,
    *,
    rules: Iterable[Rule] = (),
) -> Mlir:
    """A new module with the ops between some values, which become its arguments and results."""
    settings = Settings(function=function)
    with printed(module, registry_for(settings, rules), settings) as (document, driver, handles):
        twins, sides = _twins(handles), (list(inputs), list(outputs))
        if any(value not in twins for side in sides for value in side):
            raise RequestError("each input and output must be a value in the module")
        ends = ([twins[value] for value in side] for side in sides)
        return rebuilt(Whole(document, driver).between(*ends), handles)


def reduce(module: Mlir, fails: Callable[[Mlir], bool], *, rules: Iterable[Rule] = ()) -> Mlir:
    """A small new module for which `fails` is still true. `fails` may change what it is given."""
    settings = Settings()
    with printed(module, registry_for(settings, rules), settings) as (document, driver, handles):

        def module_of(candidate: Candidate) -> Mlir:
            return rebuilt(candidate.root, handles, "locations" not in candidate.hidden)

        reducer = Reducer(Whole(document, driver), lambda found, _: bool(fails(module_of(found))))
        if not fails(module_of(reducer.best)):
            raise RequestError("`fails` is false for the module, so there is nothing to reduce")
        reducer.run()
        return module_of(reducer.best)
