"""Finds and reads `tosalint.toml`, or `[tool.tosalint]` in `pyproject.toml`.

Users keep these files across releases. A key may be added, or take a further kind of value, but
none is ever renamed, dropped or given another meaning.
"""

from __future__ import annotations

import io
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import listed, suggestion
from tosalint.driver.settings.values import Settings, ignored_codes
from tosalint.syntax.encoding import UTF8, as_utf8
from tosalint.target.names import parse_target
from tosalint.tuples import NamedTuple
from tosalint.version import __version__

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_OWN, _SHARED = "tosalint.toml", "pyproject.toml"
_MOST_BYTES = 4 << 20


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


_KEYS: dict[str, tuple[Callable[[object], bool], str]] = {
    "ignore": (_is_strings, 'a list of codes, as in ["type-combination"]'),
    "target": (lambda value: isinstance(value, str), 'a name, as in "TOSA-1.0+INT"'),
    "error-on-warning": (lambda value: isinstance(value, bool), "true or false"),
    "exclude": (_is_strings, 'a list of patterns, as in ["build", "*.old.mlir"]'),
    "signatures": (lambda value: isinstance(value, dict), "a table, as in [signatures]"),
}


class SettingsFile(NamedTuple):
    settings: Settings = Settings()
    folder: str = ""
    excluded: GitIgnoreSpec | None = None

    def excludes(self, path: str) -> bool:
        if self.excluded is None:
            return False
        return self.excluded.match_file(
            os.path.relpath(path, self.folder) + "/" * os.path.isdir(path)
        )


class SettingsFinder:
    """Reads each file once. Its methods raise RequestError for a file that cannot be used."""

    def __init__(self, config: str | None = None) -> None:
        """`config` names the file that holds for all paths."""
        self._by_folder: dict[str, SettingsFile] = {}
        self._given = None if config is None else _read(config)
        if config is not None and self._given is None:
            raise RequestError(f"{config} has no [tool.tosalint] table")

    def above(self, path: str) -> SettingsFile:
        """For `-`, which is standard input, that is from the current folder upwards."""
        if self._given:
            return self._given
        folder, passed = os.path.dirname(os.path.abspath(path)), []
        while (found := self._by_folder.get(folder)) is None and folder not in passed:
            passed.append(folder)
            if found := _in_folder(folder):
                break
            folder = os.path.dirname(folder)
        found = found or SettingsFile()
        self._by_folder.update(dict.fromkeys(passed, found))
        return found


def _in_folder(folder: str) -> SettingsFile | None:
    paths = (os.path.join(folder, name) for name in (_OWN, _SHARED))
    return next(filter(None, map(_read, filter(os.path.isfile, paths))), None)


def _read(path: str) -> SettingsFile | None:
    try:
        with open(path, "rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise RequestError(f"cannot read the settings in {path}: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise RequestError(f"{path} is above the limit of {_MOST_BYTES >> 20} MiB for settings")
    try:
        text = io.TextIOWrapper(io.BytesIO(b"".join(as_utf8([data], data))), UTF8, "replace").read()
    except UnicodeError as error:
        raise RequestError(f"{path} is not valid TOML: {error}") from None
    is_shared = os.path.basename(path) == _SHARED
    if is_shared and "tosalint" not in text:
        return None  # its mistakes are not ours to report
    import tomllib

    try:
        table: Any = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise RequestError(f"{path} is not valid TOML: {error}") from None
    if is_shared:
        tools = table.get("tool")
        if not isinstance(tools, dict) or (table := tools.get("tosalint")) is None:
            return None
        if not isinstance(table, dict):
            raise RequestError(f"{path}: 'tool.tosalint' must be a table")
    return _Table(path, text, table, is_shared).read()


class _Table(NamedTuple):
    path: str
    text: str
    values: Mapping[str, Any]
    is_shared: bool

    def read(self) -> SettingsFile:
        values, target, excluded = self.values, None, None
        for key, value in values.items():
            with self._at(key):
                _check_entry(key, value)
        with self._at("ignore", "in 'ignore', "):
            ignored = ignored_codes(values.get("ignore", ()))
        if "target" in values:
            with self._at("target", "in 'target', "):
                target = parse_target(values["target"])
        if values.get("exclude"):
            from tosalint.driver.settings.exclusions import patterns

            with self._at("exclude", "in 'exclude', "):
                excluded = patterns(values["exclude"])
        signatures = tuple(values.get("signatures", {}).items())
        for name, signature in signatures:
            with self._at(name):
                _check_signature(name, signature)
        settings = Settings(ignored, target, values.get("error-on-warning", False), signatures)
        return SettingsFile(settings, os.path.dirname(os.path.abspath(self.path)), excluded)

    @contextmanager
    def _at(self, key: str, lead: str = "") -> Iterator[None]:
        """Puts the place of a key before an error. tomllib keeps none, so the text is searched."""
        try:
            yield
        except RequestError as error:
            start = max(self.text.find("tool.tosalint"), 0) if self.is_shared else 0
            written = re.compile(rf"""(?m)^[^#\n]*?(?<![\w-]){re.escape(key)}["']?[ \t]*[=.\]]""")
            found = written.search(self.text, self.text.rfind("\n", 0, start) + 1)
            line = found and 1 + self.text.count("\n", 0, found.start())
            raise RequestError(f"{self.path}{f':{line}' if line else ''}: {lead}{error}") from None


def _check_entry(key: str, value: object) -> None:
    if key not in _KEYS:
        hint = suggestion(key, _KEYS) or f"tosalint {__version__} has {listed(list(_KEYS))}"
        if key == "tool":
            hint = f"only {_SHARED} has a [tool.tosalint] table; here the keys stand at the top"
        raise RequestError(f"there is no setting '{key}'; {hint}")
    accepts, wanted = _KEYS[key]
    if not accepts(value):
        import json

        raise RequestError(f"'{key}' is {json.dumps(value, default=str):.80}, but must be {wanted}")


def _check_signature(name: str, text: object) -> None:
    if name in _KEYS:
        raise RequestError(f"'{name}' stands in the table of signatures; move it above that")
    if not isinstance(text, str):
        example = '"acme.norm" = "[..., C], [C] -> [..., C]"'
        raise RequestError(f"'{name}' needs quotes around its name and signature, as in {example}")
    from tosalint.rules.users.signatures import signature

    signature(name, text)
