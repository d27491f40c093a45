"""The options of a pass, as MLIR spells them: `name=value other="two words" sizes={1, 2}`."""

import re
from collections.abc import Collection

from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import listed

_OPTION = re.compile(r"""(?:"[^"]*"|'[^']*'|\{[^}]*\}|\S)+""")


def parse_flag_value(name: str, value: str | None) -> bool:
    if (value or "true").lower() not in ("true", "1", "false", "0"):
        raise RequestError(f"'{name}' is '{value}', but must be true or false")
    return (value or "true").lower() in ("true", "1")


def parse_options(pass_name: str, text: str, known: Collection[str]) -> dict[str, list[str]]:
    """Each value that is given for each option."""
    options: dict[str, list[str]] = {}
    for word in _OPTION.findall(text):
        key, _, value = word.partition("=")
        if key not in known:
            takes = listed(list(known)) or "none"
            raise RequestError(f"'{pass_name}' has no option '{key}'; it takes {takes}")
        is_enclosed = value[:1] + value[1:][-1:] in ('""', "''", "{}")
        options.setdefault(key, []).append(value[1:-1] if is_enclosed else value)
    return options
