"""One view of tensor, memref and vector types."""

from collections.abc import Iterator
from itertools import takewhile
from math import prod
from typing import Literal

from tosalint.graph.types import Dims
from tosalint.mlir.bindings import Mlir, ir_of


class Shaped:
    """A shaped MLIR type. A dynamic size is None. Iterating gives the dims; so does `reversed`."""

    def __init__(self, shaped_type: Mlir) -> None:
        ir = ir_of(shaped_type)
        if not isinstance(shaped_type, ir.Type):
            raise TypeError(f"type is a {type(shaped_type).__name__}, but must be an MLIR type")
        self._type = shaped_type.maybe_downcast()
        if not isinstance(self._type, ir.ShapedType):
            raise TypeError(f"type is {shaped_type}, but must be a tensor, memref or vector type")

    @classmethod
    def from_type(cls, shaped_type: Mlir) -> "Shaped":
        return cls(shaped_type)

    def to_type(self) -> Mlir:
        return self._type

    @property
    def kind(self) -> Literal["tensor", "memref", "vector"]:
        name = type(self._type).__name__
        return "tensor" if "Tensor" in name else "memref" if "MemRef" in name else "vector"

    @property
    def element_type(self) -> Mlir:
        return self._type.element_type

    @property
    def element_width(self) -> int | None:
        """In bits; None unless the element is an integer or a float."""
        ir, element = ir_of(self._type), self.element_type
        return int(element.width) if isinstance(element, ir.IntegerType | ir.FloatType) else None

    @property
    def has_rank(self) -> bool:
        return bool(self._type.has_rank)

    @property
    def dims(self) -> Dims | None:
        """A scalable dim of a vector counts as dynamic: its size is known only at run time."""
        if not self.has_rank:
            return None
        shape = self._type.shape
        scalable = self._type.scalable_dims if self.kind == "vector" else [False] * len(shape)
        return tuple(
            None if d < 0 or grows else d for d, grows in zip(shape, scalable, strict=True)
        )

    @property
    def rank(self) -> int | None:
        return None if self.dims is None else len(self.dims)

    @property
    def num_dynamic_dims(self) -> int | None:
        return None if self.dims is None else self.dims.count(None)

    @property
    def is_static(self) -> bool:
        return self.num_dynamic_dims == 0

    @property
    def num_elements(self) -> int | None:
        return prod(dim or 0 for dim in self) if self.is_static else None

    def __iter__(self) -> Iterator[int | None]:
        if self.dims is None:
            raise ValueError(f"{self._type} is unranked, but must have a rank to have dims")
        return iter(self.dims)

    def __reversed__(self) -> Iterator[int | None]:
        return reversed(tuple(self))

    def dim_size(self, i: int) -> int | None:
        dims = tuple(self)
        if not -len(dims) <= i < len(dims):
            raise IndexError(f"i is {i}, but must name one of the {len(dims)} dims of {self._type}")
        return dims[i]

    def is_dynamic_dim(self, i: int) -> bool:
        return self.dim_size(i) is None

    def matching_suffix(self, other: "Shaped") -> Dims:
        """The last dims that both have, up to the first mismatch. Two dynamic dims match."""
        pairs = zip(reversed(self.dims or ()), reversed(other.dims or ()), strict=False)
        return tuple(ours for ours, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))[::-1]

    def has_matching_suffix(self, other: "Shaped") -> bool:
        return bool(self.matching_suffix(other))

    def has_matching_element_type_width(self, other: "Shaped") -> bool:
        return self.element_width is not None and self.element_width == other.element_width

    def with_element_type(self, element_type: Mlir) -> "Shaped":
        """The same shape, encoding, layout and memory space."""
        ir, old = ir_of(self._type), self._type
        with old.context, ir.Location.unknown():
            if self.kind == "vector":
                new = ir.VectorType.get(old.shape, element_type, scalable=old.scalable_dims)
            elif self.kind == "memref" and self.has_rank:
                new = ir.MemRefType.get(old.shape, element_type, old.layout, old.memory_space)
            elif self.kind == "memref":
                new = ir.UnrankedMemRefType.get(element_type, old.memory_space)
            elif self.has_rank:
                new = ir.RankedTensorType.get(old.shape, element_type, old.encoding)
            else:
                new = ir.UnrankedTensorType.get(element_type)
        return Shaped(new)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shaped) and bool(self._type == other._type)

    def __hash__(self) -> int:
        return hash(self._type)

    def __repr__(self) -> str:
        return f"Shaped({self._type})"
