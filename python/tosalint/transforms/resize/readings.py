"""The programs that export to the same graph, and which of them a run of `resize` follows."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import listed
from tosalint.graph.ops import Op


class Reading(NamedTuple):
    word: str
    """What `--assume` calls it."""
    meaning: str
    flag: str = ""
    """A flag of its own, if it has one."""
    is_rare: bool = False
    """If it alone makes a size work, a wrong size is likelier, so the user must name it."""


class Question(NamedTuple):
    text: str
    readings: tuple[Reading, ...]
    """If the user names several that fit an op, the first one counts."""


SAME = Reading("same", "the pads follow TensorFlow's SAME", "--padding=same")
FIXED = Reading("fixed-pads", "the pads keep their amounts", "--padding=fixed")
SYMMETRIC = Reading("symmetric", "both ends have the same fixed pad or none", "--padding=symmetric")
FLOOR = Reading("floor", "the pool rounds down", "--pooling=floor")
CEIL = Reading("ceil", "the pool rounds up", "--pooling=ceil")
GLOBAL = Reading("global", "the pool is global", "--pooling=global", is_rare=True)
ADAPTIVE = Reading("adaptive", "the pool keeps its output size", "--pooling=adaptive", is_rare=True)
KERNEL = Reading("fixed-kernel", "the pool keeps its kernel", "--pooling=fixed")
MEAN = Reading("mean", "the scale or the weights after the sum divide by its count")
SUM = Reading("sum", "the sum is no mean")
FACTOR = Reading("factor", "the resize keeps its factor")
SIZE = Reading("output-size", "the resize keeps its output size")
INPUT_SIZE = Reading("input-size", "the resize goes to the size of the model's input")
NEAREST = Reading("nearest", "the upsampling is PyTorch's 'nearest'")
NEAREST_EXACT = Reading("nearest-exact", "the upsampling is PyTorch's 'nearest-exact'")
AMOUNTS = Reading("amounts", "the pad keeps its amounts")
LENGTH = Reading("length", "the pad fills up to a fixed length")
MARGINS = Reading("margins", "the slice counts from the end, as x[:-1] and x[-1] do")
INDICES = Reading("indices", "the slice keeps its indices, as x[:7] and x[7] do")
BLOCK_SIZE = Reading("block-size", "the reshape keeps the size of its blocks")
BLOCK_COUNT = Reading("block-count", "the reshape keeps the number of its blocks", is_rare=True)

PADDING = Question("fits more than one kind of padding", (SAME, FIXED, SYMMETRIC))
ROUNDING = Question("may round down or up", (FLOOR, CEIL))
WHOLE_POOL = Question("covers its input, so it may be global or have a kernel", (GLOBAL, KERNEL))
TILING_POOL = Question("may be an adaptive pool or have a fixed kernel", (ADAPTIVE, KERNEL))
DIVISOR = Question("may hold the divisor of a mean, or take a plain sum", (MEAN, SUM))
SCALING = Question("may scale by a factor or to a size", (FACTOR, SIZE, INPUT_SIZE))
SAMPLING = Question("ends an upsampling whose table fits two modes", (NEAREST, NEAREST_EXACT))
FILLING = Question("may add fixed amounts or fill up to a length", (AMOUNTS, LENGTH))
SLICING = Question("may count from the end or have fixed indices", (MARGINS, INDICES))
SPLITTING = Question("splits a dim into blocks of a fixed size or count", (BLOCK_SIZE, BLOCK_COUNT))
QUESTIONS = (
    *(PADDING, ROUNDING, WHOLE_POOL, TILING_POOL),
    *(DIVISOR, SCALING, SAMPLING, FILLING, SLICING, SPLITTING),
)
_READINGS = {reading.word: reading for question in QUESTIONS for reading in question.readings}
_ALSO = {FIXED: SYMMETRIC, ADAPTIVE: GLOBAL}
"""What a reading comes down to at an op that does not offer it."""

Answer = tuple[Reading, int | None]
"""With the line of the ops that it is for, or None for all."""


class Choices(NamedTuple):
    """What the user knows of the program. It counts only where the model does not show it."""

    answers: frozenset[Answer] = frozenset()
    takes_usual: bool = False

    @classmethod
    def parse(cls, padding: str | None, pooling: str | None, assume: str | None) -> "Choices":
        """Each is a list with commas. Raises RequestError."""
        words = _words(assume)
        answers = {_assumed(word) for word in words if word != "usual"}
        for name, text in (("padding", padding), ("pooling", pooling)):
            answers.update((_flagged(name, word), None) for word in _words(text))
        for line in {line for _, line in answers}:
            for question in QUESTIONS:
                # Some pools can keep their kernels while others are global or adaptive.
                given = [r.word for r in question.readings if (r, line) in answers and r != KERNEL]
                if len(given) > 1:
                    raise RequestError(f"{listed(given, 'and')} exclude each other")
        answers |= {(_ALSO[reading], line) for reading, line in answers if reading in _ALSO}
        return cls(frozenset(answers), "usual" in words)


def _words(text: str | None) -> list[str]:
    return [word.strip() for word in text.split(",")] if text else []


def _assumed(text: str) -> Answer:
    found = re.fullmatch(r"([a-z-]+)(?:@([0-9]{1,9}))?", text)
    if not found or found[1] not in _READINGS:
        words = listed(["usual", *_READINGS], "or")
        raise RequestError(f"assume is '{text}', but must be {words}; add @LINE for one op")
    return _READINGS[found[1]], int(found[2]) if found[2] else None


def _flagged(name: str, word: str) -> Reading:
    known = {r.flag.partition("=")[2]: r for r in _READINGS.values() if f"--{name}=" in r.flag}
    if word not in known:
        raise RequestError(f"{name} is '{word}', but must be {listed(list(known), 'or')}")
    return known[word]


Picks = Mapping[tuple[Question, Op | None], Reading]
"""The readings on trial: for one op, or with None for all that have the question."""


class Fork(NamedTuple):
    """An op whose readings differ at the new size."""

    taken: Reading
    others: tuple[Reading, ...]
    """Those with another outcome."""
    is_answered: bool


class Reader:
    """Takes a reading at each fork of one run through the model, and remembers the forks."""

    def __init__(self, choices: Choices, line_of: Callable[[Op], int], picks: Picks) -> None:
        self._answers, self._line_of, self.picks = choices.answers, line_of, picks
        self._has_lines = any(line is not None for _, line in self._answers)
        self.forks: dict[tuple[Question, Op], Fork] = {}

    def answer(
        self, question: Question, op: Op, offered: Mapping[Reading, object]
    ) -> Reading | None:
        lines = (self._line_of(op), None) if self._has_lines else (None,)
        given = (r for line in lines for r in question.readings if (r, line) in self._answers)
        return next((reading for reading in given if reading in offered), None)

    def ask(self, question: Question, op: Op, outcomes: Mapping[Reading, object]) -> Reading:
        """`outcomes` has what each reading that fits the op makes of it, the usual one first."""
        answer = self.answer(question, op, outcomes)
        wanted = answer, self.picks.get((question, op)), self.picks.get((question, None)), *outcomes
        taken = next(reading for reading in wanted if reading and reading in outcomes)
        if others := tuple(r for r, outcome in outcomes.items() if outcome != outcomes[taken]):
            self.forks[question, op] = Fork(taken, others, answer is not None)
        return taken

    def choose(self, question: Question, op: Op, *readings: Reading) -> Reading:
        """For readings that are known to differ."""
        return self.ask(question, op, {reading: reading for reading in readings})
