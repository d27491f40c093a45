"""Times an edit of a model in tosalint-lsp, in turn with mlir-lsp-server-22 if that is installed.

Each edit renames %arg0 and sends the whole text; the time runs until the diagnostics are back.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median


class Session:
    def __init__(self, program, path):
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        self._process = subprocess.Popen([program], stdin=pipe, stdout=pipe, stderr=quiet)
        self._file = {"uri": path.resolve().as_uri(), "version": 0}
        self._exchange("initialize", {"processId": None, "capabilities": {}}, id=0)
        opened = self._file | {"languageId": "mlir", "text": path.read_text()}
        self._exchange("textDocument/didOpen", {"textDocument": opened})

    def _exchange(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()
        length, *_ = iter(self._process.stdout.readline, b"\r\n")
        self._process.stdout.read(int(length.partition(b":")[2]))

    def edit(self, text):
        start = time.perf_counter()
        self._file["version"] += 1
        change = {"textDocument": self._file, "contentChanges": [{"text": text}]}
        self._exchange("textDocument/didChange", change)
        return time.perf_counter() - start

    def megabytes(self):
        """With the child that does the work for tosalint."""
        pid = str(self._process.pid)
        sizes = subprocess.check_output(["ps", "-o", "rss=", "--pid", pid, "--ppid", pid])
        return max(map(int, sizes.split())) / 1024

    def close(self):
        self._process.terminate()
        self._process.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--edits", type=int, default=1000)
    options = parser.parse_args()
    programs = [Path(sys.executable).with_name("tosalint-lsp"), shutil.which("mlir-lsp-server-22")]
    sessions = {Path(p).name: Session(p, options.model) for p in programs if p}
    text, seconds, early = options.model.read_text(), {name: [] for name in sessions}, {}
    for number in range(options.edits):
        for name, session in sessions.items():
            seconds[name].append(session.edit(text.replace("%arg0", f"%edit{number}")))
            if number == options.edits // 10:
                early[name] = session.megabytes()
    for name, session in sessions.items():
        memory = (
            f"{early[name]:.0f} MB after a tenth of them, {session.megabytes():.0f} MB after all"
        )
        print(f"{name}: {1000 * median(seconds[name]):.1f} ms for an edit; {memory}")
        session.close()


if __name__ == "__main__":
    main()
