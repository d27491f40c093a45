"""`editing.py SERVER MODEL EDITS` opens a model in a language server, and edits it.

Each edit renames %arg0, sends the whole text, and waits for the diagnostics.
"""

import json
import subprocess
import sys
from pathlib import Path


def main(program, path, edits):
    text, file = path.read_text(), {"uri": path.resolve().as_uri(), "version": 0}
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(method, params=None, **more):
            body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more})
            server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
            server.stdin.flush()

        def exchange(method, params=None, **more):
            send(method, params, **more)
            length, *_ = iter(lambda: server.stdout.readline().strip(), b"")
            return json.loads(server.stdout.read(int(length.partition(b":")[2])))

        exchange("initialize", {"processId": None, "capabilities": {}}, id=0)
        opened = file | {"languageId": "mlir", "text": text}
        exchange("textDocument/didOpen", {"textDocument": opened})
        for number in range(1, edits + 1):
            changes = [{"text": text.replace("%arg0", f"%edit{number}")}]
            change = {"textDocument": file | {"version": number}, "contentChanges": changes}
            if found := exchange("textDocument/didChange", change)["params"]["diagnostics"]:
                sys.exit(found[0]["message"])
        exchange("shutdown", id=1)
        send("exit")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
