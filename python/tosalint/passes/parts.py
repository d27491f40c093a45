"""The functions that make a new, smaller module, and leave the given one as it is."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from tosalint.diagnostics.errors import RequestError
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.driver import Driver
from tosalint.driver.parts import Whole
from tosalint.driver.reducing import Reducer
from tosalint.driver.settings.registries import registry_for
from tosalint.driver.settings.values import Settings
from tosalint.graph.ops import MODULE, Value
from tosalint.mlir.bindings import Mlir, ir_of, operation_of, operations
from tosalint.rules.users.rule import Rule
from tosalint.syntax.pieces import Piece
from tosalint.syntax.source import Source
from tosalint.syntax.streaming import read_text


@contextmanager
def _whole(module: Mlir, function: str | None, rules: Iterable[Rule]) -> Iterator[Whole]:
    op, settings = operation_of(module), Settings(function=function)
    if op.name != MODULE or op.parent is not None:
        raise TypeError(f"expected a whole module, but got a '{op.name}' in one")
    text = op.get_asm(binary=True, enable_debug_info=True, print_generic_op_form=True)
    with read_text("<module>", [text]) as source:
        document = TextDocument(Piece(source, 0, len(source.text)), registry_for(settings, rules))
        yield Whole(document, Driver(document, settings))


def _parsed(source: Source, like: Mlir) -> Mlir:
    return ir_of(like).Module.parse(b"".join(source.written()), operation_of(like).context)


def _twins(module: Mlir, whole: Whole) -> dict[Mlir, Value]:
    twins: dict[Mlir, Value] = {}
    for handle, op in zip(operations(operation_of(module)), whole.result.root.walk(), strict=True):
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
    with _whole(module, function, rules) as whole:
        twins, sides = _twins(module, whole), (list(inputs), list(outputs))
        if any(value not in twins for side in sides for value in side):
            raise RequestError("each input and output must be a value in the module")
        return _parsed(whole.between(*([twins[value] for value in side] for side in sides)), module)


def reduce(module: Mlir, fails: Callable[[Mlir], bool], *, rules: Iterable[Rule] = ()) -> Mlir:
    """A small new module for which `fails` is still true. `fails` may change what it is given."""
    with _whole(module, None, rules) as whole:
        if not fails(_parsed(whole.text(), module)):
            raise RequestError("`fails` is false for the module, so there is nothing to reduce")

        def still_fails(text: Source) -> bool:
            try:
                candidate = _parsed(text, module)
            except ir_of(module).MLIRError:
                return False
            return bool(fails(candidate))

        reducer = Reducer(whole, still_fails)
        reducer.run()
        return _parsed(reducer.smallest(), module)
