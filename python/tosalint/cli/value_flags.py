"""The flags of the commands that compute values. NumPy is loaded only when they are read."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING

from tosalint.diagnostics.errors import RequestError

if TYPE_CHECKING:
    from tosalint.evaluate.inputs import Inputs, Range
    from tosalint.evaluate.tolerance import Tolerance
    from tosalint.graph.arrays import Array
    from tosalint.transforms.self_check.request import SelfCheck

_TOLERANCE = "a float may be off by A + R * abs(wanted); integers must be equal"
_NUMBERED = r"(?s)(?:%?arg)?(\d{1,9})=(.+)"


def add_input_flags(command: ArgumentParser, otherwise: str = "is random") -> None:
    group = command.add_argument_group("inputs", f"an argument that is not given {otherwise}")
    given = "an argument by its number; or FILE.npz, with the keys 0, 1, ..."
    group.add_argument("--input", metavar="ARG=FILE.npy", action="append", help=given)
    ends = "the values that an argument can take, both ends included"
    group.add_argument("--input-range", metavar="ARG=LO:HI", action="append", help=ends)
    group.add_argument("--seed", metavar="N", type=int, default=0, help="for the random values")
    group.add_argument("--fill-elided", action="store_true", help="make elided weights random")


def add_verify_flag(command: ArgumentParser) -> None:
    skip = "do not compare the result with the original before it is written"
    command.add_argument("--no-verify", dest="verify", action="store_false", help=skip)


def add_tolerance_flags(command: ArgumentParser, rule: str = _TOLERANCE) -> None:
    group = command.add_argument_group("tolerance", rule)
    group.add_argument("--rtol", metavar="R", type=float, help="default: by the element type")
    group.add_argument("--atol", metavar="A", type=float, help="default: by the tensor's values")


def inputs_of(options: Namespace) -> Inputs:
    from tosalint.evaluate.inputs import Inputs

    ranges = numbered_ranges(options.input_range or ())
    arrays = numbered_arrays("--input", options.input or ())
    return Inputs(arrays, ranges, seed=options.seed, fill_elided=options.fill_elided)


def numbered_ranges(texts: Iterable[str]) -> dict[int, Range]:
    ranges: dict[int, Range] = {}
    for text in texts:
        number, ends = _range(text)
        if ranges.setdefault(number, ends) != ends:
            raise RequestError(f"--input-range gives argument {number} two ranges")
    return ranges


def self_check_of(options: Namespace) -> SelfCheck:
    """For a command with the input flags, and with shapes that are only for the comparison."""
    from tosalint.analysis.entry import parse_input_shapes
    from tosalint.transforms.self_check.request import SelfCheck

    shapes = parse_input_shapes(vars(options).get("input_shape") or [])
    return SelfCheck(options.verify, inputs_of(options)._replace(shapes=shapes), options.function)


def tolerance_of(options: Namespace) -> Tolerance:
    from tosalint.evaluate.tolerance import Tolerance

    return Tolerance(options.rtol, options.atol).checked()


def _range(text: str) -> tuple[int, Range]:
    found = re.fullmatch(_NUMBERED, text)
    try:
        ends = found[2].split(":") if found else ()
        low, high = (int(end) if re.fullmatch(r"-?\d{1,30}", end) else float(end) for end in ends)
    except ValueError:
        raise RequestError(f"--input-range is '{text}', but must be like 0=-128:127") from None
    return int(found[1] if found else 0), (low, high)


def numbered_arrays(flag: str, texts: Iterable[str]) -> dict[int, Array]:
    """Read items such as `0=x.npy` and `all.npz`."""
    arrays: dict[int, Array] = {}
    for text in texts:
        found = re.fullmatch(_NUMBERED, text)
        path = found[2] if found else text
        stored = _load(path)
        if found and isinstance(stored, dict):
            raise RequestError(f"'{path}' is an archive of arrays; give it as {flag}={path}")
        if not found and not isinstance(stored, dict):
            raise RequestError(f"'{path}' has one array; give its number, as in {flag}=0={path}")
        named = stored if isinstance(stored, dict) else {text.partition("=")[0]: stored}
        # `run --all-values` stores the other tensors beside the results.
        if not (keys := [key for key in named if found or not key.startswith("%")]):
            raise RequestError(f"'{path}' has no array under the keys 0, 1, ...")
        for key in keys:
            if not (number := re.fullmatch(r"(?:%?arg|arr_)?(\d{1,9})", key)):
                raise RequestError(f"'{path}' has the key '{key}', but needs the keys 0, 1, ...")
            if int(number[1]) in arrays:
                raise RequestError(f"{flag} gives two arrays for number {number[1]}")
            arrays[int(number[1])] = named[key]
    return arrays


def _load(path: str) -> Array | dict[str, Array]:
    from io import BytesIO

    import numpy as np

    try:
        with open(path, "rb") as file:
            source = file if file.seekable() else BytesIO(file.read())
            # NumPy takes any other file for a pickle, and advises to trust it.
            if not source.read(6).startswith((b"\x93NUMPY", b"PK")):
                raise ValueError("it is neither")
            source.seek(0)
            stored = np.load(source, allow_pickle=False)
            if isinstance(stored, np.ndarray):
                return stored
            return {key: np.asarray(array) for key, array in stored.items()}
    except OSError as error:
        raise RequestError(f"cannot read '{path}': {error.strerror or error}") from None
    except Exception as error:  # NumPy, zipfile and each compression have errors of their own
        raise RequestError(f"cannot read '{path}' as NumPy's .npy or .npz: {error}") from None
