"""`tosalint check`."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from tosalint.cli.output import print_json, wants_colour
from tosalint.cli.settings import with_flags
from tosalint.diagnostics import text
from tosalint.diagnostics.codes import UNREADABLE, Code
from tosalint.diagnostics.errors import RequestError, refusal
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.progress import stage
from tosalint.driver.documents.files import BINARY_SUFFIXES, display_name
from tosalint.driver.opening import check_file
from tosalint.driver.settings.file import SettingsFinder
from tosalint.driver.settings.registries import registry_for
from tosalint.driver.settings.values import Settings
from tosalint.version import __version__

if TYPE_CHECKING:
    from argparse import Namespace

    from tosalint.diagnostics.record import Diagnostic
_SUFFIXES = (".mlir", *BINARY_SUFFIXES)


def _models_in(folder: str, finder: SettingsFinder) -> list[str]:
    """A folder that cannot be listed, or has no model, stands for itself and is reported."""
    found: list[str] = []
    failures: list[OSError] = []
    excluded: list[str] = []

    def is_wanted(path: str) -> bool:
        # A name such as `._model.mlir` is macOS's record about a file, not a model.
        if os.path.basename(path).startswith("."):
            return False
        if finder.above(path).excludes(path):
            excluded.append(path)
            return False
        return True

    for parent, folders, names in os.walk(folder, onerror=failures.append):
        folders[:] = [name for name in folders if is_wanted(os.path.join(parent, name))]
        paths = (os.path.join(parent, name) for name in names if name.lower().endswith(_SUFFIXES))
        # Opening a FIFO would wait for ever. A broken link is reported as unreadable.
        found += [p for p in filter(is_wanted, paths) if os.path.isfile(p) or not os.path.exists(p)]
    found += [failure.filename for failure in failures]
    return sorted(found) if found or excluded else [folder]


def _results(models: dict[str, Settings], jobs: int) -> Iterator[list[Diagnostic]]:
    files = [path for path in models if path != "-" and not os.path.isdir(path)]
    if len(files) > 1:
        from tosalint.cli.process.workers import check_files

        outcomes = (
            found
            for settings, alike in groupby(files, models.__getitem__)
            for found in check_files(list(alike), settings, jobs)
        )
    else:
        outcomes = (check_file(path, models[path]) for path in files)
    for path, settings in models.items():
        if path == "-":
            yield check_file(path, settings)
        elif os.path.isdir(path):
            message = f"found no {text.listed(list(_SUFFIXES), 'or')} file to read in this folder"
            yield [refusal(Code.UNREADABLE_FILE, message, Position(path)).diagnostic]
        else:
            yield next(outcomes)
    next(outcomes, None)  # lets the workers end


def _models(options: Namespace) -> dict[str, Settings]:
    """Each path with its settings. A mistake in any of those is raised before the work starts."""
    finder = SettingsFinder(options.config)
    groups = (
        _models_in(p, finder) if p != "-" and os.path.isdir(p) else [p] for p in options.paths
    )
    stored = {path: finder.above(path).settings for group in groups for path in group}
    final = {settings: with_flags(settings, options) for settings in set(stored.values())}
    for settings in final.values():
        registry_for(settings)
    return {path: final[settings] for path, settings in stored.items()}


def _print_as_found(form: str, diagnostics: list[Diagnostic]) -> None:
    from tosalint.diagnostics.record import by_cause, concise, full

    colour = wants_colour(sys.stdout)
    for diagnostic in by_cause(diagnostics) if form == "full" else diagnostics:
        if form == "full":
            print(full(diagnostic, colour), end="\n\n")
        elif form == "concise":
            print(concise(diagnostic, colour))
        elif form == "github":
            from tosalint.diagnostics.machine import github

            print(github(diagnostic))
    sys.stdout.flush()


def _summary(files: list[tuple[str, list[Diagnostic]]]) -> tuple[str, int]:
    unreadable = sum(any(d.code in UNREADABLE for d in found) for _, found in files)
    counts = Counter(d.severity for _, found in files for d in found if d.code not in UNREADABLE)
    parts = [text.counted(counts["error"], "error") if counts["error"] else "no errors"]
    parts += [text.counted(counts["warning"], "warning")] if counts["warning"] else []
    line = f"checked {text.counted(len(files) - unreadable, 'file')}: {', '.join(parts)}"
    if unreadable:
        failed = f"{text.counted(unreadable, 'file')} could not be read"
        return f"{line}; {failed}" if unreadable < len(files) or counts else failed, 2
    return line, int(counts["error"] > 0)


def run(options: Namespace) -> int:
    if options.jobs is not None and options.jobs < 1:
        raise RequestError(f"--jobs is {options.jobs}, but must be at least 1")
    models = _models(options)
    files: list[tuple[str, list[Diagnostic]]] = []
    results = _results(models, options.jobs or os.cpu_count() or 1)
    has_fatal_warning = False
    with stage(lambda: f"checked {len(files)} of {text.counted(len(models), 'file')}"):
        for (path, settings), diagnostics in zip(models.items(), results, strict=True):
            files.append((display_name(path), diagnostics))
            if diagnostics:
                has_fatal_warning |= settings.error_on_warning
                _print_as_found(options.format, diagnostics)
    if options.format in ("json", "sarif"):
        from tosalint.diagnostics.machine import files_json, left_out_of_sarif, sarif

        print_json(files_json(files) if options.format == "json" else sarif(files, __version__))
        if options.format == "sarif" and (notice := left_out_of_sarif(files)):
            print(f"tosalint: warning: {notice}", file=sys.stderr)
    line, status = _summary(files)
    sys.stdout.flush()
    print(line, file=sys.stderr)
    return status or int(has_fatal_warning)
