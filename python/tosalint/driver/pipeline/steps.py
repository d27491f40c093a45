"""Pipelines that mix tosalint's passes with upstream's, which `PassManager.parse` cannot."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tosalint.diagnostics.codes import OF_REQUESTS, OF_TARGETS, WARNINGS, Code
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.record import Diagnostic
from tosalint.diagnostics.text import listed
from tosalint.driver.driver import Driver
from tosalint.driver.upgrading import upgrade
from tosalint.graph.types import Dims
from tosalint.mlir.bindings import Mlir
from tosalint.mlir.upstream.passes import pass_manager
from tosalint.target.check import target_findings
from tosalint.transforms.infer import infer

Action = Callable[[Driver], list[Diagnostic]]


class Step(NamedTuple):
    name: str
    work: Action | str
    """One of our passes, or a pipeline of upstream's."""


_NOT_LOOKED_FOR = OF_REQUESTS | WARNINGS | {Code.INVALID_IR}
"""The codes that `tosalint-verify` may leave to `tosalint check` or to a later step."""
_MOST_NESTING = 50
_PUNCTUATION = re.compile(r""""[^"]*"|'[^']*'|[(){},]""")


def parse_flag_value(name: str, value: str | None) -> bool:
    if (value or "true").lower() not in ("true", "1", "false", "0"):
        raise RequestError(f"'{name}' is '{value}', but must be true or false")
    return (value or "true").lower() in ("true", "1")


def _infer(options: dict[str, list[str]]) -> Action:
    name = "convert-function-boundaries"
    convert = name in options and parse_flag_value(name, options[name][-1])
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

    def run(driver: Driver) -> list[Diagnostic]:
        report = resize(driver, *request)
        for line in report.note_lines():  # a pipeline has no other place for them
            print(line, file=sys.stderr)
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
    make: Callable[[dict[str, list[str]]], Action]
    options: Sequence[str] = ()


PASSES = {
    "tosalint-infer-shapes": _Pass(_infer, ["convert-function-boundaries"]),
    "tosalint-verify": _Pass(lambda _: _verify),
    "tosalint-specialize": _Pass(_specialize, ["input-shape", "function"]),
    "tosalint-resize": _Pass(_resize, ["input-shape", "function", "padding", "pooling", "assume"]),
    "tosalint-fix-strides": _Pass(_fix_strides, ["padding"]),
    "tosalint-upgrade": _Pass(lambda _: upgrade),
}


def our_pass(name: str, text: str) -> Step:
    if name not in PASSES:
        raise RequestError(f"unknown pass '{name}'; tosalint has {listed(list(PASSES))}")
    options: dict[str, list[str]] = {}
    for word in text.split():
        key, _, value = word.partition("=")
        if key not in PASSES[name].options:
            known = listed(list(PASSES[name].options)) or "none"
            raise RequestError(f"'{name}' has no option '{key}'; it takes {known}")
        options.setdefault(key, []).append(value.strip("\"'{}"))
    return Step(name, PASSES[name].make(options))


def upstream_pass(name: str, options: str, context: Mlir) -> Step | None:
    """A pass that is given as a flag, nested as it needs; None if unknown."""
    for pattern in ("{}", "func.func({})"):
        try:
            pass_manager(pattern.format(name), context)
        except ValueError:
            continue
        return Step(name, _checked(pattern.format(f"{name}{{{options}}}"), context))
    return None


def _checked(pipeline: str, context: Mlir) -> str:
    try:
        pass_manager(pipeline, context)
    except ValueError as error:
        raise RequestError(f"cannot run '{pipeline}': {error}") from None
    return pipeline


def parse_pipeline(text: str, context: Mlir) -> list[Step]:
    text = text.strip()
    outer = re.match(r"(?:builtin\.module|any)\s*\(", text)
    if outer and _closing(text, outer.end() - 1) == len(text) - 1:
        return list(_steps(text, outer.end(), len(text) - 1, [], context))
    return list(_steps(text, 0, len(text), [], context))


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


def _steps(text: str, first: int, stop: int, anchors: list[str], context: Mlir) -> Iterator[Step]:
    for start, end in _items(text, first, stop):
        found = re.compile(r"([\w.-]+)\s*([({]?)").match(text, start, end)
        last = found and (_closing(text, found.end() - 1) if found[2] else found.end(1) - 1)
        if not found or last != end - 1 or len(anchors) > _MOST_NESTING:
            where = f"at character {start + 1}, '{text[start:end][:40]}'"
            raise RequestError(
                f"cannot parse the pass pipeline {where}: check its brackets and commas"
            )
        if found[2] == "(":
            yield from _steps(text, found.end(), end - 1, [*anchors, found[1]], context)
        elif found[1].startswith("tosalint"):
            # Sizes flow through calls, so our passes see the whole module wherever they stand.
            yield our_pass(found[1], text[found.end() : end - 1] if found[2] else "")
        else:
            opened = "".join(f"{anchor}(" for anchor in anchors)
            yield Step(found[1], _checked(opened + text[start:end] + ")" * len(anchors), context))
