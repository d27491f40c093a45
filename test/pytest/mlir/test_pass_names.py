"""The bindings cannot list their passes, so this tries each word in their library as a name."""

import re
from pathlib import Path

from torch_mlir import _mlir_libs, ir

from tosalint.mlir.upstream import passes


def is_pass(name, context):
    try:
        # Any op can be the anchor, so that a pass on one kind of op is found too.
        passes.pass_manager(f"any({name})", context)
    except ValueError as error:
        return "does not refer to a registered pass" not in str(error)
    return True


def names_in_the_library(context):
    (library,) = Path(_mlir_libs.__path__[0]).glob("*AggregateCAPI*")
    words = set(re.findall(rb"(?<![a-z0-9-])([a-z0-9-]{3,99})\0", library.read_bytes()))
    # The linker stores a string that ends another one only once.
    ends = {word[start:] for word in words for start in range(len(word) - 2)}
    return sorted(name for name in map(bytes.decode, ends) if is_pass(name, context))


def test_snapshot_of_the_pass_names(request):
    context = ir.Context()
    if request.config.getoption("--update-snapshots"):
        lines = "".join(f"{name}\n" for name in names_in_the_library(context))
        Path(passes.__file__).with_name("pass_names.txt").write_text(lines)
    names = passes.pass_names()
    assert {"cse", "canonicalize", "tosa-validate", "convert-torch-to-tosa"} < set(names)
    assert [name for name in names if not is_pass(name, context)] == []
