"""The functions and variables of one module, and who refers to them."""

from tosalint.graph.attributes import SymbolName, Unread
from tosalint.graph.ops import Op


class SymbolTable:
    def __init__(self, container: Op, complete: bool) -> None:
        self.complete = complete
        """False for a function seen without its module, whose symbols may be defined elsewhere."""
        members = [op for block in container.blocks() for op in block.ops]
        if container.name == "func.func":
            members = [container]
        self.symbols = {op.symbol: op for op in reversed(members) if op.symbol is not None}
        self.functions = [op for op in members if op.name == "func.func"]
        self.call_targets: set[str] = set()
        self.escaped: set[str] = set()
        """Named by something other than a call, so its users are not all known."""
        for template, op in {op.template: op for op in container.walk()}.items():
            if template.name == "tosa.variable" and op.symbol:
                self.symbols.setdefault(op.symbol, op)  # if it is misplaced, upstream says so
            found = self.call_targets if template.name == "func.call" else self.escaped
            for attribute in template.attributes.values():
                if isinstance(attribute, SymbolName):
                    found.add(attribute.name)
                elif isinstance(attribute, Unread):
                    self.escaped.update(attribute.symbols)

    def is_internal(self, function: Op) -> bool:
        """Whether calls in this module are the only way to reach a function."""
        hidden = is_private(function) and self.complete
        name = function.symbol
        return hidden and name in self.call_targets and name not in self.escaped


def is_private(function: Op) -> bool:
    return function.attributes.get("sym_visibility") == "private"


def holds_symbols(op: Op) -> bool:
    return op.name == "builtin.module" or any(
        inner.name == "func.func" for block in op.blocks() for inner in block.ops
    )


def has_sound_body(function: Op) -> bool:
    """Whether a function has a body whose arguments are those of its signature."""
    entry, signature = next(function.blocks(), None), function.signature
    if entry is None or signature is None:
        return False
    return tuple(argument.type for argument in entry.arguments) == signature.inputs
