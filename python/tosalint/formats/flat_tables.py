"""The few fields of a .tosa flatbuffer that tosalint reads or changes itself; see its tosa.fbs."""

import struct
from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush
from mmap import mmap
from typing import NamedTuple

_VERSION, _REGIONS, _WRITER, _COMPATIBILITY = 0, 1, 2, 3  # of the graph
_BLOCKS = 1  # of a region
_OPERATORS, _BLOCK_INPUTS = 1, 3  # of a block
_INPUTS, _OUTPUTS, _LOCATION = 3, 4, 5  # of an operator
_MINOR, _PATCH, _DRAFT = 1, 2, 3  # of a version


class DamageError(Exception):
    pass


class _Place(NamedTuple):
    """That of a table, a vector or a string."""

    data: mmap | bytearray
    at: int

    def number(self, kind: str, at: int) -> int:
        if not 0 <= at <= len(self.data) - struct.calcsize(kind):
            raise DamageError("it refers to a place outside itself")
        return int(struct.unpack_from(kind, self.data, at)[0])

    def behind(self, link: int) -> "_Place":
        return _Place(self.data, link + self.number("<I", link))

    def field(self, index: int) -> int | None:
        layout, entry = self.at - self.number("<i", self.at), 4 + 2 * index
        offset = self.number("<H", layout + entry) if entry < self.number("<H", layout) else 0
        return self.at + offset if offset else None

    def child(self, index: int) -> "_Place | None":
        return None if (link := self.field(index)) is None else self.behind(link)

    def links(self, index: int) -> range:
        if (vector := self.child(index)) is None:
            return range(0)
        return range(vector.at + 4, vector.at + 4 + 4 * self.number("<I", vector.at), 4)

    def items(self, index: int) -> list["_Place"]:
        return [self.behind(link) for link in self.links(index)]

    def text(self) -> bytes:
        return bytes(self.data[self.at + 4 : self.at + 4 + self.number("<I", self.at)])

    def names(self, index: int) -> list[bytes]:
        return [string.text() for string in self.items(index)]

    def release(self) -> tuple[int, int]:
        """The major and minor number of a version, which are -1 if they are left out."""
        major, minor = (self.number("<i", at) if at else -1 for at in map(self.field, (0, 1)))
        return major, minor


class FlatGraph:
    """Its methods raise DamageError."""

    def __init__(self, data: mmap | bytearray) -> None:
        self._root = _Place(data, 0).behind(0)
        version = self._root.child(_VERSION)
        if version is None or min(version.release()) < 0:
            raise DamageError("it has no version")
        self._version, self.specification = version, version.release()

    def least_reader(self) -> tuple[int, int] | None:
        """The release of tosa-tools that the writer asks for, or else its own."""
        needs = self._root.child(_COMPATIBILITY)
        version = needs.child(0) if needs else self._root.child(_WRITER)
        return version.release() if version else None

    def has_later_features(self) -> bool:
        """Whether the writer has marked a field that a reader before `least_reader` skips."""
        needs = self._root.child(_COMPATIBILITY)
        return bool(needs and (at := needs.field(1)) and needs.number("<Q", at))

    def stamp_draft(self, minor: int) -> None:
        for index, kind, value in ((_MINOR, "<i", minor), (_PATCH, "<i", 0), (_DRAFT, "?", True)):
            if at := self._version.field(index):
                self._version.number(kind, at)
                struct.pack_into(kind, self._root.data, at, value)

    def _blocks(self) -> list[_Place]:
        return [block for region in self._root.items(_REGIONS) for block in region.items(_BLOCKS)]

    def shorten_locations(self, shorter: Callable[[bytes], bytes]) -> None:
        for operator in (found for block in self._blocks() for found in block.items(_OPERATORS)):
            if (location := operator.child(_LOCATION)) and (string := location.child(0)):
                new = shorter(old := string.text())
                struct.pack_into(f"<I{len(old)}s", string.data, string.at, len(new), new)

    def sort_operators(self) -> None:
        """Put each behind those that make its inputs, and otherwise keep their order."""
        if not (blocks := self._blocks()):
            raise DamageError("it has no graph")
        for block in blocks:
            operators = block.items(_OPERATORS)
            order = _order(operators, set(block.names(_BLOCK_INPUTS)))
            for link, index in zip(block.links(_OPERATORS), order, strict=True):
                struct.pack_into("<I", block.data, link, max(operators[index].at - link, 0))


def _order(operators: list[_Place], given: set[bytes]) -> list[int]:
    makers = {name: n for n, op in enumerate(operators) for name in op.names(_OUTPUTS)}
    sorter = TopologicalSorter[int]()
    for index, operator in enumerate(operators):
        inputs = (name for name in operator.names(_INPUTS) if name not in given)
        sorter.add(index, *(makers[name] for name in inputs if name in makers))
    try:
        sorter.prepare()
    except CycleError:
        raise DamageError("an operator depends on its own result") from None
    order: list[int] = []
    ready: list[int] = []
    while sorter.is_active():
        for index in sorter.get_ready():
            heappush(ready, index)
        order.append(heappop(ready))
        sorter.done(order[-1])
    return order
