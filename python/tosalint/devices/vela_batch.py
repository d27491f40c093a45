"""A program that has Vela compile several files, as starting Vela takes longer than a small model.

Its arguments are a folder, the first and the last number, and Vela's flags. For `N.tosa` it writes
what Vela prints to `N.log`, and then Vela's objection, if any, to `N.done`.
"""

import os
import sys
from importlib import import_module
from pathlib import Path


def main(folder: str, first: str, last: str, *flags: str) -> None:
    vela = import_module("ethosu.vela.vela")
    for number in range(int(first), int(last) + 1):
        model = Path(folder, f"{number}.tosa")
        with model.with_suffix(".log").open("wb") as log:
            for descriptor in (1, 2):
                os.dup2(log.fileno(), descriptor)
        try:
            status = vela.main([str(model), *flags, f"--output-dir={folder}"])
            objection = f"it exits with {status}" if status else ""
        except RuntimeError as error:
            objection = str(error) or "it gives no reason"
        sys.stdout.flush()
        model.with_suffix(".done").write_bytes(objection.encode(errors="replace"))


if __name__ == "__main__":
    main(*sys.argv[1:])
