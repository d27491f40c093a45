"""Takes ops out of a module without freeing them."""

from collections.abc import Sequence

from tosalint.mlir.bindings import Mlir, create, ir_of, operations

_MARK = "erased by tosalint"


def retire(ops: Sequence[Mlir]) -> None:
    """Erase ops, but leave their memory valid, so that a value that the caller holds stays safe.

    The bindings do not tell a Python object that its op is gone, nor tell us whether there is such
    an object. So the ops move to a module that is never freed, where they use stand-ins.
    """
    if not ops:
        return
    ir = ir_of(ops[0])
    place = ir.Location.name(_MARK, context=ops[0].context)
    home = ir.Module.create(place)
    point = ir.InsertionPoint(home.body)
    for op in ops:
        for user in operations(op):
            if types := [value.type for value in user.operands]:
                maker = create("builtin.unrealized_conversion_cast", types, [], loc=place, ip=point)
                for position, stand_in in enumerate(maker.results):
                    user.operands[position] = stand_in
        home.body.append(op)
    home._clear_mlir_module()  # gives up its ownership


def is_retired(value: Mlir) -> bool:
    outermost = getattr(value.owner, "operation", None)
    while outermost is not None and (parent := outermost.parent) is not None:
        outermost = parent
    return outermost is not None and getattr(outermost.location, "name_str", None) == _MARK
