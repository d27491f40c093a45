"""Writes a function as exporters do, without tosalint: constants first, and locations last."""

from typing import NamedTuple

import numpy as np

_DTYPES = {"f32": "<f4", "i8": "i1", "i16": "<i2", "i32": "<i4"}


class Dynamic(int):
    """A size that is written as `?`."""

    def __str__(self):
        return "?"


class Value(NamedTuple):
    name: str
    dims: list[int]
    element: str

    @property
    def type(self):
        if self.element == "shape":
            return f"!tosa.shape<{self.dims[0]}>"
        return f"tensor<{'x'.join(map(str, self.dims))}x{self.element}>"


def lists(element="i64", **named):
    return ", ".join(f"{k} = array<{element}: {', '.join(map(str, v))}>" for k, v in named.items())


class Writer:
    def __init__(self, dims, element="f32", *, seed=0, elided=False, generic=False):
        self.argument = Value("%arg0", dims, element)
        self.rng = np.random.default_rng(seed)
        self._elided, self._generic = elided, generic
        self._constants, self._body, self._shared, self._places = [], [], {}, []
        self.next_layer()

    @property
    def ops(self):
        return len(self._constants) + len(self._body)

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def next_layer(self):
        """The ops of a layer share a location."""
        count = len(self._places)
        place = f'"model.py":{count + 1}:0'
        if count > 3:
            place = f"callsite({place} at #loc{self.rng.integers(4)})"
        self._places.append(f"#loc{count} = loc({place})")

    def op(self, kind, operands, dims=None, attributes="", element=None):
        """The dims and the element type are the first operand's, unless they are given."""
        result = Value(f"%{self.ops}", dims or operands[0].dims, element or operands[0].element)
        uses = ", ".join(value.name for value in operands)
        attributes = attributes and f" {{{attributes}}}"
        if kind == "const":
            head = f'"tosa.const"() <{attributes.lstrip()}>'
        elif self._generic:
            head = f'"tosa.{kind}"({uses}){attributes}'
        else:
            head = f"tosa.{kind} {uses}{attributes}"
        types = f"({', '.join(value.type for value in operands)}) -> {result.type}"
        line = f"    {result.name} = {head} : {types} loc(#loc{len(self._places) - 1})"
        (self._body if operands else self._constants).append(line)
        return result

    def _constant(self, data, dims, element):
        written = Value("", dims, element).type
        return self.op("const", [], dims, f"values = {data} : {written}", element)

    def array(self, values, element):
        array = np.asarray(values).astype(_DTYPES[element])
        return self._constant(f'dense<"0x{array.tobytes().hex().upper()}">', array.shape, element)

    def weight(self, dims, spread, mean=0):
        if self._elided:
            return self._constant("dense_resource<__elided__>", dims, "f32")
        return self.array(mean + spread * self.rng.standard_normal(dims, np.float32), "f32")

    def splat(self, number, element="f32", rank=1):
        key = number, element, rank
        if key not in self._shared:
            text = f"{number:e}" if element == "f32" else number
            self._shared[key] = self._constant(f"dense<{text}>", [1] * rank, element)
        return self._shared[key]

    def shape(self, sizes):
        key = f"values = dense<{list(sizes)}> : tensor<{len(sizes)}xindex>"
        if key not in self._shared:
            self._shared[key] = self.op("const_shape", [], [len(sizes)], key, "shape")
        return self._shared[key]

    def finish(self, result):
        head = f"  func.func @main(%arg0: {self.argument.type}) -> {result.type} {{"
        end = [f"    return {result.name} : {result.type}", "  }", "}"]
        return "\n".join(["module {", head, *self._constants, *self._body, *end, *self._places, ""])
