"""Upstream prints a target's empty list as `[]`, but can neither parse nor build that."""

from tosalint.mlir.bindings import Mlir, ir_of, operations
from tosalint.mlir.convert import Converter
from tosalint.mlir.upstream.passes import pass_manager
from tosalint.target.names import ATTRIBUTE, target_in


def restore_empty_lists(root: Mlir) -> None:
    """Undo the `[none]` that got an empty list past the parser. Only this pass can make one."""
    convert = Converter(root.context)
    for module in (op for op in operations(root) if ATTRIBUTE in op.attributes):
        target = target_in(convert.attribute(module.attributes[ATTRIBUTE]))
        if target and not (target.profiles and target.extensions):
            scratch = ir_of(root).Module.create(module.location).operation
            pass_manager(f"tosa-attach-target{{{target.options()}}}", root.context).run(scratch)
            module.attributes[ATTRIBUTE] = scratch.attributes[ATTRIBUTE]
