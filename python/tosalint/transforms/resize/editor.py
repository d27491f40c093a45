"""The changes that all steps of `resize` make, and what they tell the user about them."""

from collections.abc import Mapping, Sequence

from tosalint.graph.attributes import Attribute, Elements, Integers
from tosalint.graph.constants import constant_of
from tosalint.graph.numbers import Scalar, nearest_float
from tosalint.graph.ops import Op, Value
from tosalint.graph.patch import Patch
from tosalint.graph.types import Dims, TensorType, dims_of, element_named
from tosalint.transforms.resize.model import Model, tensor_type

_SHIFT = TensorType((1,), element_named("i8"))
Notes = dict[str, list[Op]]
"""Each kind of change or assumption, with its ops."""


class Editor:
    """Ops must be edited in program order, as the later ones of a block share its new shapes."""

    def __init__(self, model: Model) -> None:
        self.model, self.patch = model, Patch(model.result.root)
        self.notes: Notes = {}
        self._shapes: dict[object, Value] = {}

    def note(self, text: str, op: Op) -> None:
        self.notes.setdefault(text, []).append(op)

    def retype(self, value: Value, dims: Dims) -> None:
        if isinstance(value.type, TensorType) and value.type.dims != dims:
            self.patch.types[value] = value.type.with_dims(dims)

    def shape(self, user: Op, dims: Dims) -> Value:
        if (key := (self.model.blocks[user], dims)) not in self._shapes:
            self._shapes[key] = self.patch.shape(user, [-1 if dim is None else dim for dim in dims])
        return self._shapes[key]

    def set_list(self, op: Op, name: str, entries: Sequence[int | None]) -> bool:
        """Gives whether that is a change."""
        new = tuple(-1 if entry is None else entry for entry in entries)
        if new == self.model.entries(op, name):
            return False
        if isinstance(old := op.attributes.get(name), Integers):
            self.patch.set_attributes(op, **{name: old._replace(values=new)})
        else:
            self.patch.set_operand(
                op, self.model.sites[op].operand_index[name], self.shape(op, new)
            )
        return True

    def add(
        self,
        user: Op,
        name: str,
        operands: Sequence[Value],
        dims: Dims,
        attributes: Mapping[str, Attribute] | None = None,
    ) -> Value:
        """An op whose result has the element type of its first operand."""
        result = tensor_type(operands[0]).with_dims(dims)
        return self.patch.insert(user, name, operands, result, attributes)

    def reshape(self, user: Op, value: Value, dims: Dims) -> Value:
        if dims_of(self.patch.type_of(value)) == dims:
            return value
        return self.add(user, "tosa.reshape", [value, self.shape(user, dims)], dims)

    def slice(self, user: Op, value: Value, start: Dims, dims: Dims) -> Value:
        lists = self.shape(user, start), self.shape(user, dims)
        return self.add(user, "tosa.slice", [value, *lists], dims)

    def constant(self, user: Op, like: Value, dims: Dims, values: Sequence[Scalar]) -> Value:
        result, old = tensor_type(like).with_dims(dims), constant_of(like)
        stored = old.type.with_dims(dims) if old else result  # a quantized type is stored plain
        attributes = {"values": Elements(stored, lambda: values)}
        return self.patch.insert(user, "tosa.const", (), result, attributes)

    def scaled(self, user: Op, value: Value, factor: float) -> Value:
        """A float tensor times a number."""
        result = self.patch.type_of(value)
        assert isinstance(result, TensorType) and result.dims is not None
        number = nearest_float(factor, result.element)
        operands = value, self.constant(user, value, (1,) * len(result.dims), [number])
        shift = Elements(_SHIFT, lambda: [0])
        no_shift = self.patch.insert(user, "tosa.const", (), _SHIFT, {"values": shift})
        return self.patch.insert(user, "tosa.mul", [*operands, no_shift], result)

    def copy(self, user: Op, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
        """Add a twin of an op that has results and no regions."""
        twin = self.patch.insert(user, op.name, operands, op.results[0].type).owner
        assert isinstance(twin, Op)
        twin.template = op.template
        twin.results = [Value(value.type, twin, value.index) for value in op.results]
        return twin.results

    def retype_function(self, function: Op) -> None:
        """Make the signature say what the arguments and the returned values now are."""
        body, type_of = next(function.blocks()), self.patch.type_of
        returned = map(self.patch.kept, self.patch.operands_of(body.ops[-1]))
        inputs, results = tuple(map(type_of, body.arguments)), tuple(map(type_of, returned))
        if (inputs, results) != function.signature:
            self.patch.set_signature(function, inputs=inputs, results=results)

    def finished(self) -> Patch:
        """The patch, without the constants that have lost their last user."""
        model = self.model

        def may_go(op: Op) -> bool:
            return any(value in model.constants and model.users[value] for value in op.results)

        if self.patch:
            self.patch.erase_unused(may_go)
        return self.patch
