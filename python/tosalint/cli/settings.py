"""The settings that a command's flags and the settings file give."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tosalint.diagnostics.errors import RequestError
from tosalint.driver.settings.file import SettingsFinder
from tosalint.driver.settings.values import Settings, ignored_codes
from tosalint.target.names import Choice, chosen

if TYPE_CHECKING:
    from argparse import Namespace

_TARGET_FLAGS = ("target", "spec_version", "level", "profiles", "extensions")


def settings_for(options: Namespace, path: str) -> Settings:
    """For the model at a path. Any flag may be missing from the options. Raises RequestError."""
    return with_flags(SettingsFinder(vars(options).get("config")).above(path).settings, options)


def with_flags(stored: Settings, options: Namespace) -> Settings:
    flags, ignored, shapes = vars(options), stored.ignored, None
    if flags.get("ignore"):
        ignored = ignored_codes(filter(None, ",".join(options.ignore).split(",")))
    name, version, level, profiles, extensions = map(flags.get, _TARGET_FLAGS)
    target = chosen(name, version, level, profiles, extensions)
    if stored.target:
        fields = zip(target or Choice(), stored.target, strict=True)
        target = Choice._make(old if new is None else new for new, old in fields)
    if flags.get("assumed_shape"):
        from tosalint.analysis.entry import parse_input_shapes

        shapes = parse_input_shapes(options.assumed_shape)
    ranges = None
    if flags.get("checked_range"):
        from tosalint.cli.value_flags import numbered_ranges

        ranges = numbered_ranges(options.checked_range)
    if (device := flags.get("device")) is not None:
        from tosalint.devices.vela import check_name

        device = check_name(device)
    elif flags.get("vela_flag"):
        raise RequestError("--vela-flag needs --device")
    is_strict = flags.get("error_on_warning")
    return stored._replace(
        ignored=ignored,
        target=target,
        error_on_warning=stored.error_on_warning if is_strict is None else is_strict,
        plugins=tuple(flags.get("plugin") or ()),
        input_shapes=shapes,
        device=device,
        vela_flags=tuple(flags.get("vela_flag") or ()),
        function=flags.get("function"),
        expectations=flags.get("expectations"),
        with_ranges=bool(flags.get("ranges") or ranges),
        input_ranges=ranges,
        padding=flags.get("stride_padding"),
    )
