"""The builders' signatures. Ops that share one are made by one function."""

from collections.abc import Callable, Iterable
from typing import SupportsIndex

from tosalint.build.window_builder import WindowBuilder
from tosalint.mlir.bindings import Mlir

Sizes = Iterable[SupportsIndex]
Builder = Callable[..., Mlir]


def _named(builder: Builder, name: str, layouts: str) -> Builder:
    builder.__name__ = builder.__qualname__ = name
    builder.__doc__ = f"Build tosa.{name}: {layouts}."
    return builder


def _convolve(
    builder: WindowBuilder,
    zero_points: tuple[Mlir, Mlir],
    acc_type: Mlir,
    local_bound: bool,
    **lists: Sizes,
) -> Mlir:
    with builder.context:
        builder.zero_point("input_zp", zero_points[0], "input")
        builder.zero_point("weight_zp", zero_points[1], "weight")
        builder.accumulator(acc_type)
        builder.flag("local_bound", local_bound)
        return builder.finish(lists)


def _convolution(name: str, axes: int, layouts: str) -> Builder:
    def build(
        input: Mlir,
        weight: Mlir,
        bias: Mlir,
        *,
        pad: Sizes = (0, 0) * axes,
        stride: Sizes = (1,) * axes,
        dilation: Sizes = (1,) * axes,
        input_zp: Mlir = None,
        weight_zp: Mlir = None,
        acc_type: Mlir = None,
        local_bound: bool = False,
        loc: Mlir = None,
        ip: Mlir = None,
    ) -> Mlir:
        builder = WindowBuilder(name, {"input": input, "weight": weight, "bias": bias}, loc, ip)
        lists = {"pad": pad, "stride": stride, "dilation": dilation}
        return _convolve(builder, (input_zp, weight_zp), acc_type, local_bound, **lists)

    return _named(build, name, layouts)


def _average_pool(name: str) -> Builder:
    def build(
        input: Mlir,
        *,
        kernel: Sizes,
        stride: Sizes = (1, 1),
        pad: Sizes = (0, 0, 0, 0),
        input_zp: Mlir = None,
        output_zp: Mlir = None,
        acc_type: Mlir = None,
        loc: Mlir = None,
        ip: Mlir = None,
    ) -> Mlir:
        builder = WindowBuilder(name, {"input": input}, loc, ip)
        with builder.context:
            builder.zero_point("input_zp", input_zp, "input")
            builder.zero_point("output_zp", output_zp, "input")
            builder.accumulator(acc_type)
            return builder.finish({"kernel": kernel, "stride": stride, "pad": pad})

    return _named(build, name, "input [N,H,W,C]")


def _max_pool(name: str) -> Builder:
    def build(
        input: Mlir,
        *,
        kernel: Sizes,
        stride: Sizes = (1, 1),
        pad: Sizes = (0, 0, 0, 0),
        nan_mode: str = "PROPAGATE",
        loc: Mlir = None,
        ip: Mlir = None,
    ) -> Mlir:
        builder = WindowBuilder(name, {"input": input}, loc, ip)
        with builder.context:
            builder.enumerator("nan_mode", nan_mode, ("PROPAGATE", "IGNORE"))
            return builder.finish({"kernel": kernel, "stride": stride, "pad": pad})

    return _named(build, name, "input [N,H,W,C]")


conv2d = _convolution("conv2d", 2, "input [N,H,W,IC], weight [OC,KH,KW,IC]")
conv3d = _convolution("conv3d", 3, "input [N,D,H,W,IC], weight [OC,KD,KH,KW,IC]")
depthwise_conv2d = _convolution("depthwise_conv2d", 2, "input [N,H,W,C], weight [KH,KW,C,M]")
avg_pool2d = _average_pool("avg_pool2d")
avg_pool2d_adaptive = _average_pool("avg_pool2d_adaptive")
max_pool2d = _max_pool("max_pool2d")
max_pool2d_adaptive = _max_pool("max_pool2d_adaptive")


def transpose_conv2d(
    input: Mlir,
    weight: Mlir,
    bias: Mlir,
    *,
    out_pad: Sizes = (0, 0, 0, 0),
    stride: Sizes = (1, 1),
    input_zp: Mlir = None,
    weight_zp: Mlir = None,
    acc_type: Mlir = None,
    local_bound: bool = False,
    loc: Mlir = None,
    ip: Mlir = None,
) -> Mlir:
    """Build tosa.transpose_conv2d: input [N,H,W,IC], weight [OC,KH,KW,IC]."""
    operands = {"input": input, "weight": weight, "bias": bias}
    builder = WindowBuilder("transpose_conv2d", operands, loc, ip)
    lists = {"out_pad": out_pad, "stride": stride}
    return _convolve(builder, (input_zp, weight_zp), acc_type, local_bound, **lists)


def conv2d_block_scaled(
    input: Mlir,
    input_scale: Mlir,
    weight: Mlir,
    weight_scale: Mlir,
    bias: Mlir,
    *,
    pad: Sizes = (0, 0, 0, 0),
    stride: Sizes = (1, 1),
    dilation: Sizes = (1, 1),
    block_size: int = 32,
    loc: Mlir = None,
    ip: Mlir = None,
) -> Mlir:
    """Build tosa.conv2d_block_scaled: as conv2d, with one scale for each 32 input channels."""
    operands = {
        "input_data": input,
        "input_scale": input_scale,
        "weight_data": weight,
        "weight_scale": weight_scale,
        "bias": bias,
    }
    builder = WindowBuilder("conv2d_block_scaled", operands, loc, ip)
    with builder.context:
        case = f"BLOCK_SIZE_{block_size}"
        builder.enumerator("block_size", case, ("BLOCK_SIZE_32", "BLOCK_SIZE_1"))
        return builder.finish({"pad": pad, "stride": stride, "dilation": dilation})
