"""Random valid TOSA graphs over all op families. The shapes are worked out here on their own."""

import copy
import random
from dataclasses import dataclass, field
from math import prod

from support import tensor


@dataclass(eq=False)
class Value:
    name: str
    dims: list | None  # an int for a !tosa.shape
    element: str = "f32"

    @property
    def type(self):
        if isinstance(self.dims, int):
            return f"!tosa.shape<{self.dims}>"
        return f"tensor<*x{self.element}>" if self.dims is None else tensor(self.dims, self.element)


@dataclass
class Node:
    op: str
    operands: list
    results: list
    attributes: dict
    regions: list = field(default_factory=list)  # (arguments, nodes)

    def text(self):
        def spell(name, value):
            if name == "values":
                written = self.results[0].type.replace("!tosa.shape", "tensor")
                index = isinstance(self.results[0].dims, int)
                return f"dense<{value}> : {written[:-1] + 'xindex>' if index else written}"
            if isinstance(value, list):
                return f"array<{'i32' if name == 'perms' else 'i64'}: {', '.join(map(str, value))}>"
            return f"{value} : i32" if name == "axis" else value

        entries = ", ".join(f"{name} = {spell(name, v)}" for name, v in self.attributes.items())
        blocks = [f"{{\n^bb0({_declare(args)}):\n{_lines(nodes)}}}" for args, nodes in self.regions]
        results, operands = (", ".join(v.name for v in vs) for vs in (self.results, self.operands))
        words = [results and f"{results} =", f'"tosa.{self.op}"({operands})']
        words += [entries and f"<{{{entries}}}>", blocks and f"({', '.join(blocks)})"]
        types = f"({_types(self.operands)}) -> ({_types(self.results)})"
        return f"{' '.join(filter(None, words))} : {types}"


def _types(values):
    return ", ".join(value.type for value in values)


def _declare(values):
    return ", ".join(f"{value.name}: {value.type}" for value in values)


def _lines(nodes):
    return "".join(f"  {node.text()}\n" for node in nodes)


class Graph:
    def __init__(self, seed, steps=5):
        self.rng = rng = random.Random(seed)
        self.nodes, self.count = [], 0
        self.argument = self.result = self.value([rng.randint(1, 2), *self.some(2, 3, 9), 2])
        for _ in range(steps):
            # Every step takes and gives rank 4, so that any can follow any other.
            step = rng.choice(STEPS) if prod(self.result.dims) < 2000 else reduce
            self.result = step(self, self.result)

    def some(self, count, low, high):
        return [self.rng.randint(low, high) for _ in range(count)]

    def value(self, dims, element="f32"):
        self.count += 1
        return Value(f"%v{self.count}", dims if isinstance(dims, int) else list(dims), element)

    def add(self, op, operands, dims, element="f32", **attributes):
        self.nodes.append(Node(op, operands, [self.value(dims, element)], attributes))
        return self.nodes[-1].results[0]

    def constant(self, dims, element="f32", value=None):
        zero = "0.0" if element == "f32" else "0"
        return self.add("const", [], dims, element, values=value or zero)

    def shape(self, values):
        return self.add("const_shape", [], len(values), values=list(values))

    def reshape(self, x, dims):
        return self.add("reshape", [x, self.shape(dims)], dims, x.element)

    def region(self, arguments, make):
        outer, self.nodes = self.nodes, []
        inner = [self.value(value.dims, value.element) for value in arguments]
        yielded = make(*inner)
        nodes, self.nodes = [*self.nodes, Node("yield", yielded, [], {})], outer
        return inner, nodes

    def walk(self, nodes=None):
        for node in self.nodes if nodes is None else nodes:
            yield node
            for _, inner in node.regions:
                yield from self.walk(inner)

    def computed(self):
        nodes = (node for node in self.walk() if node.op != "const")
        return [v for node in nodes for v in node.results if not isinstance(v.dims, int)]

    def text(self):
        head = f"func.func @main({_declare([self.argument])}) -> {self.result.type} {{\n"
        return f"{head}{_lines(self.nodes)}  return {self.result.name} : {self.result.type}\n}}\n"

    def forgetting(self, argument_chance):
        """A copy whose results are dynamic or unranked, and whose argument is dynamic by chance."""
        other, rng = copy.deepcopy(self), self.rng
        for value in other.computed():
            value.dims = None if rng.random() < 0.3 else [None] * len(value.dims)
        dims = other.argument.dims
        other.argument.dims = [None if rng.random() < argument_chance else dim for dim in dims]
        for node in other.walk():
            for arguments, _ in node.regions:
                for argument, operand in zip(arguments[::-1], node.operands[::-1], strict=False):
                    argument.dims = operand.dims
        return other

    def broken(self):
        """A copy with one number changed, which may or may not still be valid."""
        other, rng = copy.deepcopy(self), self.rng
        lists = [other.argument.dims, *(value.dims for value in other.computed())]
        for node in other.walk():
            lists += [value for value in node.attributes.values() if isinstance(value, list)]
            # The reference model does not look at the shape of a zero point.
            if node.op == "const" and node.results[0].dims != [1]:
                lists.append(node.results[0].dims)
        numbers = rng.choice([numbers for numbers in lists if numbers])
        index = rng.randrange(len(numbers))
        # 0 and -1 mean something else to the dialect than to the reference model.
        numbers[index] += 1 if numbers[index] <= 1 else rng.choice([-1, 1])
        return other


def _window(graph, sizes, pool=False):
    """Kernel, stride, dilation, pad and output sizes of a window that fits exactly."""
    axes = []
    for size in sizes:
        while True:
            kernel, stride, dilation = *graph.some(2, 1, 3), 1 if pool else graph.rng.randint(1, 2)
            before, after = graph.some(2, 0, kernel - 1)
            starts = range(-before, size + after - (kernel - 1) * dilation, stride)
            if starts and starts[-1] + (kernel - 1) * dilation == size + after - 1:
                axes.append((kernel, stride, dilation, [before, after], len(starts)))
                break
    kernel, stride, dilation, pads, output = map(list, zip(*axes, strict=True))
    return kernel, stride, dilation, [pad for pair in pads for pad in pair], output


def convolution(graph, x):
    op = graph.rng.choice(["conv2d", "conv3d", "depthwise_conv2d"])
    if op == "conv3d":
        x = graph.reshape(x, [*x.dims, 1])
    n, *sizes, channels = x.dims
    kernel, stride, dilation, pad, output = _window(graph, sizes)
    filters = graph.rng.randint(1, 3)
    weight = [filters, *kernel, channels]
    if op == "depthwise_conv2d":
        weight, filters = [*kernel, channels, filters], filters * channels
    zero, bias = graph.constant([1]), graph.constant([graph.rng.choice([1, filters])])
    lists = {"pad": pad, "stride": stride, "dilation": dilation, "acc_type": "f32"}
    y = graph.add(op, [x, graph.constant(weight), bias, zero, zero], [n, *output, filters], **lists)
    return graph.reshape(y, [n, *output[:2], output[2] * filters]) if op == "conv3d" else y


def transposed(graph, x):
    kernel, stride, pad = graph.some(2, 1, 3), graph.some(2, 1, 2), graph.some(4, 0, 1)
    last = [(x.dims[1 + a] - 1) * stride[a] + kernel[a] for a in (0, 1)]
    dims = [x.dims[0], last[0] + pad[0] + pad[1], last[1] + pad[2] + pad[3], 2]
    zero = graph.constant([1])
    operands = [x, graph.constant([2, *kernel, x.dims[3]]), graph.constant([2]), zero, zero]
    return graph.add("transpose_conv2d", operands, dims, out_pad=pad, stride=stride, acc_type="f32")


def pooling(graph, x):
    kernel, stride, _, pad, output = _window(graph, x.dims[1:3], pool=True)
    op, operands = graph.rng.choice(["max_pool2d", "avg_pool2d"]), [x]
    attributes, lists = {}, {"kernel": kernel, "stride": stride, "pad": pad}
    if op == "avg_pool2d":
        operands, attributes = [x, *[graph.constant([1])] * 2], {"acc_type": "f32"}
    if graph.rng.random() < 0.3:
        op, operands, lists = f"{op}_adaptive", [*operands, *map(graph.shape, lists.values())], {}
    return graph.add(op, operands, [x.dims[0], *output, x.dims[3]], **attributes, **lists)


def elementwise(graph, x):
    rng = graph.rng
    other = graph.constant(
        [rng.choice([1, dim]) if dim > 1 else rng.randint(1, 2) for dim in x.dims]
    )
    dims = list(map(max, x.dims, other.dims))
    same = graph.add(rng.choice(["abs", "tanh", "sigmoid", "floor", "identity"]), [x], x.dims)
    if rng.random() < 0.3:
        return graph.add(
            "select", [graph.add("greater", [x, other], dims, "i1"), same, other], dims
        )
    return graph.add(rng.choice(["add", "sub", "maximum"]), rng.sample([same, other], 2), dims)


def quantize(graph, x):
    narrow, channels = graph.add("cast", [x], x.dims, "i8"), x.dims[3:]
    scales = [graph.constant(channels, "i32", 1 << 30), graph.constant(channels, "i8", 30)]
    zero = graph.constant([1], "i8")
    modes = dict.fromkeys(("input_unsigned", "output_unsigned"), "false")
    modes |= {"scale32": "true", "per_channel": "true"}
    modes["rounding_mode"] = "#tosa.rounding_mode<SINGLE_ROUND>"
    y = graph.add("rescale", [narrow, *scales, zero, zero], x.dims, "i8", **modes)
    return graph.add("cast", [y], x.dims)


def reduce(graph, x):
    axis = x.dims.index(max(x.dims))
    dims = [1 if index == axis else dim for index, dim in enumerate(x.dims)]
    if graph.rng.random() < 0.7:
        return graph.add(graph.rng.choice(["reduce_sum", "reduce_max"]), [x], dims, axis=axis)
    best = graph.add("argmax", [x], dims[:axis] + dims[axis + 1 :], "i32", axis=axis)
    return graph.reshape(graph.add("cast", [best], best.dims), dims)


def named_dims(graph, x):
    n, h, w, c = x.dims
    rows, count = graph.reshape(x, [n, h * w, c]), graph.rng.randint(1, 4)
    if graph.rng.random() < 0.5:
        y = graph.add("gather", [rows, graph.constant([n, count], "i32")], [n, count, c])
        return graph.reshape(y, [n, count, 1, c])
    zero = graph.constant([1])
    y = graph.add("matmul", [rows, graph.constant([n, c, count]), zero, zero], [n, h * w, count])
    return graph.reshape(y, [n, h, w, count])


def layout(graph, x):
    rng, dims = graph.rng, x.dims
    op = rng.choice(["concat", "pad", "slice", "tile", "transpose"])
    if op == "concat":
        axis = rng.randrange(4)
        return graph.add(op, [x, x], [d * (1 + (a == axis)) for a, d in enumerate(dims)], axis=axis)
    if op == "pad":
        pad = graph.some(8, 0, 1)
        padded = [d + pad[2 * a] + pad[2 * a + 1] for a, d in enumerate(dims)]
        return graph.add(op, [x, graph.shape(pad), graph.constant([1])], padded)
    if op == "slice":
        start = [rng.randrange(dim) // 2 for dim in dims]
        size = [rng.randint(1, dim - first) for dim, first in zip(dims, start, strict=True)]
        return graph.add(op, [x, graph.shape(start), graph.shape(size)], size)
    if op == "tile":
        times = graph.some(4, 1, 2)
        return graph.add(op, [x, graph.shape(times)], map(prod, zip(dims, times, strict=True)))
    perms = rng.sample(range(4), 4)
    return graph.add(op, [x], [dims[axis] for axis in perms], perms=perms)


def resize(graph, x):
    n, h, w, c = x.dims
    factor = graph.rng.randint(1, 2)
    lists = [graph.shape(v) for v in ([2 * factor, 2] * 2, [1 - factor] * 2, [factor - 1] * 2)]
    mode = "#tosa.resize_mode<NEAREST_NEIGHBOR>"
    return graph.add("resize", [x, *lists], [n, h * factor, w * factor, c], mode=mode)


def shape_values(graph, x):
    n, h, w, c = (graph.add("dim", [x], 1, axis=axis) for axis in range(4))
    parts = [n, graph.add("mul_shape", [h, w], 1), graph.shape([1]), c]
    dims = [x.dims[0], x.dims[1] * x.dims[2], 1, x.dims[3]]
    return graph.add("reshape", [x, graph.add("concat_shape", parts, 4)], dims)


def control(graph, x):
    def branch(op):
        return lambda inner: [graph.add(op, [inner], x.dims)]

    def stop(_=None):
        return [graph.constant([], "i1", "false")]

    if graph.rng.random() < 0.5:
        op, operands, makers = "cond_if", [*stop(), x], (branch("abs"), branch("floor"))
    else:
        op, operands, makers = "while_loop", [x], (stop, branch("tanh"))
    regions = [graph.region([x], make) for make in makers]
    result = graph.add(op, operands, x.dims)
    graph.nodes[-1].regions = regions
    return result


STEPS = [
    convolution, convolution, transposed, pooling, pooling, elementwise, quantize, reduce,
    named_dims, layout, layout, resize, shape_values, control,
]  # fmt: skip
