"""Pipelines that mix tosalint's passes with upstream's, which `PassManager.parse` cannot."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from tosalint.diagnostics.codes import OF_REQUESTS, OF_TARGETS, WARNINGS, Code
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.record import Diagnostic
from tosalint.diagnostics.text import listed, suggestion
from tosalint.driver.driver import Driver
from tosalint.driver.pipeline.module_pass import ModulePass
from tosalint.driver.pipeline.options import parse_flag_value, parse_options
from tosalint.driver.upgrading import upgrade
from tosalint.graph.types import Dims
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.upstream.passes import pass_manager, pass_names
from tosalint.target.check import target_findings
from tosalint.transforms.infer import infer

Action = Callable[[Driver], list[Diagnostic]]


class UserWork(NamedTuple):
    function: Callable[[Mlir], object]
    """Changes a live module."""


class Step(NamedTuple):
    name: str
    work: Action | UserWork | str
    """One of our passes, a plugin's, or a pipeline of upstream's."""


_NOT_LOOKED_FOR = OF_REQUESTS | WARNINGS | {Code.INVALID_IR}
"""The codes that `tosalint-verify` may leave to `tosalint check` or to a later step."""
_MOST_NESTING = 50
_PUNCTUATION = re.compile(r""""[^"]*"|'[^']*'|[(){},]""")


def _infer(options: dict[str, list[str]]) -> Action:
    convert = _flag(options, "convert-function-boundaries")
    return lambda driver: infer(driver, convert)


def _request(options: dict[str, list[str]]) -> tuple[dict[int, Dims], str | None]:
    from tosalint.analysis.entry import parse_input_shapes

    lists = options.get("input-shape", [])
    shapes = parse_input_shapes([item for text in lists for item in re.split(r",(?=\w+=)", text)])
    return shapes, [None, *options.get("function", [])][-1]


def _specialize(options: dict[str, list[str]]) -> Action:
    from tosalint.transforms.specialize import specialize

    shapes, function = _request(options)
    return lambda driver: specialize(driver, shapes, function)


def _resize(options: dict[str, list[str]]) -> Action:
    from tosalint.transforms.resize.readings import Choices
    from tosalint.transforms.resize.steps import resize

    lists = (",".join(options.get(name, ())) for name in ("padding", "pooling", "assume"))
    request = *_request(options), Choices.parse(*lists)
    verify = _flag(options, "verify", True)

    def run(driver: Driver) -> list[Diagnostic]:
        report = resize(driver, *request, verify=verify)
        for line in report.note_lines():  # a pipeline has no other place for them
            print(line, file=sys.stderr)
        return list(report.diagnostics)

    return run


def _flag(options: dict[str, list[str]], name: str, default: bool = False) -> bool:
    return parse_flag_value(name, options[name][-1]) if name in options else default


def _simplify(options: dict[str, list[str]]) -> Action:
    from tosalint.diagnostics.record import note_line
    from tosalint.transforms.self_check.request import SelfCheck
    from tosalint.transforms.simplify.steps import simplify

    request = _flag(options, "exact"), SelfCheck(_flag(options, "verify", True))

    def run(driver: Driver) -> list[Diagnostic]:
        report = simplify(driver, *request)
        for note in report.notes:
            print(note_line(note), file=sys.stderr)
        return list(report.diagnostics)

    return run


def _fix_strides(options: dict[str, list[str]]) -> Action:
    from tosalint.transforms.strides import check_padding, repair_strides

    padding = check_padding([None, *options.get("padding", [])][-1])

    def run(driver: Driver) -> list[Diagnostic]:
        questions = repair_strides(driver, padding).questions
        return driver.document.diagnostics(questions) or driver.errors()

    return run


def _verify(driver: Driver) -> list[Diagnostic]:
    target = driver.settings.target
    misfits = target_findings(driver.result, target, driver.is_waived) if target else ()
    found = [*driver.verify(), *driver.shown(misfits)]
    return [*found, *driver.unused_waivers(_NOT_LOOKED_FOR | (set() if target else OF_TARGETS))]


class _Pass(NamedTuple):
    summary: str
    make: Callable[[dict[str, list[str]]], Action | UserWork]
    options: Mapping[str, str] = {}
    """For each, what the list of passes shows as its value."""


_SHAPES = {"input-shape": "ARG=SHAPE", "function": "NAME"}
_OURS = {
    "tosalint-infer-shapes": _Pass(
        "Refine result types.", _infer, {"convert-function-boundaries": "false"}
    ),
    "tosalint-verify": _Pass("Report every error, also against the target.", lambda _: _verify),
    "tosalint-specialize": _Pass("Make a function static for these shapes.", _specialize, _SHAPES),
    "tosalint-resize": _Pass(
        "Move a static function to other shapes.",
        _resize,
        _SHAPES | dict.fromkeys(("padding", "pooling", "assume"), "LIST") | {"verify": "true"},
    ),
    "tosalint-simplify": _Pass(
        "Compute the same values with fewer ops.", _simplify, {"exact": "false", "verify": "true"}
    ),
    "tosalint-fix-strides": _Pass(
        "Repair windows whose stride leaves a remainder.", _fix_strides, {"padding": "same|fixed"}
    ),
    "tosalint-upgrade": _Pass("Rewrite ops from before TOSA 1.0.", lambda _: upgrade),
}


def _user_pass(found: ModulePass) -> _Pass:
    if found.name in pass_names():
        raise RequestError(f"a plugin's pass is named '{found.name}', as one of upstream's is")
    return _Pass(
        found.summary, lambda options: UserWork(found.with_options(options)), found.defaults()
    )


class Passes:
    """All that a pipeline can name. Of two plugins' passes with one name, the later holds."""

    def __init__(self, context: Mlir, plugged: Iterable[ModulePass]) -> None:
        self._context = context
        self._known = _OURS | {found.name: _user_pass(found) for found in plugged}

    def names(self) -> list[str]:
        return [*self._known, *pass_names()]

    def has(self, name: str) -> bool:
        return name in self._known or self._nesting(name) is not None

    def listing(self) -> Iterator[str]:
        yield "Passes of tosalint and its plugins:"
        for name, (summary, _, options) in self._known.items():
            yield f"  --{name:30} {summary}".rstrip()
            yield from (f"      {option}={value}" for option, value in options.items())
        yield "Passes and pipelines of upstream MLIR and torch-mlir:"
        yield from (f"  --{name}" for name in pass_names())

    def flag(self, name: str, options: str) -> Step | None:
        """A pass that is given as a flag, nested as it needs; None if unknown."""
        if name in self._known:
            return self._step(name, options)
        if (pattern := self._nesting(name)) is None:
            return None
        return Step(name, _checked(pattern.format(f"{name}{{{options}}}"), self._context))

    def pipeline(self, text: str) -> list[Step]:
        text = text.strip()
        outer = re.match(r"(?:builtin\.module|any)\s*\(", text)
        if outer and _closing(text, outer.end() - 1) == len(text) - 1:
            return list(self._steps(text, outer.end(), len(text) - 1, []))
        return list(self._steps(text, 0, len(text), []))

    def _step(self, name: str, text: str) -> Step:
        found = self._known[name]
        return Step(name, found.make(parse_options(name, text, found.options)))

    def _nesting(self, name: str) -> str | None:
        for pattern in ("{}", "func.func({})") if name else ():
            with suppress(ValueError):
                pass_manager(pattern.format(name), self._context)
                return pattern
        return None

    def _steps(self, text: str, first: int, stop: int, anchors: list[str]) -> Iterator[Step]:
        for start, end in _items(text, first, stop):
            found = re.compile(r"([\w.-]+)\s*([({]?)").match(text, start, end)
            last = found and (_closing(text, found.end() - 1) if found[2] else found.end(1) - 1)
            if not found or last != end - 1 or len(anchors) > _MOST_NESTING:
                where = f"at character {start + 1}, '{text[start:end][:40]}'"
                raise RequestError(
                    f"cannot parse the pass pipeline {where}: check its brackets and commas"
                )
            name = found[1]
            if found[2] == "(":
                yield from self._steps(text, found.end(), end - 1, [*anchors, name])
            elif name in self._known:
                # Sizes flow through calls, so these see the whole module wherever they stand.
                yield self._step(name, text[found.end() : end - 1] if found[2] else "")
            elif name.startswith("tosalint"):
                raise RequestError(f"unknown pass '{name}'; tosalint has {listed(list(_OURS))}")
            else:
                opened = "".join(f"{anchor}(" for anchor in anchors)
                nested = opened + text[start:end] + ")" * len(anchors)
                hint = None if name in self.names() else suggestion(name, self.names(), 0.8)
                yield Step(name, _checked(nested, self._context, hint))


def leading(steps: Sequence[Step]) -> int:
    """How many of our passes come first. They may mend a module before the rules are checked."""
    return next((n for n, step in enumerate(steps) if not callable(step.work)), len(steps))


def _checked(pipeline: str, context: Mlir, hint: str | None = None) -> str:
    try:
        pass_manager(pipeline, context)
    except ValueError as error:
        raise RequestError(
            f"cannot run '{pipeline}': {error}{f'; {hint}' if hint else ''}"
        ) from None
    return pipeline


def _depths(text: str, start: int, end: int) -> Iterator[tuple[re.Match[str], int]]:
    depth = 0
    for token in _PUNCTUATION.finditer(text, start, end):
        depth += (token[0] in "({") - (token[0] in ")}")
        yield token, depth


def _closing(text: str, opening: int) -> int | None:
    return next((at.start() for at, depth in _depths(text, opening, len(text)) if not depth), None)


def _items(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    commas = [at.start() for at, depth in _depths(text, start, end) if at[0] == "," and not depth]
    for before, after in pairwise([start - 1, *commas, end]):
        if item := text[before + 1 : after].lstrip():
            yield after - len(item), after - len(item) + len(item.rstrip())
