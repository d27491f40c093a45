"""The limits of the formats for programs."""

from support import pooled, tosalint, write
from tosalint.diagnostics import machine


def test_sarif_keeps_the_errors_when_it_has_no_room_for_all(monkeypatch):
    monkeypatch.setattr(machine, "_MOST_RESULTS", 2)
    paths = [write('"npu.a"() : () -> ()\n"npu.b"() : () -> ()', "a.mlir"), write(pooled(7))]
    done = tosalint("check", *paths, "--format=sarif")
    (run,) = done.json["runs"]
    assert [result["level"] for result in run["results"]] == ["error", "warning"]
    (notice,) = run["invocations"][0]["toolExecutionNotifications"]
    assert notice["message"]["text"].startswith("1 of 3 results are left out")
    assert notice["message"]["text"] in done.err
