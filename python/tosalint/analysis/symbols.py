"""The functions and variables of one module, and who refers to them."""

from __future__ import annotations

from tosalint.graph.attributes import SymbolName, Unread
from tosalint.graph.ops import MODULE, Block, Op
from tosalint.graph.types import may_be_equal
from tosalint.rules.core.registry import Registry


class SymbolTable:
    def __init__(self, container: Op, registry: Registry, complete: bool) -> None:
        self.complete = complete
        """False for a function seen without its module, whose symbols may be defined elsewhere."""
        members = container.children()
        if container.is_function:
            members = [container]
        self.symbols = {op.symbol: op for op in reversed(members) if op.symbol is not None}
        # A statement that could not be read may have been meant to define anything.
        self.complete &= all(op.symbol or op.template.form != "broken" for op in members)
        self.functions = [op for op in members if op.is_function]
        self.owners = dict.fromkeys(self.functions, self)
        self.loose = (
            [] if container.is_function else list(map(_without_functions, container.blocks()))
        )
        """The container's blocks, less the functions."""
        self.call_targets: set[str] = set()
        self.escaped: set[str] = set()
        """Named by something other than a call, so its users are not all known."""
        for template, op in container.first_by_template.items():
            if template.name == "tosa.variable" and op.symbol:
                self.symbols.setdefault(op.symbol, op)  # if it is misplaced, upstream says so
            for attribute in template.attributes.values():
                if isinstance(attribute, SymbolName):
                    found = self.call_targets if registry.role(op) == "call" else self.escaped
                    found.add(attribute.name)
                elif isinstance(attribute, Unread):
                    self.escaped.update(attribute.symbols)

    def is_internal(self, function: Op) -> bool:
        """Whether calls in this module are the only way to reach a function."""
        hidden = is_private(function) and self.complete
        name = function.symbol
        return hidden and name in self.call_targets and name not in self.escaped


def _without_functions(block: Block) -> Block:
    rest = Block(block.parent)
    rest.arguments = block.arguments
    rest.ops = [op for op in block.ops if not op.is_function]
    return rest


def table_of(root: Op, registry: Registry, partial: bool) -> SymbolTable:
    return SymbolTable(root, registry, not (root.is_function or partial))


def is_private(function: Op) -> bool:
    return function.attributes.get("sym_visibility") == "private"


def holds_symbols(op: Op) -> bool:
    return op.name == MODULE or any(inner.is_function for inner in op.children())


def has_sound_body(function: Op) -> bool:
    """Whether a function has a body whose arguments are those of its signature."""
    entry, signature = next(function.blocks(), None), function.signature
    if entry is None or signature is None:
        return False
    types = [argument.type for argument in entry.arguments]
    return len(types) == len(signature.inputs) and all(map(may_be_equal, types, signature.inputs))


def functions_in(root: Op) -> list[Op]:
    """Those that have a body."""
    parents = [root]
    for parent in parents:
        parents += [op for op in parent.children() if op.regions]
    functions = [op for op in parents if op.is_function and has_sound_body(op)]
    return sorted(functions, key=lambda function: function.number)
