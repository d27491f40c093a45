"""`tosalint view`. The page itself is tested in test/browser."""

import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import ROOT, function, pool, pooled, process, tensor, tosalint, write

UNET = ROOT / "examples/unet.mlir"
ONE = "tensor<1xf32>"
SVG = "{http://www.w3.org/2000/svg}"


def drawn(model, *flags, status=0):
    """The texts of the SVG's nodes, edges and clusters, and of the graph itself."""
    path = write(model) if isinstance(model, str) else model
    assert tosalint("view", path, "-o", "out.svg", *flags).status == status
    found = {"node": [], "edge": [], "cluster": [], "graph": []}
    for group in ElementTree.parse("out.svg").iter(f"{SVG}g"):
        texts = [text.text.replace("\xa0", " ").strip() for text in group.findall(f"{SVG}text")]
        found[group.get("class").split()[0]].append(" | ".join(texts))
    return found


def chain(count, wrong=None):
    lines = [f"%v{n + 1} = tosa.abs %v{n} : ({ONE}) -> {ONE}" for n in range(count)]
    if wrong:
        lines.insert(wrong, f"%bad = tosa.exp %v{wrong} : ({ONE}) -> tensor<2xf32>")
    return function(f"%v0: {ONE}", *lines)


def test_constants_are_folded_and_edges_carry_formulas():
    picture = drawn(UNET)
    assert "conv2d | weight: 8x3x3x3xf32 | bias: 1xf32" in picture["node"]
    assert not any(node.startswith("const") for node in picture["node"])
    assert "batch x height/4 x width/4 x 16 x f32" in picture["edge"]


def test_an_input_shape_gives_numbers_and_no_casts():
    picture = drawn(UNET, "--input-shape=0=2x8x8x3")
    assert "2x2x2x16xf32" in picture["edge"]
    assert sorted(picture["node"]) == sorted(drawn(UNET)["node"])


def test_an_error_is_drawn_with_its_message():
    picture = drawn(pooled(7), status=1)
    assert any(node.endswith("line 2: stride-remainder") for node in picture["node"])
    assert "not divisible by stride 2" in picture["graph"][0]


def test_a_target():
    picture = drawn(pooled(8), "--profiles=pro_int", status=1)
    assert any("line 2: target-feature" in node for node in picture["node"])


def test_a_syntax_error_leaves_the_rest_to_draw():
    text = pooled(8).replace("  return", "  %z = tosa.abs %y : (tens\n  return")
    assert "abs | line 3: syntax-error" in drawn(text, status=2)["node"]


def test_regions_and_callees_are_grouped():
    any_size, flag = "tensor<?xf32>", "tensor<i1>"
    branch = f"{{ tosa.yield %x : {ONE} }}"
    text = function(
        f"%x: {any_size}", unary := f"tosa.abs %x : ({any_size}) -> {any_size}", name="private_f"
    )
    text = text.replace("@private_f", "private @f") + function(
        f"%x: {any_size}", unary, name="other"
    )
    text += function(
        f"%c: {flag}, %x: {ONE}",
        f'%y = "tosa.cond_if"(%c) ({branch}, {branch}) : ({flag}) -> {ONE}',
        f"%z = tensor.cast %y : {ONE} to {any_size}",
        f"call @f(%z) : ({any_size}) -> ()",
    )
    branches = ["else of cond_if", "then of cond_if"]
    assert sorted(drawn(text)["cluster"]) == ["@f", "@main", "@other", *branches]
    picture = drawn(text, "--function=main")
    assert sorted(picture["cluster"]) == ["@f", "@main", *branches]
    assert "func.call @f" in picture["node"]
    assert not any("?" in edge for edge in picture["edge"])


def test_ops_of_other_dialects_are_drawn():
    expand = (
        f"%y = tensor.expand_shape %x [[0, 1]] output_shape [1, 1] : {ONE} into tensor<1x1xf32>"
    )
    path = write(function(f"%x: {ONE}", expand, "my.trace @there %y"))
    assert tosalint("view", path, "-o", "out.html").status == 0
    assert all(name in Path("out.html").read_text() for name in ("expand_shape", "my.trace"))


def test_a_large_graph_shows_the_surroundings_of_its_fault():
    picture = drawn(chain(3000, wrong=2500), status=1)
    assert "exp | line 2502: output-size" in picture["node"]
    assert len(picture["node"]) < 410
    assert "400 of 3,003 nodes are drawn, around the diagnostics" in picture["graph"][0]


def test_the_surroundings_of_a_line_end_in_stubs():
    nodes = drawn(chain(300), "--line=101")["node"]
    assert sorted(set(nodes)) == ["%v69", "abs", "to 1 op"]


def test_a_value_that_is_used_all_along_gets_stubs():
    lines = [f"%v{n + 1} = tosa.add %v{n}, %mask : ({ONE}, {ONE}) -> {ONE}" for n in range(60)]
    nodes = drawn(function(f"%v0: {ONE}, %mask: {ONE}", *lines))["node"]
    assert (nodes.count("add"), nodes.count("%mask") > 40) == (60, True)


def test_a_line_chooses_among_several_modules():
    text = f"{pooled(7)}// -----\n{function(f'%x: {tensor([1, None, None, 1])}', pool('%x', '%y'))}"
    done = tosalint("view", write(text), "-o", "out.svg")
    assert (done.status, "choose one with --line" in done.err) == (2, True)
    assert drawn(text, "--line=7")["edge"] == ["1 x height x width x 1 x f32"]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"</td><b>&amp;\22}", '</td><b>&amp;"}'),
        (r"\\N\\G\\n\\", "\\N\\G\\n\\"),
        (r"a\0A\1B\FF\C3\A9", r"a\n\x1b\udcffé"),
    ],
)
def test_names_stay_text(written, shown):
    text = function(f"%x: {ONE}", f'call @"{written}"(%x) : ({ONE}) -> ()', name=f'"{written}"')
    picture = drawn(text)
    assert picture["cluster"] == [f"@{shown}"]
    assert f"func.call @{shown}" in picture["node"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-o", "out.png"], "must end in .html, .svg or .dot"),
        (["-o", "out.svg", "--line=999"], "line 999 is outside"),
        (["-o", "out.svg", "--function=other"], "there is no @other"),
        (["-o", "no/out.svg"], "cannot write"),
    ],
)
def test_bad_requests(flags, cause):
    done = tosalint("view", UNET, *flags)
    assert (done.status, cause in done.err, list(Path().iterdir())) == (2, True, [])


def test_text_that_is_no_mlir_gives_no_picture():
    assert tosalint("view", write("hello, world\n"), "-o", "out.svg").status == 2
    assert not Path("out.svg").exists()


def test_only_dot_works_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert tosalint("view", UNET, "-o", "-").out.startswith("digraph")
    done = tosalint("view", UNET, "-o", "out.html")
    assert (done.status, "pip install '.[view]'" in done.err) == (2, True)


def test_a_sound_model_is_drawn_in_silence():
    assert process("tosalint", "view", UNET, "-o", "out.HTML") == (0, "", "")
    assert Path("out.HTML").read_text().startswith("<!DOCTYPE html>")


def test_ranges_are_on_the_arrows_and_verdicts_in_the_boxes():
    model = ROOT / "examples/overflow.mlir"
    picture = drawn(model, "--ranges", status=1)
    assert any(node.endswith("fails | line 9: undefined-result") for node in picture["node"])
    assert any(edge.endswith("i32 | -47880 to 47745") for edge in picture["edge"])
    picture = drawn(model, "--input-range=0=-80:80")
    assert sum(node.endswith("| proved") for node in picture["node"]) == 2
    assert any(edge.endswith("i8 | -80 to 80") for edge in picture["edge"])
    assert not any(" to " in edge for edge in drawn(model)["edge"])


def test_a_callee_has_the_ranges_of_all_its_callers():
    byte = "tensor<1xi8>"
    text = function(f"%x: {byte}", returns=f"%x : {byte}", name="f").replace("@f", "private @f")
    for name, value in (("one", 3), ("other", 9)):
        constant = f'%c = "tosa.const"() <{{values = dense<{value}> : {byte}}}> : () -> {byte}'
        text += function("", constant, f"%y = call @f(%c) : ({byte}) -> {byte}", name=name)
    assert "1xi8 | 3 to 9" in drawn(text, "--ranges")["edge"]


def test_a_model_with_errors_is_drawn_without_ranges():
    done = tosalint("view", write(pooled(7)), "--ranges", "-o", "-")
    assert (done.status, "no ranges are drawn" in done.err) == (1, True)
    assert done.out.startswith("digraph")


def test_a_path_past_the_limit_of_steps_skips_to_its_end(monkeypatch):
    monkeypatch.setattr("tosalint.view.picture._MOST_STEPS", 5)
    nodes = drawn(chain(20, wrong=20), status=1)["node"]
    assert nodes.count("gap: many ops not drawn") == 1
