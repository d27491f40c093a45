"""Sets up a lit suite whose tests run `tosalint-opt` and `FileCheck`."""

import os
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterable
from importlib import import_module
from typing import Any

__all__ = ["configure"]


def configure(config: Any, lit_config: Any, path: str, *, plugins: Iterable[str] = ()) -> None:
    """In a `lit.cfg.py`, call `configure(config, lit_config, __file__)`.

    `tosalint-opt` loads the `plugins`: names of modules, or files from the folder of `path`. All
    that this sets in `config` may be changed afterwards.
    """
    folder = os.path.dirname(os.path.abspath(path))
    if config.name == "<unnamed>":
        config.name = os.path.basename(folder)
    config.test_format = import_module("lit.formats").ShTest()
    config.suffixes = {*config.suffixes, ".mlir"}
    config.excludes = {*config.excludes, "Inputs"}
    config.test_source_root = config.test_source_root or folder
    scratch = config.test_exec_root or os.path.join(folder, "build", "lit")
    config.test_exec_root = lit_config.params.get("exec_root", scratch)

    # The commands are those of the Python that runs lit, whether or not its environment is active.
    environment = config.environment
    folders = [sysconfig.get_path("scripts"), os.path.dirname(sys.executable)]
    environment["PATH"] = os.pathsep.join([*folders, environment["PATH"]])
    if "PYTHONPATH" in os.environ:
        environment.setdefault("PYTHONPATH", os.environ["PYTHONPATH"])

    config.substitutions.append(("%python", _quoted(sys.executable)))
    if not shutil.which("FileCheck", path=environment["PATH"]):
        if not shutil.which("filecheck", path=environment["PATH"]):
            lit_config.fatal(
                "there is no FileCheck, which is in tosalint's extra `lit`: "
                "run `pip install '.[lit]'` in a clone, or `pip install filecheck`"
            )
        config.substitutions.append((_command("FileCheck"), "filecheck"))
    files = (os.path.join(folder, p) if p.endswith(".py") else p for p in map(os.fspath, plugins))
    if flags := [f"--plugin={_quoted(plugin)}" for plugin in files]:
        config.substitutions.append((_command("tosalint-opt"), " ".join(["tosalint-opt", *flags])))


def _command(name: str) -> str:
    """A pattern for the name, unless it is part of a longer name or of a path."""
    return rf"(?<![\w./-]){name}(?![\w./-])"


def _quoted(path: str) -> str:
    return shlex.quote(path.replace(os.sep, "/"))
