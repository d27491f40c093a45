"""What a comparison has found."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log10
from typing import Literal, NamedTuple

import numpy as np

from tosalint.analysis.findings import Finding, Locator, Remark
from tosalint.diagnostics.record import Diagnostic, as_error, replace
from tosalint.graph.arrays import Array


@dataclass(frozen=True)
class Deviation:
    """How far a result is from that of the original."""

    name: str
    largest_error: float
    snr_db: float
    """The signal-to-noise ratio; inf if the two are equal."""

    def __str__(self) -> str:
        if not self.largest_error:
            return f"{self.name}: equal"
        ratio = f"signal-to-noise ratio {self.snr_db:.1f} dB"
        return f"{self.name}: largest error {self.largest_error:.4g}, {ratio}"


def deviation(name: str, got: Array, wanted: Array) -> Deviation:
    is_off = (got != wanted) & ((got == got) | (wanted == wanted))
    with np.errstate(all="ignore"):
        errors = np.abs(got[is_off].astype(np.float64) - wanted[is_off])
        # Large integers can differ, and yet be the same float.
        errors = np.nan_to_num(errors, nan=inf, posinf=inf).clip(int(got.dtype.kind != "f"))
        signal = np.linalg.norm(wanted[np.isfinite(wanted)].astype(np.float64))
        ratio = float(signal / np.linalg.norm(errors)) if errors.any() else inf
    return Deviation(name, float(errors.max(initial=0)), 20 * log10(ratio) if ratio > 0 else -inf)


class Verdict(NamedTuple):
    outcome: Literal["same", "differs", "unknown"]
    finding: Finding | None = None
    """The first op that goes wrong, or what has kept the graphs from being compared."""
    is_about_original: bool = False
    """Whether the finding stands in the original graph."""
    partner: Remark | None = None
    """In the original."""
    is_hidden: bool = False
    """Whether tensors inside the graphs differ, but no result on the inputs that were tried."""
    deviations: Sequence[Deviation] = ()
    caveat: Remark | None = None
    """With "same": an op of the changed graph whose new values may or may not matter."""
    warnings: Sequence[Finding] = ()
    """From the run of the original."""

    def diagnostics(self, original: Locator, changed: Locator) -> list[Diagnostic]:
        found = [warning.diagnostic(original) for warning in self.warnings]
        if self.finding:
            error = self.finding.diagnostic(original if self.is_about_original else changed)
            if self.partner:
                error = replace(error, notes=(self.partner.note(original), *error.notes))
            found.append(error if self.finding.is_error else as_error(error))
        return found
