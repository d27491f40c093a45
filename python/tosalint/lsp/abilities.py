"""What a client has said that it understands, of all that the server could send."""

from functools import reduce
from typing import Any, NamedTuple

from lsprotocol import types


class Abilities(NamedTuple):
    related_information: bool = False
    faded_text: bool = False
    markdown: bool = False
    nested_symbols: bool = False
    quick_fixes: bool = False
    preferred_fixes: bool = False
    watched_files: bool = False

    @classmethod
    def of(cls, client: types.ClientCapabilities) -> "Abilities":
        def said(path: str) -> Any:
            """Each level may be missing."""
            return reduce(lambda at, name: at and getattr(at, name), path.split("."), client) or ()

        tags = said("text_document.publish_diagnostics.tag_support.value_set")
        return cls(
            bool(said("text_document.publish_diagnostics.related_information")),
            types.DiagnosticTag.Unnecessary in tags,
            types.MarkupKind.Markdown in said("text_document.hover.content_format"),
            bool(said("text_document.document_symbol.hierarchical_document_symbol_support")),
            bool(said("text_document.code_action.code_action_literal_support")),
            bool(said("text_document.code_action.is_preferred_support")),
            bool(said("workspace.did_change_watched_files.dynamic_registration")),
        )
