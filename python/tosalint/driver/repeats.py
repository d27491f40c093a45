"""Has upstream verify and print each kind of op once, as a large graph repeats a few kinds."""

import re
from collections.abc import Iterator

from tosalint.graph.ops import MODULE, Block, Op, Value
from tosalint.graph.patch import Patch
from tosalint.rules.quirks import constant_behind
from tosalint.rules.registry import Registry
from tosalint.syntax.cursor import STRING

LEAST_REPEATS = 500
_MOST_STEERING = 1024
"""Upstream's verifiers look into constants, but not into one as large as a weight."""
_INDENT = " " * 4
_RESULTS = re.compile(rf"{_INDENT}(?:%([\w$.-]+)(:\d+)? = )?")
_OPERANDS = re.compile(rf'(?:{STRING}|[^%"])*+(%[^ ,)]+(?:, %[^ ,)]+)*)')


class Repeats:
    """For a module of functions that are plain lists of ops; with any other, `root` is None."""

    def __init__(self, root: Op, registry: Registry) -> None:
        self.root: Op | None = None
        """The module without its repeats."""
        self._firsts: dict[Op, Op] = {}
        self._blocks = [block for op in root.children() for block in op.blocks()]
        functions = {block.parent for block in self._blocks if block.parent.is_function}
        is_flat = all(
            op is root or op.is_function or (op.name in registry.schemas and registry.of(op))
            for op in root.samples.values()
        ) and all(op is root or op in functions for op in root.samples.values() if any(op.regions))
        if (
            not is_flat
            or root.name != MODULE
            or registry.added
            or len(functions) < len(self._blocks)
        ):
            return
        for block in self._blocks:
            self._find(block)
        if len(self._firsts) >= LEAST_REPEATS:
            patch = Patch(root)
            patch.erased.update(self._firsts)
            used = (
                value
                for block in self._blocks
                for op in patch.ops_in(block)
                for value in op.operands
            )
            patch.substitutes = {
                value: self._firsts[value.owner].results[0]
                for value in used
                if isinstance(value.owner, Op) and value.owner in self._firsts
            }
            self.root = patch.applied()

    def _find(self, block: Block) -> None:
        kinds: dict[Value, object] = {value: value.type.text for value in block.arguments}
        seen: dict[tuple[object, ...], Op] = {}
        kind_of, firsts = kinds.get, self._firsts
        for op in block.ops:
            key = (op.template, *map(kind_of, op.operands))
            if first := seen.get(key):
                firsts[op], kinds[op.results[0]] = first, op.template
            elif len(op.results) == 1 and op.dialect == "tosa":
                constant = constant_behind(op.results[0])
                is_weight = constant is not None and constant.count > _MOST_STEERING
                kinds[op.results[0]] = op.results[0].type.text if is_weight else op.template
                if not is_weight:
                    seen[key] = op
            else:
                kinds.update((value, value) for value in op.results)

    def refilled(self, printed: str) -> Iterator[str]:
        """From upstream's print of `root` in the custom syntax, its print of the whole module."""
        lines = iter(printed.split("\n")[:-1])
        for block in self._blocks:
            for line in lines:
                if line.startswith(_INDENT):
                    yield self._block(block, line, lines)
                    break
                yield f"{line}\n"
        yield from (f"{line}\n" for line in lines)

    def _block(self, block: Block, line: str, lines: Iterator[str]) -> str:
        names = {value: f"%arg{value.index}" for value in block.arguments}
        stencils: dict[Op, tuple[str, str]] = {}
        name_of, firsts, number, out = names.__getitem__, self._firsts, 0, []
        for op in block.ops:
            if first := firsts.get(op):
                head, tail = stencils[first]
                names[op.results[0]] = name = f"%{number}"
                out.append(f"    {name} = {head}{', '.join(map(name_of, op.operands))}{tail}")
                number += 1
                continue
            line = line or next(lines)
            results = _RESULTS.match(line)
            assert results is not None
            operands = _OPERANDS.match(line, results.end()) if op.operands else None
            start, end = operands.span(1) if operands else (results.end(),) * 2
            head, tail = stencils[op] = line[results.end() : start], f"{line[end:]}\n"
            lead, line = _INDENT, ""
            if results[1]:
                name = f"%{number if results[1].isdigit() else results[1]}"
                number += results[1].isdigit()
                lead += f"{name}{results[2] or ''} = "
                names.update((v, f"{name}#{v.index}" if results[2] else name) for v in op.results)
            out.append(f"{lead}{head}{', '.join(map(name_of, op.operands))}{tail}")
        return "".join(out)
