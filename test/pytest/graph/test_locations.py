"""What the origin of an op says."""

import json

import pytest

from support import function, process, tosalint, write
from tosalint.mlir.bundled import tosa_tool
from tosalint.syntax.spelling import spell_string

ONE = "tensor<1xf32>"
TRACE = [
    '  File "/src/export.py", line 5, in forward',
    "    return self.net(x)",
    '  File "/src/net.py", line 21, in forward',
    '  File "/venv/site-packages/torch/nn/modules/conv.py", line 554, in forward',
]


def stack(*paths):
    first, *rest = (f"{spell_string(path)}:{10 + n}:0" for n, path in enumerate(paths))
    for caller in rest:
        first = f"callsite({first} at {caller})"
    return first


def record(**torch_info):
    known = {"event_id": 0, "aten_info": {"node_name": "aten_abs"}, "torch_info": torch_info}
    return spell_string(json.dumps(known))


def model(location):
    line = f'%y = "tosa.abs"(%x) : ({ONE}) -> {ONE} loc({location})'
    return function(f"%x: {ONE}", line, returns=f"%y : {ONE}")


def origin(path):
    return tosalint("shapes", path, "--format=json").json["ops"][0]["origin"]


@pytest.mark.parametrize(
    ("location", "wanted"),
    [
        (
            stack(
                "v/site-packages/torch/nn/linear.py", "v/site-packages/t/bert.py", "a.py", "b.py"
            ),
            "bert.py:11, under a.py:12",
        ),
        (stack("torch/nn/modules/conv.py", "net.py", "torch/nn/modules/container.py"), "net.py:11"),
        (stack(r"C:\v\site-packages\torch\_ops.py", r"C:\work\net.py"), "net.py:11"),
        (stack("/home/me/torch/net.py", "<eval_with_key>.3"), "net.py:10"),
        (stack("torch/nn/modules/conv.py"), "conv.py:10"),
        ('"block/Relu;block/BiasAdd"("out/kws.tflite":0:0)', "'block/Relu' in kws.tflite"),
        (
            record(
                stack_trace=TRACE, nn_module_stack={"a": ["", "Net"], "b": ["net.c1", "Conv2d"]}
            ),
            "'net.c1' in net.py:21, under export.py:5",
        ),
        (record(stack_trace=["No stack trace available"], nn_module_stack="none"), "'aten_abs'"),
        ('"{not json"', "'{not json'"),
        (spell_string('{"aten_info": 1}'), """'{"aten_info": 1}'"""),
        ("unknown", None),
    ],
)
def test_origin(location, wanted):
    assert origin(write(model(location))) == wanted


@pytest.mark.parametrize(
    ("location", "wanted"),
    [(record(stack_trace=TRACE[2:]), "'aten_abs' in net.py:21"), ("unknown", None)],
)
def test_origin_in_a_flatbuffer(location, wanted):
    target = "--tosa-attach-target=specification_version=1.0 profiles=pro_fp"
    saving = "--tosa-serialize=tosa-flatbuffer-filename=model.tosa"
    assert process(tosa_tool("tosa-opt"), write(model(location)), target, saving).status == 0
    assert origin("model.tosa") == wanted
