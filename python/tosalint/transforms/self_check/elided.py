"""Gives the elided weights of two graphs the same random values, also where one has moved them."""

from collections.abc import Callable, Sequence

from tosalint.analysis.walker import analyse
from tosalint.evaluate.comparing.shared_inputs import Model
from tosalint.evaluate.seeded import Seeded
from tosalint.graph.arrays import Array
from tosalint.graph.attributes import Elements
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op
from tosalint.graph.types import TensorType
from tosalint.rewrite.rewriter import Rewriter

View = Callable[[Array], Array]


class Rearranged(Elements):
    """An elided weight with the elements of another, in another order."""

    def __init__(self, written: TensorType, maker: Op, view: View) -> None:
        super().__init__(written, lambda: None, True, lambda: True)
        origin, views = _origin(maker)
        self.origin: Op = origin
        self.views: Sequence[View] = (*views, view)


def _origin(op: Op) -> tuple[Op, Sequence[View]]:
    elements = constant_of(op.results[0])
    return (
        (elements.origin, elements.views) if isinstance(elements, Rearranged) else (op.as_read, ())
    )


def _missing(model: Model) -> list[Op]:
    ops = (op for op in model.analysis.root.walk() if op.results)
    return [op for op in ops if (data := constant_of(op.results[0])) and data.is_elided()]


def with_weights(old: Model, new: Model, seed: int) -> tuple[Model, Model]:
    seeded = Seeded(old.analysis)
    weights = {op.as_read: seeded.weight(op, seed) for op in _missing(old)}

    def filled(model: Model) -> Model:
        analysis = model.analysis
        rewriter = Rewriter(analysis.root, analysis.registry)
        for op in _missing(model):
            (origin, views), written = _origin(op), op.results[0].type
            if (array := weights.get(origin)) is not None and isinstance(written, TensorType):
                for view in views:
                    array = view(array)
                data = Elements.of_array(array, written.element)
                rewriter.respell(op, "tosa.const", None, {"values": data})
        root = rewriter.finish().root
        function = model.function if root is analysis.root else rewriter.current(model.function)
        return Model(
            analyse(root, analysis.registry, analysis.options._replace(table=None)), function
        )

    return filled(old), filled(new)
