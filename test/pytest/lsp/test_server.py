"""`tosalint-lsp`, as an editor drives it."""

import asyncio
import gc
import re
import sys
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.workspace import PositionCodec
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

from support import BIN, ROOT, diagnostics, function, pool, pooled, process, tensor, write
from tosalint.driver.settings.values import Settings
from tosalint.lsp import main
from tosalint.lsp.checked import Checked
from tosalint.lsp.text import Text

in_editor = pytest.mark.asyncio(loop_scope="module")
ANY, ONE, IMAGE = "tensor<*xf32>", "tensor<1xf32>", tensor([1, 64, 62, 3])
MODEL = function(
    f"%x: {IMAGE}",
    pool("%x", "%half", types=(IMAGE, ANY)) + ' loc("stem"("src/net.py":21:0))',
    pool("%half", "%less", types=(ANY, ANY)),
)
OLD = function(
    "%x: tensor<2x3xf32>",
    "%y = tosa.reshape %x {new_shape = array<i64: 6>} : (tensor<2x3xf32>) -> tensor<?xf32>",
)
WHOLE = types.Range(types.Position(0, 0), types.Position(10_000, 0))


@pytest_lsp.fixture(
    config=ClientServerConfig([str(BIN / "tosalint-lsp")]), scope="module", loop_scope="module"
)
async def client(lsp_client: LanguageClient):
    lsp_client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda _: None)
    abilities = client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(abilities))
    yield
    await lsp_client.shutdown_session()


class File:
    def __init__(self, client):
        self.client, self.text, self.version = client, None, 0
        self.uri = Path("model.mlir").absolute().as_uri()
        self.id = types.TextDocumentIdentifier(self.uri)

    async def published(self):
        wait = self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        self.found = (await asyncio.wait_for(wait, 60)).diagnostics
        return [(found.code, found.range.start.line + 1) for found in self.found]

    async def change(self, *changes):
        self.version += 1
        named = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(named, changes))
        return await self.published()

    async def write(self, text):
        is_open, self.text = self.text is not None, text
        if is_open:
            return await self.change(types.TextDocumentContentChangeWholeDocument(text))
        item = types.TextDocumentItem(self.uri, "mlir", 0, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.published()

    def at(self, marked):
        """The place of the bar, in UTF-16 units."""
        before = self.text[: self.text.index(marked.replace("|", "")) + marked.index("|")]
        *lines, last = re.split(r"\r\n?|\n", before)
        return types.Position(len(lines), len(last.encode("utf-16-le")) // 2)

    async def hover(self, marked):
        found = await self.client.text_document_hover_async(
            types.HoverParams(self.id, self.at(marked))
        )
        return found and found.contents.value

    async def hints(self):
        found = await self.client.text_document_inlay_hint_async(
            types.InlayHintParams(self.id, WHOLE)
        )
        return [(hint.position, hint.label) for hint in found]

    async def definition(self, marked):
        asked = types.DefinitionParams(self.id, self.at(marked))
        return [
            place.range.start for place in await self.client.text_document_definition_async(asked)
        ]

    async def references(self, marked, with_definition=True):
        asked = types.ReferenceParams(
            types.ReferenceContext(with_definition), self.id, self.at(marked)
        )
        return [
            p.range.start.line + 1 for p in await self.client.text_document_references_async(asked)
        ]

    async def fixes(self):
        first = self.found[0]
        asked = types.CodeActionParams(self.id, first.range, types.CodeActionContext([first]))
        return await self.client.text_document_code_action_async(asked)

    async def apply(self, action):
        edits = reversed(action.edit.changes[self.uri])
        partial = types.TextDocumentContentChangePartial
        return await self.change(*(partial(edit.range, edit.new_text) for edit in edits))


@pytest.fixture
def file(client):
    return File(client)


@in_editor
async def test_a_diagnostic_has_its_range_formula_help_and_notes(file):
    assert await file.write(MODEL) == [("stride-remainder", 3)]
    (found,) = file.found
    assert found.range == types.Range(file.at("|tosa.max_pool2d %half"), file.at("| %half {"))
    assert ("span = IW" in found.message, "\nhelp: " in found.message) == (True, True)
    (note,) = found.related_information
    assert (note.location.range.start.line, note.message[:18]) == (1, "IW = 31 comes from")
    file.client.text_document_did_close(types.DidCloseTextDocumentParams(file.id))
    assert await file.published() == []


@in_editor
async def test_each_version_gets_what_check_reports(file):
    """Lines that an earlier version had must not carry its aliases, age or syntax over."""
    aliased = function("%x: !t", "%y = tosa.abs %x : (!t) -> !r", "%z = tosa.abs %x : (!t) -> !r")
    versions = [f"!t = {ONE}\n!r = tensor<{n}xf32>\n{aliased}" for n in (1, 2, 1)]
    versions += [OLD, OLD + "\n", MODEL, MODEL.replace("x62x", "x64x"), aliased]
    for name in ("pooling_invalid", "layout_invalid", "rescale_invalid"):
        versions += [path.read_text() for path in ROOT.glob(f"test/ops/{name}.mlir")] * 2
    assert len(versions) > 8
    for text in versions:
        assert await file.write(text) == [(d["code"], d["line"]) for d in diagnostics(text)]


@in_editor
async def test_hints_only_where_they_say_more(file):
    await file.write(MODEL)
    assert await file.hints() == [(file.at("%half| ="), ": tensor<1x32x31x3xf32>")]
    await file.write(function(f"%x: {tensor([1, None, None, 1])}", pool("%x", "%y")))
    assert await file.hints() == []
    assert "1 x height/2 x width/2 x 1 x f32" in await file.hover("%|y")


@in_editor
async def test_hover(file):
    await file.write(MODEL)
    shown = await file.hover("%ha|lf {")
    for part in ("%half : 1x32x31x3xf32", f"written as {ANY}", "made from 'stem' in net.py:21"):
        assert part in shown
    assert await file.hover("tosa.max|_pool2d %x") == shown
    assert "argument 0 of @main" in await file.hover("|%x {")
    assert await file.hover("ker|nel") is None
    await file.write(MODEL.replace("stem", "``` [a](b)"))
    assert (await file.hover("%ha|lf {")).startswith("````text\n")


@in_editor
async def test_names_go_by_scope(file):
    pair = f"call @two(%x) : ({ONE}) -> ({ONE}, tensor<2xf32>)"
    text = f"func.func private @two({ONE}) -> ({ONE}, tensor<2xf32>)\n!one = {ONE}\n"
    text += function("%x: !one", "%y = tosa.abs %x : (!one) -> !one // not %x", name="first")
    text += function(f"%x: {ONE}", f"%r:2 = {pair}", returns="%r#1 : tensor<2xf32>")
    assert await file.write(text) == []
    assert await file.references("abs %|x") == [3, 4]
    assert await file.references("main(%|x", with_definition=False) == [8]
    assert await file.definition("%r#|1") == [file.at("|%r:2")]
    assert "%r#1 : 2xf32" in await file.hover("%|r#1")
    assert await file.definition("call @t|wo") == [file.at("private |@two")]
    assert await file.definition("(!o|ne)") == [file.at("|!one =")]
    assert await file.definition("not %|x") == []
    symbols = await file.client.text_document_document_symbol_async(
        types.DocumentSymbolParams(file.id)
    )
    assert [(symbol.name, symbol.range.end.line + 1) for symbol in symbols] == [
        ("two", 1), ("first", 6), ("main", 10),
    ]  # fmt: skip


@in_editor
async def test_all_goes_on_in_broken_text(file):
    typing = MODEL.replace("  return", "  %new = tosa.abs %half : (tens\n  return")
    assert await file.write(typing) == [("stride-remainder", 3), ("syntax-error", 4)]
    assert "1x32x31x3" in await file.hover("abs %|half")
    assert await file.references("%|half =") == [2, 3, 4]
    for end in range(0, len(MODEL), 7):
        assert all(code for code, _ in await file.write(MODEL[:end] + " "))
        await file.hints()
        await file.hover("| ")
        await file.client.text_document_document_symbol_async(types.DocumentSymbolParams(file.id))


@in_editor
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
async def test_quick_fixes_with_any_line_ending_and_wide_characters(file, ending):
    text = "// \f \u2028\n" + MODEL.replace("%half {", '%half {ns.name = "😀é", ')
    text = f"{pooled(8)}// -----\n{text}".replace("\n", ending)
    for title, left in (("Round down", ANY), ("Waive stride-remainder", "ignore[")):
        assert await file.write(text) == [("stride-remainder", 9)]
        (action,) = (fix for fix in await file.fixes() if fix.title.startswith(title))
        added = "".join(edit.new_text for edit in action.edit.changes[file.uri])
        assert (set(re.findall(r"\r\n?|\n", added)), left in added) == ({ending}, True)
        assert await file.apply(action) == []


@in_editor
async def test_a_position_behind_a_wide_character(file):
    await file.write(f'func.func @"😀😀"(%x: {ONE}) -> {ONE} {{ return %x : {ONE} }}')
    assert await file.definition("return |%x") == [file.at("|%x:")]


@in_editor
async def test_one_stride_or_all(file):
    odd = (tensor([1, 7, 7, 1]), ANY)
    text = function(f"%x: {odd[0]}", pool("%x", "%y", types=odd), pool("%x", "%z", types=odd))
    for choice, left in ((0, 1), (1, 0)):
        await file.write(text)
        assert len(await file.apply((await file.fixes())[choice])) == left


@in_editor
async def test_neither_padding_of_tensorflow_is_preferred(file):
    odd = (tensor([1, 7, 7, 1]), ANY)
    text = function(f"%x: {odd[0]}", pool("%x", "%y", types=odd))
    await file.write(f"module attributes {{tfl.schema_version = 3 : i32}} {{\n{text}}}\n")
    same, fixed, _ = await file.fixes()
    assert ("SAME" in same.title, same.is_preferred, fixed.is_preferred) == (True, None, None)
    assert await file.apply(same) == []


@in_editor
async def test_upgrade(file):
    assert await file.write(OLD) == [("old-tosa", 2)]
    assert await file.hints() == [(file.at("%y| ="), ": tensor<6xf32>")]
    assert "%y : 6xf32" in await file.hover("%|y")
    assert await file.apply((await file.fixes())[0]) == []


@in_editor
async def test_settings(file):
    await file.write(MODEL)
    changed = types.DidChangeWatchedFilesParams([])
    for settings, wanted in (
        ('ignore = ["stride-remainder"]', []),
        ("ignore = 3", [(None, 1), ("stride-remainder", 3)]),
        ('exclude = ["model.mlir"]', []),
    ):
        write(settings, "tosalint.toml")
        file.client.workspace_did_change_watched_files(changed)
        await file.hints()  # answered after all that the change has published
        assert [
            (d.code, d.range.start.line + 1) for d in file.client.diagnostics[file.uri]
        ] == wanted


def test_a_thousand_edits_leave_nothing_behind():
    def edited(numbers, carried):
        for n in numbers:
            text = Text(pooled(n + 2).replace("%x", f"%x{n}"), PositionCodec())
            carried = Checked("file:///model.mlir", text, Settings(), carried).carried
        gc.collect()
        return carried, len(gc.get_objects())

    carried, before = edited(range(50), None)
    assert edited(range(50, 1050), carried)[1] - before < 200


def test_the_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pygls", None)
    assert main.run([]) == 2
    assert "pip install '.[lsp]'" in capsys.readouterr().err


def test_an_editor_that_goes_away_ends_the_server():
    assert process("tosalint-lsp", "--stdio")[:2] == (1, "")
