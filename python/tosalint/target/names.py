"""The names of targets: as flags, as ExecuTorch spells them, and in `tosa.target_env`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import listed
from tosalint.graph.attributes import Attribute, Record
from tosalint.tuples import NamedTuple

ATTRIBUTE = "tosa.target_env"
VERSIONS = ("1.0", "1.1.draft")
LEVELS = ("8k", "none")
PROFILES = ("pro_int", "pro_fp")
EXTENSIONS = (
    "int16", "int4", "bf16", "fp8e4m3", "fp8e5m2", "fft", "variable", "controlflow", "doubleround",
    "inexactround", "dynamic", "mxfp", "int64", "mxfp_conv", "shape", "mx_common", "mx_fp4e2m1",
    "mx_fp6e2m3", "mx_fp6e3m2", "mx_fp8e4m3", "mx_fp8e5m2", "mx_int8",
)  # fmt: skip
DRAFT, NO_LEVEL = "1.1", "level none"
"""Beside profiles and extensions, the two other parts that a target may have."""

_OF_THE_DRAFT = EXTENSIONS[EXTENSIONS.index("mxfp") :]
_FOR_INTEGERS = ("int16", "int4", "doubleround", "inexactround")
_FOR_BOTH = ("variable", "controlflow", "dynamic", "int64", "shape")
_EXECUTORCH = {
    "int": "pro_int", "fp": "pro_fp", "cf": "controlflow", "var": "variable",
    "mxfp": "mxfp mxfp_conv",
    # A device, and two extensions that add nothing to the ops and types of the dialect.
    "u55": "", "random": "", "blockscale_ue5m3": "",
}  # fmt: skip


def profiles_for(extension: str) -> Sequence[str]:
    """A target needs one of them to have the extension."""
    return PROFILES if extension in _FOR_BOTH else PROFILES[extension not in _FOR_INTEGERS :][:1]


def is_of_the_draft(part: str) -> bool:
    return part in _OF_THE_DRAFT


def spell_part(part: str) -> str:
    if part in (DRAFT, NO_LEVEL):
        return f"version {VERSIONS[-1]}" if part == DRAFT else part
    return f"{'profile' if part in PROFILES else 'extension'} {part}"


def in_order(parts: Iterable[str]) -> list[str]:
    return sorted(parts, key=(DRAFT, NO_LEVEL, *PROFILES, *EXTENSIONS).index)


class Target(NamedTuple):
    version: str = VERSIONS[-1]
    level: str = LEVELS[-1]
    profiles: tuple[str, ...] = PROFILES
    extensions: tuple[str, ...] = EXTENSIONS

    @property
    def parts(self) -> frozenset[str]:
        others = [DRAFT] * (self.version != VERSIONS[0]) + [NO_LEVEL] * (self.level != LEVELS[0])
        return frozenset([*others, *self.profiles, *self.extensions])

    def without(self, part: str) -> Target:
        """Nor has it the extensions that depend on the part."""
        parts = self.parts - {part}
        profiles, extensions = (tuple(n for n in names if n in parts) for names in self[2:])
        return Target(
            VERSIONS[DRAFT in parts], LEVELS[NO_LEVEL in parts], profiles, extensions
        ).trimmed()

    def trimmed(self) -> Target:
        return self._replace(extensions=tuple(n for n in self.extensions if not self._lack(n)))

    def _lack(self, extension: str) -> str | None:
        if is_of_the_draft(extension) and DRAFT not in self.parts:
            return spell_part(DRAFT)
        wanted = profiles_for(extension)
        return (
            None if set(wanted) & set(self.profiles) else listed([*map(spell_part, wanted)], "or")
        )

    def inconsistency(self) -> str | None:
        lacks = ((name, self._lack(name)) for name in self.extensions)
        return next((f"extension {name} needs {lack}" for name, lack in lacks if lack), None)

    def options(self) -> str:
        """As `tosa-attach-target` takes them."""
        lists = (("profiles", self.profiles), ("extensions", self.extensions))
        words = [f"{key}={','.join(names)}" for key, names in lists if names]
        return " ".join([f"specification_version={self.version}", f"level={self.level}", *words])


class Choice(NamedTuple):
    """The fields of a target that a user has given."""

    version: str | None = None
    level: str | None = None
    profiles: tuple[str, ...] | None = None
    extensions: tuple[str, ...] | None = None

    def target(self, own: Target | None) -> Target:
        """The other fields are those of the module's own target, or else allow all."""
        base = own or Target()
        profiles = base.profiles if self.profiles is None else self.profiles
        target = Target(
            self.version or base.version, self.level or base.level, profiles, base.extensions
        )
        if self.extensions is not None:
            return target._replace(extensions=self.extensions)
        # Naming the profiles describes a device, which has no extension that is not named.
        bare = target._replace(extensions=())
        return target if own else target.trimmed() if self.profiles is None else bare


def _named(kind: str, word: str, known: Sequence[str]) -> str:
    name = VERSIONS[-1] if word == DRAFT else word.lower()
    if name not in known:
        raise RequestError(f"{kind} '{word}' is unknown; use {listed(list(known), 'or')}")
    return name


def _all_named(kind: str, text: str, known: Sequence[str]) -> tuple[str, ...]:
    return tuple(_named(kind, word, known) for word in re.findall(r"[^,\s]+", text))


def parse_target(text: str) -> Choice:
    """From a name such as `TOSA-1.0+INT+int16`. Raises RequestError."""
    found = re.fullmatch(r"(?i)TOSA-(\d+)(?:\.(\d+))?(?:\.\d+)*(?:\.draft)?((?:\+[\w-]+)+)", text)
    if found is None:
        raise RequestError(
            f"target '{text}' must be a version and profiles, as in TOSA-1.0+INT+int16"
        )
    version = ".".join(number.lstrip("0") or "0" for number in (found[1], found[2] or "0"))
    given = found[3].lower().replace("-", "_").split("+")[1:]
    words = [name for word in given for name in _EXECUTORCH.get(word, word).split()]
    levels = [word for word in words if word in LEVELS] or LEVELS[:1]
    profiles = tuple(name for name in PROFILES if name in words)
    if not profiles:
        raise RequestError(f"target '{text}' has no profile; add +INT or +FP")
    others = dict.fromkeys(word for word in words if word not in (*LEVELS, *PROFILES))
    extensions = tuple(_named("extension", word, EXTENSIONS) for word in others)
    return Choice(_named("version", version, VERSIONS), levels[-1], profiles, extensions)


def chosen(
    name: str | None,
    version: str | None,
    level: str | None,
    profiles: str | None,
    extensions: str | None,
) -> Choice | None:
    """From the flags; a field overrides that of the named target. Raises RequestError."""
    base = Choice() if name is None else parse_target(name)
    choice = Choice(
        base.version if version is None else _named("version", version, VERSIONS),
        base.level if level is None else _named("level", level, LEVELS),
        base.profiles if profiles is None else _all_named("profile", profiles, PROFILES),
        base.extensions if extensions is None else _all_named("extension", extensions, EXTENSIONS),
    )
    return None if choice == Choice() else choice


def target_in(attribute: Attribute | None) -> Target | None:
    if not (isinstance(attribute, Record) and len(attribute.fields) == len(Target._fields)):
        return None
    version, level, *lists = (
        re.findall(r"[\w.]+", attribute.fields.get(name, ""))
        for name in ("specification_version", "level", "profiles", "extensions")
    )
    profiles, extensions = (
        tuple(n for n in names if n in (*PROFILES, *EXTENSIONS)) for names in lists
    )
    return Target("".join(version), "".join(level), profiles, extensions)
