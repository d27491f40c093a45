"""Control flow whose condition differs between samples: all run everything, and select."""

from collections.abc import Container, Sequence

from tosalint.graph.ops import Block, Op, Value
from tosalint.transforms.resize.editor import Editor
from tosalint.transforms.resize.model import Model, sizes_of, tensor_type
from tosalint.transforms.resize.refusal import RefusalError
from tosalint.transforms.resize.samples import batched, condition_of


def next_divergent(model: Model, arguments: Sequence[int], done: Container[Op]) -> Op | None:
    """Inner ops come first, as only ops without regions can be copied."""
    varying = batched(model, arguments)
    ops = (op for op in reversed(model.ops) if op.as_read not in done)
    return next((op for op in ops if condition_of(model, op) in varying), None)


def with_selects(model: Model, op: Op) -> Editor:
    """The same model, in which it does no harm to run the op's regions when there is no need."""
    editor, (first, second) = Editor(model), op.blocks()
    for inner in op.walk():
        if inner is not op and model.role(inner) != "terminator" and not inner.results:
            raise RefusalError(op, f"is steered by each sample, and holds a '{inner.name}'")
    if model.kind(op) == "branch":
        yielded = [_inlined(editor, op, block, op.operands[1:]) for block in (first, second)]
        for result, chosen, other in zip(op.results, *yielded, strict=True):
            editor.patch.substitutes[result] = _select(editor, op, op.operands[0], chosen, other)
        editor.patch.erased.add(op)
        editor.note("replaced a branch on each sample's data by both sides and a select", op)
        return editor
    last = second.ops[-1]
    (goes_on,) = _inlined(editor, last, first, second.arguments)
    pairs = zip(last.operands, second.arguments, strict=True)
    editor.patch.set_operands(last, [_select(editor, last, goes_on, *pair) for pair in pairs])
    editor.note("made a loop run until the last sample is done, and hold the others still", op)
    return editor


def _inlined(editor: Editor, user: Op, block: Block, arguments: Sequence[Value]) -> list[Value]:
    twins = dict(zip(block.arguments, arguments, strict=False))
    for op in block.ops[:-1]:
        if op.regions or op.template.is_unread or op.dialect != "tosa":
            raise RefusalError(block.parent, f"is steered by each sample, and holds a '{op.name}'")
        operands = [twins.get(value, value) for value in op.operands]
        twins.update(zip(op.results, editor.copy(user, op, operands), strict=True))
    return [twins.get(value, value) for value in block.ops[-1].operands]


def _select(editor: Editor, user: Op, flag: Value, chosen: Value, other: Value) -> Value:
    flag = editor.reshape(user, flag, (1,) * len(sizes_of(chosen)))
    return editor.patch.insert(user, "tosa.select", [flag, chosen, other], tensor_type(chosen))
