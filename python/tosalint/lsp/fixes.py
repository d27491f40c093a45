"""Quick fixes: the edits that `tosalint fix` and `tosalint upgrade` would make, and waivers."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from lsprotocol import types

from tosalint.diagnostics.codes import UNREADABLE, Code
from tosalint.diagnostics.errors import DiagnosticError, errors_in
from tosalint.diagnostics.record import Diagnostic
from tosalint.driver.documents.document import WAIVER_MARK
from tosalint.driver.upgrading import upgrade
from tosalint.graph.ops import Op
from tosalint.lsp.abilities import Abilities
from tosalint.lsp.checked import Checked, Module
from tosalint.rules.tosa.stride_repair import FLOOR, stated_mode
from tosalint.syntax.source import Edit
from tosalint.transforms.strides import Plan, Repair, plan_repairs, repaired

Fix = tuple[str, Sequence[Edit]]
_MOST_DIAGNOSTICS = 10
"""An editor asks at each change of the selection, which may be the whole file."""


def _repair_edits(module: Module, repairs: Sequence[Repair]) -> list[Edit]:
    document, before = module.document, module.document.root
    document.commit(repaired(module.driver.result, repairs).root)
    try:
        return document.edits()
    except DiagnosticError:  # old TOSA that has no form of today
        return []
    finally:
        document.commit(before)


def _strides(module: Module, op: Op, plan: Sequence[Repair], verb: str) -> Iterator[Fix]:
    too = ", and upgrade to TOSA 1.0" if module.document.is_old else ""
    if any(stated_mode(repair.site.op) not in (None, FLOOR) for repair in plan):
        verb = "Repair the stride"
    if own := [repair for repair in plan if repair.site.op.as_read is op]:
        yield f"{verb} as a framework does{too}: {own[0].edit}", _repair_edits(module, own)
        if len(plan) > len(own):
            yield f"{verb} in all {len(plan)} ops{too}", _repair_edits(module, plan)


def _upgrade(checked: Checked) -> Iterator[Fix]:
    old = [
        module
        for module in checked.modules
        if module.document.is_old or module.document.stale_ops()
    ]
    if not any(errors_in(upgrade(module.driver)) for module in old):
        yield "Upgrade to TOSA 1.0", [edit for module in old for edit in module.document.edits()]


def _waiver(checked: Checked, module: Module, op: Op, code: Code) -> Fix:
    text = checked.text
    start = text.line_start(text.position(module.start + op.start).line)
    indent = re.compile(r"[ \t]*").findall(text.content, start, module.start + op.start)[0]
    return f"Waive {code} for this op", [
        Edit(start, start, f"{indent}// {WAIVER_MARK} ignore[{code}]\n")
    ]


def quick_fixes(
    checked: Checked, wanted: types.Range, client: Abilities
) -> Iterator[types.CodeAction]:
    """For the diagnostics on the lines of a range."""

    @cache
    def plan(module: Module, padding: str | None = None) -> Plan:
        is_unread = module.document.faults()
        return Plan([], []) if is_unread else plan_repairs(module.driver.result, padding)

    def action(found: Diagnostic, fix: Fix, is_preferred: bool) -> types.CodeAction:
        newline = checked.source.newline
        edits = [
            types.TextEdit(checked.text.range(start, end), re.sub(r"\r?\n", newline, new))
            for start, end, new in sorted(fix[1], key=lambda edit: edit[:2])
        ]
        return types.CodeAction(
            fix[0],
            types.CodeActionKind.QuickFix,
            [checked.published(found, client)],
            (is_preferred and client.preferred_fixes) or None,
            edit=types.WorkspaceEdit({checked.uri: edits}),
        )

    lines, waivers = range(wanted.start.line + 1, wanted.end.line + 2), []
    for found in [d for d in checked.diagnostics if (d.line or 1) in lines][:_MOST_DIAGNOSTICS]:
        module, offset = checked.module_at(checked.offset_of(found)) or (None, 0)
        op = module.ops.get(offset) if module and found.line else None
        fixes, is_open = list[Fix](), False
        if found.code == Code.OLD_TOSA:
            fixes += _upgrade(checked)
        elif found.code == Code.STRIDE_REMAINDER and module and op:
            if is_open := bool(plan(module).questions):
                fixes += _strides(module, op, plan(module, "same").repairs, "Pad for SAME")
            fixes += _strides(module, op, plan(module).repairs, "Round down")
        yield from (action(found, fix, fix is fixes[0] and not is_open) for fix in fixes if fix[1])
        if module and op and found.code not in UNREADABLE:
            waivers.append(action(found, _waiver(checked, module, op, found.code), False))
    yield from waivers
