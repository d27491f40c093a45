"""The type tables of the 1.1 draft, against the strict validation of Arm's `tosa-opt`.

Each row is tried under many targets, and so is each combination that is one type away from a row.
"""

import re
from collections import defaultdict
from itertools import product

import pytest

from single_ops import OPS, single_op
from support import BIN, SPLIT, document, process
from tosalint.driver.driver import Driver
from tosalint.rules.core.registry import Registry
from tosalint.rules.core.type_tables import BLOCKS, SCALED, SPECIFIED
from tosalint.target.least import least_target
from tosalint.target.names import DRAFT, PROFILES, Target
from tosalint.target.needs import requirements

pytestmark = pytest.mark.skipif(not (BIN / "tosa-opt").exists(), reason="needs tosa-tools")

BLOCK_TYPES = [f"!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:{v}>" for v in SCALED.split("|")]
_ERROR = r"(?m)^(?:within split at <stdin>:(\d+) offset |<stdin>):(\d+):\d+: error: (.*)"
EVERYTHING = Target(level="8k")
NEARLY_EVERYTHING = [EVERYTHING.without(part) for part in (DRAFT, *PROFILES)]
ACCUMULATORS = ["i32", "i48", "i64", "f16", "bf16", "f32"]
_BLOCK = "block_size = #tosa.block_size<BLOCK_SIZE_32>"
_NO_BLOCK = "block_size = #tosa.block_size<BLOCK_SIZE_1>"
_STRIDE = "stride = array<i64: 1, 1>, acc_type = $D"
_SLIDING = f"pad = array<i64: 0, 0, 0, 0>, dilation = array<i64: 1, 1>, {_STRIDE}"
_CONVOLUTION = "1x1x1x32:A 1x1x1x32:B 1:C =1:A =1:B -> 1x1x1x1:C"
_POOL = "[1,1] [1,1] [0,0,0,0] -> 1x1x1x1:A"
_PRODUCT = "1x32x32:A 1x32x32:B =1:A =1:B -> 1x32x32:C"
# The letters stand for the columns of the op's table, in their order.
FORMS = {name: [form] for name, form in OPS.items()} | {
    "conv2d": [(_CONVOLUTION, _SLIDING)],
    "conv3d": [
        (
            _CONVOLUTION.replace("1x1x1x", "1x1x1x1x"),
            _SLIDING.replace(": 0,", ": 0, 0, 0,").replace(": 1,", ": 1, 1,"),
        )
    ],
    "depthwise_conv2d": [("1x1x1x32:A 1x1x32x32:B 1:C =1:A =1:B -> 1x1x1x1024:C", _SLIDING)],
    "transpose_conv2d": [(_CONVOLUTION, f"out_pad = array<i64: 0, 0, 0, 0>, {_STRIDE}")],
    "conv2d_block_scaled": [
        (
            "1x1x1x32:A 1x1x1x1:f8E8M0FNU 1x1x1x32:B 1x1x1x1:f8E8M0FNU 1:C [0,0,0,0] [1,1] [1,1]"
            " -> 1x1x1x1:C",
            _BLOCK,
        )
    ],
    "max_pool2d_adaptive": [(f"1x1x1x1:A {_POOL}", "")],
    "avg_pool2d_adaptive": [(f"1x1x1x1:A =1:A =1:A {_POOL}", "acc_type = $B")],
    "matmul": [(_PRODUCT, "")],
    "matmul_t": [(_PRODUCT, "")],
    "matmul_t_block_scaled": [("1x1x32:A 1x1x1:C 1x1x32:B 1x1x1:C -> 1x1x1:D", _BLOCK)],
    "row_gather": [("1x2x32:A 1x2:B =1:i32 -> 1x2x32:A", "")],
    "row_gather_block_scaled": [
        ("1x2x32:A 1x2:B =1:i32 -> 1x2x32:A", _NO_BLOCK),
        ("1x2x32:A 1x2x1:C 1x2:B =1:i32 -> 1x2x32:A 1x2x1:C", _BLOCK),
    ],
    "cast_from_block_scaled": [("32:A 1:B -> 32:C", _BLOCK)],
    "cast_to_block_scaled": [("32:A -> 32:B 1:C", _BLOCK)],
    "argmin": [OPS["argmax"]],
    "fft2d": [("1x2x2:A 1x2x2:A -> 1x2x2:A 1x2x2:A", "inverse = false")],
    "table": [("2:A =256:B -> 2:C", ""), ("2:A =513:B -> 2:C", "")],
    "clamp": [("2:A -> 2:A", "min_val = 0 : $A, max_val = 0 : $A")],
    "resize": [
        (OPS["resize"][0], f"mode = #tosa.resize_mode<{mode}>")
        for mode in ("BILINEAR", "NEAREST_NEIGHBOR")
    ],
    "dim": [("32:A -> [1]", "axis = 0 : i32")],
    "const": [("-> 32:A", "values = dense_resource<__elided__> : tensor<32x$A>")],
    "variable": [("->", 'sym_name = "v", var_shape = dense<32> : tensor<1xindex>, type = $A')],
}
TABLES = {
    name.removeprefix("tosa."): rule.types
    for name, rule in Registry().descriptions.items()
    if rule.types
}


def spelled(name, form, row):
    """On one line, by which upstream's errors are told apart."""
    text = single_op(name, *row, form=form).replace("\n", " ")
    text = re.sub(r"= 0 : (?=b?f)", "= 0.0 : ", text)
    if name == "variable":
        text = text.replace("func.func @main() {", "").replace("return }", "")
    return text


def cases():
    for name, forms in FORMS.items():
        rows = {row[len(TABLES[name].modes) :] for row in TABLES[name].rows}
        near = {
            (*row[:at], other, *row[at + 1 :])
            for row in rows
            for at in range(len(row))
            for other in SPECIFIED
        }
        near |= {tuple(new if c == row[0] else c for c in row) for row in rows for new in SPECIFIED}
        for number, (form, row) in enumerate(product(forms, sorted(near))):
            if len(row) != len(set(re.findall(r"[:$]([A-D])\b", " ".join(form)))):
                continue
            if name == "clamp" and row[0] in (BLOCKS, "!tosa.mxint8", "f8E8M0FNU"):
                continue  # no bound can be written
            if "acc_type" in form[1] and row[-1] not in ACCUMULATORS:
                continue  # the parser would stop at it
            if name == "const" and row[0] == BLOCKS:
                continue  # its type would have to list the scales
            # The long tables have so many rows with blocks that these take the types in turns.
            is_short = row in rows and BLOCKS in row and len(row) < 3
            for turn in range(len(BLOCK_TYPES)) if is_short else [number % len(BLOCK_TYPES)]:
                types = [BLOCK_TYPES[turn - at] if c == BLOCKS else c for at, c in enumerate(row)]
                yield spelled(name, form, types), (name, row, row in rows)


def refused(batches, *flags):
    """For each batch of a module's header and its lines, those that have an error; in one run."""
    lines, places = [], {}
    for key, (header, texts) in batches.items():
        lines.append(f"module {header} {{")
        for text in texts:
            lines.append(re.sub(r'(?<=@)main|(?<=sym_name = ")v', f"f{len(lines)}", text))
            places[len(lines)] = key, text
        lines += ["}", SPLIT.strip()]
    done = process(
        "tosa-opt",
        "--split-input-file",
        "--mlir-print-op-on-diagnostic=false",
        *flags,
        text="\n".join(lines),
    )
    assert done.status in (0, 1), done.err[-2000:]
    found = defaultdict(dict)
    for start, line, message in re.findall(_ERROR, done.err):
        assert message.startswith("'"), f"a parse error hides the other lines: {message}"
        key, text = places[int(start or 1) + int(line) - 1]
        found[key][text] = message
    return found


def validated(batches):
    """The lines that the strict validation refuses for each target."""

    def header(target):
        lists = (
            f"{key} = [{', '.join(getattr(target, key))}]" for key in ("profiles", "extensions")
        )
        fields = f'specification_version = "{target.version}", level = "8k", {", ".join(lists)}'
        return f"attributes {{tosa.target_env = #tosa.target_env<{fields}>}}"

    return refused(
        {target: (header(target), texts) for target, texts in batches.items()},
        "--tosa-validate=strict-op-spec-alignment",
    )


def is_deliberate(name, row, target):
    """Each difference stands in docs/upstream.md."""
    lacks = EVERYTHING.parts - target.parts
    if name == "resize":
        return row in [("i8", "i8"), ("i16", "i16"), ("i8", "i32"), ("i16", "i48")]
    if name == "arithmetic_right_shift":
        return row == ("i64",) and "pro_int" in lacks
    if name == "concat":
        return row == ("i16",)
    if name == "cast_to_block_scaled":
        return row[:2] == ("bf16", "f4E2M1FN") and "bf16" in lacks
    is_exempt = name == "dim" or "i64" in row
    return is_exempt and row[0] in ("f16", "f32") and "pro_fp" in lacks


def differences(texts, is_tried=lambda text: True):
    """The lines and targets on which the two disagree, and the number of verdicts compared."""
    invalid = refused({None: ("", texts)})[None]
    valid = [text for text in texts if text not in invalid]
    illegal = validated({EVERYTHING: valid})[EVERYTHING] | invalid
    found, verdicts = [], defaultdict(dict)
    for text in (text for text in texts if is_tried(text) or text not in illegal):
        result = Driver(document(text)).result
        least = None if result.failed else least_target(result).target
        if (least is None) != (text in illegal):
            found.append((text, EVERYTHING))
        elif least:
            needs = [need for _, need in requirements(result)]
            for target in {least, *map(least.without, least.parts), *NEARLY_EVERYTHING}:
                if target.profiles:
                    parts = target.parts
                    verdicts[target][text] = all(need.is_met(parts) for need in needs)
    errors = validated(verdicts)
    for target, allowed in verdicts.items():
        found += [(text, target) for text in allowed if allowed[text] == (text in errors[target])]
    return found, sum(map(len, verdicts.values()))


def test_every_table_is_tried():
    # Upstream has no table for the first, and the others share that of `variable`.
    assert TABLES.keys() - FORMS.keys() == {
        "reshape_block_scaled",
        "variable_read",
        "variable_write",
    }


def test_the_tables_and_their_needs_are_upstreams():
    tried = dict(cases())
    found, count = differences(list(tried), lambda text: tried[text][2])
    drift = [(*tried[text][:2], target) for text, target in found]
    wrong = [
        f"{name} {row} {t.options()}" for name, row, t in drift if not is_deliberate(name, row, t)
    ]
    assert not wrong, "\n".join(wrong)
    assert count > 5000


def test_the_ranks_of_a_product_are_upstreams():
    batches = ["", "1x", "2x", "3x", "2x1x", "1x1x2x3x"]
    texts = [
        spelled(name, (f"{a}4x5:A {b}{matrix}:A =1:A =1:A -> {result}4x6:A", ""), ["f32"])
        for name, matrix in (("matmul", "5x6"), ("matmul_t", "6x5"))
        for a, b, result in product(batches, batches, [*batches, "2x3x"])
    ]
    found, count = differences(texts)
    assert (found, count > 100) == ([], True)
