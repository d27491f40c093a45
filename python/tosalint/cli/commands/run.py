"""`tosalint run`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence

import numpy as np

from tosalint.cli.output import complain, say, write_output
from tosalint.cli.settings import settings_for
from tosalint.cli.value_flags import inputs_of, numbered_arrays, tolerance_of
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError, errors_in
from tosalint.driver.opening import open_module
from tosalint.driver.programs import program_of
from tosalint.evaluate.program import Program
from tosalint.evaluate.results import NamedValues, archived, checked_expectations, mismatches
from tosalint.graph.arrays import Array
from tosalint.graph.ops import Value
from tosalint.graph.types import TensorType

_MOST_SHOWN = 8


def _spell(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value).lower()


def _summary(value: Value, array: Array) -> str:
    written = (
        value.type.with_dims(array.shape) if isinstance(value.type, TensorType) else value.type
    )
    finite = array[np.isfinite(array)]
    parts = [str(written)]
    if finite.size > 1:
        parts.append(f"from {_spell(finite.min().item())} to {_spell(finite.max().item())}")
    if finite.size < array.size:
        parts.append(f"{array.size - finite.size:,} not finite")
    return ", ".join(parts)


def _lines(program: Program, arguments: Sequence[Array], results: Sequence[Array]) -> Iterator[str]:
    for number, (value, array) in enumerate(zip(program.entry.arguments, arguments, strict=True)):
        if number not in program.inputs.arrays:
            only = f", {_spell(array.item())}" if array.size == 1 else ""
            yield f"argument {number} is random: {_summary(value, array)}{only}"
    for number, (value, array) in enumerate(zip(program.returned, results, strict=True)):
        yield f"result {number}: {_summary(value, array)}"
        first = map(_spell, array.flat[:_MOST_SHOWN].tolist())
        yield f"  {', '.join([*first, *['...'] * (array.size > _MOST_SHOWN)])}"


def run(options: Namespace) -> int:
    if options.all_values and not options.output:
        raise RequestError("--all-values needs -o OUT.npz to store them in")
    paths = (options.file, options.output or "")
    if all(map(os.path.isfile, paths)) and os.path.samefile(*paths):
        raise RequestError(f"-o would replace the model '{options.file}' with its results")
    inputs, tolerance = inputs_of(options), tolerance_of(options)
    expected = numbered_arrays("--expect", options.expect or ())
    with open_module(options.file, settings_for(options, options.file)) as (document, driver):
        program = program_of(driver, inputs)
        complain(driver.age())
        expected, named = checked_expectations(program, expected), NamedValues(program)
        outcome = program.run(observer=named.observe if options.all_values else None)
        found = outcome.diagnostics(document)
        if outcome.results is not None:
            found += driver.shown(mismatches(program, outcome.results, expected, tolerance))
            if options.output:
                arrays = {str(number): array for number, array in enumerate(outcome.results)}
                arrays |= named.with_arguments(outcome.arguments) if options.all_values else {}
                write_output(options.output, [archived(arrays)], options.file)
            if options.output not in ("-", "/dev/stdout"):
                for line in _lines(program, outcome.arguments, outcome.results):
                    say(line)
    complain(found)
    if any(error.code == Code.UNDEFINED_RESULT for error in outcome.errors):
        say(
            f"to go on with whatever the op gives, pass --ignore={Code.UNDEFINED_RESULT}",
            sys.stderr,
        )
    return int(bool(errors_in(found)))
