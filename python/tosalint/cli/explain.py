"""`tosalint explain`."""

from argparse import Namespace
from difflib import get_close_matches

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.explain import explanation
from tosalint.diagnostics.record import RequestError


def code_named(name: str) -> Code:
    try:
        return Code(name.strip("[] ").lower())
    except ValueError:
        close = get_close_matches(name, [code.value for code in Code], n=1)
        hint = f"did you mean '{close[0]}'?" if close else "`tosalint explain` lists them"
        raise RequestError(f"there is no code '{name}'; {hint}") from None


def run(options: Namespace) -> int:
    if options.code is None:
        for code in Code:
            print(f"{code:<20}{explanation(code).summary}")
    else:
        code = code_named(options.code)
        print(f"# {code}\n\n{explanation(code).text}", end="")
    return 0
