"""The work of the passes, as plain functions on a module of any build of the bindings."""

import operator
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, SupportsIndex

from tosalint.analysis.entry import check_shape
from tosalint.analysis.symbols import SymbolTable
from tosalint.diagnostics.errors import raise_for_errors
from tosalint.diagnostics.report import Report
from tosalint.driver.driver import Driver
from tosalint.driver.settings.registries import registry_for
from tosalint.driver.settings.values import Settings, ignored_codes
from tosalint.graph.ops import MODULE, RETURN_OF
from tosalint.graph.types import Dims
from tosalint.mlir.bindings import Mlir, operation_of
from tosalint.mlir.read import Graph
from tosalint.passes.documents import ModuleDocument, OpDocument
from tosalint.reports.sizes import FunctionSizes, legal_sizes
from tosalint.rules.users.rule import Rule
from tosalint.target.check import target_findings
from tosalint.target.names import parse_target
from tosalint.transforms.infer import infer
from tosalint.transforms.resize.readings import Choices
from tosalint.transforms.specialize import specialize as make_static
from tosalint.transforms.strides import check_padding, repair_strides

if TYPE_CHECKING:
    from tosalint.evaluate.inputs import Arrays
    from tosalint.transforms.resize.steps import ResizeReport
    from tosalint.transforms.simplify.steps import SimplifyReport

InputShapes = Mapping[int, Iterable[SupportsIndex | None]]


def driver_for(module: Mlir, rules: Iterable[Rule], ignore: Iterable[str] = ()) -> Driver:
    settings = checked_settings(None, ignore)
    return Driver(ModuleDocument(operation_of(module), registry_for(settings, rules)), settings)


def checked_settings(target: str | None, ignore: Iterable[str]) -> Settings:
    codes = ignored_codes([ignore] if isinstance(ignore, str) else ignore)
    return Settings(ignored=codes, target=None if target is None else parse_target(target))


def verify(
    module: Mlir,
    *,
    target: str | None = None,
    device: str | None = None,
    ignore: Iterable[str] = (),
    rules: Iterable[Rule] = (),
) -> Report:
    """Report every error in a module, function or op, using inferred shapes. Changes nothing.

    `target` is a name such as "TOSA-1.0+INT", and `ignore` lists the codes to leave out.
    With a `device` such as "ethos-u55-128", Vela is asked too; that needs a whole module.
    """
    settings, op = checked_settings(target, ignore), operation_of(module)
    if device is not None:
        from tosalint.devices.vela import check_name

        settings = settings._replace(device=check_name(device))
    registry = registry_for(settings, rules)
    kind = ModuleDocument if op.name in (MODULE, *RETURN_OF) else OpDocument
    driver = Driver(kind(op, registry), settings)
    found = driver.verify()
    if settings.target:
        found += driver.shown(target_findings(driver.result, settings.target, driver.is_waived))
    if settings.device and not driver.errors():
        from tosalint.passes.printed import device_findings

        found += driver.shown(device_findings(module, driver))
    return Report(tuple(found))


def infer_shapes(
    module: Mlir, convert_function_boundaries: bool = False, *, rules: Iterable[Rule] = ()
) -> Report:
    """Refine the result types in a module or function, unless it has an error.

    `convert_function_boundaries` refines the functions' result types too.
    """
    driver = driver_for(module, rules)
    convert = convert_function_boundaries and not _has_outside_user(module, driver)
    return Report(tuple(infer(driver, convert) or driver.verify()))


def _has_outside_user(module: Mlir, driver: Driver) -> bool:
    parent, root = operation_of(module).parent, driver.document.root
    if parent is None or not root.is_function:
        return False
    table = SymbolTable(Graph(parent).root, driver.document.registry, complete=True)
    return root.symbol in table.call_targets | table.escaped


def sizes(
    module: Mlir, function: str | None = None, *, rules: Iterable[Rule] = ()
) -> list[FunctionSizes]:
    """The legal input sizes of each public function, or of the named one."""
    driver = driver_for(module, rules)
    raise_for_errors(driver.document.faults())
    return legal_sizes(driver.result, function, driver.document)


def checked_shapes(input_shapes: InputShapes) -> dict[int, Dims]:
    shapes = {
        arg: tuple(None if dim is None else operator.index(dim) for dim in dims)
        for arg, dims in input_shapes.items()
    }
    for arg, dims in shapes.items():
        check_shape(arg, dims)
    return shapes


def specialize(
    module: Mlir,
    input_shapes: InputShapes,
    function: str | None = None,
    *,
    rules: Iterable[Rule] = (),
) -> Report:
    """Make a function static for the shapes given by argument number, unless one is illegal."""
    driver = driver_for(module, rules)
    return Report(tuple(make_static(driver, checked_shapes(input_shapes), function)))


def resize(
    module: Mlir,
    input_shapes: InputShapes,
    function: str | None = None,
    *,
    padding: str | None = None,
    pooling: str | None = None,
    assume: str | None = None,
    inputs: "Arrays | None" = None,
    expect: "Arrays | None" = None,
    rtol: float | None = None,
    atol: float | None = None,
    verify: bool = True,
    rules: Iterable[Rule] = (),
) -> "ResizeReport":
    """Move a static function to other input sizes, or change nothing and report what is in the way.

    `padding`, `pooling` and `assume` take what the flags of `tosalint resize` do. `inputs` and
    `expect` are the framework's arguments and results at the new size, which answer the questions
    and check the result. The report's `notes` say what was changed and assumed.
    """
    from tosalint.transforms.resize import steps

    choices, example = Choices.parse(padding, pooling, assume), None
    if any(given is not None for given in (inputs, expect, rtol, atol)):
        from tosalint.evaluate.inputs import by_number
        from tosalint.evaluate.tolerance import Tolerance
        from tosalint.transforms.resize.example import Example

        arrays = by_number("inputs", inputs), by_number("expect", expect)
        example = Example(*arrays, Tolerance(rtol, atol).checked())
    driver, shapes = driver_for(module, rules), checked_shapes(input_shapes)
    return steps.resize(driver, shapes, function, choices, verify=verify, example=example)


def simplify(
    module: Mlir, *, exact: bool = False, verify: bool = True, rules: Iterable[Rule] = ()
) -> "SimplifyReport":
    """Compute the same values with fewer ops, or change nothing and report an error.

    `exact` folds no scale or shift into a convolution, and `verify` compares the result with the
    original first. The report has the `changes`, and `notes` on what could not be compared.
    """
    from tosalint.transforms.self_check.request import SelfCheck
    from tosalint.transforms.simplify import steps

    return steps.simplify(driver_for(module, rules), exact, SelfCheck(verify))


def fix_strides(module: Mlir, *, padding: str | None = None, rules: Iterable[Rule] = ()) -> Report:
    """Repair each window whose stride leaves a remainder. Reports the errors left.

    `padding` takes what the flag of `tosalint fix` does.
    """
    driver = driver_for(module, rules)
    questions = repair_strides(driver, check_padding(padding)).questions
    return Report(tuple(driver.document.diagnostics(questions) or driver.verify()))
