"""What a `loc(...)` says."""

from collections.abc import Iterator, Sequence

from tosalint.diagnostics.position import Position

MOST_PARTS = 200
_MOST_FRAMES = 3
_MOST_CHARACTERS = 160


class Location:
    """A layer's name, a place in a file, or a group of locations with the innermost call first."""

    __slots__ = ("name", "parts", "position")

    def __init__(
        self,
        parts: Sequence["Location"] = (),
        name: str | None = None,
        position: Position | None = None,
    ) -> None:
        self.parts, self.name, self.position = parts, name, position

    def _walk(self) -> Iterator["Location"]:
        stack = [self]
        for _ in range(MOST_PARTS):  # aliases can make a short file's location exponentially large
            if not stack:
                return
            yield (found := stack.pop())
            stack += reversed(found.parts)

    def positions(self) -> list[Position]:
        return [part.position for part in self._walk() if part.position]

    def origin(self, besides: Position) -> str | None:
        """The layer names and source lines, unless they only say `besides`."""
        names = [part.name for part in self._walk() if part.name is not None]
        frames = [
            f"{found.path}:{found.line}" if found.line else f"{found.path}"
            for found in self.positions()
            if found[:2] != besides[:2]
        ]
        frames = list(dict.fromkeys(frames))
        # The first frame names the layer and the last ones are the user's own code.
        del frames[1 : 1 - _MOST_FRAMES]
        words = [f"'{_shortened(name)}'" for name in names[:1]]
        words += [", under ".join(map(_shortened, frames))] if frames else []
        return " in ".join(words) or None


def _shortened(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}..."
