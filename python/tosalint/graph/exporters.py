"""What a graph shows of the framework that it came from."""

from __future__ import annotations

from tosalint.graph.ops import MODULE, Op

_TENSORFLOW_MARKS = ("tf.", "tfl.", "tf_saved_model.")


def is_from_tensorflow(root: Op) -> bool:
    frames = (op for op in root.walk() if op.is_function or op.name == MODULE)
    return any(name.startswith(_TENSORFLOW_MARKS) for op in frames for name in op.attributes)
