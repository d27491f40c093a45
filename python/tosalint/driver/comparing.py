"""Compares the values of two documents, or of the dumps of a log. This loads NumPy."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from tosalint.analysis.entry import entry_function, entry_points
from tosalint.analysis.symbols import functions_in
from tosalint.diagnostics.codes import UNREADABLE, Code
from tosalint.diagnostics.errors import RequestError, errors_in
from tosalint.diagnostics.progress import stage
from tosalint.diagnostics.record import Diagnostic, Note, concise, replace
from tosalint.diagnostics.report import Report
from tosalint.diagnostics.text import counted
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.driver import Driver
from tosalint.driver.pass_logs import blame_pass, moment_of
from tosalint.driver.settings.registries import registry_for
from tosalint.driver.settings.values import Settings
from tosalint.evaluate.comparing.graphs import compare
from tosalint.evaluate.comparing.shared_inputs import Model
from tosalint.evaluate.comparing.verdict import Deviation, Verdict
from tosalint.evaluate.inputs import Inputs
from tosalint.evaluate.tolerance import Tolerance
from tosalint.graph.ops import Op
from tosalint.syntax.literals import check_blob_length
from tosalint.syntax.pieces import Piece, split
from tosalint.syntax.source import Source


@dataclasses.dataclass(frozen=True)
class Comparison(Report):
    """It is `ok` only if the models were compared, and agree."""

    deviations: tuple[Deviation, ...] = ()
    """For each result, its `name`, `largest_error` and `snr_db`."""
    notes: tuple[str, ...] = ()
    """What the comparison leaves open."""


def comparison(verdict: Verdict, original: Driver, changed: Driver) -> Comparison:
    found, notes = verdict.diagnostics(original.document, changed.document), []
    if caveat := verdict.caveat:
        line = changed.document.position(caveat.op).line
        notes.append(f"line {line}: {caveat.text}" if line else caveat.text)
    return Comparison(tuple(found), tuple(verdict.deviations), tuple(notes))


def compare_documents(
    original: Driver, changed: Driver, function: str | None, inputs: Inputs, tolerance: Tolerance
) -> Comparison:
    """Raises RequestError."""
    if errors := original.errors() or changed.errors():
        return Comparison(tuple(errors))
    public = entry_points(original.document.root) if function is None else []
    if len(public) < 2:
        return _compare_function(original, changed, function, inputs, tolerance)
    is_given = inputs.arrays or inputs.ranges or inputs.shapes
    entry = entry_function(original.document.root, None) if is_given else None
    random = Inputs(seed=inputs.seed, fill_elided=inputs.fill_elided)
    each = {
        op.symbol: _compare_function(
            original, changed, op.symbol, inputs if op is entry else random, tolerance
        )
        for op in public
    }
    return Comparison(
        tuple(found for one in each.values() for found in one.diagnostics),
        tuple(
            dataclasses.replace(found, name=f"{found.name} of @{name}")
            for name, one in each.items()
            for found in one.deviations
        ),
        tuple(note for one in each.values() for note in one.notes),
    )


def _compare_function(
    original: Driver, changed: Driver, name: str | None, inputs: Inputs, tolerance: Tolerance
) -> Comparison:
    theirs, ours = (
        Model(driver.result, entry_function(driver.document.root, name))
        for driver in (original, changed)
    )
    return comparison(
        compare(theirs, ours, inputs, tolerance, with_extremes=True), original, changed
    )


def with_note(diagnostics: Sequence[Diagnostic], note: Note) -> list[Diagnostic]:
    """On each error."""
    return [
        replace(found, notes=(*found.notes, note)) if found.severity == "error" else found
        for found in diagnostics
    ]


class _Version(NamedTuple):
    """A function as a dump shows it."""

    dump: int
    driver: Driver
    function: Op

    @property
    def model(self) -> Model:
        return Model(self.driver.result, self.function)


class Log:
    """Each function is compared with its last dump that could run. Only that one is kept."""

    def __init__(self, source: Source, settings: Settings) -> None:
        """Raises RequestError."""
        self._pieces, self._settings = split(source, "between ops"), settings
        if not any(piece.dump for piece in self._pieces):
            raise RequestError(
                f"{source.name} has no IR dumps; give a second model, "
                "or a log of --mlir-print-ir-after-all"
            )
        self._registry = registry_for(settings)
        self._latest: dict[str | None, _Version] = {}
        self._skipped: dict[int, Diagnostic | None] = {}
        """The dumps that could not be compared, and why; None for one that has no TOSA."""
        self._compared: set[int] = set()

    def compare(self, inputs: Inputs, tolerance: Tolerance) -> Comparison:
        """Up to the first pass that changes the values. Raises RequestError."""
        notes: list[str] = []
        for index, piece in enumerate(self._pieces):
            with stage(f"comparing dump {index + 1} of {len(self._pieces)}"):
                for found in self._against_earlier(index, piece, inputs, tolerance):
                    if not found.ok:
                        return found
                    notes += found.notes
        if self._compared:
            return Comparison(notes=(*notes, *self._coverage()))
        if cause := next(filter(None, self._skipped.values()), None):
            return Comparison((cause,))
        wanted = (
            f"@{self._settings.function.lstrip('@')}" if self._settings.function else "function"
        )
        raise RequestError(f"no {wanted} stands in two dumps of {self._pieces[0].source.name}")

    def _against_earlier(
        self, index: int, piece: Piece, inputs: Inputs, tolerance: Tolerance
    ) -> Iterator[Comparison]:
        driver = Driver(self._with_resources(TextDocument(piece, self._registry)), self._settings)
        if errors := driver.errors():
            if piece.mentions_tosa and not any(error.code in UNREADABLE for error in errors):
                blame_pass(self._pieces, [errors if p is piece else [] for p in self._pieces])
                yield Comparison(tuple(errors))
            self._skipped[index] = errors[0] if piece.mentions_tosa else None
            return
        for function in self._functions(driver.document.root):
            ours = _Version(index, driver, function)
            theirs = self._latest.setdefault(function.symbol, ours)
            if theirs is ours:
                continue
            verdict = compare(theirs.model, ours.model, inputs, tolerance, with_extremes=True)
            found = comparison(verdict, theirs.driver, driver)
            if verdict.finding and verdict.finding.code == Code.CANNOT_RUN:
                culprit = theirs if verdict.is_about_original else ours
                self._skipped[culprit.dump] = errors_in(found.diagnostics)[0]
                self._latest[function.symbol] = ours if culprit is theirs else theirs
                continue
            if verdict.outcome == "differs":
                found = dataclasses.replace(
                    found, diagnostics=(*with_note(found.diagnostics, self._blame(theirs, ours)),)
                )
            self._latest[function.symbol] = ours
            self._compared |= {theirs.dump, index}
            yield found

    @cached_property
    def _blobs(self) -> dict[str, str]:
        """The resources by name, which only the dumps of a whole module have."""
        whole = (piece for piece in reversed(self._pieces) if "{-#" in piece.text)
        readers = (TextDocument(piece, self._registry).reader for piece in whole)
        return {name: blob for reader in readers for name, blob in reader.blobs.items()}

    def _with_resources(self, document: TextDocument) -> TextDocument:
        reader = document.reader
        for name, use in reader.resource_uses:
            if name not in reader.blobs and (blob := self._blobs.get(name)):
                with suppress(ValueError):
                    check_blob_length(blob, use.count, use.type.element, reader.weights)
                    reader.blobs[name] = blob
        return document

    def _functions(self, root: Op) -> list[Op]:
        if (name := self._settings.function) is None:
            return entry_points(root)
        return [op for op in functions_in(root) if op.symbol == name.removeprefix("@")]

    def _blame(self, theirs: _Version, ours: _Version) -> Note:
        note = moment_of(self._pieces, ours.dump, "the values change")
        assert note
        if skipped := sum(theirs.dump < index < ours.dump for index in self._skipped):
            dumps = counted(skipped, "dump")
            return replace(
                note, message=f"{note.message}, or in the {dumps} before it that cannot run"
            )
        return note

    def _coverage(self) -> Iterator[str]:
        yield f"compared {len(self._compared)} of {counted(len(self._pieces), 'dump')}"
        if start := moment_of(self._pieces, min(self._compared), "the comparison starts"):
            yield start.message
        for index, cause in sorted(self._skipped.items())[:1]:
            note = moment_of(self._pieces, index, "the first dump that cannot run is")
            yield f"{note and note.message}: {concise(cause) if cause else 'it has no TOSA'}"
