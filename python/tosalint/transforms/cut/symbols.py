"""The members of a module, such as functions and variables, and who needs which."""

from collections.abc import Collection, Iterable

from tosalint.graph.attributes import symbols_named
from tosalint.graph.ops import MODULE, Op
from tosalint.rewrite.rewriter import Rewriter

READ = ("tosa.variable_read", "tosa.variable.read")
WRITE = ("tosa.variable_write", "tosa.variable.write")
"""Each with its name from before TOSA 1.0."""


def members(root: Op) -> list[Op]:
    """Those of the root and of the modules in it."""
    ops = root.children() if root.name == MODULE else [root]
    return [op for member in ops for op in (members(member) if member.name == MODULE else [member])]


def names_in(op: Op) -> set[str]:
    """The symbols that the op itself refers to."""
    names = {name for value in op.attributes.values() for name in symbols_named(value)}
    variable = op.attributes.get("name") if op.name in (*READ, *WRITE) else None
    return names | {variable} if isinstance(variable, str) else names


class Members:
    def __init__(self, root: Op) -> None:
        self.ops = members(root)
        self._named: dict[object, list[Op]] = {}
        for op in self.ops:
            # An old variable has its symbol under another name.
            name = op.attributes.get("name") if op.name == "tosa.variable" else None
            self._named.setdefault(op.symbol or name, []).append(op)

    def needed_by(self, ops: Iterable[Op]) -> set[Op]:
        """The members that these ops name, those that the members name in turn, and so on."""
        found, waiting = set[Op](), list(ops)
        while waiting:
            for name in names_in(waiting.pop()):
                for member in self._named.get(name, ()):
                    if member not in found:
                        found.add(member)
                        waiting += member.walk()
        return found

    def variables(self, op: Op, access: Collection[str]) -> set[str]:
        """Those that an op reads or writes, also in its regions and callees."""
        own = op.walk()
        ops = [*own, *(inner for member in self.needed_by(own) for inner in member.walk())]
        return {name for inner in ops if inner.name in access for name in names_in(inner)}

    def keep_only(self, rewriter: Rewriter, kept: Iterable[Op]) -> None:
        """Erase all members but these, and what they need as they now are."""
        kept = set(kept)
        kept |= self.needed_by(inner for op in kept for inner in rewriter.walk(op))
        for op in reversed(self.ops):
            if op not in kept and not any(map(rewriter.users, op.results)):
                rewriter.erase(op)


def make_public(rewriter: Rewriter, function: Op) -> None:
    """A compiler would drop a private function that nothing calls."""
    attributes = dict(rewriter.current(function).attributes)
    if attributes.pop("sym_visibility", "public") != "public":
        rewriter.respell(function, function.name, None, attributes)
