"""`tosalint`. Each subcommand is carried out by the module of its name."""

from __future__ import annotations

import sys
from importlib import import_module
from types import SimpleNamespace
from typing import Any, NoReturn

from tosalint.cli.output import complain, say
from tosalint.cli.process.launch import launch
from tosalint.diagnostics.codes import UNREADABLE
from tosalint.diagnostics.errors import DiagnosticError, RequestError


def _options(arguments: list[str]) -> Any:
    command, paths = arguments[:1], arguments[1:]
    # Hooks give only paths, and argparse would be a tenth of such a run on a small model.
    if command == ["check"] and paths and not any(path.startswith("-") for path in paths):
        return SimpleNamespace(command="check", paths=paths, format="full", config=None, jobs=None)
    from tosalint.cli.arguments import parse_arguments

    return parse_arguments(arguments)


def run(arguments: list[str]) -> int:
    options = _options(arguments)
    if vars(options).keys() & {"seed", "verify"}:
        from tosalint.cli.process.threads import use_one_thread

        use_one_thread()
    try:
        return int(import_module(f"tosalint.cli.commands.{options.command}").run(options))
    except DiagnosticError as error:
        complain(error.diagnostics)
        return 2 if error.diagnostic.code in UNREADABLE else 1
    except RequestError as error:
        say(f"tosalint {options.command}: error: {error}", sys.stderr)
        return 2


def main() -> NoReturn:
    launch("tosalint", run, failure=2, is_light=sys.argv[1:2] == ["check"])
