# Generated from the ops' descriptions by `make docs`.
# fmt: off
# ruff: noqa

from collections.abc import Callable, Iterable, Sequence
from typing import Any, SupportsIndex, TypeAlias

from tosalint.plugin import Rule

# Each build of the bindings has its own classes, so none can be named.
Value: TypeAlias = Any
Attribute: TypeAlias = Any
Location: TypeAlias = Any
InsertionPoint: TypeAlias = Any
Type: TypeAlias = Any
Tensor: TypeAlias = Any
Sizes: TypeAlias = Iterable[SupportsIndex] | SupportsIndex
Shape: TypeAlias = Sizes | Value

__all__ = ['abs', 'add', 'add_shape', 'apply_scale', 'argmax', 'argmin', 'arithmetic_right_shift', 'assert_equal_shape', 'avg_pool2d', 'avg_pool2d_adaptive', 'bitwise_and', 'bitwise_not', 'bitwise_or', 'bitwise_xor', 'cast', 'cast_from_block_scaled', 'cast_to_block_scaled', 'ceil', 'clamp', 'clz', 'concat', 'concat_shape', 'cond_if', 'const', 'const_shape', 'conv2d', 'conv2d_block_scaled', 'conv3d', 'cos', 'custom', 'depthwise_conv2d', 'dim', 'div_ceil_shape', 'div_floor_shape', 'equal', 'erf', 'exp', 'exp2_shape', 'fft2d', 'floor', 'gather', 'greater', 'greater_equal', 'identity', 'intdiv', 'log', 'log2_ceil_shape', 'log2_floor_shape', 'logical_and', 'logical_left_shift', 'logical_not', 'logical_or', 'logical_right_shift', 'logical_xor', 'matmul', 'matmul_t', 'matmul_t_block_scaled', 'max_pool2d', 'max_pool2d_adaptive', 'max_shape', 'maximum', 'min_shape', 'minimum', 'mod_shape', 'mul', 'mul_shape', 'negate', 'op', 'pad', 'pow', 'reciprocal', 'reduce_all', 'reduce_any', 'reduce_max', 'reduce_min', 'reduce_product', 'reduce_sum', 'rescale', 'reshape', 'reshape_block_scaled', 'resize', 'reverse', 'rfft2d', 'row_gather', 'row_gather_block_scaled', 'rsqrt', 'scatter', 'select', 'sigmoid', 'sin', 'slice', 'slice_shape', 'sub', 'sub_shape', 'table', 'tanh', 'tile', 'transpose', 'transpose_conv2d', 'variable', 'variable_read', 'variable_write', 'while_loop', 'yield_']

def abs(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.abs."""
def add(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.add."""
def add_shape(input1: Shape, input2: Shape, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.add_shape."""
def apply_scale(value: Tensor, multiplier: Tensor, shift: Tensor, *, rounding_mode: str | Attribute = 'SINGLE_ROUND', out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.apply_scale."""
def argmax(input: Tensor, *, axis: SupportsIndex | Attribute, nan_mode: str | Attribute = 'PROPAGATE', out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.argmax."""
def argmin(input: Tensor, *, axis: SupportsIndex | Attribute, nan_mode: str | Attribute = 'PROPAGATE', out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.argmin."""
def arithmetic_right_shift(input1: Tensor, input2: Tensor, *, round: bool | Attribute = False, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.arithmetic_right_shift."""
def assert_equal_shape(input1: Shape, input2: Shape, *, allow_broadcast: bool | Attribute = False, loc: Location | None = None, ip: InsertionPoint | None = None) -> None:
    """Build tosa.assert_equal_shape."""
def avg_pool2d(input: Tensor, *, input_zp: Tensor | None = None, output_zp: Tensor | None = None, kernel: Sizes | Attribute, stride: Sizes | Attribute = 1, pad: Sizes | Attribute = 0, acc_type: Type | Attribute | None = None, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.avg_pool2d."""
def avg_pool2d_adaptive(input: Tensor, *, input_zp: Tensor | None = None, output_zp: Tensor | None = None, kernel: Shape, stride: Shape = 1, pad: Shape = 0, acc_type: Type | Attribute | None = None, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.avg_pool2d_adaptive."""
def bitwise_and(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.bitwise_and."""
def bitwise_not(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.bitwise_not."""
def bitwise_or(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.bitwise_or."""
def bitwise_xor(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.bitwise_xor."""
def cast(input: Tensor, *, input_unsigned: bool | Attribute | None = None, out_type: Type, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.cast."""
def cast_from_block_scaled(input_data: Tensor, input_scale: Tensor, *, block_size: int | str | Attribute | None = None, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.cast_from_block_scaled."""
def cast_to_block_scaled(input_data: Tensor, *, block_size: int | str | Attribute | None = None, out_type: Type | Sequence[Type], loc: Location | None = None, ip: InsertionPoint | None = None) -> tuple[Value, Value]:
    """Build tosa.cast_to_block_scaled."""
def ceil(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.ceil."""
def clamp(input: Tensor, *, min_val: float | Attribute = ..., max_val: float | Attribute = ..., nan_mode: str | Attribute = 'PROPAGATE', out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.clamp."""
def clz(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.clz."""
def concat(input: Sequence[Tensor], *, axis: SupportsIndex | Attribute, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.concat."""
def concat_shape(input: Sequence[Shape], *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.concat_shape."""
def cond_if(condition: Any, inputs: Sequence[Any], then_graph: Callable[..., Any], else_graph: Callable[..., Any], *, loc: Any = None, ip: Any = None) -> Any:
    """Build tosa.cond_if. Each function takes the inputs, and returns the results."""
def const(values: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.const."""
def const_shape(values: Tensor, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.const_shape."""
def conv2d(input: Tensor, weight: Tensor, bias: Tensor | None, *, input_zp: Tensor | None = None, weight_zp: Tensor | None = None, pad: Sizes | Attribute = 0, stride: Sizes | Attribute = 1, dilation: Sizes | Attribute = 1, acc_type: Type | Attribute | None = None, local_bound: bool | Attribute = False, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.conv2d."""
def conv2d_block_scaled(input: Tensor, input_scale: Tensor, weight: Tensor, weight_scale: Tensor, bias: Tensor | None, *, pad: Shape = 0, stride: Shape = 1, dilation: Shape = 1, block_size: int | str | Attribute | None = None, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.conv2d_block_scaled."""
def conv3d(input: Tensor, weight: Tensor, bias: Tensor | None, *, input_zp: Tensor | None = None, weight_zp: Tensor | None = None, pad: Sizes | Attribute = 0, stride: Sizes | Attribute = 1, dilation: Sizes | Attribute = 1, acc_type: Type | Attribute | None = None, local_bound: bool | Attribute = False, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.conv3d."""
def cos(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.cos."""
def custom(input: Sequence[Tensor], *, operator_name: str | Attribute, domain_name: str | Attribute, implementation_attrs: str | Attribute = '', out_type: Type | Sequence[Type], loc: Location | None = None, ip: InsertionPoint | None = None) -> Any:
    """Build tosa.custom."""
def depthwise_conv2d(input: Tensor, weight: Tensor, bias: Tensor | None, *, input_zp: Tensor | None = None, weight_zp: Tensor | None = None, pad: Sizes | Attribute = 0, stride: Sizes | Attribute = 1, dilation: Sizes | Attribute = 1, acc_type: Type | Attribute | None = None, local_bound: bool | Attribute = False, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.depthwise_conv2d."""
def dim(input: Tensor, *, axis: SupportsIndex | Attribute, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.dim."""
def div_ceil_shape(input1: Shape, input2: Shape, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.div_ceil_shape."""
def div_floor_shape(input1: Shape, input2: Shape, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.div_floor_shape."""
def equal(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.equal."""
def erf(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.erf."""
def exp(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.exp."""
def exp2_shape(input: Shape, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.exp2_shape."""
def fft2d(input_real: Tensor, input_imag: Tensor, *, inverse: bool | Attribute = False, local_bound: bool | Attribute = False, out_type: Type | Sequence[Type] | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> tuple[Value, Value]:
    """Build tosa.fft2d."""
def floor(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.floor."""
def gather(values: Tensor, indices: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.gather."""
def greater(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.greater."""
def greater_equal(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.greater_equal."""
def identity(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.identity."""
def intdiv(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.intdiv."""
def log(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.log."""
def log2_ceil_shape(input: Shape, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.log2_ceil_shape."""
def log2_floor_shape(input: Shape, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.log2_floor_shape."""
def logical_and(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.logical_and."""
def logical_left_shift(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.logical_left_shift."""
def logical_not(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.logical_not."""
def logical_or(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.logical_or."""
def logical_right_shift(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.logical_right_shift."""
def logical_xor(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.logical_xor."""
def matmul(a: Tensor, b: Tensor, *, a_zp: Tensor | None = None, b_zp: Tensor | None = None, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.matmul."""
def matmul_t(a: Tensor, b: Tensor, *, a_zp: Tensor | None = None, b_zp: Tensor | None = None, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.matmul_t."""
def matmul_t_block_scaled(a: Tensor, a_scale: Tensor, b: Tensor, b_scale: Tensor, *, block_size: int | str | Attribute | None = None, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.matmul_t_block_scaled."""
def max_pool2d(input: Tensor, *, kernel: Sizes | Attribute, stride: Sizes | Attribute = 1, pad: Sizes | Attribute = 0, nan_mode: str | Attribute = 'PROPAGATE', out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.max_pool2d."""
def max_pool2d_adaptive(input: Tensor, *, kernel: Shape, stride: Shape = 1, pad: Shape = 0, nan_mode: str | Attribute = 'PROPAGATE', out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.max_pool2d_adaptive."""
def max_shape(input1: Shape, input2: Shape, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.max_shape."""
def maximum(input1: Tensor, input2: Tensor, *, nan_mode: str | Attribute = 'PROPAGATE', out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.maximum."""
def min_shape(input1: Shape, input2: Shape, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.min_shape."""
def minimum(input1: Tensor, input2: Tensor, *, nan_mode: str | Attribute = 'PROPAGATE', out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.minimum."""
def mod_shape(input1: Shape, input2: Shape, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.mod_shape."""
def mul(input1: Tensor, input2: Tensor, *, shift: Tensor | None = None, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.mul."""
def mul_shape(input1: Shape, input2: Shape, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.mul_shape."""
def negate(input: Tensor, *, input_zp: Tensor | None = None, output_zp: Tensor | None = None, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.negate."""
def op(name: str, /, *operands: Any, out_type: Any = None, rules: Iterable[Rule] = (), loc: Any = None, ip: Any = None, **attributes: Any) -> Any:
    """Build an op of TOSA, or one that has a rule of yours, from all of its operands."""
def pad(input: Tensor, padding: Shape, *, pad_const: Tensor | None = None, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.pad."""
def pow(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.pow."""
def reciprocal(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.reciprocal."""
def reduce_all(input: Tensor, *, axis: SupportsIndex | Attribute, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.reduce_all."""
def reduce_any(input: Tensor, *, axis: SupportsIndex | Attribute, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.reduce_any."""
def reduce_max(input: Tensor, *, axis: SupportsIndex | Attribute, nan_mode: str | Attribute = 'PROPAGATE', out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.reduce_max."""
def reduce_min(input: Tensor, *, axis: SupportsIndex | Attribute, nan_mode: str | Attribute = 'PROPAGATE', out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.reduce_min."""
def reduce_product(input: Tensor, *, axis: SupportsIndex | Attribute, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.reduce_product."""
def reduce_sum(input: Tensor, *, axis: SupportsIndex | Attribute, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.reduce_sum."""
def rescale(input: Tensor, multiplier: Tensor, shift: Tensor, *, input_zp: Tensor | None = None, output_zp: Tensor | None = None, scale32: bool | Attribute | None = None, rounding_mode: str | Attribute = 'SINGLE_ROUND', per_channel: bool | Attribute | None = None, input_unsigned: bool | Attribute | None = None, output_unsigned: bool | Attribute | None = None, out_type: Type, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.rescale."""
def reshape(input: Tensor, shape: Shape, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.reshape."""
def reshape_block_scaled(input: Sequence[Tensor], shape: Shape, *, block_size: int | str | Attribute | None = None, out_type: Type | Sequence[Type] | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Any:
    """Build tosa.reshape_block_scaled."""
def resize(input: Tensor, scale: Shape, offset: Shape, border: Shape, *, mode: str | Attribute, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.resize."""
def reverse(input: Tensor, *, axis: SupportsIndex | Attribute, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.reverse."""
def rfft2d(input_real: Tensor, *, local_bound: bool | Attribute = False, out_type: Type | Sequence[Type] | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> tuple[Value, Value]:
    """Build tosa.rfft2d."""
def row_gather(values: Tensor, indices: Tensor, row_count: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.row_gather."""
def row_gather_block_scaled(values: Sequence[Tensor], indices: Tensor, row_count: Tensor, *, block_size: int | str | Attribute | None = None, out_type: Type | Sequence[Type] | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Any:
    """Build tosa.row_gather_block_scaled."""
def rsqrt(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.rsqrt."""
def scatter(values_in: Tensor, indices: Tensor, input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.scatter."""
def select(input1: Tensor, input2: Tensor, input3: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.select."""
def sigmoid(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.sigmoid."""
def sin(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.sin."""
def slice(input: Tensor, start: Shape, size: Shape, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.slice."""
def slice_shape(input: Shape, start: Tensor, size: Tensor, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.slice_shape."""
def sub(input1: Tensor, input2: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.sub."""
def sub_shape(input1: Shape, input2: Shape, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.sub_shape."""
def table(input: Tensor, table: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.table."""
def tanh(input: Tensor, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.tanh."""
def tile(input: Tensor, multiples: Shape, *, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.tile."""
def transpose(input: Tensor, *, perms: Sizes | Attribute, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.transpose."""
def transpose_conv2d(input: Tensor, weight: Tensor, bias: Tensor | None, *, input_zp: Tensor | None = None, weight_zp: Tensor | None = None, out_pad: Sizes | Attribute = 0, stride: Sizes | Attribute = 1, acc_type: Type | Attribute | None = None, local_bound: bool | Attribute = False, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.transpose_conv2d."""
def variable(*, sym_name: str | Attribute, var_shape: Tensor | Attribute, type: Type | Attribute, initial_value: Tensor | Attribute | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> None:
    """Build tosa.variable."""
def variable_read(*, name: str | Attribute, out_type: Type | None = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> Value:
    """Build tosa.variable_read."""
def variable_write(input: Tensor, *, name: str | Attribute, loc: Location | None = None, ip: InsertionPoint | None = None) -> None:
    """Build tosa.variable_write."""
def while_loop(inputs: Sequence[Any], cond_graph: Callable[..., Any], body_graph: Callable[..., Any], *, loc: Any = None, ip: Any = None) -> Any:
    """Build tosa.while_loop. Both functions take the loop's values; the body returns the next."""
def yield_(input: Sequence[Tensor], *, loc: Location | None = None, ip: InsertionPoint | None = None) -> None:
    """Build tosa.yield."""
