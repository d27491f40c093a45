"""The rewrites that make a sound model fit a target, each on the graph of the one before."""

from typing import NamedTuple

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Result
from tosalint.diagnostics.text import listed
from tosalint.graph.ops import Op
from tosalint.graph.patch import Patch
from tosalint.target.names import DRAFT, Target
from tosalint.transforms.fit import plain_forms
from tosalint.transforms.fit.narrowing import narrowed
from tosalint.transforms.fit.powers import defined_powers
from tosalint.transforms.wildcards import without_wildcards

_NARROWING = {
    ("f64", "f32"): "they now have the precision of f32",
    ("i64", "i32"): "their values must fit in 32 bits",
}


class Change(NamedTuple):
    what: str
    ops: list[Op]
    caveat: str | None = None


class Fitted(NamedTuple):
    root: Op
    changes: list[Change]
    refusals: list[Finding]


def fitted(result: Result, target: Target) -> Fitted:
    root, registry, parts = result.root, result.registry, target.parts
    changes: list[Change] = []

    def step(what: str, patch: Patch, ops: list[Op], caveat: str | None = None) -> Op:
        changes.extend([Change(what, ops, caveat)] if ops else [])
        return patch.applied()

    root = step("wrote the size for a -1", *without_wildcards(result))
    root = step("turned arith.constant into tosa.const", *plain_forms.tosa_constants(root))
    for (wide, narrow), caveat in _NARROWING.items():
        if not (wide == "i64" and "int64" in parts):
            patch, ops, refusals = narrowed(root, registry, wide, narrow)
            if refusals:
                return Fitted(result.root, [], refusals)
            names = [
                f"@{op.symbol}"
                for op in ops
                if op.is_function and op.template is not patch.template_of(op)
            ]
            caveat += f", and the signature of {listed(names)} has changed" if names else ""
            root = step(f"narrowed {wide} to {narrow}", patch, ops, caveat)
    root = step("removed a cast that does nothing", *plain_forms.without_idle_casts(root, registry))
    root = step("defined pow for a negative base", *defined_powers(root, registry))
    root = step("turned clamp into maximum and minimum", *plain_forms.without_wide_clamps(root))
    if DRAFT not in parts and "pro_int" in parts:
        root = step(
            "cast i1 to a float through i8", *plain_forms.flags_through_bytes(root, registry)
        )
    return Fitted(root, changes, [])
