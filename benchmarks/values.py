"""Times `tosalint run` in turn with Arm's reference model, and `compare`, as a Markdown table.

Needs GNU time and the extra `tosa`. The peer converts the model to a flatbuffer, and then runs it.
"""

import argparse
import subprocess
import tempfile
from math import prod
from pathlib import Path

import numpy as np
from run import BIN, report

_PEER = """
"$0/tosa-translate" --serialize -o "$1/model.tosa" "$1/model.mlir" &&
"$0/tosa_reference_model" --flatbuffer_dir="$1" --output_dir="$1" --tosa_file=model.tosa \
    --ifm_name=TosaInput_0 --ifm_file=x.npy --ofm_name=TosaOutput_0 --ofm_file=y.npy
"""


def _tensor(dims):
    return f"tensor<{'x'.join(map(str, dims))}xf32>"


def _lists(**lists):
    return ", ".join(f"{k} = array<i64: {', '.join(map(str, v))}>" for k, v in lists.items())


class ResNet18:
    """With random weights, folded batch norms and channels last. A value is a name and dims."""

    def __init__(self, image):
        self.lines, self.rng = [], np.random.default_rng(0)
        self.zero = self.weight([1], 0)
        x = self.relu(self.conv(("%image", image), 64, 7, 2))
        window = _lists(kernel=[3, 3], stride=[2, 2], pad=[1, 0, 1, 0])
        x = self.op("max_pool2d", [x], [1, 56, 56, 64], window)
        for filters in (64, 64, 128, 128, 256, 256, 512, 512):
            stride = filters // x[1][-1]
            y = self.conv(self.relu(self.conv(x, filters, 3, stride)), filters, 3, 1)
            if stride > 1:
                x = self.conv(x, filters, 2, stride)
            x = self.relu(self.op("add", [x, y], y[1]))
        window = _lists(kernel=[7, 7], stride=[1, 1], pad=[0] * 4) + ", acc_type = f32"
        x = self.op("avg_pool2d", [x, self.zero, self.zero], [1, 1, 1, 512], window)
        name, dims = self.conv(x, 1000, 1, 1)
        head = f"func.func @main(%image: {_tensor(image)}) -> {_tensor(dims)} {{"
        self.text = "\n".join([head, *self.lines, f"return {name} : {_tensor(dims)}", "}"])

    def op(self, kind, operands, dims, attributes=""):
        name, uses = f"%v{len(self.lines)}", ", ".join(name for name, _ in operands)
        types = f"({', '.join(_tensor(sizes) for _, sizes in operands)}) -> {_tensor(dims)}"
        self.lines.append(f'{name} = "tosa.{kind}"({uses}) {{{attributes}}} : {types}')
        return name, dims

    def weight(self, dims, spread):
        digits = self.rng.normal(0, spread, dims).astype("<f4").tobytes().hex()
        return self.op("const", [], dims, f'values = dense<"0x{digits}"> : {_tensor(dims)}')

    def relu(self, x):
        return self.op("clamp", [x], x[1], "min_val = 0.0 : f32, max_val = 3.0e38 : f32")

    def conv(self, x, filters, kernel, stride):
        size, dims = x[1][1] // stride, [filters, kernel, kernel, x[1][-1]]
        weight, bias = self.weight(dims, prod(dims[1:]) ** -0.5), self.weight([filters], 0.1)
        pad = [(kernel - 1) // 2, kernel - stride - (kernel - 1) // 2] * 2
        window = _lists(pad=pad, stride=[stride] * 2, dilation=[1, 1]) + ", acc_type = f32"
        operands = [x, weight, bias, self.zero, self.zero]
        return self.op("conv2d", operands, [1, size, size, filters], window)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs, image = parser.parse_args().runs, [1, 224, 224, 3]
    print("| work | tosalint | peer | time ratio | memory ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.mlir").write_text(ResNet18(image).text)
        np.save(f"{folder}/x.npy", np.random.default_rng(1).standard_normal(image, np.float32))
        ours = [BIN / "tosalint", "run", f"{folder}/model.mlir", f"--input=0={folder}/x.npy"]
        report("ResNet-18 in f32, `run`", [ours, ["sh", "-c", _PEER, BIN, folder]], 0, runs)
        # Both must have computed the same.
        subprocess.run([*ours, f"--expect=0={folder}/y.npy"], check=True, stdout=subprocess.DEVNULL)
        text = Path(folder, "model.mlir").read_text()
        early, _, late = text.rpartition("pad = array<i64: 1, 1, 1, 1>")
        Path(folder, "wrong.mlir").write_text(f"{early}pad = array<i64: 2, 0, 1, 1>{late}")
        for name, other, status in (("itself", "model", 0), ("a wrong copy", "wrong", 1)):
            both = [BIN / "tosalint", "compare", f"{folder}/model.mlir", f"{folder}/{other}.mlir"]
            report(f"ResNet-18 in f32, `compare` with {name}", [both], status, runs)


if __name__ == "__main__":
    main()
