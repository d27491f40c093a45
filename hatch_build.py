"""pip compiles the files of a wheel, but not those of an editable install."""

from compileall import compile_dir
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Compile(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, object]) -> None:
        # With PYTHONDONTWRITEBYTECODE, as in many containers, every start would compile them.
        if version == "editable":
            compile_dir(Path(self.root, "python"), quiet=1)
