"""`tosalint check`."""

import os
import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator

from tosalint import __version__
from tosalint.cli.output import print_json, wants_colour
from tosalint.cli.settings import settings_for
from tosalint.diagnostics import text
from tosalint.diagnostics.codes import UNREADABLE, Code
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic, RequestError, by_cause, concise, full
from tosalint.driver.files import BINARY_SUFFIXES, display_name
from tosalint.driver.opening import check_file
from tosalint.driver.settings import Settings

_SUFFIXES = (".mlir", *BINARY_SUFFIXES)
_QUIET_SECONDS = 0.5


def _models_in(folder: str) -> list[str]:
    """A folder that cannot be listed stands for itself, so that it is reported as unreadable."""
    found: list[str] = []
    failures: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=failures.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        # A name such as `._model.mlir` is macOS's record about a file, not a model.
        wanted = (n for n in names if n.lower().endswith(_SUFFIXES) and not n.startswith("."))
        # Opening a FIFO would wait for ever. A broken link is reported as unreadable.
        paths = (os.path.join(parent, name) for name in wanted)
        found += [path for path in paths if os.path.isfile(path) or not os.path.exists(path)]
    return sorted(found + [failure.filename for failure in failures])


def _results(paths: list[str], settings: Settings, jobs: int) -> Iterator[list[Diagnostic]]:
    files = [path for path in paths if path != "-" and not os.path.isdir(path)]
    if len(files) > 1:
        from tosalint.cli.workers import check_files

        outcomes = check_files(files, settings, jobs)
    else:
        outcomes = (check_file(path, settings) for path in files)
    for path in paths:
        if path == "-":
            yield check_file(path, settings)
        elif os.path.isdir(path):
            message = f"found no {text.listed(list(_SUFFIXES), 'or')} file to read in this folder"
            yield [Diagnostic(message, Position(path), Code.UNREADABLE_FILE)]
        else:
            yield next(outcomes)
    next(outcomes, None)  # lets the workers end


class _Progress:
    def __init__(self, total: int) -> None:
        self._total, self._shown = total, False
        self._from = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else None

    def show(self, done: int) -> None:
        if self._from is not None and time.monotonic() >= self._from and done < self._total:
            print(f"\rchecked {done} of {self._total} files", end="", file=sys.stderr, flush=True)
            self._shown = True

    def clear(self) -> None:
        if self._shown:
            print(f"\r{'':40}\r", end="", file=sys.stderr, flush=True)
            self._shown = False


def _print_as_found(form: str, diagnostics: list[Diagnostic]) -> None:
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
    settings = settings_for(options, ".")
    groups = [
        (_models_in(p) if p != "-" and os.path.isdir(p) else []) or [p] for p in options.paths
    ]
    paths = list(dict.fromkeys(path for group in groups for path in group))
    files, progress = [], _Progress(len(paths))
    results = _results(paths, settings, options.jobs or os.cpu_count() or 1)
    for path, diagnostics in zip(paths, results, strict=True):
        files.append((display_name(path), diagnostics))
        if diagnostics:
            progress.clear()
            _print_as_found(options.format, diagnostics)
        progress.show(len(files))
    progress.clear()
    if options.format in ("json", "sarif"):
        from tosalint.diagnostics.machine import files_json, sarif

        print_json(files_json(files) if options.format == "json" else sarif(files, __version__))
    line, status = _summary(files)
    sys.stdout.flush()
    print(line, file=sys.stderr)
    return status or int(options.error_on_warning and any(found for _, found in files))
