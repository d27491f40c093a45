"""What a target needs for an op's element types, and the types that no target has."""

from __future__ import annotations

from tosalint.graph.types import Element
from tosalint.rules.core import combinations
from tosalint.rules.core.description import Description
from tosalint.rules.core.site import Site
from tosalint.rules.core.type_tables import SPECIFIED, entry
from tosalint.tuples import NamedTuple

_IMPLIED = {
    "f16": "pro_fp",
    "f32": "pro_fp",
    "bf16": "bf16",
    "f8E4M3FN": "fp8e4m3",
    "f8E5M2": "fp8e5m2",
    "i4": "int4",
    "i48": "int16",
    "i64": "int64",
    "f8E8M0FNU": "mx_common",
}
_MICROSCALED = {
    "f8E4M3FN": "mx_fp8e4m3",
    "f8E5M2": "mx_fp8e5m2",
    "f6E2M3FN": "mx_fp6e2m3",
    "f6E3M2FN": "mx_fp6e3m2",
    "f4E2M1FN": "mx_fp4e2m1",
    "!tosa.mxint8": "mx_int8",
}
_NARROWER = {"ui8": "i8", "ui16": "i16", "ui32": "i32", "index": "i32"}
FIX = "`tosalint fix --target=...`"


class Misfit(NamedTuple):
    message: str
    cause: str
    help: str


def misfit(site: Site, rule: Description) -> Misfit | None:
    """Why no profile or extension has these element types."""
    for name, element in site.element_types.items():
        if entry(element) not in SPECIFIED:
            signless = element.name.lstrip("su")
            nearest = _NARROWER.get(element.name, signless if signless in SPECIFIED else None)
            help = f"export or cast these values as {nearest or 'a type that TOSA has'}"
            if element.is_unsigned:
                help += (
                    "; tosa.rescale takes them as unsigned with input_unsigned or output_unsigned"
                )
            elif element.name == "f64":
                help = f"{FIX} narrows f64 to f32"
            message = f"{name} has element type {element}, which TOSA does not have"
            return Misfit(message, f"the element type {element}", help)
    if rule.types and (row := combinations.row_of(site, rule.types)) not in rule.types.rows:
        message, help = combinations.misfit(site, rule.types)
        if rule.name == "tosa.clamp" and row[0] in ("i32", "i64"):
            help = "use tosa.maximum with min_val, and then tosa.minimum with max_val"
        elif "i64" in row:
            help += f"; {FIX} narrows i64 to i32"
        elif rule.role == "conversion" and len(set(row)) == 1:
            help = f"this cast does nothing; {FIX} removes it"
        return Misfit(
            f"{message} in any profile or extension", f"'{rule.name}' on {', '.join(row)}", help
        )
    return None


def _implied(element: Element, is_scaled: bool) -> list[str]:
    name = element.name.rpartition(":")[2].removesuffix(">") if element.block else element.name
    if name in _MICROSCALED and (element.block or is_scaled or name not in _IMPLIED):
        return ["mx_common", _MICROSCALED[name]]
    return [_IMPLIED[name]] if name in _IMPLIED else []


def options(site: Site, rule: Description) -> list[frozenset[str]]:
    """For types that fit: the sets of parts of which a target needs one."""
    table, found = rule.types, []
    if table is None:
        return [frozenset()]
    columns = [name for name in combinations.columns_of(site, table) if name not in table.modes]
    for needs in table.rows[combinations.row_of(site, table)]:
        is_scaled, own = "scaled" in needs, needs - {"scaled"}
        implied = {part for name in columns for part in _implied(site.element(name), is_scaled)}
        found.append(own | implied)
        if "mx_common" in implied and not any(site.element(name).block for name in columns):
            # Upstream and ExecuTorch keep the extension that the draft has split into `mx_*`.
            whole = own if "mxfp_conv" in own else own | {"mxfp"}
            found.append(whole | {part for part in implied if not part.startswith("mx_")})
    return found
