"""What the reader does beyond upstream's parser: unknown syntax, and going on after a mistake."""

import pytest

from corpus import EXP, LEGAL, T, body, constant
from support import (
    codes,
    const_shape,
    diagnostics,
    document,
    function,
    pool,
    pooled,
    process,
    summary,
    tosalint,
    tosalint_opt,
    write,
)

WRONG = f"tosa.exp %x : ({T}) -> tensor<9xf32>"


def lines_and_codes(text, *flags):
    return [(line, code) for code, line, _ in summary(text, *flags)]


@pytest.mark.parametrize(
    "foreign",
    [
        f"%v = npu.load @weights[0 to 6] from <sram, bank = 2> : {T}",
        f"%v = npu.mix %x, %x {{mode = #npu.mode<fast>}} : ({T}, {T}) -> {T}",
        f'%v = npu.print "a }} b ( c // d" %x : {T}',
        f"%v = npu.wide %x,\n      %x\n      : {T}\n      -> {T}",
        f"%u, %v = npu.split %x : {T} into {T}, {T}",
        f"%v = flow.tensor.reshape %x : {T} -> {T}",
        f'%v = hal.tensor.import %x "input 0" : !hal.buffer_view -> {T}',
        f"%v = util.global.load immutable @table : {T} loc(unknown)",
    ],
)
def test_tosa_behind_an_op_in_an_unknown_syntax_is_checked(foreign):
    text = body(foreign, WRONG.replace("%x", "%v"))
    assert lines_and_codes(text) == [(2, "unknown-op"), (3 + foreign.count("\n"), "output-size")]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        (f"npu.core(%v = %x : {T}) on 3 {{", "}"),
        (f"%r = npu.task attributes {{a = 1}} {{ ^entry(%v: {T}):", f"}} -> {T}"),
        (f"npu.when %x {{ npu.idle }} else (%v: {T}) {{", "}"),
    ],
)
def test_tosa_inside_an_op_in_an_unknown_syntax_is_checked(opening, closing):
    text = body(opening, WRONG.replace("%x", "%v"), closing, WRONG)
    found = lines_and_codes(text, "--ignore=unknown-op")
    assert found == [(3, "output-size"), (5, "output-size")]


def test_a_signature_needs_a_syntax_that_is_known():
    write('[signatures]\n"npu.copy" = "[N] -> [N]"\n', "tosalint.toml")
    (found,) = diagnostics(body(f"%y = npu.copy of %x as {T}"))
    assert found["help"] == "its rule cannot read this syntax; use --mlir-print-op-generic"


def test_a_half_finished_lowering_from_torch():
    value = "!torch.vtensor<[6],f32>"
    lines = [
        f"%r = torch.aten.relu %t : {value} -> {value}",
        f"%x = torch_c.to_builtin_tensor %r : {value} -> {T}",
    ]
    assert tosalint("check", write(function(f"%t: {value}", *lines, EXP))).status == 0
    assert lines_and_codes(function(f"%t: {value}", *lines, WRONG))[2:] == [(4, "output-size")]


def test_a_function_of_iree_is_a_function():
    image = "tensor<1x?x?x1xf32>"
    text = function(f"%x: {image}", pool("%x", "%y", 3, 3), returns=f"%y : {image}")
    text = text.replace("func.func", "util.func public").replace("return", "util.return")
    (answer,) = tosalint("sizes", write(text), "--format=json").json["functions"]
    assert [(dim["min"], dim["step"]) for dim in answer["dims"]] == [(3, 3), (3, 3)]
    static = tosalint("specialize", "model.mlir", "--input-shape=0=1x6x9x1").out
    assert static.startswith("util.func public @main(%x: tensor<1x6x9x1xf32>) -> tensor<1x2x3x1x")


@pytest.mark.parametrize(
    "typo",
    [
        f"%t = tosa.exp %x : ({T}) -> tensr<6xf32>",
        f"%t = tosa.exp %x : ({T} -> {T}",
        f"%t = tosa.exp %x : {T}) -> {T}",
        f"%t = tosa.exp %x ({T}) -> {T}",
        f"%t = tosa.exp %x {{a = : ({T}) -> {T}",
        f'%t = tosa.exp %x {{a = "open}} : ({T}) -> {T}',
        f"%t = tosa.exp %x a = 1}} : ({T}) -> {T}",
        f"%t tosa.exp %x : ({T}) -> {T}",
        f"%t = tosa.reverse %x axes(0) : ({T}) -> {T}",
        f"%t = tosa.minimum %x, %x {{nan_mode = IGNORED}} : ({T}, {T}) -> {T}",
        "%t = tosa.exp %x :",
    ],
)
def test_a_typo_costs_one_error_and_hides_nothing(typo):
    text = body(WRONG, typo, f"%u = {EXP.replace('%x', '%t')}", WRONG.replace("%x", "%u"))
    assert lines_and_codes(text) == [(2, "output-size"), (3, "syntax-error"), (5, "output-size")]
    assert tosalint("check", "model.mlir").status == 2


def test_a_misspelt_op_costs_one_error_and_hides_nothing():
    text = body(WRONG, f"%t = tosa.epx %x : ({T}) -> {T}", WRONG.replace("%x", "%t"))
    assert lines_and_codes(text) == [(2, "output-size"), (3, "no-such-op"), (4, "output-size")]


def test_a_typo_in_a_signature_hides_no_other_function():
    text = body(EXP).replace("main(%x:", "first(%x") + body(WRONG)
    assert lines_and_codes(text) == [(1, "syntax-error"), (6, "output-size")]


def test_a_broken_op_that_names_a_value_again():
    assert codes(body(f"%y = {EXP}", "%y:2 = tosa.exp ?")) == ["syntax-error"]


def test_each_misused_value_is_reported():
    lines = [EXP.replace("%x", "%xx"), EXP.replace("6", "7"), f"%x = {EXP}"]
    assert [(found["line"], found["message"]) for found in diagnostics(body(*lines))] == [
        (2, "%xx is not defined"),
        (3, "%x is tensor<6xf32>, but is used here as tensor<7xf32>"),
        (4, "%x is defined twice"),
    ]


def test_a_line_that_was_seen_before_is_checked_again():
    text = body(f"%y = {EXP}") + function("%x: tensor<7xf32>", f"%y = {EXP}", name="other")
    assert lines_and_codes(text) == [(6, "syntax-error")]


def test_aliases_and_comments_in_keywords():
    keywords = "kernel(#three) stride([3, // down\n 3] // across\n) pad([0, 0, 0, 0])"
    line = f"%y = tosa.max_pool2d %x {keywords} : (!image) -> tensor<*xf32>"
    text = "#three = array<i64: 3, 3>\n!image = tensor<1x6x9x1xf32>\n"
    done = tosalint_opt(write(text + function("%x: !image", line)), "--tosalint-infer-shapes")
    assert "-> tensor<1x2x3x1xf32>" in done.out


@pytest.mark.parametrize("comment", ["// ----- stem -----", "// -----", "// ------", "//-----"])
def test_a_rule_of_dashes_in_a_function_is_a_comment(comment):
    text = function("", name="helper") + body(comment, EXP, "call @helper() : () -> ()")
    assert codes(text) == []
    assert tosalint("shapes", "model.mlir").status == 0


def test_only_the_bare_marker_splits_a_file():
    assert codes(f"{body()}// -----\n{body()}") == []
    assert codes(f"{body()}// ----- again -----\n{body()}") == ["invalid-ir"]


def test_bytes_that_are_not_utf_8_pass_through():
    text = pooled(7).replace("*xf32>\n", '*xf32> loc("d\xe9mo/net.py":4:2) // \xff\n')
    (found,) = diagnostics(text.encode("latin-1"))
    assert (found["code"], found["line"]) == ("stride-remainder", 2)
    assert "made from net.py:4" in tosalint("check", "model.mlir").out
    assert tosalint("fix", "model.mlir", "--in-place").status == 0
    with open("model.mlir", "rb") as file:
        assert b'loc("d\xe9mo/net.py":4:2) // \xff\n' in file.read()


def test_colour_codes_in_a_log():
    log = f"\x1b[1m// -----// IR Dump After Fold //----- //\x1b[0m\n{pooled(7)}"
    log += "\x1b[1mnet.mlir:1:1: \x1b[0m\x1b[0;1;31merror: \x1b[0mgave up\n"
    (found,) = diagnostics(log.replace("tosa.max_pool2d", "\x1b[32mtosa.max_pool2d\x1b[0m"))
    assert (found["code"], found["line"], found["column"]) == ("stride-remainder", 3, 8)
    assert found["notes"][-1]["message"] == "the first error appears after the pass Fold"


@pytest.mark.parametrize("case", LEGAL)
def test_the_commands_take_all_legal_text(case):
    model = write(LEGAL[case])
    for command in ("sizes", "shapes"):
        assert tosalint(command, model).status == 0
    assert tosalint("fix", model, "-o", "-").out == LEGAL[case]
    printed = tosalint_opt(model, "--tosalint-infer-shapes", "--allow-unregistered-dialect")
    assert (printed.status, printed.err, codes(printed.out)) == (0, "", [])


def test_a_file_that_ends_early_costs_one_error():
    text = f"module {{\n{body(f'%y = {EXP}', f'%z = {EXP}')}}}"
    for end in range(len("module {"), len(text)):
        assert codes(text[:end]) == ["truncated-file"], text[:end]


@pytest.mark.parametrize(("digits", "found"), [("00000000", []), ("0000803F", ["zero-point"])])
def test_a_zero_point_in_a_resource(digits, found):
    one = "tensor<1xf32>"
    negate = f"%y = tosa.negate %x, %k, %k : ({T}, {one}, {one}) -> {T}"
    text = body(constant(f"dense_resource<zp> : {one}", one), negate)
    text += f'{{-# dialect_resources: {{builtin: {{zp: "0x04000000{digits}"}}}} #-}}\n'
    assert set(codes(text)) == set(found)
    assert tosalint_opt("model.mlir", "--tosalint-verify").status == len(found)


def test_a_skipped_weight_gives_its_true_values():
    values, written = range(3000), "tensor<3000xi16>"
    digits = b"".join(value.to_bytes(2, "little") for value in values).hex()
    read = document(body(constant(f'dense<"0x{digits}"> : {written}', written)))
    with read.piece.source as source:
        (op,) = (op for op in read.root.walk() if op.name == "tosa.const")
        assert len(source.text) < len(digits) / 10
        assert list(op.attributes["values"].stored) == list(values)


def test_spans_and_names():
    statements = [const_shape("%dims", [6]), f'%y = {EXP} loc("a")', f'%z = {EXP} loc("b")']
    text = body(*(f"{statement} // note" for statement in statements))
    ops = document(text).root.children()[0].children()[:-1]
    assert [text[op.start : op.end] for op in ops] == statements
    assert [op.results[0].name for op in ops] == ["%dims", "%y", "%z"]
    assert all(text.startswith(op.name, op.offset) for op in ops)


@pytest.mark.parametrize("label", ["", "^bb0(%element: f32):"])
def test_an_op_that_uses_a_value_from_inside_itself(label):
    """Upstream's parser leaves that operand dangling."""
    open_vector = "tensor<?xf32>"
    text = function(
        f"%x: {open_vector}",
        "%y = linalg.generic {indexing_maps = [], iterator_types = []}",
        f"outs(%late : {open_vector}) {{ {label}",
        f"%late = tosa.exp %x : ({open_vector}) -> {open_vector}",
        f"linalg.yield }} -> {open_vector}",
    )
    done = process("tosalint", "check", "-", "--format=concise", text=text)
    assert (done.status, done.out.count("error: %late is")) == (2, 1)


def test_a_location_in_a_comment_is_none():
    assert codes(body(f"%y = {EXP}", f"%z = {EXP} // was at loc(#gone)")) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_short_cuts_give_the_locations_of_the_plain_way(newline):
    forms = ['"a.py":3:4', '"b.py":0:1', '"layer"', '"n"(#loc0)', "callsite(#loc0 at #loc3)"]
    ops = (f"%y{n} = {EXP} loc(#loc{n})" for n in range(len(forms)))
    text = body(*ops) + "".join(f"#loc{n} = loc({form})\n" for n, form in enumerate(forms))

    def stacks(text):
        read = document(text.replace("\n", newline))
        ops = [op for op in read.root.walk() if op.name == "tosa.exp"]
        assert (read.faults(), len(ops)) == ([], len(forms))
        return [read.location(op).stack(besides=read.position(op)) for op in ops]

    assert stacks(text) == stacks(text.replace("loc(", "loc( "))
    assert codes(text + '#loc0 = loc("again")\n') == ["syntax-error"]
    assert codes(text + '#loc9 = loc("n"(#loc8))\n') == ["syntax-error"]


@pytest.mark.parametrize("location", ["loc(#loc?)", 'loc("layer"(#gone))'])
def test_a_bad_location_on_a_repeated_line(location):
    assert codes(body(f"%y = {EXP}", f"%z = {EXP} {location}")) == ["syntax-error"]


def test_an_undefined_alias_is_no_suggestion():
    ops = (f"%y{n} = tosa.exp %x {{note = #alias{n}}} : ({T}) -> {T}" for n in range(2))
    assert [found["help"] for found in diagnostics(body(*ops))] == [None, None]


@pytest.mark.parametrize(
    ("cast", "found"),
    [
        (f"%a = builtin.unrealized_conversion_cast %x : {T} to i8", []),
        (f"%a:2 = builtin.unrealized_conversion_cast %x, %x : {T}, {T} to i8, f32 {{my.a}}", []),
        ("%a = builtin.unrealized_conversion_cast to i8", []),
        (f"%a = builtin.unrealized_conversion_cast %x : {T} -> i8", ["syntax-error"]),
        ("%a = builtin.unrealized_conversion_cast %x : i8 to i8", ["syntax-error"]),
        (f"%a = builtin.unrealized_conversion_cast %x : {T} to i8, i8", ["syntax-error"]),
    ],
)
def test_an_unrealized_cast(cast, found):
    text = f"func.func @main(%x: {T}) {{\n  {cast}\n  return\n}}\n"
    assert codes(text) == found
    if not found:
        assert cast in tosalint_opt(write(text)).out.replace("%0", "%a").replace("%arg0", "%x")
