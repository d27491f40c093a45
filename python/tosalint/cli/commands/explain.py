"""`tosalint explain`."""

from argparse import Namespace

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.explain import explanation
from tosalint.driver.settings.values import code_named


def run(options: Namespace) -> int:
    if options.code is None:
        for code in Code:
            print(f"{code:<20}{explanation(code).summary}")
    else:
        code = code_named(options.code)
        print(f"# {code}\n\n{explanation(code).text}", end="")
    return 0
