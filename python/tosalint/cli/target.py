"""`tosalint target`."""

from argparse import Namespace

from tosalint.analysis.findings import Finding
from tosalint.cli.inputs import open_module
from tosalint.cli.output import complain, print_json, say
from tosalint.diagnostics.machine import Json, diagnostic_json
from tosalint.diagnostics.text import counted
from tosalint.mlir.targets import LeastTarget, least_target
from tosalint.mlir.unit import Unit

_MOST_EXAMPLES = 3


def _by_cause(answer: LeastTarget) -> dict[str, list[Finding]]:
    groups: dict[str, dict[object, Finding]] = {}
    for finding, cause in answer.obstacles:
        groups.setdefault(cause, {}).setdefault(finding.op, finding)
    return {cause: list(findings.values()) for cause, findings in groups.items()}


def _as_json(unit: Unit, answer: LeastTarget) -> Json:
    def place(finding: Finding) -> Json:
        position = unit.position(finding.op)
        return {"op": finding.op.name, "line": position.line, "column": position.column}

    return {
        "target": answer.target._asdict() if answer.target else None,
        "forced_by": [{"needs": part} | place(found) for part, found in answer.forced_by.items()],
        "obstacles": [
            {"cause": cause, "help": findings[0].help, "ops": [place(found) for found in findings]}
            for cause, findings in _by_cause(answer).items()
        ],
    }


def _print(unit: Unit, answer: LeastTarget) -> None:
    def place(finding: Finding) -> str:
        return f"'{finding.op.name}' on line {unit.position(finding.op).line}"

    if answer.target is None:
        say("no target accepts this model")
        for cause, findings in _by_cause(answer).items():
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
    unit = open_module(options.file)
    errors = [found for found in unit.verify() if found.severity == "error"]
    answer = LeastTarget(None, {}, []) if errors else least_target(unit)
    if options.format == "json":
        print_json(_as_json(unit, answer) | {"diagnostics": [*map(diagnostic_json, errors)]})
    elif errors:
        complain(errors)
    else:
        _print(unit, answer)
    return int(answer.target is None)
