"""The flags that go with `--verify-values`. They mean what those of `tosalint compare` do."""

from __future__ import annotations

from argparse import ArgumentError, ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tosalint.analysis.entry import parse_input_shapes
from tosalint.cli.opt.flags import OF_VALUES, Flags
from tosalint.cli.process.threads import use_one_thread
from tosalint.cli.value_flags import add_input_flags, add_tolerance_flags, inputs_of, tolerance_of
from tosalint.diagnostics.errors import RequestError
from tosalint.driver.driver import Driver

if TYPE_CHECKING:
    from tosalint.driver.pipeline.value_check import ValueCheck


def value_check(flags: Flags) -> Callable[[Driver], ValueCheck] | None:
    """Raises RequestError."""
    words = [f"--{name}={value}" for name in OF_VALUES for value in flags.values[name]]
    words += ["--fill-elided"] * flags.has("fill-elided")
    if not flags.has("verify-values"):
        if words:
            raise RequestError(f"'{words[0]}' needs '--verify-values'")
        return None
    parser = ArgumentParser(exit_on_error=False)
    add_input_flags(parser)
    add_tolerance_flags(parser)
    parser.add_argument("--input-shape", action="append", default=[])
    try:
        options = parser.parse_args(words)
    except ArgumentError as error:
        raise RequestError(str(error)) from None
    use_one_thread()
    from tosalint.driver.pipeline.value_check import ValueCheck

    inputs = inputs_of(options)._replace(shapes=parse_input_shapes(options.input_shape))
    return partial(ValueCheck, inputs, tolerance_of(options))
