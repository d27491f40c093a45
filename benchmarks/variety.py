"""How much a model's text repeats itself. `python -m benchmarks.variety FILE...` takes yours."""

import re
import sys
from pathlib import Path

from .floats import export
from .measure import print_table

_REAL = {"lines": 0.293, "types": 0.10, "attribute dictionaries": 0.011}
"""Of the eleven exports that docs/performance.md describes, taken together."""


def variety(text):
    """How many distinct ones there are for each op. Names and locations make no difference."""
    ops = re.findall(r'= ("?tosa\..*?)(?: loc\(.*\))?$', re.sub(r"%[\w#]+", "%", text), re.M)
    types = re.findall(r"tensor<[^>]*>+|!tosa\.shape<\d+>", "\n".join(ops))
    dictionaries = re.findall(r"\{.*\}", "\n".join(op for op in ops if "tosa.const" not in op))
    found = zip(_REAL, (ops, types, dictionaries), strict=True)
    return {name: len(set(texts)) / len(ops) for name, texts in found}


def _print(models):
    lines = [
        [("distinct, for each 100 ops", name), *((k, f"{100 * v:.1f}") for k, v in shares.items())]
        for name, shares in models.items()
    ]
    print_table("Variety", lines)


def hold_to_real_exports(ops):
    """Stops the benchmarks if their graphs repeat more than real exports do."""
    models = {
        f"{kind} export of {count:,} ops": variety(export(count, dynamic=kind == "dynamic"))
        for kind in ("static", "dynamic")
        for count in (ops, 10 * ops)
    }
    _print({"eleven real exports": _REAL, **models})
    if any(shares[name] < least for shares in models.values() for name, least in _REAL.items()):
        sys.exit("a generated export repeats more than real exports do")


if __name__ == "__main__":
    _print({"these files": variety("\n".join(Path(name).read_text() for name in sys.argv[1:]))})
