"""A convolution seen as one matrix product."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import isqrt, prod
from typing import Literal, NamedTuple

from tosalint.shapes import arguments
from tosalint.shapes.arguments import Integers, Sizes
from tosalint.shapes.frameworks import output_sizes

_INDEX_LIMIT = 2**31 - 1  # kernels index a sub-batch with 32 bits


class TileFit(NamedTuple):
    """Whether a tiled kernel can run a product. True only if it is known that it can."""

    runs: bool | None
    """None if no known size fails, but one is unknown."""
    failing: tuple[str, ...]
    """Those of "m", "n" and "k" that the tile does not divide."""
    reason: str

    def __bool__(self) -> bool:
        return bool(self.runs)


@dataclass(frozen=True)
class ImplicitGemm:
    """An m-by-k matrix times a k-by-n matrix, once for each sub-batch. None is unknown."""

    m: int | None
    n: int | None
    k: int | None
    sub_batch: int | None
    kind: Literal["general", "1x1", "1x1-stride-1"]

    def check_tile(self, m_per_block: int, n_per_block: int, k0_per_block: int, k1: int) -> TileFit:
        """Whether the tile divides m, n and k; k needs `k0_per_block * k1`."""
        depth = arguments.integer("k0_per_block", k0_per_block, 1) * arguments.integer("k1", k1, 1)
        needs = [
            ("m", self.m, "m_per_block", arguments.integer("m_per_block", m_per_block, 1)),
            ("n", self.n, "n_per_block", arguments.integer("n_per_block", n_per_block, 1)),
            ("k", self.k, "k0_per_block * k1", depth),
        ]
        failing = {
            name: f"{name} = {size} is not a multiple of {block_name} = {block}"
            for name, size, block_name, block in needs
            if size is not None and size % block
        }
        if failing:
            return TileFit(False, tuple(failing), "; ".join(failing.values()))
        unknown = [f"{name} is unknown" for name, size, _, block in needs if not size and block > 1]
        return TileFit(None if unknown else True, (), "; ".join(unknown))


def _product(sizes: Iterable[int | None]) -> int | None:
    return prod(size or 0 for size in sizes) or None


def _largest_divisor(number: int, most: int) -> int:
    if number <= most:
        return number
    small = [low for low in range(1, min(isqrt(number), most) + 1) if number % low == 0]
    return max(divisor for low in small for divisor in (low, number // low) if divisor <= most)


def implicit_gemm(
    input: Sizes, weight: Sizes, strides: Integers, dilations: Integers, paddings: Integers
) -> ImplicitGemm:
    """The matrix product for `input` [N, spatial..., C] and `weight` [K, spatial..., C]."""
    dims = arguments.image(input)
    filters = arguments.same_rank("weight", weight, dims)
    if dims[-1] and filters[-1] and dims[-1] != filters[-1]:
        raise ValueError(f"weight has {filters[-1]} channels, but needs the input's {dims[-1]}")
    channels = dims[-1] or filters[-1]
    axes = arguments.axes(dims, filters[1:-1], strides, dilations, paddings)
    outputs = output_sizes(axes)

    samples = [_product([*dims[1:-1], channels]), _product([*outputs, filters[0]])]
    sample = max(size or 0 for size in samples)
    if sample >= _INDEX_LIMIT:
        raise ValueError(
            f"input {list(dims)} makes a sample of {sample} elements, "
            f"but a sub-batch needs fewer than {_INDEX_LIMIT}"
        )
    sub_batch = 1 if dims[0] == 1 else None
    if dims[0] and all(samples):
        sub_batch = _largest_divisor(dims[0], (_INDEX_LIMIT - 1) // sample)

    kind: Literal["general", "1x1", "1x1-stride-1"] = "general"
    if all(axis.kernel == 1 and axis.before == axis.after == 0 for axis in axes):
        kind = "1x1-stride-1" if all(axis.stride == 1 for axis in axes) else "1x1"
    m, k = _product([sub_batch, *outputs]), _product([*filters[1:-1], channels])
    return ImplicitGemm(m, filters[0], k, sub_batch, kind)
