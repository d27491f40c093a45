"""Reads a document from before TOSA 1.0 in today's form."""

from __future__ import annotations

from collections.abc import Collection

from tosalint.analysis.result import Options
from tosalint.driver.documents.document import Document
from tosalint.graph.ops import Op
from tosalint.transforms.upgrade import detection


def in_todays_form(
    document: Document, options: Options, dated: Collection[Op], is_said_to_be_old: bool = False
) -> Op:
    """Gives the root to commit, and notes the document's age in the document."""
    root, schemas = document.root, document.registry.schemas
    old = detection.old_templates(root, schemas, dated)
    ops = [*dated, *(root.first_by_template[template] for template in old)]
    # Many ops are spelled as they always were, so only the user may know a file's age.
    if not ops and (not is_said_to_be_old or detection.is_current(root, schemas)):
        if stale := document.stale_ops():
            document.age = detection.spelling_warning(stale[0])
        return root
    from tosalint.transforms.upgrade.steps import upgraded

    root, _, document.unwritable = upgraded(root, old, document.registry, options)
    document.is_old = True
    if ops:
        first = min(ops, key=lambda op: op.number)
        document.age = detection.age_warning(first, document.unwritable)
    return root
