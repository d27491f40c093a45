"""The protocol's life cycle, and a client that understands only the basics."""

import json
import re
import subprocess

from support import BIN, function, pooled

FILE = {"uri": "untitled:model"}
START = (0, "initialize", {"processId": None, "capabilities": {}})
SYMBOLS = (1, "textDocument/documentSymbol", {"textDocument": FILE})


def opened(text):
    item = FILE | {"languageId": "mlir", "version": 1, "text": text}
    return None, "textDocument/didOpen", {"textDocument": item}


def replies(*messages):
    sent = b""
    for number, method, params in (*messages, (None, "exit", None)):
        fields = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        body = json.dumps({k: v for k, v in fields.items() if v is not None}).encode()
        sent += b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
    said = subprocess.run([BIN / "tosalint-lsp"], input=sent, capture_output=True).stdout
    return [json.loads(body) for body in re.split(rb"(?s)Content-Length.*?\r\n\r\n", said)[1:]]


def test_every_request_gets_an_answer():
    malformed, stop = (2, "textDocument/hover", {}), (3, "shutdown", None)
    found = replies(opened(""), SYMBOLS, START, START, malformed, stop, SYMBOLS, opened(""))
    codes = [reply.get("error", {}).get("code") for reply in found]
    assert codes == [-32002, None, -32600, -32602, None, -32600]


def test_a_plain_client_gets_plain_answers():
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}}
    asked = {"textDocument": FILE, "range": whole, "context": {"diagnostics": []}}
    text = f"module @outer {{\n{pooled(7)}}}"
    begun, published, symbols, fixes = replies(
        START, opened(text), SYMBOLS, (2, "textDocument/codeAction", asked)
    )
    (found,) = published["params"]["diagnostics"]
    assert ("relatedInformation" in found, "\nnote: " in found["message"]) == (False, True)
    names = [(symbol["name"], symbol.get("containerName")) for symbol in symbols["result"]]
    assert names == [("outer", None), ("main", "outer")]
    assert (begun["result"]["capabilities"]["codeActionProvider"], fixes["result"]) == (True, [])


def test_it_goes_on_after_a_crash_of_upstream_and_a_stray_brace():
    reduce = "linalg.reduce { arith.mulf } ins(%x : tensor<3xf32>) outs(%s : f32) dimensions = [0]"
    text = function("%x: tensor<3xf32>, %s: f32", f"%y = {reduce}") + "} @stray"
    _, published, symbols = replies(START, opened(text), SYMBOLS)
    assert published["params"]["diagnostics"][0]["range"]["start"]["line"] == 1
    assert symbols["result"][0]["name"] == "main"
