"""Copies a graph. Each op and block of the copy knows what it was read as."""

from typing import Any

from tosalint.graph.ops import Block, Op, Value

Twins = dict[Any, Any]
"""The copy of each op, value and block."""


def copied(root: Op) -> Twins:
    """A value from outside the root stays itself."""
    twins: Twins = {}
    ops = root.walk()

    def define(values: Any, owner: Op | Block) -> list[Value]:
        for value in values:
            twins[value] = Value(value.type, owner, value.index, value.name)
        return [twins[value] for value in values]

    for op in ops:
        copy = twins[op] = Op(op.template, (), op.number)
        copy.source, copy.is_new, copy.results = op.as_read, op.is_new, define(op.results, copy)
        for block in op.blocks() if op.regions else ():
            inner = twins[block] = Block(copy)
            inner.source, inner.arguments = block.source or block, define(block.arguments, inner)
    for op in ops:  # a value may be used before its definition
        copy = twins[op]
        copy.operands = [twins.get(value, value) for value in op.operands]
        if op.regions:
            copy.regions = [[twins[block] for block in region] for region in op.regions]
            for block in op.blocks():
                twins[block].ops = [twins[inner] for inner in block.ops]
    return twins
