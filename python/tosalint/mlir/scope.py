"""Finds the insertion point that the user's `with` has made current."""

import sys
from collections.abc import Iterable
from contextlib import suppress

from tosalint.mlir.bindings import _CORE, Mlir, ir_of


def insertion_point(given: Mlir, hints: Iterable[object]) -> Mlir:
    """An object of the bindings among the hints tells their build. With none, each is asked."""
    if given:
        return given
    for ir in _builds(hints):
        with suppress(ValueError):
            return ir.InsertionPoint.current
    raise ValueError("there is no insertion point; use `with ir.InsertionPoint(block):` or `ip=`")


def _builds(hints: Iterable[object]) -> list[Mlir]:
    for hint in hints:
        with suppress(TypeError):
            return [ir_of(hint)]
    return [module for name, module in list(sys.modules.items()) if name.endswith(_CORE)]
