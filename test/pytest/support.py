"""Ways to run the commands and the other implementations."""

import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest
from torch_mlir import ir

from tosalint.cli import main
from tosalint.cli.opt import main as opt_main
from tosalint.diagnostics.explain import explanation
from tosalint.driver.documents.text import TextDocument
from tosalint.rules.core.registry import Registry
from tosalint.syntax.pieces import split
from tosalint.syntax.streaming import read_text

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent
SPLIT = "// -----\n"
GENERIC = "--mlir-print-op-generic"
UNVERIFIED = ("--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=0")
INFER = "--tosalint-infer-shapes=convert-function-boundaries=true"


needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def _in_process(run, arguments):
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="") for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err):
        status = run([str(argument) for argument in arguments])
    return Done(status, *(stream.detach().getvalue().decode() for stream in (out, err)))


def tosalint(*arguments):
    return _in_process(main.run, arguments)


def tosalint_opt(*arguments):
    return _in_process(opt_main.run, arguments)


def process(*command, text="", **options):
    """Run a program of this environment in a process of its own."""
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        [str(word) for word in command],
        input=text,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=600,
        env=environment | options.pop("env", {}),
        **options,
    )
    return Done(done.returncode, done.stdout, done.stderr)


def write(content, name="model.mlir"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def diagnostics(content, *flags):
    done = tosalint("check", write(content), "--format=json", *flags)
    return done.json["files"][0]["diagnostics"]


def summary(content, *flags):
    return [
        (found["code"], found["line"], found["column"]) for found in diagnostics(content, *flags)
    ]


def codes(content, *flags):
    return [found["code"] for found in diagnostics(content, *flags)]


def document(text):
    """One module, as the reader gives it."""
    (piece,) = split(read_text("model.mlir", [text.encode(errors="surrogateescape")]), "none")
    return TextDocument(piece, Registry())


def normal_form(text, locations=False):
    """The text as upstream prints it. Raises if upstream rejects it."""
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        return ir.Module.parse(text).operation.get_asm(enable_debug_info=locations)


def blocks(page, language):
    """The fenced examples in a page of the manual."""
    return re.findall(rf"(?s)```{language}\n(.*?) *```", (ROOT / page).read_text())


def examples_of(code):
    """The language and text of the one that fails, and of the one that passes."""
    return re.findall(r"(?s)```(\w+)\n(.*?)```", explanation(code).text)


def run_example(language, text):
    """MLIR is checked, unless a comment on its first line has another command."""
    if language == "sh":
        return process("bash", "-c", text)
    named = re.match(r"// (tosalint[^:\n]* FILE.*)", text)
    program, *words = shlex.split(named[1] if named else "tosalint check FILE")
    arguments = [write(text) if word == "FILE" else word for word in words]
    return (tosalint if program == "tosalint" else tosalint_opt)(*arguments)


def tensor(dims, element="f32"):
    return f"tensor<{'x'.join(['?' if dim is None else str(dim) for dim in dims] + [element])}>"


def pool(source, result, kernel=2, stride=2, types=("tensor<1x?x?x1xf32>",) * 2, pad=(0, 0, 0, 0)):
    return (
        f"{result} = tosa.max_pool2d {source} {{kernel = array<i64: {kernel}, {kernel}>, "
        f"pad = array<i64: {', '.join(map(str, pad))}>, stride = array<i64: {stride}, {stride}>}}"
        f" : ({types[0]}) -> {types[1]}"
    )


def function(arguments, *body, returns="", name="main"):
    """`returns` is `%value : type`."""
    result = f" -> {returns.partition(' : ')[2]}" if returns else ""
    lines = "".join(f"  {line}\n" for line in [*body, f"return {returns}".strip()])
    return f"func.func @{name}({arguments}){result} {{\n{lines}}}\n"


def const_shape(name, values):
    count = len(values)
    dense = f"dense<{list(values) or ''}> : tensor<{count}xindex>"
    return f"{name} = tosa.const_shape {{values = {dense}}} : () -> !tosa.shape<{count}>"


def pooled(size):
    """A module with a 2 by 2 pool on line 2, column 8: an error if the size is odd."""
    image = tensor([1, size, size, 1])
    return function(f"%x: {image}", pool("%x", "%y", types=(image, "tensor<*xf32>")))
