"""MLIR text to hold the reader to: each corner of the grammar, all fixtures, and damage to them."""

import re
from functools import cache

from graphs import Graph
from support import ROOT, SPLIT, const_shape, function, normal_form

T = "tensor<6xf32>"
EXP = f"tosa.exp %x : ({T}) -> {T}"


def body(*lines):
    return function(f"%x: {T}", *lines)


def constant(values, written):
    return f'%k = "tosa.const"() <{{values = {values}}}> : () -> {written}'


def dense(data, written):
    return body(constant(f"dense<{data}> : {written}", written))


def with_attribute(value):
    return body(f"%y = tosa.exp %x {{my.note = {value}}} : ({T}) -> {T}")


def with_argument(written):
    return function(f"%x: {written}")


def with_resources(entries):
    use = constant("dense_resource<gains> : tensor<2xi16>", "tensor<2xi16>")
    return f"{body(use)}{{-#\n  dialect_resources: {{\n    builtin: {{\n{entries}\n}} }}\n#-}}\n"


_ATTRIBUTES = [
    "unit", "-7", "0x7F : i8", "255 : ui8", "3 : index", "1.5e-3 : f16", "0x7FC00000 : f32", "1.",
    r'"a \"b\" \\ \n \C3\A9 } // no comment"', '"typed" : i32', "@outer::@inner", '@"a b"',
    "[]", '[1, [2.0, "three"], {four = 4}]', "{}", '{"a b" = true, flag}', "array<i64>",
    "array<i1: true, false>", "array<f32: 1.0, -2.5>", "array<i32: -1, 0x10>", "f8E4M3FN",
    "(i1, index) -> (none)", 'loc("a.py":1:2)', '#my.thing<"a > b", (c) -> [d]>', "#my<long form>",
]  # fmt: skip
PASSED_OVER = [
    "affine_map<(i, j)[n] -> (j + n, i floordiv 2)>", "affine_set<(i) : (i - 1 >= 0)>",
    "strided<[?, 1], offset: 4>", "distinct[0]<unit>", "sparse<[[0, 1]], [5]> : tensor<2x2xi32>",
    'dense<["a", "b"]> : tensor<2x!my.text>', "dense<(1.0, 2.0)> : tensor<complex<f32>>",
    "dense<[1, 2]> : vector<2xi8>",
]  # fmt: skip
"""No TOSA op has such an attribute, and the reader does not check what is inside one."""
_TYPES = [
    "tensor<f32>", "tensor<*xbf16>", "tensor< 2 x ? x i48 >", "tensor<0x1xf32>", "!tosa.shape<0>",
    'tensor<4xsi8, "blocked">', "tensor<2xcomplex<f64>>", "tensor<2xvector<[4]x2xi1>>",
    "memref<?x4xf32, 1>", "memref<*xf32>", "tuple<>", "tuple<i1, tuple<f16>>",
    "(i8) -> (() -> ())", "!my.handle<a, {b = [1]}>", "tensor<2x!quant.uniform<u8:f32, 5.0e-1:3>>",
    "tensor<2x!quant.uniform<i8<-127:127>:f32:0, {0.5, 0.25}>>",
    "tensor<2x!quant.uniform< i8 < - 127 : 127 > : f32 : 0 , { 0.5 : - 3 , 2.5e-1 } >>",
]  # fmt: skip
_DATA = [
    ("[[1, -2], [0x03, 255]]", "tensor<2x2xi8>"),
    ("[true, false]", "tensor<2xi1>"),
    ("[0.1, -2.0e+3, 0x7C00]", "tensor<3xf16>"),
    ("0.3", "tensor<2x3xbf16>"),
    ("[448.0, 0.3]", "tensor<2xf8E4M3FN>"),
    ('"0x0000C03F000080BF"', "tensor<2xf32>"),
    ('"0xFEFF"', "tensor<5xi16>"),
    ('"0xFFFFFFFFFF7F000000000080"', "tensor<2xi48>"),
    ("[-8, 7]", "tensor<2xi4>"),
    ("[1, // one\n 2]", "tensor<2xi32>"),
]
_LOCATIONS = [
    "unknown", '"name"', '"net.py":3:1', '"net.py":3', '"net.py":3:1 to 4:9', '"net.py":3:1 to :9',
    '"conv"("net.py":3:1)', 'callsite("inner" at callsite("middle" at "outer"))',
    'fused<"why">["a", "b.py":1:1]', r'"caf\E9.py":1:1',
]  # fmt: skip

LEGAL = {
    **{f"attribute {value}": with_attribute(value) for value in _ATTRIBUTES + PASSED_OVER},
    **{f"type {written}": with_argument(written) for written in _TYPES},
    **{f"data {data}": dense(data, written) for data, written in _DATA},
    **{f"location {place}": body(f"%y = {EXP} loc({place})") for place in _LOCATIONS},
    "odd names of values": body(f"%a-b.c$_ = {EXP}", f"%007 = {EXP.replace('%x', '%a-b.c$_#0')}"),
    "an unnamed result": body(EXP),
    "a comma with no encoding": with_argument("tensor<6xf32,>"),
    "one line": body(f"%y = {EXP}", f"%z = {EXP}").replace("\n", " "),
    "a comment behind every token": body(f"%y = {EXP}").replace(" ", ' // "} %y = \n '),
    "a quoted name of an attribute": body(
        f'%y = tosa.reduce_sum %x {{"axis" = 0 : i32}} : ({T}) -> tensor<1xf32>'
    ),
    "a quoted symbol": function("", name=r'"two words\FE"')
    + body(r'call @"two words\FE"() : () -> ()'),
    "aliases": "!e = f32\n!t = tensor<6x!e>\n!f = (!t) -> !t\n#zero = 0 : i32\n#axis = #zero\n"
    + function("%x: !t", "%y = tosa.reverse %x {axis = #axis} : !f", f"%z = {EXP}"),
    "an alias of a location behind its use": body(f"%y = {EXP} loc(#late)") + '#late = loc("a")\n',
    "a group of results": f"func.func private @pair() -> ({T}, {T})\n"
    + body(
        f"%p:2 = call @pair() : () -> ({T}, {T})",
        f"%q, %r = call @pair() : () -> ({T}, {T})",
        f"%y = tosa.sub %p#1, %r : ({T}, {T}) -> {T}",
    ),
    "attributes of a function": f"func.func nested @f(%x: {T} {{my.a = 1}} loc(unknown))"
    f" -> ({T} {{my.b}}) attributes {{my.c}} {{\n  func.return %x : {T}\n}}\n",
    "modules in modules": f"module @a attributes {{my.b}} {{\nmodule @c {{\n{body()}}}\n}}\n",
    "a module in a function": body(f"builtin.module {{\n{function('', name='inner')}}}"),
    "blocks": function(
        f"%x: {T}, %c: i1",
        f"cf.cond_br %c, ^last(%x : {T}), ^first",
        "^first:",
        f"%y = {EXP}",
        f"cf.br ^last(%y : {T})",
        f"^last(%z: {T}):",
        returns=f"%z : {T}",
    ),
    "a resource": with_resources('gains: "0x0200000001000200"'),
    "a resource in a comment": with_resources('gains: "0x0200000001000200" // gains: "0x02"'),
    "an elided resource": body(constant(f"dense_resource<__elided__> : {T}", T)),
    "a microscaling constant": body(
        constant("dense<tensor<2x!tosa.mxint8> : [-4 : i8, 9 : i8]>", "tensor<2x!tosa.mxint8>")
    ),
    "an empty shape": body(const_shape("%s", [])),
}
"""What upstream's parser and verifier accept."""

_BAD_ATTRIBUTES = [
    "#func.thing<1>", "-0 : i8", "-0x0", "array<i64: 1, -0>", "dense<[1, - 0]> : tensor<2xi8>",
    "256 : i8", "-1 : ui8", "1 : f32", "1.0 : i32", "0x1FFFF : f16", r'"\q"', '"open', "[1,]",
    "{a = 1, a = 2}", "array<i64: 1.5>", "array<i8: 300>", "array<index: 1>", "#undefined", "@",
    "#tosa.nan_mode<SOMETIMES>", "#tosa.nothing<1>", "dense<1>", "dense<1> : i32", "loc(3)",
    'loc("a.py":4294967296:1)',
]  # fmt: skip
_BAD_TYPES = [
    "vector<0xi1>", "vector<[0]x2xi1>", "!func.handle", "!builtin<handle>",
    "tensor<2>", "tensor<-1xf32>", "tensor<2x*xf32>", "tensor<2xtensor<f32>>", "tensor<2xf33>",
    "tensor<9223372036854775808xf32>", "vector<?xf32>", "!undefined", "!tosa.shape", "!tosa.list",
    "!.shape<1>",
    "tensor<2x!quant.uniform<i8:f32>>", "tensor<2x!quant.uniform<i8<-200:5>:f32, 0.5>>",
    "tensor<2x!quant.uniform<i8:f32, 5.0e -1>>", "tensor<2x!quant.uniform<i8:f32, 5.0e+ 1>>",
]  # fmt: skip
_BAD_DATA = [
    ('["a", 2]', "tensor<2xi8>"),
    ('["a", "b"]', "tensor<2xf32>"),
    ("[1, 2, 3]", "tensor<2xi8>"),
    ("[[1], [2]]", "tensor<2xi8>"),
    ("[[1, 2], [3]]", "tensor<3x1xi8>"),
    ("[1 2]", "tensor<2xi8>"),
    ("1", "tensor<2xf32>"),
    ("1", "tensor<?xi8>"),
    ("", "tensor<2xi8>"),
    ("true", "tensor<2xi8>"),
    ('"0x010203"', "tensor<2xi16>"),
    ('"0x0G"', "tensor<1xi8>"),
]

ILLEGAL = {
    **{f"attribute {value}": with_attribute(value) for value in _BAD_ATTRIBUTES},
    **{f"type {written}": with_argument(written) for written in _BAD_TYPES},
    **{f"data {data} : {written}": dense(data, written) for data, written in _BAD_DATA},
    "a dot for the space before the types": body(f"%y = {EXP.replace(' : (', ' :.(')}"),
    "no colon before the types": body(f"%y = {EXP.replace(' : (', '   (')}"),
    "an undefined value": body(EXP.replace("%x", "%nowhere")),
    "a value defined twice": body(f"%y = {EXP}", f"%y = {EXP}"),
    "a value of another type": body(EXP.replace("6", "7")),
    "a result past the last": body(f"%y = {EXP}", EXP.replace("%x", "%y#1")),
    "too many names": body(f"%y, %z = {EXP}"),
    "too few types": body(f"%y = tosa.sub %x, %x : ({T}) -> {T}"),
    "no such op": body("func.cal @main() : () -> ()"),
    "an undefined block": body('"cf.br"()[^nowhere] : () -> ()', "^next:"),
    "an alias defined twice": "#a = 1\n#a = 2\n",
    "a stray brace": body() + "}\n",
    "a quote from a word processor": with_attribute("\u201ca\u201d"),
    "a resource that is not hex": with_resources('gains: "12345678"'),
}
"""Each has one mistake that upstream's parser refuses."""


@cache
def fixtures():
    """Every module in the project's lit tests and examples, valid or not, by its place."""
    found = {}
    for pattern in ("test/ops/*.mlir", "test/graphs/*.mlir", "examples/*.mlir"):
        for path in sorted(ROOT.glob(pattern)):
            for number, case in enumerate(path.read_text().split(SPLIT)):
                found[f"{path.name} #{number}"] = re.sub(r"(?m)^\s*//.*\n", "", case)
    return found


@cache
def exported():
    """Random graphs, as upstream prints them with their locations."""
    return [normal_form(Graph(seed, steps=2).text(), locations=True) for seed in range(40)]


def damaged(text, rng):
    pieces = re.findall(r"\w+|\s+|.", text) if rng.random() < 0.8 else text.splitlines(True)
    pieces = pieces or [""]
    first, second = sorted(rng.randrange(len(pieces)) for _ in range(2))
    first = rng.choice([first, second])
    stretch = slice(first, first + rng.choice([1, 1, 2, 5]))
    kind = rng.choice(["cut", "double", "swap", "like", "like", "end", "stray", "extreme"])
    words = [n for n, piece in enumerate(pieces) if piece[:1].isalnum()] or [first]
    place = rng.choice(words)
    if kind == "cut":
        del pieces[stretch]
    elif kind == "double":
        pieces[stretch] *= 2
    elif kind == "swap":
        other = rng.randrange(len(pieces))
        pieces[first], pieces[other] = pieces[other], pieces[first]
    elif kind == "like":  # a number for a number and a name for a name, so that it often parses
        alike = [n for n in words if pieces[n][:1].isdigit() == pieces[place][:1].isdigit()]
        pieces[place] = pieces[rng.choice(alike)]
    elif kind == "stray":
        pieces.insert(first, rng.choice([*'(){}[]<>"\\%#!@^:,=-?*\n\t\u00e9\u0663', " // c\n"]))
    elif kind == "extreme":
        extreme = rng.choice(["0", "-1", "2147483648", "9223372036854775807", "9" * 30, "?", "0x"])
        pieces[place] = re.sub(r"\d+", extreme, pieces[place], count=1)
    else:
        del pieces[second:]
    return "".join(pieces)
