"""Measures each row at two sizes, in turn with its peer, and prints Markdown tables."""

import argparse
import shutil
import sys

from . import growth, jobs, variety
from .measure import RowError, cells, print_table

TABLES = {**jobs.TABLES, "Growth": growth.ROWS}


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", help="only rows with one of these in table or name")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the work of each row")
    options = parser.parse_args()
    if not shutil.which("time"):
        sys.exit("GNU time is not installed")
    if not options.words:
        variety.hold_to_real_exports(jobs.OPS)
    failures = []
    for title, rows in TABLES.items():
        lines = []
        for row in rows:
            name = f"{title}: {row.name(row.amount)}"
            if any(word in name for word in options.words or [""]):
                print(name, file=sys.stderr)
                try:
                    lines.append(cells(row, max(1, round(row.amount * options.scale))))
                except RowError as error:
                    failures.append(f"{name}: {error}")
        print_table(title, lines)
    sys.exit("\n".join(failures) or 0)


main()
