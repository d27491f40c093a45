"""`tosalint run`, and the function of that name."""

import tracemalloc
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from torch_mlir import ir

import tosalint as library
from support import function, pool, process, tensor, tosalint, write
from tosalint.evaluate import limits
from tosalint.evaluate.kernels import control
from tosalint.evaluate.tolerance import Tolerance
from tosalint.graph.types import element_named
from tosalint.plugin import signature
from values import Fixed, Given, one_op, outcome, program, zero

I32, FLAG = "tensor<i32>", "tensor<i1>"


def passing(written):
    return function(f"%x: {written}", returns=f"%x : {written}")


def doubling(written="tensor<2xi32>"):
    line = f"%y = tosa.add %x, %x : ({written}, {written}) -> {written}"
    return function(f"%x: {written}", line, returns=f"%y : {written}")


def run(text, *flags, **arrays):
    """Each keyword is saved as a file of that name."""
    for name, array in arrays.items():
        np.save(f"{name}.npy", array)
    return tosalint("run", write(text), *flags)


def stored(path="out.npz"):
    with np.load(path) as file:
        return {key: array.tolist() for key, array in file.items()}


def test_it_prints_and_stores_the_results():
    done = run(doubling(), "--input=0=x.npy", "-o", "out.npz", "--all-values", x=[3, -4])
    assert done == (0, "result 0: tensor<2xi32>, from -8 to 6\n  6, -8\n", "")
    assert stored() == {"0": [6, -8], "%x": [3, -4], "%y": [6, -8]}
    assert run(doubling(), "--input=out.npz", "--expect=0=y.npy", y=[12, -16]).status == 0


def test_a_broken_requirement_is_an_error_and_can_be_ignored():
    flags = ["--input=0=x.npy", "-o", "out.npz"]
    done = run(doubling(), *flags, x=[1, 2**30])
    assert (done.status, done.out, Path("out.npz").exists()) == (1, "", False)
    assert "model.mlir:2:8: error: 'tosa.add' op sum[1] is 2147483648" in done.err
    assert "input1[1] = 1073741824, input2[1] = 1073741824" in done.err
    assert run(doubling(), *flags, "--ignore=undefined-result").status == 0
    assert stored() == {"0": [2, -(2**31)]}


@pytest.mark.parametrize(
    ("element", "given", "wanted"),
    [
        ("i32", np.array([2.0]), 2),
        ("i32", np.array([2], ">i2"), 2),
        ("i32", np.array([2.5]), None),
        ("i32", np.array([np.nan]), None),
        ("i8", np.array([200], "u1"), None),
        ("i4", np.array([8], "i1"), None),
        ("i48", np.array([2**47]), None),
        ("i64", np.array([2.0**63]), None),
        ("i64", np.array([2**63], "u8"), None),
        ("i1", np.array([1]), True),
        ("i1", np.array([3]), None),
        ("!quant.uniform<u8:f32, 0.5:3>", np.array([200]), 200),
        ("f32", np.array([0.1]), float(np.float32(0.1))),
        ("f32", np.array([1e300]), None),
        ("f32", np.array([2**24 + 1]), None),
        ("f64", np.array([2**53 + 1]), None),
        ("f16", np.array([0.1], "f4"), None),
        ("f16", np.array([np.inf], "f4"), np.inf),
        ("bf16", np.array([257], "f4"), 256),
        ("f32", np.array(["1"]), None),
        ("f32", np.array([1], object), None),
    ],
)
def test_an_input_is_taken_if_it_converts(element, given, wanted):
    done = run(passing(tensor([1], element)), "--input=0=x.npy", "-o", "out.npz", x=given)
    assert done.status == (2 if wanted is None else 0)
    assert wanted is None or stored() == {"0": [wanted]}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--input=0=long.npy", "argument 0 is tensor<2xi32>, but its input has the shape [3]"),
        ("--input=1=x.npy", "there is no argument 1"),
        ("--input=x.npy", "give its number"),
        ("--input=0=x.npy --input=0=x.npy", "two arrays"),
        ("--input=0=model.mlir", "cannot read 'model.mlir' as NumPy's"),
        ("--input=0=none.npy", "No such file"),
        ("--input=cut.npz", "cannot read 'cut.npz'"),
        ("--input=named.npz", "has the key 'image'"),
        ("--input-range=0=5:1", "the lower one first"),
        ("--input-range=0=0:0.5", "whole numbers"),
        ("--input-range=0=0:1e10", "to 2147483647"),
        ("--input-range=0=nan:1", "whole numbers"),
        ("--input-range=0:1", "must be like"),
        ("--seed=-1", "at least 0"),
        ("--expect=1=x.npy", "there is no result 1"),
        ("--rtol=-1", "at least 0"),
        ("--all-values", "needs -o"),
        ("-o ./model.mlir", "would replace the model"),
    ],
)
def test_bad_usage(flags, message):
    np.savez("named.npz", image=[1, 2])
    write(Path("named.npz").read_bytes()[:-30], "cut.npz")
    done = run(doubling(), *flags.split(), x=[1, 2], long=[1, 2, 3])
    assert done.status == 2
    assert message in done.err


def test_random_values_are_the_same_everywhere():
    assert outcome(passing("tensor<4xi8>"), seed=7).results[0].tolist() == [11, 21, -30, -62]
    ranged = outcome(passing("tensor<99xi64>"), ranges={0: (-(2**63), 1 - 2**63)})
    assert set(ranged.results[0].tolist()) == {-(2**63), 1 - 2**63}
    halves = outcome(passing("tensor<99xf8E5M2>"), ranges={0: (1.1, 1.4)})
    assert set(halves.results[0].tolist()) == {1.25}


def test_random_values_suit_their_readers():
    rows = [Given([[[1], [2], [3]]], "i8"), Given([[0] * 50], "i32")]
    assert set(outcome(one_op("gather", rows, "i8")[0]).arguments[1].flat) == {0, 1, 2}
    assert not outcome(one_op("intdiv", [Given([1] * 999, "i32")] * 2, "i32")[0]).errors


def test_the_model_is_checked_with_the_shapes_of_its_inputs():
    text = one_op("add", [Given([1, 1], "i32")] * 2, "i32")[0].replace("<2x", "<?x")
    done = run(text, "--input=0=a.npy", "--input=1=b.npy", a=[1, 2], b=[1, 2, 3])
    assert (done.status, "[broadcast]" in done.err) == (1, True)
    assert "argument 1 is random: tensor<3xi32>" in run(text, "--input=0=b.npy").out
    assert "result 0: tensor<2xi32>" in run(text).out
    assert run(passing("tensor<*xi8>")).status == 2


def test_an_old_window_rounds_down_at_the_size_of_its_input():
    old = '%k = "tosa.const"() {value = dense<1> : tensor<i8>} : () -> tensor<i8>'
    image = tensor([1, None, None, 1])
    text = function(f"%x: {image}", old, pool("%x", "%y"), returns=f"%y : {image}")
    done = run(text, "--input=0=x.npy", x=np.arange(25).reshape(1, 5, 5, 1))
    assert done.out.endswith("  6, 8, 16, 18\n")


def test_a_mismatch_gives_the_count_and_the_worst():
    arrays = {"x": [1, 2, 3], "y": [2, 4.5, 7]}
    flags = [doubling("tensor<3xf32>"), "--input=0=x.npy", "--expect=0=y.npy"]
    done = run(*flags, **arrays)
    assert done.status == 1
    assert "3:3: error: 'func.return' op result 0 differs in 2 of 3 values; " in done.err
    assert "the worst, at [2], is 6.0, not 7.0 [value-mismatch]" in done.err
    assert run(*flags, "--atol=1").status == 0
    assert "has the shape [3], not [2]" in run(*flags, y=[2, 4]).err


@pytest.mark.parametrize(
    ("got", "wanted", "element", "agree"),
    [
        ([1e-6, 5], [0, 5], "f32", True),
        ([0.1, 5, 5, -3e38], [0, 5, 5, -3e38], "f32", False),
        ([1e-20], [2e-20], "f32", False),
        ([np.nan, np.inf], [np.nan, np.inf], "f32", True),
        ([np.nan], [1], "f32", False),
        ([np.inf], [3e38], "f32", False),
        ([2**62], [2**62 + 1], "i64", False),
    ],
)
def test_the_default_tolerance(got, wanted, element, agree):
    found = Tolerance().difference(np.array(got), np.array(wanted), element_named(element))
    assert (found is None) == agree


def test_only_the_op_that_makes_an_infinity_is_named():
    half = "tensor<2xf16>"
    lines = [f"%{b} = tosa.exp %{a} : ({half}) -> {half}" for a, b in ("xa", "ab", "bc")]
    text = function(f"%x: {half}", *lines, returns=f"%c : {half}")
    done = run(text, "--input-range=0=3:3")
    assert (done.status, done.err.count("warning")) == (0, 1)
    assert "3:8: warning: 'tosa.exp' op makes inf from finite operands" in done.err
    assert run(text, "--input=0=x.npy", x=[np.inf] * 2).err == ""


def counting(step):
    return function(
        f"%n: {I32}",
        Fixed(0, "i32").line("%zero"),
        Fixed(step, "i32").line("%step"),
        f"%y = tosa.while_loop (%i = %zero) : ({I32}) -> {I32} {{",
        f"%more = tosa.greater %n, %i : ({I32}, {I32}) -> {FLAG}",
        f"tosa.yield %more : {FLAG}",
        f"}} do {{ ^bb0(%i: {I32}):",
        f"%next = tosa.add %i, %step : ({I32}, {I32}) -> {I32}",
        f"tosa.yield %next : {I32} }}",
        returns=f"%y : {I32}",
    )


def test_a_loop_runs_up_to_its_limit(monkeypatch):
    assert limits.MOST_STEPS >= 10_000
    monkeypatch.setattr(control, "MOST_STEPS", 50)
    assert outcome(counting(3), [150]).results == [150]
    (error,) = outcome(counting(3), [151]).errors
    assert (error.op.name, error.message) == (
        "tosa.while_loop",
        "has not ended within the limit of 50 steps",
    )


def test_recursion_ends_or_is_stopped():
    text = function(
        f"%n: {I32}",
        Fixed(1, "i32").line("%one"),
        f"%more = tosa.greater %n, %one : ({I32}, {I32}) -> {FLAG}",
        f"%y = tosa.cond_if %more : {FLAG} -> {I32} {{",
        f"%m = tosa.sub %n, %one : ({I32}, {I32}) -> {I32}",
        f"%rest = func.call @main(%m) : ({I32}) -> {I32}",
        f"%sum = tosa.add %rest, %n : ({I32}, {I32}) -> {I32}",
        f"tosa.yield %sum : {I32} }} else {{ tosa.yield %one : {I32} }}",
        returns=f"%y : {I32}",
    )
    assert outcome(text, [400]).results == [80200]
    assert "passes the limit of 1,000" in outcome(text, [5000]).errors[0].message


def test_a_variable_must_be_written_first_and_starts_afresh():
    read = "%old = tosa.variable_read @v : tensor<1xi8>"
    body = function(
        "%x: tensor<1xi8>",
        read,
        "tosa.variable_write @v, %x : tensor<1xi8>",
        returns="%old : tensor<1xi8>",
    )
    stateful = program(f"tosa.variable @v = dense<4> : tensor<1xi8>\n{body}", [[9]])
    assert [stateful.run().results[0].tolist() for _ in range(2)] == [[4], [4]]
    assert (
        "has not been written"
        in outcome(f"tosa.variable @v : tensor<1xi8>\n{body}").errors[0].message
    )


def test_the_ops_of_other_dialects_that_exports_hold():
    real, signless = "tensor<2xf32>", "tensor<2xi8>"
    quantized = "tensor<2x!quant.uniform<u8:f32, 0.5:200>>"
    text = function(
        f"%x: {real}",
        f"%q = quant.qcast %x : {real} to {quantized}",
        f"%s = quant.scast %q : {quantized} to {signless}",
        f"%u = builtin.unrealized_conversion_cast %s : {signless} to tensor<2xui8>",
        "%v = tosa.identity %u : (tensor<2xui8>) -> tensor<2xui8>",
        f"%d = quant.dcast %q : {quantized} to {real}",
        f"%open = tensor.cast %d : {real} to tensor<?xf32>",
        "%zero = arith.constant 0 : index",
        "%n = tensor.dim %open, %zero : tensor<?xf32>",
        "%one = arith.constant 1 : index",
        "%last = arith.subi %n, %one : index",
        "%y = tensor.expand_shape %open [[0, 1]] output_shape [1, %n]"
        " : tensor<?xf32> into tensor<1x?xf32>",
        returns="%last : index",
    )
    done = run(text, "--input=0=x.npy", "-o", "out.npz", "--all-values", x=[-50.2, 99])
    assert (done.status, done.err) == (0, "")
    values = stored()
    assert [values[key] for key in ("%q", "%s", "%u")] == [[100, 255], [100, -1], [100, 255]]
    assert (values["%y"], values["0"]) == ([[-50, 27.5]], 1)


def test_elided_weights_are_filled_so_that_a_deep_model_stays_in_range():
    row, square, lines = "tensor<1x1x64xf32>", "tensor<1x64x64xf32>", [zero("f32").line("%z")]
    elided = f"{{values = dense_resource<__elided__> : {square}}}"
    types = f"({row}, {square}, tensor<1xf32>, tensor<1xf32>) -> {row}"
    for n in range(30):
        lines += [
            f'%w{n} = "tosa.const"() {elided} : () -> {square}',
            f"%v{n + 1} = tosa.matmul %v{n}, %w{n}, %z, %z : {types}",
        ]
    text = function(f"%v0: {row}", *lines, returns=f"%v30 : {row}")
    assert "--fill-elided" in run(text).err
    (result,) = outcome(text, fill_elided=True).results
    assert 0.05 < result.std() < 5
    hoisted = function(
        f"%v0: {row}", lines[0], *lines[-2::-2], *lines[2::2], returns=f"%v30 : {row}"
    )
    assert (outcome(hoisted, fill_elided=True).results[0] == result).all()


def test_a_tensor_is_freed_after_its_last_use():
    large = "tensor<1000000xf32>"
    lines = [f"%v{n + 1} = tosa.floor %v{n} : ({large}) -> {large}" for n in range(30)]
    chain = program(function(f"%v0: {large}", *lines, returns=f"%v30 : {large}"), [np.ones(10**6)])
    tracemalloc.start()
    assert chain.run().results
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * 4 * 10**6


def test_a_tensor_that_is_too_large_is_refused():
    for text in (
        passing("tensor<9999999x9999999xi8>"),
        one_op("tile", [Given([1], "i8"), [2**50]], "i8")[0],
    ):
        done = run(text)
        assert (done.status, "is too large to run" in done.err) == (1, True)


CUSTOM = 'operator_name = "Scale", domain_name = "acme", implementation_attrs = "", factor = 3.0'
PLUGIN = """
from tosalint.plugin import rule

@rule("tosa.custom:Scale")
def scale(op):
    return [op.shape(0)]

@scale.kernel
def compute(op, x):
    return [x * op.attribute("factor")]
"""


def test_a_plugin_gives_its_op_a_kernel():
    text = one_op("custom", [Given([1, 2], "f32")], "f32", CUSTOM)[0]
    done = run(text)
    assert (done.status, "'tosa.custom' op has no kernel" in done.err) == (1, True)
    done = run(text, f"--plugin={write(PLUGIN, 'acme.py').resolve()}", "--input=0=x.npy", x=[1, 2])
    assert done.out.endswith("  3, 6\n")


def parsed(text):
    context = ir.Context()
    context.allow_unregistered_dialects = True
    return ir.Module.parse(text, context)


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (lambda op, x: x, "must return a list of 1 array"),
        (lambda op, x: [x / 4], "has 0.25 at [0], which i32 cannot hold"),
        (lambda op, x: [x.__iadd__(1)], "read-only"),
        (lambda op, x: [x[:1]], "gives the shape [1], but needs [2]"),
        (lambda op, x: op.fail("dislikes it"), "dislikes it"),
    ],
)
def test_a_faulty_kernel_is_named(kernel, message):
    module = parsed(
        doubling().replace("tosa.add %x, %x", '"acme.same"(%x)').replace("tensor<2xi32>, ", "")
    )
    same = signature("acme.same", "[N] -> [N]")
    same.kernel(kernel)
    with pytest.raises(ValueError, match=message.replace("[", r"\[")):
        library.run(module, [[1, 2]], rules=[same]).raise_for_errors()


def test_the_function_takes_and_gives_arrays():
    module, given = parsed(doubling("tensor<?xbf16>")), np.array([1, 2], ml_dtypes.bfloat16)
    report = library.run(module, [given], all_values=True)
    assert report.ok
    assert report.results[0].tolist() == [2, 4]
    assert report.results[0].flags.writeable
    assert list(report.values) == ["%arg0", "%0"]
    random = library.run(module, input_shapes={0: [3]}, input_ranges={0: (4, 4)})
    assert [random.arguments[0].tolist(), random.results[0].tolist()] == [[4] * 3, [8] * 3]
    stopped = library.run(parsed(doubling()), {0: [2**30, 0]})
    assert (stopped.ok, stopped.results, stopped.diagnostics[0].code) == (
        False,
        (),
        "undefined-result",
    )
    with pytest.raises(TypeError, match="a list"):
        library.run(module, given)


@pytest.mark.parametrize(
    ("name", "operands", "result", "attributes"),
    [
        ("negate", [Given([0] * 8, "f32"), *[Given([0], "f32")] * 2], "f32", ""),
        ("matmul", [*[Given([[[0]]], "i16")] * 2, *[Given([0], "i16")] * 2], "i48", ""),
        ("mul", [*[Given([0] * 8, "i32")] * 2, Given([0], "i8")], "i32", ""),
        (
            "rescale",
            [Given([0] * 8, "i16"), Given([0], "i32"), Given([0], "i8")] + [Given([0], "i16")] * 2,
            "i16",
            "scale32 = true, rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>, "
            "per_channel = false, input_unsigned = false, output_unsigned = false",
        ),
    ],
)
def test_a_random_parameter_is_legal_and_leaves_a_signal(name, operands, result, attributes):
    text, _ = one_op(name, operands, result, attributes)
    for seed in range(10):
        done = outcome(text, seed=seed)
        assert not done.errors
        assert done.results[0].any()


@pytest.mark.parametrize(
    ("row", "lowest"), [([2, -3], -1), ([-1, 3], -1), ([3, -1], None), ([0, 0], None)]
)
def test_an_unsigned_accumulator_must_never_be_negative(row, lowest):
    operands = [Given([[row]], "i8"), Given([[[1], [1]]], "i8"), zero("i8"), zero("i8")]
    done = outcome(*one_op("matmul", operands, "ui8"))
    if lowest is None:
        assert done.results[0].item() == sum(row)
    else:
        assert f"is {lowest}, but must be from 0 to 255" in done.errors[0].message


@pytest.mark.parametrize(
    ("name", "element", "values", "exact"),
    [
        ("add", "i64", (2**63 - 1, 2), 2**63 + 1),
        ("sub", "ui64", (1, 2**64 - 1), 2 - 2**64),
        ("intdiv", "i64", (-(2**63), -1), 2**63),
        ("abs", "i64", (-(2**63),), 2**63),
    ],
)
def test_64_bits_overflow_at_rank_0_too(name, element, values, exact):
    text, _ = one_op(name, [Given(value, element) for value in values], element)
    (error,) = outcome(text, ranges={n: (value, value) for n, value in enumerate(values)}).errors
    assert f"is {exact}, but must be" in error.message


def test_an_archive_that_gives_nothing_is_refused():
    np.savez("empty.npz")
    np.savez("locked.npz", np.ones(2))
    data = bytearray(Path("locked.npz").read_bytes())
    data[data.find(b"PK\1\2") + 8] |= 1  # the flag for a password
    Path("locked.npz").write_bytes(data)
    for name, cause in (("empty", "has no array"), ("locked", "is encrypted")):
        done = run(doubling(), f"--expect={name}.npz")
        assert (done.status, cause in done.err) == (2, True)


def test_the_limits_of_all_enclosing_control_groups_count(tmp_path):
    write("0::/job/step\n5:memory:/elsewhere\n3:cpu:/\n", "proc/self/cgroup")
    write("max\n", "sys/fs/cgroup/job/step/memory.max")
    write("2000\n", "sys/fs/cgroup/job/memory.max")
    write("3000\n", "sys/fs/cgroup/memory/memory.limit_in_bytes")
    assert list(limits.container_limits(tmp_path)) == [2000, 3000]


def test_a_limit_on_the_address_space_counts():
    write(doubling("tensor<70000000xi32>"))
    done = process("sh", "-c", "ulimit -v 2000000; tosalint run model.mlir")
    assert (done.status, "memory allows 64,000,000" in done.err) == (1, True), done.err
