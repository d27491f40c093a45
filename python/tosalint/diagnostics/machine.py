"""Diagnostics for programs: JSON, GitHub annotations and SARIF."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from tosalint.diagnostics.codes import WARNINGS, Code
from tosalint.diagnostics.explain import explanation
from tosalint.diagnostics.record import Diagnostic, Note, position_of
from tosalint.diagnostics.text import printable

Json = dict[str, object]
FileReport = tuple[str, Sequence[Diagnostic]]
_MOST_DESCRIPTION, _MOST_RESULTS = 1024, 25_000
"""GitHub's limits. It refuses a file with more results."""


def note_json(note: Note) -> Json:
    return {"message": note.message, "line": note.line, "column": note.column}


def diagnostic_json(diagnostic: Diagnostic) -> Json:
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "line": diagnostic.line,
        "column": diagnostic.column,
        "details": diagnostic.details,
        "notes": [note_json(note) for note in diagnostic.notes],
        "help": diagnostic.help,
    }


def files_json(files: Sequence[FileReport]) -> Json:
    return {
        "files": [
            {"path": path, "diagnostics": [diagnostic_json(found) for found in diagnostics]}
            for path, diagnostics in files
        ]
    }


def _body(diagnostic: Diagnostic, notes: Sequence[Note]) -> list[str]:
    lines = [diagnostic.message, *diagnostic.details]
    for note in notes:
        lines.append(f"note: {note.message}" + (f" (line {note.line})" if note.line else ""))
    return [*lines, f"help: {diagnostic.help}"] if diagnostic.help else lines


def github(diagnostic: Diagnostic) -> str:
    """One workflow command."""

    def escaped(text: str, special: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in special else c for c in printable(text))

    fields = {
        "file": diagnostic.path,
        "line": diagnostic.line,
        "col": diagnostic.column,
        "title": diagnostic.code,
    }
    head = ",".join(f"{key}={escaped(str(v), '%:,')}" for key, v in fields.items() if v is not None)
    body = "%0A".join(escaped(line, "%") for line in _body(diagnostic, diagnostic.notes))
    return f"::{diagnostic.severity} {head}::{body}"


def _sarif_text(text: str) -> Json:
    # In a SARIF message, brackets make links and braces make placeholders.
    for special, escape in (("[", r"\["), ("]", r"\]"), ("{", "{{"), ("}", "}}")):
        text = text.replace(special, escape)
    return {"text": text}


def _sarif_location(located: Diagnostic | Note) -> Json:
    position = position_of(located)
    path = Path(position.path or "")
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    # GitHub needs a region, so what is about a whole file stands at its start.
    line, column = position.line or 1, position.column or 1
    end = column + (position.excerpt.length if position.excerpt else 1)
    region = {"startLine": line, "startColumn": column, "endLine": line, "endColumn": end}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _fingerprints(diagnostics: Sequence[Diagnostic]) -> Iterator[str]:
    """They stay the same when lines move, or an exporter numbers its values anew."""
    seen = Counter[str]()
    for found in diagnostics:
        words = re.sub(r"%[\w$.#-]+|\bline \d+", "", f"{found.code} {found.message}")
        digest = sha256(words.encode(errors="backslashreplace")).hexdigest()[:16]
        seen[digest] += 1
        yield f"{digest}:{seen[digest]}"


def _sarif_rule(code: Code) -> Json:
    summary, text = explanation(code)
    prose = " ".join(re.split(r"(?m)^(?:.*:\n\n)?```", text)[0].split())
    return {
        "id": code,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": prose[:_MOST_DESCRIPTION]},
        "help": {"text": text, "markdown": text},
        "defaultConfiguration": {"level": "warning" if code in WARNINGS else "error"},
    }


def _sarif_result(diagnostic: Diagnostic, fingerprint: str) -> Json:
    placed = [note for note in diagnostic.notes if note.line]
    others = [note for note in diagnostic.notes if not note.line]
    return {
        "ruleId": diagnostic.code,
        "level": diagnostic.severity,
        "message": _sarif_text("\n".join(map(printable, _body(diagnostic, others)))),
        "locations": [_sarif_location(diagnostic)],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "relatedLocations": [
            {"id": number, "message": _sarif_text(printable(note.message))} | _sarif_location(note)
            for number, note in enumerate(placed)
        ],
    }


def left_out_of_sarif(files: Sequence[FileReport]) -> str | None:
    if (count := sum(len(found) for _, found in files)) <= _MOST_RESULTS:
        return None
    reason = f"GitHub takes at most {_MOST_RESULTS:,}; errors come first, and --format=json has all"
    return f"{count - _MOST_RESULTS:,} of {count:,} results are left out, because {reason}"


def sarif(files: Sequence[FileReport], version: str) -> Json:
    codes = {diagnostic.code for _, diagnostics in files for diagnostic in diagnostics}
    rules = [_sarif_rule(code) for code in sorted(codes)]
    results = [pair for _, found in files for pair in zip(found, _fingerprints(found), strict=True)]
    run: Json = {
        "tool": {"driver": {"name": "tosalint", "version": version, "rules": rules}},
        "columnKind": "unicodeCodePoints",
    }
    if notice := left_out_of_sarif(files):
        results.sort(key=lambda result: result[0].severity != "error")
        said = [{"level": "warning", "message": _sarif_text(notice)}]
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": said}]
    run["results"] = [_sarif_result(*result) for result in results[:_MOST_RESULTS]]
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}
