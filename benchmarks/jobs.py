"""What people do with tosalint, on models like theirs, beside the tool that they would use else."""

from functools import partial

from .floats import export, faulty, resnet18
from .measure import Row
from .quantized import mobilenet

OPS = 4000
_CHECK, _OUT = "tosalint check model.mlir", "model.mlir -o out.mlir"
_INFER = f"tosalint-opt --tosalint-infer-shapes --tosalint-verify {_OUT}"
_OPT = "mlir-opt-22 '--pass-pipeline=builtin.module(func.func(tosa-infer-shapes))'"
_PEER = f"{_OPT} {_OUT}"
_PASSES = "canonicalize,tosa-layerwise-constant-fold,tosa-reduce-transposes,canonicalize,cse"
_FOLD = f"mlir-opt-22 '--pass-pipeline=builtin.module(func.func({_PASSES}))' {_OUT}"
_INPUT = """python -c 'import numpy as np
np.save("x", np.random.default_rng(0).standard_normal([1, 3, 224, 224], np.float32))'"""
_REFERENCE = (
    "tosa-translate --serialize -o model.tosa model.mlir && tosa_reference_model "
    "--flatbuffer_dir=. --output_dir=. --tosa_file=model.tosa "
    "--ifm_name=TosaInput_0 --ifm_file=x.npy --ofm_name=TosaOutput_0 --ofm_file=y.npy"
)
# Both reducers take a status of 1 for a failure.
_REFUSES_POOLS = '#!/bin/sh\n! grep -q tosa.max_pool2d "$1"\n'


def _folder(count):
    return {f"{seed}.mlir": export(100, seed=seed) for seed in range(count)}


def _with_a_wrong_copy(megabytes):
    early, _, late = resnet18(megabytes).rpartition("pad = array<i64: 1, 1, 1, 1>")
    wrong = f"{early}pad = array<i64: 2, 0, 1, 1>{late}"
    return {"model.mlir": resnet18(megabytes), "wrong.mlir": wrong}


_static = partial(Row, "export of {} ops", OPS, export)
_dynamic = partial(Row, "dynamic export of {} ops", OPS, partial(export, dynamic=True))
_resnet = partial(Row, "ResNet-18 of {} MB", 10, resnet18)
_simplify = partial(Row, peer=_FOLD, counts_ops=True)
_NARROW = "export of {} ops with weights", 400, partial(export, weights=True)

TABLES = {
    "Checking": [
        Row("export of {} ops", OPS // 10, export, _CHECK, _PEER),
        _static(_CHECK, _PEER),
        _dynamic(_CHECK, _PEER),
        _resnet(_CHECK, _PEER),
        Row(
            "folder of {} small exports",
            20,
            _folder,
            "tosalint check .",
            f'for file in *.mlir; do {_OPT} "$file" || exit; done',
            label="check",
        ),
        Row("{} errors", 3000, faulty, _CHECK, status=1),
        _static(_INFER, _PEER, label="tosalint-opt"),
        _dynamic(_INFER, _PEER, label="tosalint-opt"),
        Row(
            "{} edits of an export of 1,000 ops",
            20,
            lambda _: export(1000),
            'python "$BENCHMARKS/editing.py" tosalint-lsp model.mlir $AMOUNT',
            'python "$BENCHMARKS/editing.py" mlir-lsp-server-22 model.mlir $AMOUNT',
            label="tosalint-lsp",
        ),
    ],
    "Rewriting": [
        _dynamic(
            f"tosalint specialize --input-shape=0=1x3x32x32 {_OUT}", _PEER, label="specialize"
        ),
        _resnet(
            f"tosalint specialize --input-shape=0=1x3x224x224 {_OUT}", _PEER, label="specialize"
        ),
        _resnet(
            f"tosalint resize --no-verify --input-shape=0=2x3x224x224 {_OUT}",
            _PEER,
            label="resize --no-verify",
        ),
        _resnet(f"tosalint fix {_OUT}", _PEER),
        _resnet(f"tosalint upgrade {_OUT}", _PEER),
        _simplify(*_NARROW, f"tosalint simplify --no-verify {_OUT}"),
        _simplify(*_NARROW, f"tosalint simplify {_OUT}"),
        _simplify(*_resnet.args, f"tosalint simplify {_OUT}", most_megabytes=400),
    ],
    "Building": [
        Row(
            "network of {} ops",
            2000,
            lambda _: {},
            'python "$BENCHMARKS/building.py" tosalint $AMOUNT',
            'python "$BENCHMARKS/building.py" bindings $AMOUNT',
            label="tosalint.build",
        )
    ],
    "Values": [
        Row(
            "ResNet-18 of {} MB",
            10,
            partial(resnet18, generic=True),
            "tosalint run model.mlir --input=0=x.npy --expect=0=y.npy",
            _REFERENCE,
            prepare=_INPUT,
            label="run",
        ),
        Row(*_NARROW, "tosalint run model.mlir"),
        Row(
            "ResNet-18 of {} MB with itself", 10, resnet18, "tosalint compare model.mlir model.mlir"
        ),
        Row(
            "ResNet-18 of {} MB with a wrong pad",
            10,
            _with_a_wrong_copy,
            "tosalint compare model.mlir wrong.mlir",
            status=1,
            label="compare",
        ),
        *(
            Row(
                f"MobileNet of {{}} blocks, {outcome}",
                13,
                partial(mobilenet, last_shift=shift),
                "tosalint ranges model.mlir",
                status=status,
            )
            for outcome, shift, status in (
                ("all proved", None, 0),
                ("an overflow found", 8, 1),
                ("an op left unknown", 20, 0),
            )
        ),
    ],
    "Reducing": [
        Row(
            work,
            amount,
            lambda n, model=model: {"model.mlir": model(n), "test": _REFUSES_POOLS},
            f"tosalint reduce {_OUT} -- ./test",
            f"mlir-reduce-22 '--reduction-tree=traversal-mode=0 test=./test' {_OUT}",
            prepare="chmod +x test",
            label="reduce",
            counts_ops=True,
        )
        for work, amount, model in (
            ("export of {} ops", 400, export),
            ("ResNet-18 of {} MB", 3, resnet18),
        )
    ],
}
