"""Runs Vela, Arm's compiler for the Ethos-U, in a process of its own."""

import re
import signal
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import listed
from tosalint.mlir.bundled import tosa_tool
from tosalint.mlir.programs import spell_status, status_of

MOST_SECONDS = 300.0
_BATCH = Path(__file__).with_name("vela_batch.py")
_DEFAULTS = ("--optimise=Size", "--memory-mode=Shared_Sram")
_MISSING = (
    "--device needs the packages ethos-u-vela and tosa-tools, which are tosalint's extra `ethos`: "
    "`pip install '.[ethos]'`"
)
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGXCPU", "SIGXFSZ")


class Answer(NamedTuple):
    objection: str | None = None
    """None if the device runs the model."""
    help: str | None = None
    sram: int | None = None
    """In bytes."""


def check_name(name: str) -> str:
    """Raises RequestError."""
    try:
        names = import_module("ethosu.vela.architecture_features").Accelerator.member_list()
    except ImportError:
        raise RequestError(_MISSING) from None
    if name.lower() not in names:
        raise RequestError(f"there is no device '{name}'; Vela knows {listed(names)}")
    if tosa_tool("tosa-opt") is None:
        raise RequestError(_MISSING)
    return name.lower()


def ask(models: Iterable[bytes | Answer], device: str, flags: Sequence[str]) -> list[Answer]:
    """About .tosa flatbuffers; an answer among them stands for itself. Raises RequestError."""
    with TemporaryDirectory(prefix="tosalint-") as name:
        folder, known, count = Path(name), list[Answer | None](), 0
        for model in models:
            known.append(model if isinstance(model, Answer) else None)
            if isinstance(model, bytes):
                (folder / f"{count}.tosa").write_bytes(model)
                count += 1
        answers, words = list[Answer](), [f"--accelerator-config={device}", *_DEFAULTS, *flags]
        while len(answers) < count:
            answers += _batch(folder, range(len(answers), count), words)
    given = iter(answers)
    return [answer or next(given) for answer in known]


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.exists() else ""


def _batch(folder: Path, numbers: range, words: Sequence[str]) -> list[Answer]:
    """It ends early at a model on which Vela crashes."""
    program = [sys.executable, "-P", _BATCH, folder, numbers[0], numbers[-1], *words]
    with (start := folder / "start.log").open("wb") as log:
        status = status_of([*map(str, program)], MOST_SECONDS, log, log)
    answers = []
    for number in numbers:
        printed, done = folder / f"{number}.log", folder / f"{number}.done"
        if done.exists():
            answers.append(_answer(_read(done), _read(printed)))
            continue
        if status is None:
            raise RequestError(f"Vela gave no answer within {MOST_SECONDS:g} s, and was stopped")
        last = (_read(printed) or _read(start)).strip().rpartition("\n")[2][:300]
        is_stopped = any(-status == getattr(signal, name, None) for name in _FROM_OUTSIDE)
        if status >= 0 or is_stopped or not printed.exists():
            raise RequestError(f"Vela {spell_status(status)}" + f": {last}" * (status >= 0))
        return [*answers, Answer(f"Vela crashes: it {spell_status(status)}")]
    return answers


def _answer(objection: str, printed: str) -> Answer:
    if objection:
        return Answer(f"Vela says: {' '.join(objection.split())}")
    if re.search(r"CPU operators = [1-9]", printed):
        return Answer("Vela leaves it to the CPU")
    if "NPU operators" not in printed:
        raise RequestError("Vela printed no summary, so its verdict is not known")
    used = re.search(r"Total SRAM used +([\d.]+) KiB", printed)
    return Answer(sram=round(float(used[1]) * 1024) if used else 0)
