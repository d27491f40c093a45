"""`tosalint sizes`."""

from argparse import Namespace
from dataclasses import asdict

from tosalint.analysis.formulas import spell_shape
from tosalint.cli.output import complain, print_json, say
from tosalint.cli.settings import settings_for
from tosalint.diagnostics.machine import Json, diagnostic_json, note_json
from tosalint.driver.opening import open_module
from tosalint.reports.sizes import FunctionSizes, legal_sizes


def _as_json(function: FunctionSizes) -> Json:
    dims = [
        {**asdict(dim), "reasons": [note_json(reason) for reason in dim.reasons]}
        for dim in function.dims
    ]
    diagnostics = [diagnostic_json(diagnostic) for diagnostic in function.diagnostics]
    return {**asdict(function), "dims": dims, "diagnostics": diagnostics}


def _print(function: FunctionSizes) -> None:
    if not function.satisfiable:
        say(f"@{function.name}: no input size is legal")
        for diagnostic in function.diagnostics:
            print(diagnostic)
        return
    say(f"@{function.name}")
    if not function.dims:
        say("  no argument has a dynamic dim")
    for dim in function.dims:
        say(f"  argument {dim.arg}, dim {dim.axis}, {dim}")
        for reason in dim.reasons:
            say(f"    line {reason.line}: {reason.message}")
    for condition in function.conditions:
        say(f"  provided that {condition}")
    for index, shape in enumerate(function.results):
        say(f"  result {index}: {spell_shape(shape)}")
    if function.dims and function.exact:
        say("  these sizes are legal, and no others")


def run(options: Namespace) -> int:
    with open_module(options.file, settings_for(options, options.file)) as (_, driver):
        functions = legal_sizes(driver.result, options.function, driver.document)
        complain(driver.age())
    if options.format == "json":
        print_json({"functions": [_as_json(function) for function in functions]})
    else:
        for function in functions:
            _print(function)
        if not functions:
            say("the module has no function with a body")
    return int(not all(function.satisfiable for function in functions))
