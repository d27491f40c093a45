"""Configuration for `lit test`."""

import os
import sys

import lit.formats

root = os.path.dirname(os.path.abspath(__file__))

config.name = "tosalint"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".py"]
config.excludes = ["pytest", "browser", "Inputs"]
config.test_source_root = root
config.test_exec_root = lit_config.params.get("exec_root", os.path.join(root, "build", "lit"))

# The commands are those installed beside the Python that runs lit.
folders = [os.path.dirname(sys.executable), os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(folders)
config.environment["TOSALINT_TRACEBACK"] = "1"

config.substitutions += [
    ("%python", f'"{sys.executable}"'),
    ("%infer", "tosalint-opt %s --split-input-file --tosalint-infer-shapes --tosalint-verify"),
    ("%diagnose", "tosalint-opt %s --split-input-file --tosalint-verify --verify-diagnostics"),
    (r"\bFileCheck\b", "filecheck"),
]
