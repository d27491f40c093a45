"""Has upstream verify and print each kind of op once, as a large graph repeats a few kinds."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any

from tosalint.graph.constants import constant_of
from tosalint.graph.ops import MODULE, Block, Op, Value
from tosalint.graph.patch import Patch
from tosalint.rules.core.registry import Registry
from tosalint.syntax.cursor import STRING
from tosalint.transforms.casts import CAST

LEAST_REPEATS = 500
_MOST_STEERING = 1024
"""Upstream's verifiers look into constants, but not into one as large as a weight."""
_BATCH = 256
_END = object()
_INDENT = " " * 4
_RESULTS = re.compile(rf"{_INDENT}(?:%([\w$.-]+)(:\d+)? = )?")
_OPERANDS = re.compile(rf'(?:{STRING}|[^%"])*+(%[^\s,)]+(?:, %[^\s,)]+)*)')


def _is_flat(root: Op, registry: Registry) -> bool:
    """Whether each op in a function is printed on one line, with its operands in one list."""

    def is_plain(op: Op) -> bool:
        is_listed = op.dialect in ("tosa", "func") or op.name == CAST
        return is_listed and not op.regions and registry.of(op) is not None

    members = root.children()
    return (
        root.name == MODULE
        and all(not op.results and len(list(op.blocks())) <= op.is_function for op in members)
        and all(
            op is root or op.is_function or is_plain(op) for op in root.first_by_template.values()
        )
    )


class Repeats:
    """For a module of functions that are plain lists of ops; with any other, `root` is None."""

    def __init__(self, root: Op, registry: Registry) -> None:
        self.root: Op | None = None
        """The module without its repeats."""
        self._firsts: dict[Op, Op] = {}
        self._blocks = [block for op in root.children() for block in op.blocks()]
        if registry.added or not _is_flat(root, registry):
            return
        for block in self._blocks:
            self._find(block)
        if len(self._firsts) >= LEAST_REPEATS:
            self.root = self._without_repeats(root)

    def _without_repeats(self, root: Op) -> Op:
        patch, firsts = Patch(root), self._firsts
        patch.erased.update(firsts)
        kept = (op for block in self._blocks for op in patch.ops_in(block))
        for value in (value for op in kept for value in op.operands):
            if isinstance(value.owner, Op) and value.owner in firsts:
                patch.substitutes[value] = firsts[value.owner].results[0]
        return patch.applied()

    def _find(self, block: Block) -> None:
        kinds: dict[Value, object] = {value: value.type.text for value in block.arguments}
        tree: dict[object, Any] = {}
        """By the template, and then by the kind of each operand."""
        kind_of, firsts = kinds.get, self._firsts
        for op in block.ops:
            node = tree.get(op.template) or tree.setdefault(op.template, {})
            for value in op.operands:
                node = node.get(kind := kind_of(value)) or node.setdefault(kind, {})
            if first := node.get(_END):
                firsts[op], kinds[op.results[0]] = first, op.template
            elif len(op.results) == 1 and op.dialect == "tosa":
                constant = constant_of(op.results[0])
                is_weight = constant is not None and constant.count > _MOST_STEERING
                kinds[op.results[0]] = op.results[0].type.text if is_weight else op.template
                if not is_weight:
                    node[_END] = op
            else:
                kinds.update((value, value) for value in op.results)

    def refilled(self, printed: Iterable[bytes]) -> Iterator[bytes]:
        """From upstream's print of `root` in the custom syntax, its print of the whole module."""
        lines = (line.decode(errors="surrogateescape") for line in BytesIO(b"".join(printed)))
        blocks = self._blocks[::-1]
        for line in lines:
            is_in_function = blocks and line.startswith(_INDENT)
            for text in self._block(blocks.pop(), line, lines) if is_in_function else [line]:
                yield text.encode(errors="surrogateescape")

    def _block(self, block: Block, line: str, lines: Iterator[str]) -> Iterator[str]:
        names = {value: f"%arg{value.index}" for value in block.arguments}
        stencils: dict[Op, tuple[str, str]] = {}
        name_of, firsts, number = names.__getitem__, self._firsts, 0
        out: list[str] = []
        for op in block.ops:
            if first := firsts.get(op):
                head, tail = stencils[first]
                names[op.results[0]] = name = f"%{number}"
                used = []
                for value in op.operands:
                    used.append(names[value])
                out.append(f"    {name} = {head}{', '.join(used)}{tail}")
                number += 1
                if not number % _BATCH:
                    yield "".join(out)
                    out.clear()
                continue
            line = line or next(lines)
            results = _RESULTS.match(line)
            assert results is not None
            operands = _OPERANDS.match(line, results.end()) if op.operands else None
            start, end = operands.span(1) if operands else (results.end(),) * 2
            head, tail = stencils[op] = line[results.end() : start], line[end:]
            lead, line = _INDENT, ""
            if results[1]:
                name = f"%{number if results[1].isdigit() else results[1]}"
                number += results[1].isdigit()
                lead += f"{name}{results[2] or ''} = "
                names.update((v, f"{name}#{v.index}" if results[2] else name) for v in op.results)
            out.append(f"{lead}{head}{', '.join(map(name_of, op.operands))}{tail}")
        yield "".join(out)
