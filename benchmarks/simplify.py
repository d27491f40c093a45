"""The time and memory of `tosalint simplify` as a model grows. Prints a Markdown table.

Needs GNU time. The times are CPU times, and include the comparison with the original.
"""

import sys
import tempfile
from math import prod
from pathlib import Path

import numpy as np
from growth import tosalint

_MOST_MEMORY = 4
"""As a multiple of 100 MB of weights."""


def _tensor(dims, element="f32"):
    return f"tensor<{'x'.join(map(str, dims))}x{element}>"


class Export:
    """Residual blocks as PyTorch's exporter writes them. A value is a name and a type."""

    def __init__(self, layers, channels, is_chain=True):
        self.lines, self.weight_bytes, self._rng = [], 0, np.random.default_rng(0)
        self._zero = self.weight([1], 0)
        self._shift = self.op("const", [], "tensor<1xi8>", "values = dense<0> : tensor<1xi8>")
        self._channels, image = channels, _tensor([1, channels, 4, 4])
        x = stem = self.op("tanh", [("%image", image)], image)
        for _ in range(layers):
            x = self.op("add", [x, self.layer(x if is_chain else stem)], image)
        head, end = f"func.func @main(%image: {image}) -> {image} {{", f"return {x[0]} : {image}"
        self.lines = [head, *self.lines, end, "}"]

    def op(self, kind, operands, written, attributes=""):
        name, uses = f"%v{len(self.lines)}", ", ".join(name for name, _ in operands)
        types = f"({', '.join(text for _, text in operands)}) -> {written}"
        self.lines.append(f'{name} = "tosa.{kind}"({uses}) {{{attributes}}} : {types}')
        return name, written

    def weight(self, dims, spread):
        self.weight_bytes += 4 * prod(dims)
        digits = self._rng.normal(0, spread, dims).astype("<f4").tobytes().hex()
        return self.op(
            "const", [], _tensor(dims), f'values = dense<"0x{digits}"> : {_tensor(dims)}'
        )

    def layer(self, x):
        n, first, zero = self._channels, x[1], self._zero
        last, move = _tensor([1, 4, 4, n]), "perms = array<i32: 0, 2, 3, 1>"
        weight = self.weight([n, n, 3, 3], 0.3 / n**0.5)
        weight = self.op("transpose", [weight], _tensor([n, 3, 3, n]), move)
        window = "pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>, acc_type = f32"
        operands = [self.op("transpose", [x], last, move), weight, zero, zero, zero]
        y = self.op("conv2d", operands, last, f"{window}, dilation = array<i64: 1, 1>")
        y = self.op("transpose", [y], first, "perms = array<i32: 0, 3, 1, 2>")
        y = self.op("mul", [y, self.weight([1, n, 1, 1], 0.01), self._shift], first)
        return self.op("tanh", [self.op("add", [y, self.weight([1, n, 1, 1], 0.1)], first)], first)


WORK = [
    ("100 layers in a row", (100, 2)),
    ("1,000 layers in a row", (1000, 2)),
    ("100 layers on one tensor", (100, 2, False)),
    ("1,000 layers on one tensor", (1000, 2, False)),
    ("44 large layers", (44, 256)),
    ("one very large layer", (1, 1700)),
]


def main():
    print("| model | weights | time | memory |\n|---|---|---|---|")
    for name, arguments in WORK:
        with tempfile.TemporaryDirectory() as folder:
            export = Export(*arguments)
            with Path(folder, "model.mlir").open("w") as file:
                print(*export.lines, sep="\n", file=file)
            seconds, peak = tosalint("simplify model.mlir -o out.mlir", 0, folder)
        weights = export.weight_bytes / 2**20
        print(f"| {name} | {weights:.1f} MB | {seconds:.1f} s | {peak:.0f} MB |", flush=True)
        if peak > _MOST_MEMORY * max(weights, 100):
            sys.exit("that is more memory than the manual promises")


if __name__ == "__main__":
    main()
