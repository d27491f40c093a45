"""Keeps the first of the ops in a block that give the same results."""

from collections import Counter
from hashlib import sha256
from weakref import WeakKeyDictionary

import numpy as np

from tosalint.graph.attributes import Attribute, Elements, Unread
from tosalint.graph.ops import Op
from tosalint.rewrite.rewriter import Rewriter
from tosalint.transforms.simplify.data import is_splat

_digests: WeakKeyDictionary[Elements, bytes | None] = WeakKeyDictionary()


def merge_duplicates(rewriter: Rewriter) -> None:
    for block in [block for op in rewriter.walk() for block in op.blocks()]:
        ops = [op for op in rewriter.ops_in(block) if _is_plain(op, rewriter)]
        # The data of a constant is read only if there is another of its type.
        types = Counter(op.results[0].type for op in ops if not op.operands)
        firsts: dict[tuple[object, ...], Op] = {}
        for op in (op for op in ops if op.operands or types[op.results[0].type] > 1):
            attributes = frozenset((name, _key(value)) for name, value in op.attributes.items())
            key = op.name, attributes, *op.operands, *(value.type for value in op.results)
            if (first := firsts.setdefault(key, op)) is not op:
                if not op.is_new:
                    rewriter.note("merged equal ops", op)
                for old, new in zip(op.results, first.results, strict=True):
                    rewriter.substitute(old, new)
                rewriter.erase(op)


def _is_plain(op: Op, rewriter: Rewriter) -> bool:
    rule = rewriter.registry.of(op)
    is_known = rule is not None and (rule.is_tosa or rule.role == "constant")
    return is_known and rewriter.is_sound(op) and not rewriter.registry.has_effects(op)


def _key(attribute: Attribute) -> object:
    """What is not known, such as an elided weight, is equal to nothing."""
    if not isinstance(attribute, Elements):
        return object() if isinstance(attribute, Unread) else repr(attribute)
    if attribute not in _digests:
        _digests[attribute] = _digest(attribute)
    return attribute.type, _digests[attribute] or object()


def _digest(elements: Elements) -> bytes | None:
    if (array := elements.array()) is None:
        return None
    return sha256(np.ascontiguousarray(array.flat[:1] if is_splat(array) else array).data).digest()
