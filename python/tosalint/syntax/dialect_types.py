"""The element types of `tosa` and `quant`, checked and brought into one spelling."""

import re
from collections.abc import Callable

from tosalint.graph.numbers import FLOAT_NAMES, FLOATS, integer_range
from tosalint.graph.types import element_named
from tosalint.syntax.literals import FLOAT, spell_float

_WHOLE = r"-?[0-9]{1,30}"
_UNIFORM = (
    rf"(?P<storage>(?:[su]?i|u)(?P<bits>[0-9]{{1,9}})|f[48]E\w+)(?:<(?P<low>{_WHOLE}):(?P<high>{_WHOLE})>)?"
    r":(?P<expressed>\w+)(?P<axis>:[0-9]+|:\{[0-9:,]*\})?,(?P<scales>.+)"
)
_SCALE = re.compile(rf"({FLOAT})(?::({_WHOLE}))?")
_BLOCK_SCALED = (
    r"(BLOCK_SHAPE_32:f8E8M0FNU:(?:f8E4M3FN|f8E5M2|f6E2M3FN|f6E3M2FN|f4E2M1FN|!tosa\.mxint8))"
    r"(?:,\{([^{}]*)\})?"
)
_SCALE_TYPE = "f8E8M0FNU"
_MOST_STORAGE_BITS = 32


def _packed(body: str) -> str:
    """Without the blanks that may stand around punctuation and behind a number's sign."""
    return re.sub(r" ?([:,{}<>]) ?(?:(-) ?)?", r"\1\2", " ".join(body.split()))


def _number(literal: str, element: str) -> float:
    if "x" not in literal:
        return float(literal)
    if (bits := int(literal, 16)) >> element_named(element).bits:
        raise ValueError(f"has the scale {literal[:40]}, which has more bits than {element}")
    return FLOATS[element].decode(bits)


def _uniform(body: str) -> str:
    packed = _packed(body)
    found = re.fullmatch(_UNIFORM, packed)
    if found is None and "quantile" in body:
        return _as_it_is(body)
    outline = _SCALE.sub("s", found["scales"]) if found else ""
    lists = r"\{+s(?:\}*,\{*s)*+\}+" if found and found["axis"] else "s"
    if found is None or found["expressed"] not in FLOAT_NAMES or not re.fullmatch(lists, outline):
        raise ValueError("must be like <i8:f32, 0.5:-3>, or for an axis <i8:f32:0, {0.5, 0.25}>")
    if found["bits"] and not 1 <= int(found["bits"]) <= _MOST_STORAGE_BITS:
        raise ValueError(f"must be stored in 1 to {_MOST_STORAGE_BITS} bits")
    limits = ""
    if found["low"] and found["bits"]:
        low, high = int(found["low"]), int(found["high"])
        whole = integer_range(element_named(f"!quant.uniform<{found['storage']}"))
        if not whole.start <= low < high < whole.stop:
            raise ValueError(f"must have a range within {whole.start}:{whole.stop - 1}")
        limits = "" if range(low, high + 1) == whole else f"<{low}:{high}>"

    def scale(pair: re.Match[str]) -> str:
        if not (value := _number(pair[1], "f64")) > 0:
            raise ValueError(f"has the scale {pair[1]}, but a scale must be positive")
        offset = int(pair[2] or 0)
        return spell_float(value, "f64") + (f":{offset}" if offset else "")

    head = f"{found['storage']}{limits}:{found['expressed']}{found['axis'] or ''}"
    return f"<{head}, {_SCALE.sub(scale, found['scales'])}>"


def _block_scaled(body: str) -> str:
    found = re.fullmatch(_BLOCK_SCALED, _packed(body))
    if found is None:
        raise ValueError(
            "must be like <BLOCK_SHAPE_32:f8E8M0FNU:f8E4M3FN>, with microscaling values"
        )
    if found[2] is None:
        return f"<{found[1]}>"
    return f"<{found[1]}, {{{', '.join(map(_block_scale, found[2].split(',')))}}}>"


def _block_scale(text: str) -> str:
    literal = text.removesuffix(f":{_SCALE_TYPE}")
    if not re.fullmatch(FLOAT, literal):
        raise ValueError(f"has the scale '{text[:40]}', but needs an {_SCALE_TYPE} such as 1.0")
    if (value := _number(literal, _SCALE_TYPE)) < 0:
        raise ValueError(f"has the scale {literal[:40]}, but a scale cannot be negative")
    return spell_float(FLOATS[_SCALE_TYPE].nearest(value), _SCALE_TYPE)


def _bare(body: str) -> str:
    if body:
        raise ValueError("has no parameters")
    return ""


def _as_it_is(body: str) -> str:
    return f"<{body.strip()}>"


SPELLERS: dict[str, Callable[[str], str]] = {
    "!tosa.block_scaled": _block_scaled,
    "!tosa.mxint8": _bare,
    "!quant.uniform": _uniform,
    "!quant.any": _as_it_is,
    "!quant.calibrated": _as_it_is,
    "!quant.quantile": _as_it_is,
}
"""Each takes what stands between the angle brackets, and raises ValueError if that is wrong."""
