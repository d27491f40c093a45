"""`tosalint shapes`."""

import csv
import io

from support import ROOT, function, tensor, tosalint, write

UNET = ROOT / "examples/unet.mlir"
ONE = "tensor<1xf32>"


def test_totals_of_the_unet():
    table = tosalint("shapes", UNET, "--input-shape=0=2x8x8x3", "--format=json").json
    weights = [8 * 9 * 3, 16 * 9 * 8, 16 * 4 * 16, 8 * 4 * 32, 2 * 9 * 16]
    positions = [64, 16, 4, 16, 64]  # a transposed convolution works once for each input position
    assert table["totals"]["macs"] == 2 * sum(
        w * p for w, p in zip(weights, positions, strict=True)
    )
    assert table["totals"]["parameters"] == sum(weights) + 1  # all share one bias of one element
    assert table["ops"][0]["activation_bytes"] == 2 * 8 * 8 * 8 * 4


def test_dynamic_sizes_give_formulas():
    rows = tosalint("shapes", UNET, "--windows", "--format=json").json["ops"]
    assert len(rows) == 7
    assert rows[1]["outputs"] == [["batch", "height/2", "width/2", 8]]
    assert rows[0]["macs"] == "216*batch*height*width"


def test_gemm_and_tile():
    flags = ["--input-shape=0=2x8x8x3", "--windows", "--tile=32,8,3,3", "--format=json"]
    rows = tosalint("shapes", UNET, *flags).json["ops"]
    assert [rows[0][key] for key in ("m", "n", "k", "sub_batch", "tile_runs")] == [
        128,
        8,
        27,
        2,
        True,
    ]
    assert (rows[1]["m"], rows[1]["tile_runs"]) == (None, None)
    assert rows[-1]["tile_reason"] == "n = 2 is not a multiple of n_per_block = 8"


def test_each_call_counts():
    a, b, y = tensor([1, 2, 3]), tensor([1, 3, 4]), tensor([1, 2, 4])
    line = f"%y = tosa.matmul %a, %b, %z, %z : ({a}, {b}, {ONE}, {ONE}) -> {y}"
    arguments = f"%a: {a}, %b: {b}, %z: {ONE}"
    calls = [f"call @layer(%a, %b, %z) : ({a}, {b}, {ONE}) -> ()"] * 3
    text = function(arguments, line, name="layer") + function(arguments, *calls)
    table = tosalint("shapes", write(text), "--format=json").json
    assert (table["ops"][0]["calls"], table["totals"]["macs"]) == (3, 3 * 24)


def test_csv_is_safe_in_a_spreadsheet():
    line = f'%y = tosa.abs %x : ({ONE}) -> {ONE} loc("=cmd|calc,\\0A.py":1:1)'
    out = tosalint("shapes", write(function(f"%x: {ONE}", line)), "--format=csv").out
    row, total = csv.DictReader(io.StringIO(out))
    assert row["origin"] == "'=cmd|calc,\\n.py:1"
    assert (total["op"], total["activation_bytes"]) == ("total", "4")
