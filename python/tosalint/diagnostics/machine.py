"""Diagnostics for programs: JSON, GitHub annotations and SARIF."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from tosalint.diagnostics.explain import explanation
from tosalint.diagnostics.record import Diagnostic, Note, position_of
from tosalint.diagnostics.text import printable

Json = dict[str, object]
FileReport = tuple[str, Sequence[Diagnostic]]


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
    physical: Json = {"artifactLocation": {"uri": uri}}
    if position.line:
        physical["region"] = {"startLine": position.line, "startColumn": position.column}
    return {"physicalLocation": physical}


def _sarif_result(diagnostic: Diagnostic) -> Json:
    placed = [note for note in diagnostic.notes if note.line]
    others = [note for note in diagnostic.notes if not note.line]
    return {
        "ruleId": diagnostic.code,
        "level": diagnostic.severity,
        "message": _sarif_text("\n".join(map(printable, _body(diagnostic, others)))),
        "locations": [_sarif_location(diagnostic)],
        "relatedLocations": [
            {"id": number, "message": _sarif_text(printable(note.message))} | _sarif_location(note)
            for number, note in enumerate(placed)
        ],
    }


def sarif(files: Sequence[FileReport], version: str) -> Json:
    found = [diagnostic for _, diagnostics in files for diagnostic in diagnostics]
    rules = [
        {
            "id": code,
            "shortDescription": {"text": explanation(code).summary},
            "help": {"text": explanation(code).text, "markdown": explanation(code).text},
        }
        for code in sorted({diagnostic.code for diagnostic in found})
    ]
    run = {
        "tool": {"driver": {"name": "tosalint", "version": version, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(diagnostic) for diagnostic in found],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}
