"""The modules, functions and variables of a file."""

from lsprotocol import types

from tosalint.diagnostics.text import printable
from tosalint.graph.ops import MODULE, Op
from tosalint.lsp.checked import Module
from tosalint.syntax.types import spell_signature


def _symbol(module: Module, op: Op, children: list[types.DocumentSymbol]) -> types.DocumentSymbol:
    kinds = types.SymbolKind
    kind = kinds.Function if op.is_function or op.regions else kinds.Variable
    selected = module.names.symbol_span(op)
    return types.DocumentSymbol(
        printable(op.symbol or "").strip() or '""',
        kinds.Module if op.name == MODULE else kind,
        module.range(op.start, max(op.end, selected.end)),
        module.range(*selected),
        printable(spell_signature(op.signature)[:200] if op.signature else op.name),
        children=children,
    )


def outline(module: Module) -> list[types.DocumentSymbol]:
    found: list[types.DocumentSymbol] = []
    stack = [(module.document.reader.root, found)]
    while stack:
        op, siblings = stack.pop()
        inside = siblings if op.symbol is None else []
        if op.symbol is not None:
            siblings.append(_symbol(module, op, inside))
        stack += [(inner, inside) for inner in reversed(op.children())]
    return found


def flattened(uri: str, symbols: list[types.DocumentSymbol]) -> list[types.SymbolInformation]:
    found = []
    stack: list[tuple[types.DocumentSymbol, str | None]] = [(s, None) for s in reversed(symbols)]
    while stack:
        symbol, container = stack.pop()
        place = types.Location(uri, symbol.range)
        found.append(
            types.SymbolInformation(
                location=place, name=symbol.name, kind=symbol.kind, container_name=container
            )
        )
        stack += [(inner, symbol.name) for inner in reversed(symbol.children or ())]
    return found
