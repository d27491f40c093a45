"""What a `loc(...)` says."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from tosalint.diagnostics.position import Position

MOST_PARTS = 200
_MOST_FRAMES = 2
_MOST_CHARACTERS = 160
# Every convolution of a model is made by the same line of its framework.
_FRAMEWORK = (
    r"(?:^|-packages/)(?:torch|tensorflow|jax)/|^<eval_with_key>"
    r"|/torch/(?:nn|ao|fx|_\w+)/|/tensorflow/python/"
)
_TRACEBACK_LINE = r'\s*File "(.*)", line (\d{1,9})\b'


class Location:
    """A layer's name, a place in a file, or a group of locations with the innermost call first."""

    __slots__ = ("name", "parts", "position")

    def __init__(
        self,
        parts: Sequence[Location] = (),
        name: str | None = None,
        position: Position | None = None,
    ) -> None:
        self.parts, self.name, self.position = parts, name, position

    def _walk(self) -> Iterator[Location]:
        stack = [self]
        for _ in range(MOST_PARTS):  # aliases can make a short file's location exponentially large
            if not stack:
                return
            yield (found := stack.pop())
            stack += reversed(found.parts)

    def positions(self) -> list[Position]:
        return [part.position for part in self._walk() if part.position]

    def stack(self, besides: Position) -> tuple[str | None, list[Position]]:
        """The layer's name, and the source lines other than `besides` with the innermost first."""
        name = next((part.name for part in self._walk() if part.name is not None), None)
        frames = self.positions()
        if name and name.startswith("{") and (record := _executorch_record(name)):
            name, frames = record[0], [*record[1], *frames]
        lines = (Position(found.path, found.line) for found in frames if found[:2] != besides[:2])
        return name, list(dict.fromkeys(lines))

    def origin(self, besides: Position) -> str | None:
        """In short, what tells this op from the others: its layer and the model's own lines."""
        name, frames = self.stack(besides)
        own = [frame for frame in frames if not re.search(_FRAMEWORK, _with_slashes(frame))]
        places = [
            spell_frame(frame._replace(path=_shortened(_with_slashes(frame).rpartition("/")[2])))
            for frame in (own or frames)[:_MOST_FRAMES]
        ]
        # TensorFlow Lite joins the names of the layers that it has fused, the last one first.
        fused = re.match(r"([\w./:-]+);", name or "")
        words = [f"'{_shortened(fused[1] if fused else name)}'"] if name else []
        return " in ".join(filter(None, [*words, ", under ".join(places)])) or None


def spell_frame(frame: Position) -> str:
    return f"{frame.path}:{frame.line}" if frame.line else f"{frame.path}"


def _with_slashes(frame: Position) -> str:
    return (frame.path or "").replace("\\", "/")


def _executorch_record(text: str) -> tuple[str, list[Position]] | None:
    """The layer and the call stack in the JSON that ExecuTorch's Arm backend uses for a name."""
    import json

    try:
        record = json.loads(text)
        name, torch = record["aten_info"]["node_name"], record.get("torch_info", {})
        modules = torch.get("nn_module_stack")  # a sentence, if there is none
        if isinstance(modules, dict) and modules:
            name = [*modules.values()][-1][0] or name
        lines = [re.match(_TRACEBACK_LINE, line) for line in torch.get("stack_trace", [])]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return str(name), [Position(found[1], int(found[2])) for found in reversed(lines) if found]


def _shortened(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}..."
