"""The patterns of the setting `exclude`."""

import re

from pathspec import GitIgnoreSpec

from tosalint.diagnostics.errors import RequestError

_STAR, _ONE, _FOLDERS = "[^/]*", "[^/]", "(?:/.+)?"
"""How pathspec spells `*`, `?` and `/**`."""


def _without_backtracking(regex: str) -> str:
    """What stands between two wildcards can stay where it first fits. To try every other place
    as well takes time that is exponential in the number of wildcards."""

    def between_stars(part: str) -> str:
        is_in_one_name = "/" not in part.replace(_ONE, "")
        return f"(?>{_STAR}?{part})" if is_in_one_name else _STAR + part

    first, *rest = regex.split(_STAR)
    regex = "".join([first, *map(between_stars, rest[:-1]), *(_STAR + end for end in rest[-1:])])
    first, *rest = regex.split(_FOLDERS)
    middle = (f"(?>(?:/{_ONE}+)*?{part}(?=/))" for part in rest[:-1])
    return "".join([first, *middle, *(_FOLDERS + end for end in rest[-1:])])


def patterns(lines: list[str]) -> GitIgnoreSpec:
    """Raises RequestError."""
    try:
        spec = GitIgnoreSpec.from_lines(re.sub(r"^(!?)\./", r"\1/", line) for line in lines)
        for pattern in spec.patterns:
            if pattern.regex:
                pattern.regex = re.compile(_without_backtracking(pattern.regex.pattern))
    except (ValueError, re.error) as error:
        raise RequestError(f"a pattern cannot be read: {error}") from None
    return spec
