"""tosalint's named tuples act as the standard ones do."""

import pickle
import typing

import pytest

from tosalint import tuples


class Ours(tuples.NamedTuple):
    size: int
    name: str = "x"

    @property
    def twice(self):
        return 2 * self.size


class Theirs(typing.NamedTuple):
    size: int
    name: str = "x"

    @property
    def twice(self):
        return 2 * self.size


@pytest.mark.parametrize(
    "use",
    [
        lambda kind: (kind(1), kind(name="y", size=2), kind._make([3, "z"])),
        lambda kind: (kind(1).name, kind(4).twice, hash(kind(1))),
        lambda kind: (kind(1)._replace(name="y").name, kind(1)._asdict()),
        lambda kind: (kind._fields, kind.__match_args__, hasattr(kind(1), "__dict__")),
        lambda kind: repr(kind(1)).removeprefix(kind.__name__),
        lambda kind: pickle.loads(pickle.dumps(kind(1, "y"))).name,
    ],
)
def test_same_results(use):
    assert use(Ours) == use(Theirs)


def test_mistakes_are_refused():
    for mistake in (Ours, lambda: Ours(1, other=2), lambda: Ours(1)._replace(other=2)):
        with pytest.raises(TypeError):
            mistake()
    with pytest.raises(AttributeError):
        Ours(1).size = 2
