"""A TOSA target: its names, and the `tosa.target_env` attribute that holds one."""

import re
from typing import NamedTuple

from tosalint.diagnostics.record import RequestError
from tosalint.diagnostics.text import listed
from tosalint.mlir.bindings import Mlir, ir_of, pass_managers

VERSIONS = ("1.0", "1.1.draft")
LEVELS = ("8k", "none")
PROFILES = ("pro_int", "pro_fp")
EXTENSIONS = (
    "int16", "int4", "bf16", "fp8e4m3", "fp8e5m2", "fft", "variable", "controlflow", "doubleround",
    "inexactround", "dynamic", "mxfp", "int64", "mxfp_conv", "shape", "mx_common", "mx_fp4e2m1",
    "mx_fp6e2m3", "mx_fp6e3m2", "mx_fp8e4m3", "mx_fp8e5m2", "mx_int8",
)  # fmt: skip


class Target(NamedTuple):
    version: str = VERSIONS[-1]
    level: str = LEVELS[-1]
    profiles: tuple[str, ...] = PROFILES
    extensions: tuple[str, ...] = EXTENSIONS

    def options(self) -> str:
        """As `tosa-attach-target` takes them."""
        lists = (("profiles", self.profiles), ("extensions", self.extensions))
        words = [f"{key}={','.join(names)}" for key, names in lists if names]
        return " ".join([f"specification_version={self.version}", f"level={self.level}", *words])


def given_fields(
    version: str | None, level: str | None, profiles: str | None, extensions: str | None
) -> dict[str, object]:
    """The fields of a target that a user has spelled out. Raises RequestError for a wrong name."""
    fields: dict[str, object] = {}
    choices = zip(Target._fields, (VERSIONS, LEVELS, PROFILES, EXTENSIONS), strict=True)
    for (field, known), text in zip(choices, (version, level, profiles, extensions), strict=True):
        if text is None:
            continue
        is_list = field.endswith("s")
        words = re.findall(r"[^,\s]+", text) if is_list else [text]
        names = tuple("1.1.draft" if word == "1.1" else word.lower() for word in words)
        for name in names:
            if name not in known:
                wanted = listed(list(known), "or")
                raise RequestError(f"{field.removesuffix('s')} '{name}' is unknown; use {wanted}")
        fields[field] = names if is_list else names[0]
    return fields


def own_target(module: Mlir) -> Target | None:
    """The module's `tosa.target_env`."""
    text = str(module.attributes.get("tosa.target_env"))
    fields = r'version = "(.+?)", level = "?(\w+)"?, profiles = \[(.*?)\], extensions = \[(.*?)\]'
    if not (found := re.search(fields, text)):
        return None
    profiles, extensions = (tuple(re.findall(r"\b(?!none\b)\w+", found[n])) for n in (3, 4))
    return Target(found[1], found[2], profiles, extensions)


def restore_empty_lists(module: Mlir) -> None:
    """Undo the `[none]` that got an empty list past the parser. Only this pass can make one."""
    if (target := own_target(module)) and not (target.profiles and target.extensions):
        ir, pipeline = ir_of(module), f"builtin.module(tosa-attach-target{{{target.options()}}})"
        scratch = ir.Module.create(module.location)
        pass_managers(ir).parse(pipeline, context=module.context).run(scratch.operation)
        module.attributes["tosa.target_env"] = scratch.operation.attributes["tosa.target_env"]
