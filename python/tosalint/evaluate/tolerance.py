"""Whether two arrays hold the same values, and how they differ."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from tosalint.analysis.findings import Finding
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import RequestError
from tosalint.graph.arrays import Array, dtype_of, epsilon_of
from tosalint.graph.ops import Op
from tosalint.graph.types import Element


class Difference(NamedTuple):
    summary: str
    """To follow the name of the tensor."""
    details: tuple[str, ...] = ()

    def finding(self, op: Op, name: str) -> Finding:
        return Finding(op, Code.VALUE_MISMATCH, f"{name} {self.summary}", self.details)


class Tolerance(NamedTuple):
    """A float may be off by `atol + rtol * abs(wanted)`. Integers, inf and NaN must be equal.

    By default half of the type's digits must agree, in the value or in a typical one of its tensor.
    """

    rtol: float | None = None
    atol: float | None = None

    def checked(self) -> "Tolerance":
        for name, value in zip(self._fields, self, strict=True):
            if value is not None and not 0 <= value < inf:
                raise RequestError(f"{name} is {value}, but must be a finite number of at least 0")
        return self

    def settled(self, wanted: Array, element: Element) -> tuple[float, float]:
        """The rtol and atol for a tensor of floats."""
        share, atol = sqrt(epsilon_of(element)), self.atol
        if atol is None:
            # Not the largest: one huge value, as in a mask, would let all the others pass.
            sizes = np.abs(wanted[np.isfinite(wanted) & (wanted != 0)])
            atol = share * float(np.median(sizes, overwrite_input=True)) if sizes.size else 0.0
        return share if self.rtol is None else self.rtol, atol

    def difference(self, got: Array, wanted: Array, element: Element) -> Difference | None:
        """None if they agree. `element` is the type of `got`, or else the coarser of the two."""
        if got.shape != wanted.shape:
            return Difference(f"has the shape {list(got.shape)}, not {list(wanted.shape)}")
        is_off, details = np.asarray(got != wanted), list[str]()
        if not is_off.any():
            return None
        ours, theirs = got.astype(np.float64), wanted.astype(np.float64)
        with np.errstate(all="ignore"):
            if dtype_of(element).kind == "f":
                rtol, atol = self.settled(theirs, element)
                is_off = ~np.asarray(np.isclose(ours, theirs, rtol, atol, equal_nan=True))
                details.append(f"the tolerance is rtol = {rtol:.3g}, atol = {atol:.3g}")
            errors = np.where(is_off, np.nan_to_num(np.abs(ours - theirs), nan=inf), -1)
        if not (count := np.count_nonzero(is_off)):
            return None
        worst = tuple(map(int, np.unravel_index(errors.argmax(), errors.shape)))
        place = f", at {list(worst)}," if worst else ""
        summary = (
            f"differs in {count:,} of {got.size:,} values; "
            f"the worst{place} is {got[worst]!s}, not {wanted[worst]!s}"
        )
        return Difference(summary, tuple(details))
