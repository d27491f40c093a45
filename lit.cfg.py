"""Configuration for `lit test`."""

from tosalint.lit import configure

config.name = "tosalint"
config.suffixes = [".py"]
config.excludes = ["pytest", "browser"]
config.environment["TOSALINT_TRACEBACK"] = "1"
config.substitutions += [
    ("%infer", "tosalint-opt %s --split-input-file --tosalint-infer-shapes --tosalint-verify"),
    ("%diagnose", "tosalint-opt %s --split-input-file --tosalint-verify --verify-diagnostics"),
]
configure(config, lit_config, __file__)
