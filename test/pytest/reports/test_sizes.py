"""`tosalint sizes` against brute force."""

import random

from support import ROOT, codes, const_shape, function, pool, tosalint, write

IMAGE = "tensor<1x?x?x1xf32>"
LIMIT = 400


class Network:
    """Layers on a square image, each as text and as a function from size to size or None."""

    def __init__(self, rng):
        self.rng, self.lines = rng, []

    def name(self):
        return f"%v{len(self.lines)}"

    def emit(self, op, operands, shapes=(), attributes=""):
        names = []
        for values in shapes:
            names.append(self.name())
            self.lines.append(const_shape(names[-1], values))
        types = [IMAGE] * len(operands) + [f"!tosa.shape<{len(values)}>" for values in shapes]
        call = f"tosa.{op} {', '.join([*operands, *names])} {attributes} : ({', '.join(types)})"
        self.lines.append(f"{self.name()} = {call} -> {IMAGE}")
        return self.lines[-1].split()[0]

    def pool(self, x, kernel=None, stride=None):
        kernel, stride = kernel or self.rng.randint(1, 3), stride or self.rng.randint(1, 3)
        self.lines.append(pool(x, self.name(), kernel, stride))

        def size(n):
            return (
                (n - kernel) // stride + 1 if n >= kernel and (n - kernel) % stride == 0 else None
            )

        return self.lines[-1].split()[0], size

    def resize(self, x, up=None, down=1, border=0):
        up, down = (up, down) if up else (self.rng.randint(1, 3), self.rng.randint(1, 3))
        y = self.emit("resize", [x], [[up, down] * 2, [0, 0], [border] * 2], "{mode = BILINEAR}")
        return (
            y,
            lambda n: (
                None if ((n - 1) * up + border) % down else ((n - 1) * up + border) // down + 1
            ),
        )

    def reshape(self, x):
        """Fold the height by a factor and sum over it; the width is pooled to match."""
        factor = self.rng.randint(2, 3)
        width = f"{self.name()}w"
        self.lines += [
            f"{width} = tosa.dim {x} {{axis = 2 : i32}} : ({IMAGE}) -> !tosa.shape<1>",
            const_shape(f"{width}h", [1, -1]),
            const_shape(f"{width}c", [factor]),
            f"{width}s = tosa.concat_shape {width}h, {width}, {width}c"
            " : (!tosa.shape<2>, !tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<4>",
            f"{width}r = tosa.reshape {x}, {width}s : ({IMAGE}, !tosa.shape<4>) -> tensor<*xf32>",
        ]
        return x, lambda n: None if n % factor else n

    def skip(self, x):
        """Down, through more layers, up again and joined to the input, as in a U-Net."""
        factor = self.rng.randint(2, 3)
        down, shrink = self.pool(x, factor, factor)
        middle, inner = self.layers(down, self.rng.randint(0, 1))
        up, grow = self.resize(middle, factor, 1, factor - 1)
        if self.rng.random() < 0.5:
            joined = f"tosa.concat {x}, {up} {{axis = 3 : i32}} : ({IMAGE}, {IMAGE})"
            self.lines.append(f"{self.name()} = {joined} -> tensor<*xf32>")
            return x, lambda n: n if chain([shrink, inner, grow], n) == n else None

        def added(n):
            other = chain([shrink, inner, grow], n)
            return max(n, other) if other and (n == other or 1 in (n, other)) else None

        return self.emit("add", [x, up]), added

    def layers(self, x, count):
        sizes = []
        for _ in range(count):
            x, size = self.rng.choice([self.pool, self.resize, self.reshape, self.skip])(x)
            sizes.append(size)
        return x, lambda n: chain(sizes, n)


def chain(functions, size):
    for step in functions:
        size = size and step(size)
    return size


def sizes_of(text):
    done = tosalint("sizes", write(text), "--format=json")
    (answer,) = done.json["functions"]
    assert done.status == (not answer["satisfiable"])
    return answer


def test_against_brute_force(seeds):
    exact = 0
    for seed in seeds(200):
        network = Network(random.Random(seed))
        y, size = network.layers("%x", network.rng.randint(1, 3))
        answer = sizes_of(function(f"%x: {IMAGE}", *network.lines, returns=f"{y} : {IMAGE}"))
        legal = [n for n in range(1, LIMIT) if size(n)]
        if not answer["satisfiable"]:
            assert legal == [], f"seed {seed}"
            continue
        height = answer["dims"][0]
        end = min(height["max"] or LIMIT, LIMIT - 1) + 1
        claimed = list(range(height["min"], end, height["step"]))
        assert set(legal) <= set(claimed), f"seed {seed}"
        assert answer["exact"] == (not answer["conditions"])
        if answer["exact"]:
            exact += 1
            assert legal == claimed, f"seed {seed}"
            formula = str(answer["results"][0][1]).replace(height["name"], "n")
            assert all(eval(formula, {"n": n}) == size(n) for n in legal), f"seed {seed}"
    assert exact > len(seeds(200)) * 0.7


def test_the_unet():
    answer = sizes_of((ROOT / "examples/unet.mlir").read_text())
    assert [(d["name"], d["min"], d["max"], d["step"]) for d in answer["dims"]] == [
        ("batch", 1, None, 1),
        ("height", 4, None, 4),
        ("width", 4, None, 4),
    ]
    assert [reason["line"] for reason in answer["dims"][1]["reasons"]] == [8, 13]


def test_relations_between_arguments_are_conditions():
    vector = "tensor<?x1xf32>"
    lines = [
        f"%twice = tosa.concat %a, %a {{axis = 0 : i32}} : ({vector}, {vector}) -> {vector}",
        f"%y = tosa.concat %twice, %b {{axis = 1 : i32}} : ({vector}, {vector}) -> tensor<?x2xf32>",
    ]
    answer = sizes_of(function(f"%a: {vector}, %b: {vector}", *lines))
    assert (answer["exact"], answer["conditions"]) == (False, ["arg1[0] = 2*arg0[0]"])


def test_what_has_no_rule_is_not_exact():
    answer = sizes_of(function("%x: tensor<?xf32>", '"other.op"(%x) : (tensor<?xf32>) -> ()'))
    assert answer["conditions"] == [
        "'other.op' on line 2 accepts its sizes, which tosalint cannot know"
    ]
    caller = function("%x: tensor<?xf32>", "call @external(%x) : (tensor<?xf32>) -> ()")
    assert not sizes_of(f"func.func private @external(tensor<?xf32>)\n{caller}")["exact"]


def test_a_computed_shape_restricts_its_input():
    one = "!tosa.shape<1>"
    lines = [
        f"%n = tosa.dim %x {{axis = 0 : i32}} : (tensor<?xf32>) -> {one}",
        const_shape("%three", [3]),
        f"%s = tosa.min_shape %n, %three : ({one}, {one}) -> {one}",
        f"%y = tosa.reshape %x, %s : (tensor<?xf32>, {one}) -> tensor<?xf32>",
    ]
    assert sizes_of(function("%x: tensor<?xf32>", *lines))["dims"][0]["max"] == 3


def test_a_conflict_names_both_ops():
    answer = sizes_of(function(f"%x: {IMAGE}", pool("%x", "%even"), pool("%x", "%odd", kernel=1)))
    (found,) = answer["diagnostics"]
    assert (found["line"], found["notes"][-1]["line"]) == (3, 2)


def test_one_join_of_many_is_one_size_to_its_users():
    names, row = [f"%a{n}" for n in range(100)], "tensor<?xf32>"
    join = f"%v = tosa.concat {', '.join(names)} {{axis = 0 : i32}} : ({', '.join([row] * 100)})"
    use = f"%y = tosa.exp %v : ({row}) -> tensor<Nxf32>"
    text = function(", ".join(f"{name}: {row}" for name in names), f"{join} -> {row}", use)
    assert (codes(text.replace("N", "100")), codes(text.replace("N", "99"))) == (
        [],
        ["output-size"],
    )
    rows = tosalint("shapes", write(text.replace("N", "?")), "--format=json").json["ops"]
    assert len(str(rows[-1])) < 500


def test_a_long_chain_of_joins_keeps_its_sum():
    count, row = 150, "tensor<?xf32>"
    joins = (
        f"%v{n + 1} = tosa.concat %v{n}, %a{n} {{axis = 0 : i32}} : ({row}, {row}) -> {row}"
        for n in range(count)
    )
    arguments = ", ".join([f"%v0: {row}", *(f"%a{n}: {row}" for n in range(count))])
    text = function(arguments, *joins, f"%y = tensor.cast %v{count} : {row} to tensor<Nxf32>")
    assert codes(text.replace("N", str(count + 1))) == []
    assert len(codes(text.replace("N", str(count)))) == 1
    (found,) = tosalint("sizes", write(text.replace("N", "999")), "--format=json").json["functions"]
    assert (found["satisfiable"], found["exact"]) == (True, False)
