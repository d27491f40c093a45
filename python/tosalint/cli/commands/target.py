"""`tosalint target`."""

from argparse import Namespace

from tosalint.analysis.findings import Finding
from tosalint.cli.output import complain, print_json, say
from tosalint.cli.settings import settings_for
from tosalint.diagnostics.errors import errors_in
from tosalint.diagnostics.machine import Json, diagnostic_json
from tosalint.diagnostics.text import counted
from tosalint.driver.documents.document import Document
from tosalint.driver.opening import open_module
from tosalint.target.least import LeastTarget, least_target

_MOST_EXAMPLES = 3


def _as_json(document: Document, answer: LeastTarget) -> Json:
    def place(finding: Finding) -> Json:
        position = document.position(finding.op)
        return {"op": finding.op.name, "line": position.line, "column": position.column}

    return {
        "target": answer.target._asdict() if answer.target else None,
        "forced_by": [{"needs": part} | place(found) for part, found in answer.forced_by.items()],
        "obstacles": [
            {"cause": cause, "help": findings[0].help, "ops": [place(found) for found in findings]}
            for cause, findings in answer.obstacles.items()
        ],
    }


def _print(document: Document, answer: LeastTarget) -> None:
    def place(finding: Finding) -> str:
        return f"'{finding.op.name}' on line {document.position(finding.op).line}"

    if answer.target is None:
        say("no target accepts this model")
        for cause, findings in answer.obstacles.items():
            more = ", ..." if len(findings) > _MOST_EXAMPLES else ""
            say(f"  {cause}: {counted(len(findings), 'op')}")
            say(f"    {', '.join(map(place, findings[:_MOST_EXAMPLES]))}{more}")
            if findings[0].help:
                say(f"    help: {findings[0].help}")
        return
    for field, value in answer.target._asdict().items():
        say(f"{field + ':':<12}{value if isinstance(value, str) else ', '.join(value) or 'none'}")
    for part, finding in answer.forced_by.items():
        say(
            f"  {part} is needed by {place(finding)}"
            + (f"; {finding.help}" if finding.help else "")
        )
    say(f"--tosa-attach-target='{answer.target.options()}'")


def run(options: Namespace) -> int:
    with open_module(options.file, settings_for(options, options.file)) as (document, driver):
        errors = errors_in(driver.verify())
        answer = LeastTarget(None, {}, {}) if errors else least_target(driver.result)
        age = driver.age()
    if options.format == "json":
        print_json(
            _as_json(document, answer) | {"diagnostics": [*map(diagnostic_json, [*age, *errors])]}
        )
    elif errors:
        complain([*age, *errors])
    else:
        complain(age)
        _print(document, answer)
    return int(answer.target is None)
