"""`.tosa` files of any serializer, written with flatc from the schema that tosa-tools ships."""

import json
import random
from importlib.metadata import PackageNotFoundError
from pathlib import Path

import pytest

from graphs import Graph
from support import GENERIC, codes, diagnostics, function, process, tosalint, tosalint_opt, write
from tosalint.formats import flatbuffer
from tosalint.mlir.bundled import tosa_tool

EXPORT = "export the model again with a converter that writes TOSA 1.0"
UPDATE = "run `pip install -U tosa-tools`"


def release(major, minor, **rest):
    return {"_major": major, "_minor": minor, **rest}


def operator(name, source, result):
    kind = {"attribute_type": f"{name.title()}Attribute", "attribute": {}}
    return {"op": name, **kind, "inputs": [source], "outputs": [result]}


LAYERS = [operator("EXP", "x", "middle"), operator("SIN", "middle", "y")]


def serialized(version=(1, 0, 0, False), operators=LAYERS, last=6, **fields):
    sizes = {"x": 6, "middle": 6, "y": last}
    tensors = [{"name": name, "shape": [size], "type": "FP32"} for name, size in sizes.items()]
    block = {"operators": operators, "tensors": tensors, "inputs": ["x"], "outputs": ["y"]}
    graph = {
        "version": release(*version[:2], _patch=version[2], _draft=version[3]),
        "regions": [{"name": "main", "blocks": [{"name": "main", **block}]}],
    }
    flatc = Path(tosa_tool("flatc"))
    source = write(json.dumps(graph | fields), "graph.json")
    assert process(flatc, "--binary", flatc.with_name("tosa.fbs"), source).status == 0
    return Path("graph.tosa").read_bytes()


def refusal(content, help="copy or export it again"):
    done = tosalint("check", write(content, "model.tosa"), "--format=json")
    (found,) = done.json["files"][0]["diagnostics"]
    assert (done.status, found["help"]) == (2, help)
    return found["message"]


@pytest.mark.parametrize(
    "version",
    [(1, 0, 0, False), (1, 0, 2, True), (1, 1, 0, True), (1, 1, 0, False), (1, 2, 1, False)],
)
def test_every_version_1(version):
    assert codes(serialized(version)) == []
    assert codes(serialized(version, last=7)) == ["output-size"]


def written_by(year, month, needs=None, features=0):
    fields = {"software_version": release(year, month, _micro=0, _modifier="")}
    if needs:
        reader = release(*needs, _micro=0, _modifier="")
        fields["compatibility"] = {"min_reader_version": reader, "features": features}
    return serialized(**fields)


def test_an_earlier_or_later_serializer():
    assert codes(written_by(2025, 7)) == []
    assert codes(written_by(2031, 5, needs=(2026, 8))) == []


def test_operators_in_any_order():
    rows = tosalint("shapes", write(serialized(operators=LAYERS[::-1])), "--format=json").json
    assert [row["op"] for row in rows["ops"]] == ["tosa.exp", "tosa.sin"]


def test_what_mlir_serializes():
    generic = tosalint_opt(write(Graph(3).text()), GENERIC).out
    process("tosa-opt", "--tosa-serialize=tosa-flatbuffer-filename=m", text=generic)
    theirs, ours = (tosalint("shapes", path, "--format=json").json for path in ("m", "model.mlir"))
    assert theirs["totals"]["macs"] == ours["totals"]["macs"]
    assert [row["outputs"] for row in theirs["ops"]] == [row["outputs"] for row in ours["ops"]]


def test_refused_as_what_it_is():
    damaged = "this .tosa flatbuffer is cut short or damaged: "
    assert refusal(b"") == "this file is empty"
    assert "has TOSA 0.80, but only 1.x" in refusal(serialized((0, 80, 0, False)), EXPORT)
    assert "has TOSA 2.0, but only 1.x" in refusal(serialized((2, 0, 0, False)), EXPORT)
    assert refusal(serialized()[:-40]).startswith(damaged)
    assert refusal(serialized(regions=[])) == f"{damaged}it has no graph"
    circle = [operator("EXP", "y", "middle"), LAYERS[1]]
    assert refusal(serialized(operators=circle)).endswith("depends on its own result")
    assert refusal(serialized(operators=LAYERS[1:])) == f"{damaged}tosa-tools cannot load it"


def test_a_file_that_needs_a_later_tosa_tools():
    later = written_by(2031, 5, needs=(2031, 2), features=1 << 40)
    assert refusal(later, UPDATE).endswith("too old for this .tosa flatbuffer: 2031.2 is needed")
    assert refusal(written_by(2031, 5), UPDATE).endswith("2031.5 is needed")


def test_a_feature_that_an_earlier_tosa_tools_would_skip(monkeypatch):
    unsigned_cast, plain = written_by(2026, 11, (2026, 11), 4), written_by(2026, 11, (2026, 8))
    assert codes(unsigned_cast) == []
    monkeypatch.setattr(flatbuffer, "version", lambda _: "2026.5.0")
    assert refusal(unsigned_cast, UPDATE).endswith("2026.11 is needed")
    assert codes(plain) == []


def test_an_earlier_tosa_tools_writes_no_unsigned_cast(monkeypatch):
    cast = "%y = tosa.cast %x input_unsigned(true) : (tensor<4xi8>) -> tensor<4xi32>"
    model = write(function("%x: tensor<4xi8>", cast, returns="%y : tensor<4xi32>"))
    assert tosalint_opt(model, "-o", "new.tosa").status == 0
    assert "input_unsigned(true)" in tosalint_opt("new.tosa").out
    monkeypatch.setattr(flatbuffer, "version", lambda _: "2026.5.0")
    assert "too old for a cast with input_unsigned" in tosalint_opt(model, "-o", "old.tosa").err
    assert not Path("old.tosa").exists()


def test_an_old_or_missing_tosa_tools(monkeypatch):
    def missing(name):
        raise PackageNotFoundError(name)

    content = serialized()
    monkeypatch.setattr(flatbuffer, "tosa_tool", lambda _: None)
    monkeypatch.setattr(flatbuffer, "version", lambda _: "2026.2.1")
    assert refusal(content, UPDATE).startswith("tosa-tools 2026.2 is too old")
    monkeypatch.setattr(flatbuffer, "version", missing)
    assert "pip install tosa-tools" in diagnostics(content)[0]["help"]


def test_the_marks_that_an_earlier_tosa_tools_invents():
    def printed(path="", entry="", semantics=""):
        notes = f'arg_attrs = [{{{path}tosa.tensor_name = "x"}}]'
        function = f'"func.func"() <{{{notes}}}> ({{\n}}){entry} : () -> ()'
        return f'"builtin.module"() ({{\n{function}\n}}) {{{semantics}tosa.description = ""}}'

    entry = (
        ' {tf.entry_function = {inputs = "tosa_deserialized_input_0:0", outputs = ""}, '
        'tf_saved_model.exported_names = ["tosa_deserialized"]}'
    )
    marked = printed(
        'tf_saved_model.index_path = ["input_0"], ', entry, "tf_saved_model.semantics, "
    )
    assert flatbuffer.as_written(marked) == printed()


def test_damage_gives_a_diagnostic_or_none(seeds):
    whole, statuses = serialized(), set()
    for seed in seeds(25):
        rng, content = random.Random(seed), bytearray(whole)
        content[rng.randrange(8, len(content))] = rng.choice([0, 255, rng.randrange(256)])
        statuses.add(tosalint("check", write(bytes(content))).status)
    assert {0, 2} <= statuses <= {0, 1, 2}
