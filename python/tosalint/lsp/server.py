"""The protocol's messages, and when a file is checked."""

import asyncio
import gc
import os
import sys
import time
from argparse import Namespace

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import lsp_method
from pygls.uris import to_fs_path

from tosalint.cli.process.launch import describe_failure
from tosalint.cli.settings import with_flags
from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import printable
from tosalint.driver.settings.file import SettingsFinder
from tosalint.driver.settings.values import Settings
from tosalint.lsp import insight
from tosalint.lsp.abilities import Abilities
from tosalint.lsp.checked import Checked, Module
from tosalint.lsp.fixes import quick_fixes
from tosalint.lsp.names import Mention
from tosalint.lsp.outline import flattened, outline
from tosalint.lsp.session import Session
from tosalint.lsp.text import Text
from tosalint.version import __version__

_QUICK_SECONDS = 0.1
_PAUSE_SECONDS = 0.25
"""A file that is not quick to check waits for such a pause in the typing."""
_MOST_GARBAGE = 1_000_000
"""In characters of the texts that have been checked since the last collection."""
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))


class _OpenFile:
    def __init__(self, uri: str, text: Text, version: int) -> None:
        self.uri, self.text, self.version = uri, text, version
        self.checked: Checked | None = None
        self.seconds = 0.0
        self.pending: asyncio.TimerHandle | None = None

    def cancel(self) -> None:
        """Drop the work on a version that is outdated."""
        for module in self.checked.modules if self.checked else ():
            module.close()
        if self.pending:
            self.pending.cancel()
        self.pending = None


class _Protocol(Session):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        """pygls would change a copy of the text, and clip the ranges to its own idea of a line."""
        _changed(params)


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("tosalint", __version__, protocol_cls=_Protocol)
        self.options = Namespace()
        self.abilities = Abilities()
        self.files: dict[str, _OpenFile] = {}
        self.is_shut_down = False
        self._garbage = 0

    def _settings(self, uri: str) -> tuple[Settings, bool]:
        """And whether they exclude the file. One that is not saved yet goes by the workspace."""
        path = to_fs_path(uri) or os.path.join(self.workspace.root_path or ".", "untitled")
        found = SettingsFinder(vars(self.options).get("config")).above(path)
        return with_flags(found.settings, self.options), found.excludes(path)

    def _diagnostics(self, file: _OpenFile) -> list[types.Diagnostic]:
        earlier = file.checked.carried if file.checked else None
        file.checked, shown, is_excluded = None, [], False
        try:
            settings, is_excluded = self._settings(file.uri)
            file.checked = Checked(file.uri, file.text, settings, earlier)
        except RequestError as error:
            shown.append(_at_top(f"{error}; this file is checked with the default settings"))
            file.checked = Checked(file.uri, file.text, Settings(), earlier)
        published = (file.checked.published(d, self.abilities) for d in file.checked.diagnostics)
        return [] if is_excluded else [*shown, *published]

    def check(self, file: _OpenFile) -> None:
        file.cancel()
        start = time.monotonic()
        try:
            shown = self._diagnostics(file)
        except Exception as error:  # the old diagnostics must not stay, nor none stand for a pass
            shown = [_at_top(f"this file could not be checked: {describe_failure(error)}")]
        file.seconds = time.monotonic() - start
        published = types.PublishDiagnosticsParams(file.uri, shown, file.version)
        self.text_document_publish_diagnostics(published)
        # The command turns the collector off, and a graph is full of cycles.
        self._garbage += max(len(file.text.content), _MOST_GARBAGE // 20)
        if self._garbage >= _MOST_GARBAGE:
            self._garbage = 0
            gc.collect()

    def checked(self, document: types.TextDocumentIdentifier) -> Checked | None:
        file = self.files.get(document.uri)
        if file and file.pending:
            self.check(file)
        return file.checked if file else None

    def module_at(
        self, document: types.TextDocumentIdentifier, position: types.Position
    ) -> tuple[Module, int] | None:
        checked = self.checked(document)
        return checked.module_at(checked.text.offset(position)) if checked else None

    def mention_at(
        self, document: types.TextDocumentIdentifier, position: types.Position
    ) -> tuple[Module, Mention] | None:
        found = self.module_at(document, position)
        mention = found[0].names.mention_at(found[1]) if found else None
        return (found[0], mention) if found and mention else None


def _at_top(message: str) -> types.Diagnostic:
    severity = types.DiagnosticSeverity.Error
    return types.Diagnostic(_TOP, printable(message), severity, source="tosalint")


server = Server()


@server.feature(types.INITIALIZE)
def _initialize(params: types.InitializeParams) -> None:
    server.abilities = Abilities.of(params.capabilities)
    if not server.abilities.quick_fixes:  # such a client must not be told the kinds of actions
        del server.protocol.fm.feature_options[types.TEXT_DOCUMENT_CODE_ACTION]


@server.feature(types.INITIALIZED)
def _watch_settings(_: types.InitializedParams) -> None:
    if server.abilities.watched_files:
        watchers = [types.FileSystemWatcher("**/{tosalint,pyproject}.toml")]
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        wanted = types.Registration("settings", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([wanted]))


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _settings_changed(_: types.DidChangeWatchedFilesParams) -> None:
    for file in server.files.values():
        server.check(file)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    text = Text(item.text, server.workspace.position_codec)
    server.files[item.uri] = _OpenFile(item.uri, text, item.version)
    server.check(server.files[item.uri])


def _changed(params: types.DidChangeTextDocumentParams) -> None:
    if file := server.files.get(params.text_document.uri):
        file.version = params.text_document.version
        for change in params.content_changes:
            file.text = file.text.changed(change)
        file.cancel()
        if file.seconds < _QUICK_SECONDS:
            server.check(file)
        else:
            pause = min(file.seconds / 4, _PAUSE_SECONDS)
            file.pending = asyncio.get_running_loop().call_later(pause, server.check, file)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    if file := server.files.pop(params.text_document.uri, None):
        file.cancel()
        file.checked = None
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(file.uri, []))
        gc.collect()


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    found = server.module_at(params.text_document, params.position)
    return insight.hover(*found, server.abilities.markdown) if found else None


@server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
def _inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
    if (checked := server.checked(params.text_document)) is None:
        return []
    start, end = map(checked.text.offset, (params.range.start, params.range.end))
    seen = (m for m in checked.modules if m.start <= end and start <= m.document.piece.end)
    return [hint for m in seen for hint in insight.inlay_hints(m, start - m.start, end - m.start)]


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> list[types.Location]:
    found = server.mention_at(params.text_document, params.position)
    definition = found[0].names.definition(found[1]) if found else None
    if not (found and definition):
        return []
    return [types.Location(params.text_document.uri, found[0].range(*definition.span))]


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def _references(params: types.ReferenceParams) -> list[types.Location]:
    if (found := server.mention_at(params.text_document, params.position)) is None:
        return []
    module, mention = found
    spans, definition = module.names.uses(mention), module.names.definition(mention)
    spans += [definition.span] if definition and params.context.include_declaration else []
    return [types.Location(params.text_document.uri, module.range(*s)) for s in sorted(spans)]


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _symbols(
    params: types.DocumentSymbolParams,
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    checked = server.checked(params.text_document)
    found = [symbol for m in (checked.modules if checked else ()) for symbol in outline(m)]
    return found if server.abilities.nested_symbols else flattened(params.text_document.uri, found)


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
)
def _code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    checked, kinds = server.checked(params.text_document), params.context.only
    is_wanted = not kinds or types.CodeActionKind.QuickFix in kinds
    if not (checked and is_wanted and server.abilities.quick_fixes):
        return []
    return list(quick_fixes(checked, params.range, server.abilities))


@server.feature(types.SHUTDOWN)
def _shut_down(_: None) -> None:
    server.is_shut_down = True
    for file in server.files.values():
        file.cancel()


def serve(options: Namespace) -> int:
    server.options = options
    # What a plugin prints must not get among the messages.
    messages, sys.stdout = sys.stdout, sys.stderr
    gc.freeze()  # no collection need look at the libraries again
    server.start_io(sys.stdin.buffer, messages.buffer)
    return int(not server.is_shut_down)
