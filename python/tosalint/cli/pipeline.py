"""Pipelines that mix tosalint's passes with upstream's, which `PassManager.parse` cannot."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import Diagnostic, Report, RequestError
from tosalint.diagnostics.text import listed
from tosalint.mlir.bindings import Mlir, ir_of
from tosalint.mlir.unit import Unit
from tosalint.mlir.upstream import pass_manager, run_passes
from tosalint.source.scanning import Span, closing, items

Action = Callable[[Unit], list[Diagnostic]]
Step = Action | str
"""One of our passes, or a pipeline of upstream's."""

_MOST_NESTING = 50


def parse_flag_value(name: str, value: str | None) -> bool:
    if (value or "true").lower() not in ("true", "1", "false", "0"):
        raise RequestError(f"'{name}' is '{value}', but must be true or false")
    return (value or "true").lower() in ("true", "1")


def _infer(options: dict[str, list[str]]) -> Action:
    name = "convert-function-boundaries"
    convert = name in options and parse_flag_value(name, options[name][-1])
    return lambda unit: unit.infer(convert)


def _specialize(options: dict[str, list[str]]) -> Action:
    from tosalint.analysis.input_shapes import parse_input_shapes
    from tosalint.mlir.specialize import specialize

    lists = options.get("input-shape", [])
    shapes = parse_input_shapes([item for text in lists for item in re.split(r",(?=\w+=)", text)])
    return lambda unit: specialize(unit, shapes, [None, *options.get("function", [])][-1])


def _fix_strides(unit: Unit) -> list[Diagnostic]:
    from tosalint.mlir.repair import repair_strides

    repair_strides(unit)
    return unit.rule_errors()


class _Pass(NamedTuple):
    make: Callable[[dict[str, list[str]]], Action]
    options: Sequence[str] = ()


PASSES = {
    "tosalint-infer-shapes": _Pass(_infer, ["convert-function-boundaries"]),
    "tosalint-verify": _Pass(lambda _: lambda unit: unit.verify()),
    "tosalint-specialize": _Pass(_specialize, ["input-shape", "function"]),
    "tosalint-fix-strides": _Pass(lambda _: _fix_strides),
}


def our_pass(name: str, text: str) -> Action:
    if name not in PASSES:
        raise RequestError(f"unknown pass '{name}'; tosalint has {listed(list(PASSES))}")
    options: dict[str, list[str]] = {}
    for word in text.split():
        key, _, value = word.partition("=")
        if key not in PASSES[name].options:
            known = listed(list(PASSES[name].options)) or "none"
            raise RequestError(f"'{name}' has no option '{key}'; it takes {known}")
        options.setdefault(key, []).append(value.strip("\"'{}"))
    return PASSES[name].make(options)


def upstream_pass(name: str, options: str, context: Mlir) -> str | None:
    """The pipeline for a pass that is given as a flag, nested as it needs; None if unknown."""
    for pattern in ("{}", "func.func({})"):
        try:
            pass_manager(ir_of(context), pattern.format(name), context)
        except ValueError:
            continue
        return _checked(pattern.format(f"{name}{{{options}}}"), context)
    return None


def _checked(pipeline: str, context: Mlir) -> str:
    try:
        pass_manager(ir_of(context), pipeline, context)
    except ValueError as error:
        raise RequestError(f"cannot run '{pipeline}': {error}") from None
    return pipeline


def parse_pipeline(text: str, context: Mlir) -> list[Step]:
    text = text.strip()
    outer = re.match(r"(?:builtin\.module|any)\s*\(", text)
    whole = outer and closing(text, outer.end() - 1, len(text)) == len(text) - 1
    inside = Span(outer.end(), len(text) - 1) if outer and whole else Span(0, len(text))
    return list(_steps(text, inside, [], context))


def _steps(text: str, span: Span, anchors: list[str], context: Mlir) -> Iterator[Step]:
    for start, end in items(text, span):
        found = re.compile(r"([\w.-]+)\s*([({]?)").match(text, start, end)
        last = found and (closing(text, found.end() - 1, end) if found[2] else found.end(1) - 1)
        if not found or last != end - 1 or len(anchors) > _MOST_NESTING:
            where = f"at character {start + 1}, '{text[start:end][:40]}'"
            raise RequestError(
                f"cannot parse the pass pipeline {where}: check its brackets and commas"
            )
        name, inside = found[1], Span(found.end(), end - 1)
        if found[2] == "(":
            yield from _steps(text, inside, [*anchors, name], context)
        elif name.startswith("tosalint"):
            # Sizes flow through calls, so our passes see the whole module wherever they stand.
            yield our_pass(name, text[slice(*inside)] if found[2] else "")
        else:
            opened = "".join(f"{anchor}(" for anchor in anchors)
            yield _checked(opened + text[start:end] + ")" * len(anchors), context)


def run_pipeline(unit: Unit, steps: Sequence[Step]) -> Report:
    """Afterwards, if the report has no error, the module is safe to print."""
    found: dict[Diagnostic, None] = {}
    verified_by_upstream = False

    def passes(diagnostics: list[Diagnostic]) -> bool:
        found.update(dict.fromkeys(diagnostics))
        return Report(tuple(diagnostics)).ok

    for step in steps:
        if not isinstance(step, str):
            ok, verified_by_upstream = passes(step(unit)), False
        else:
            ok = verified_by_upstream or (passes(unit.verify()) and passes(_unfit(unit, step)))
            ok, verified_by_upstream = ok and passes(run_passes(unit, step)), True
        if not ok:
            return Report(tuple(found))
    if not verified_by_upstream:
        passes(unit.verify())
    return Report(tuple(found))


def _unfit(unit: Unit, pipeline: str) -> list[Diagnostic]:
    if (op := unit.backstop().first_rejected) is None:
        return []
    message = f"cannot run '{pipeline}', as upstream MLIR does not accept this '{op.name}'"
    return [Diagnostic(message, unit.position(op), Code.PASS_FAILED)]
