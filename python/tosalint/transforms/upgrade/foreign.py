"""Other dialects' ops that old exporters wrote, and that upstream spells in another way today."""

import re

from tosalint.graph.ops import Op
from tosalint.syntax.source import Edit

_STATIC_EXPANSION = re.compile(
    r"tensor\.expand_shape\s*%[^\s\[]+\s*\[[\s\d,\[\]]*\]"
    r"(?=\s*[:{].*\binto\s+tensor<((?:\d+x)+)[A-Za-z!])",
    re.DOTALL,
)


def respelling(op: Op, text: str) -> Edit | None:
    """Since LLVM 19 an expand_shape names its sizes."""
    if found := _STATIC_EXPANSION.match(text, op.offset, op.end):
        sizes = ", ".join(found[1].split("x")[:-1])
        return Edit(found.end(), found.end(), f" output_shape [{sizes}]")
    return None
