"""Runs a user's pass on a live module, and holds what it leaves to the rules."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tosalint.analysis.structure import inexact_types
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import DiagnosticError, errors_in
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic, Note, replace
from tosalint.driver.active_rules import building_with
from tosalint.driver.documents.live import LiveDocument
from tosalint.driver.driver import Driver
from tosalint.graph.ops import RETURN_OF, Op
from tosalint.graph.types import Dims, TensorType, dims_of
from tosalint.mlir.bindings import Mlir, ir_of
from tosalint.mlir.upstream.passes import Message, hearing
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.users.functions import describe_exception
from tosalint.transforms.casts import Casts
from tosalint.transforms.infer import keeps, refine


class Done(NamedTuple):
    driver: Driver
    """For the module as it is now."""
    diagnostics: list[Diagnostic]


def run_user_pass(
    name: str, function: Callable[[Mlir], object], driver: Driver, messages: list[Message] | None
) -> Done:
    """The pass's warnings and remarks go to `messages`, or else to the context's own handlers."""
    live = driver.document
    assert isinstance(live, LiveDocument)
    inherited = set(driver.errors())
    operand_dims = {
        key: [dims_of(value.type) for value in op.operands] for key, op in _rigid_ops(driver)
    }
    live.changed()
    failures = _call(function, live, messages)
    live.changed()
    driver = Driver(live, driver.settings)
    if failures:
        return Done(driver, [_noted(found, f"in the pass '{name}'") for found in failures])
    driver = _with_casts(driver, operand_dims)
    found = driver.verify()
    caused = set(errors_in(found)) - inherited
    return Done(
        driver, [_noted(d, f"after the pass '{name}'") if d in caused else d for d in found]
    )


def _noted(diagnostic: Diagnostic, text: str) -> Diagnostic:
    return replace(diagnostic, notes=(*diagnostic.notes, Note(text, Position())))


def _call(
    function: Callable[[Mlir], object], live: LiveDocument, messages: list[Message] | None
) -> list[Diagnostic]:
    """The errors that the function emits or raises."""
    module, raised = live.module, []
    context = module.context
    with hearing(context, live.place, only_errors=messages is None) as said:
        try:
            with context, ir_of(module).Location.unknown(), building_with(live.registry):
                function(module)
        except DiagnosticError as error:
            raised = [*map(live.placed, error.diagnostics)]
        except (Exception, SystemExit) as error:
            message = f"the pass failed with {describe_exception(error)}"
            raised = [Diagnostic(message, live.place(module.location), Code.PASS_FAILED)]
    if messages is not None:
        messages += [message for message in said if message.severity != "error"]
    return [*(message.as_failure() for message in said if message.severity == "error"), *raised]


def _rigid_ops(driver: Driver) -> Iterator[tuple[object, Op]]:
    """The ops that may need their operands' very types, each with a key that outlasts a pass."""
    live = driver.document
    assert isinstance(live, LiveDocument)
    seen: Counter[object] = Counter()
    for op, handle in zip(live.graph.ops, live.graph.handles, strict=True):
        follows_signature = op.name in RETURN_OF.values() or op in driver.result.callees
        if op.operands and op.dialect != "tosa" and not follows_signature:
            seen[place := (op.name, handle.location.attr)] += 1
            yield (place, seen[place]), op


def _with_casts(driver: Driver, operand_dims: dict[object, list[Dims | None]]) -> Driver:
    """A new value may be more precise than its user can take, which then gets a `tensor.cast`."""
    live, settings = driver.document, driver.settings
    if inexact_types(driver.result) and not driver.result.errors:
        rewriter = Rewriter(live.root, live.registry)
        refine(rewriter, driver.result, convert_results=False, static=())
        driver.commit(rewriter.finish())
        driver = Driver(live, settings)
    if not driver.errors():
        return driver
    rewriter = Rewriter(live.root, live.registry)
    casts = Casts(rewriter)
    for key, op in _rigid_ops(driver):
        before = operand_dims.get(key, ())
        for position, (value, old) in enumerate(zip(op.operands, before, strict=False)):
            new = value.type
            if isinstance(new, TensorType) and new.dims != old and keeps(new.dims, old):
                casts.supply(op, position, old, shared=True)
    driver.commit(rewriter.finish())
    return Driver(live, settings)
