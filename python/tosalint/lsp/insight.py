"""What the analysis knows about a value: for hovers and inlay hints."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from lsprotocol import types

from tosalint.analysis.findings import origin
from tosalint.analysis.frames import common, reachable
from tosalint.diagnostics.text import printable
from tosalint.graph.ops import Block, Op, Value
from tosalint.graph.types import UNKNOWN, Dims, TensorType, Type
from tosalint.lsp.checked import Module
from tosalint.rules.core.facts import static_part

_MOST_VALUES = 8


def _analysed(module: Module) -> dict[Value, Value]:
    """Old TOSA and opaque ops are analysed in a copy, where each value that was read has a twin."""
    root, twins = module.document.root, {}
    for op in root.walk() if root is not module.document.reader.root else ():
        blocks = ((block.arguments, (block.source or block).arguments) for block in op.blocks())
        for values, read in ((op.results, op.as_read.results), *blocks):
            named = {value.name: value for value in read if value.name}
            twins.update({named[value.name]: value for value in values if value.name in named})
    return twins


def _written(read: Value, twin: Value) -> Type:
    """Only upstream can read a type in another dialect's custom syntax."""
    return twin.type if read.type is UNKNOWN else read.type


def _description(module: Module, read: Value, value: Value) -> Iterator[str]:
    shapes, document, owner = module.shapes, module.document, value.owner
    yield f"{read.name or 'result'} : {shapes.shape(value)}"
    if (written := _written(read, value).text) != f"tensor<{shapes.shape(value)}>":
        yield f"written as {written[:200]}"
    if isinstance(owner, Block):
        parent = owner.parent
        whose = f"@{parent.symbol}" if parent.symbol else f"a region of '{parent.name}'"
        yield f"argument {value.index} of {whose}"
    elif isinstance(owner, Op):
        yield f"result of '{owner.as_read.name}' on line {document.position(owner).line}"
        if made_from := origin(owner, document):
            yield f"made from {made_from}"
        yield from (f"{name}: {figure}" for name, figure in shapes.cost_rows(owner))
    with suppress(OSError):  # the system has no room for another process
        yield from module.bounds().lines(value)


def hover(module: Module, offset: int, in_markdown: bool) -> types.Hover | None:
    """For a value, or for the results of the op whose name this is."""
    values: Sequence[Value] = ()
    if mention := module.names.mention_at(offset):
        definition, (start, end) = module.names.definition(mention), mention.span
        values = definition.values if definition else ()
        if definition and definition.span != mention.span:
            values = values[mention.member or 0 :][:1]
    elif before := [at for at in module.ops if at <= offset]:
        op = module.ops[max(before)]
        start, end = op.offset, op.offset + len(op.name) + 2 * (op.template.form == "generic")
        values = op.results if offset < end else ()
    if not values:
        return None
    twins = _analysed(module)
    parts = (
        _description(module, value, twins.get(value, value)) for value in values[:_MOST_VALUES]
    )
    text, kind = (
        "\n\n".join("\n".join(map(printable, p)) for p in parts),
        types.MarkupKind.PlainText,
    )
    if in_markdown:
        # In a fence that it cannot close, text from the file stays text.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        text, kind = f"{fence}text\n{text}\n{fence}", types.MarkupKind.Markdown
    return types.Hover(types.MarkupContent(kind, text), module.range(start, end))


def _says_more(inferred: Dims | None, written: Dims | None) -> bool:
    if inferred is None or written is None:
        return inferred is not None
    return any(old is None and new is not None for old, new in zip(written, inferred, strict=False))


def inlay_hints(module: Module, start: int, end: int) -> Iterator[types.InlayHint]:
    shapes: dict[Value, list[Dims | None]] = {}
    for frame in reachable(module.driver.result.roots):
        for value, fact in frame.facts.items():
            if isinstance(value.type, TensorType):
                shapes.setdefault(value, []).append(static_part(fact))
    twins = _analysed(module)
    for span, _, values in sorted(module.names.results(), key=lambda found: found.span):
        if not start <= span.end <= end:
            continue
        spelled, is_news = [], False
        for value in values:
            twin = twins.get(value, value)
            written, dims = _written(value, twin), common(shapes.get(twin, [None]))
            if isinstance(written, TensorType) and _says_more(dims, written.dims):
                written, is_news = written.with_dims(dims), True
            spelled.append(str(written))
        if is_news:
            group = re.compile(r":\d+").match(module.document.reader.text, span.end)
            at = group.end() if group and len(values) > 1 else span.end
            label = printable(f": {', '.join(spelled)}")
            yield types.InlayHint(module.range(at, at).end, label, types.InlayHintKind.Type)
