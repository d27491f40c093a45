"""The sections of MLIR bytecode and its resources; see BytecodeFormat.md in MLIR's docs.

The functions raise LookupError for a file that is cut short.
"""

import re

_RESOURCES, _RESOURCE_SIZES = 5, 6
_BLOB = 0
_IS_ALIGNED = 0x80
_UNALIGNED_BLOB = re.compile(rb'(?m)^( +\S.*?: "0x)01000000')


class _Cursor:
    def __init__(self, data: memoryview) -> None:
        self.data, self.at = data, 0

    def __bool__(self) -> bool:
        return self.at < len(self.data)

    def take(self, count: int) -> memoryview:
        self.at += count
        if self.at > len(self.data):
            raise IndexError
        return self.data[self.at - count : self.at]

    def number(self) -> int:
        first = self.data[self.at]
        width = (first & -first).bit_length() or 9
        return int.from_bytes(self.take(width), "little") >> min(width, 8)


def _number(value: int) -> bytes:
    return b"\0" + value.to_bytes(8, "little")


def sections(data: bytes) -> tuple[memoryview, dict[int, memoryview]]:
    """The header, and each section by its number."""
    cursor, found = _Cursor(memoryview(data)), {}
    header = cursor.take(data.find(b"\0", 5) + 1 or len(data) + 1)
    while cursor:
        kind, length = cursor.take(1)[0], cursor.number()
        alignment = cursor.number() if kind & _IS_ALIGNED else 1
        cursor.take(-cursor.at % (alignment or 1))
        found[kind & ~_IS_ALIGNED] = cursor.take(length)
    return header, found


def has_external_resources(data: bytes) -> bool:
    sizes = sections(data)[1].get(_RESOURCE_SIZES)
    return bool(sizes and _Cursor(sizes).number())


def unaligned(data: bytes) -> list[bytes | memoryview]:
    """The same file, with each blob's alignment moved to the front of the blob's data.

    MLIR's readers refuse a blob that is aligned more strictly than their buffer happens to be.
    """
    header, old = sections(data)
    sizes, entries = _Cursor(old[_RESOURCE_SIZES]), _Cursor(old[_RESOURCES])
    new_sizes, new_entries = bytearray(_number(sizes.number())), bytearray()
    while sizes:
        group, count = sizes.number(), sizes.number()
        new_sizes += _number(group) + _number(count)
        for _ in range(count):
            name, entry, kind = sizes.number(), _Cursor(entries.take(sizes.number())), sizes.take(1)
            start = len(new_entries)
            if kind[0] == _BLOB and entry:
                alignment, length = entry.number(), entry.number()
                new_entries += _number(1) + _number(4 + length) + _number(alignment)[1:5]
                new_entries += entry.data[len(entry.data) - length :]
            else:
                new_entries += entry.data
            new_sizes += _number(name) + _number(len(new_entries) - start) + kind
    new = old | {_RESOURCE_SIZES: memoryview(new_sizes), _RESOURCES: memoryview(new_entries)}
    framed = ((bytes([kind]) + _number(len(body)), body) for kind, body in new.items())
    return [header, *(part for parts in framed for part in parts)]


def realigned(text: bytes) -> bytes:
    """Undoes `unaligned` in the printed text, where a blob starts with its alignment."""
    module, mark, resources = text.rpartition(b"\n{-#\n")
    return module + mark + _UNALIGNED_BLOB.sub(rb"\1", resources)
