"""The function that a request is for, and the shapes that a user gives for its arguments."""

import re
from collections.abc import Mapping

from tosalint.analysis.findings import Finding
from tosalint.analysis.symbols import functions_in, is_private
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import counted, listed
from tosalint.graph.ops import MAX_RANK, Op
from tosalint.graph.types import Dims, TensorType
from tosalint.rules.core.facts import Fact, Tensor, declared, mapped, unify
from tosalint.rules.core.well_formed import MAX_I64
from tosalint.solver.forms import resolve
from tosalint.solver.solver import Solver

InputShapes = Mapping[int, Dims]


def parse_input_shapes(texts: list[str]) -> dict[int, Dims]:
    """Read `ARG=SHAPE` items, such as `0=1x224x224x3`."""
    shapes: dict[int, Dims] = {}
    for text in texts:
        found = re.fullmatch(
            r"(?:%?arg)?(\d{1,9})=((?:\d{1,30}|\?)(?:[x,](?:\d{1,30}|\?))*)?", text
        )
        if found is None:
            raise RequestError(f"input shape '{text}' must be ARG=SHAPE, as in 0=1x224x224x3")
        if int(found[1]) in shapes:
            raise RequestError(f"argument {found[1]} is given two input shapes")
        sizes = re.findall(r"\d+|\?", found[2] or "")
        shapes[int(found[1])] = tuple(None if size == "?" else int(size) for size in sizes)
    for arg, dims in shapes.items():
        check_shape(arg, dims)
    return shapes


def check_shape(arg: int, dims: Dims) -> None:
    if len(dims) > MAX_RANK or any(dim is not None and not 1 <= dim <= MAX_I64 for dim in dims):
        raise RequestError(
            f"the input shape for argument {arg} is {list(dims)}, but must have "
            f"at most {MAX_RANK} sizes, each from 1 to 2^63 - 1"
        )


def entry_points(root: Op) -> list[Op]:
    """The public functions that have a body, or all of them if none is public."""
    functions = functions_in(root)
    return [function for function in functions if not is_private(function)] or functions


def declared_arguments(function: Op) -> list[Fact]:
    return [declared(value.type) for value in next(function.blocks()).arguments]


def entry_function(root: Op, name: str | None) -> Op:
    """The named function, or else the only public one, or else @main."""
    public = entry_points(root)
    if name is None and len(public) == 1:
        return public[0]
    wanted = "main" if name is None else name.removeprefix("@")
    functions = functions_in(root)
    for function in functions:
        if function.symbol == wanted:
            return function
    if not functions:
        raise RequestError("the module has no function with a body")
    choices = listed([f"@{op.symbol}" for op in (public if name is None else functions)], "or")
    problem = "there are several entry points" if name is None else f"there is no @{wanted}"
    raise RequestError(f"{problem}; choose {choices} as the function")


def given_arguments(function: Op, shapes: InputShapes) -> tuple[list[Fact], list[Finding]]:
    """The arguments with the given shapes, and each shape that contradicts the written type."""
    arguments, findings = declared_arguments(function), []
    for arg, dims in shapes.items():
        if not 0 <= arg < len(arguments):
            count = counted(len(arguments), "argument")
            raise RequestError(f"there is no argument {arg}: @{function.symbol} has {count}")
        written = arguments[arg]
        if not isinstance(written, Tensor):
            raise RequestError(f"argument {arg} is {written}, which has no shape")
        given = declared(TensorType(dims, written.element))
        message = f"argument {arg} of @{function.symbol} is {written}, so it cannot be {given}"
        if merged := unify(Solver(), written, given):
            arguments[arg] = mapped(merged, resolve)
        else:
            help = "only a dynamic dim can be chosen here; `tosalint resize` changes a static one"
            help = help if len(dims) == len(written.dims or ()) else "the rank cannot change"
            findings.append(Finding(function, Code.INPUT_SHAPE, message, help=help))
    return arguments, findings
