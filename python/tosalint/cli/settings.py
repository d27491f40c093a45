"""The settings that a command's flags and the settings file give."""

from argparse import Namespace

from tosalint.diagnostics.codes import UNREADABLE, Code
from tosalint.diagnostics.record import RequestError
from tosalint.driver.settings import Settings
from tosalint.features.target.names import chosen

_TARGET_FLAGS = ("target", "spec_version", "level", "profiles", "extensions")


def settings_for(options: Namespace, path: str) -> Settings:
    flags = vars(options)
    ignored: set[Code] = set()
    if flags.get("ignore"):
        from tosalint.cli.explain import code_named

        ignored = {code_named(name) for names in options.ignore for name in names.split(",")}
    if hidden := sorted(ignored & UNREADABLE):
        raise RequestError(f"'{hidden[0]}' cannot be ignored: such a file is not checked at all")
    name, version, level, profiles, extensions = map(flags.get, _TARGET_FLAGS)
    shapes = None
    if flags.get("assumed_shape"):
        from tosalint.features.input_shapes import parse_input_shapes

        shapes = parse_input_shapes(options.assumed_shape)
    return Settings(
        frozenset(ignored),
        chosen(name, version, level, profiles, extensions),
        bool(flags.get("error_on_warning")),
        plugins=tuple(flags.get("plugin") or ()),
        input_shapes=shapes,
        function=flags.get("function"),
    )
