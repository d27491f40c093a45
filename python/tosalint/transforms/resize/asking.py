"""Tries the readings of a model, and asks where more than one works.

The number of runs through the model has a bound that does not depend on the model.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple, cast

from tosalint.analysis.findings import Finding, Remark
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import listed
from tosalint.graph.constants import constant_of
from tosalint.graph.ops import Op
from tosalint.rewrite.rewriter import Patch, Rewriter
from tosalint.transforms.resize.model import sizes_of
from tosalint.transforms.resize.readings import Answer, Choices, Picks, Question, Reader, Reading
from tosalint.transforms.resize.refusal import RefusalError, UnknownError

_MOST_GROUPS = 24
"""Of the ops that share a question. With more, resize asks rather than try each group."""
_MOST_REMARKS = 3
_MOST_TRIALS, _MOST_MODELS = 256, 48
"""The readings to follow for an example, and the different models among them to compute."""

Judge = Callable[[Patch], Finding | None]
"""How a model differs from the example."""


class _Trial(NamedTuple):
    reader: Reader
    outcome: Rewriter | RefusalError

    @property
    def may_work(self) -> bool:
        """In the framework, even if the graph does not tell what that computes."""
        return isinstance(self.outcome, Rewriter | UnknownError)

    def alternatives(self) -> dict[tuple[Question, Reading], list[Op]]:
        found = defaultdict(list)
        for (question, op), fork in self.reader.forks.items():
            for reading in () if fork.is_answered else fork.others:
                found[question, reading].append(op)
        return found


class OpenQuestion(NamedTuple):
    question: Question
    ops: list[Op]
    options: dict[Reading, list[Answer]]
    """Each reading that may work, the usual one first, with the answers that select it."""
    by_example: bool = False

    def finding(self) -> Finding:
        first, *others = self.ops
        flags = {reading: _flag(answers) for reading, answers in self.options.items()}
        details = [f"{flag}: {reading.meaning}" for reading, flag in flags.items()]
        details[0] += "" if self.by_example else " (usual)"
        remarks = [Remark(op, "the same question arises here") for op in others[:_MOST_REMARKS]]
        if more := len(others) - len(remarks):
            remarks[-1] = Remark(remarks[-1].op, f"{remarks[-1].text}, and at {more} more")
        other = (
            "give an example that tells them apart" if self.by_example else "take --assume=usual"
        )
        help = f"say which with {listed(list(flags.values()), 'or')}, or {other}"
        message = f"{self.question.text}; the readings differ at the new size"
        return Finding(first, Code.CANNOT_RESIZE, message, details, remarks, help)


def _flag(answers: list[Answer]) -> str:
    reading, line = answers[0]
    if line is None:
        return reading.flag or f"--assume={reading.word}"
    return "--assume=" + ",".join(f"{reading.word}@{line}" for _, line in answers)


class QuestionsError(Exception):
    """One option of each question, added to the user's choices, gives a candidate model."""

    def __init__(self, questions: list[OpenQuestion]) -> None:
        self.questions = questions


class MismatchError(Exception):
    def __init__(self, misses: list[Finding]) -> None:
        """One for each model that was tried. A model that could not run tells the most."""
        miss = min(misses, key=lambda found: found.code == Code.VALUE_MISMATCH)
        tried = f"none of the {len(misses)} readings tried" if misses[1:] else "no reading"
        help = f"{tried} gives the example's results; check the example, --rtol and --atol"
        self.finding = miss._replace(help=help) if miss.code == Code.VALUE_MISMATCH else miss


def _spelled_out(patch: Patch) -> list[object]:
    """Equal for readings that come to the same model."""
    return [
        (op.name, [value.type for value in op.results], data.stored if data else op.attributes)
        for op in patch.root.walk()
        for data in [constant_of(op.results[0]) if op.is_new and op.results else None]
    ]


class Inquiry(NamedTuple):
    run: Callable[[Reader], Rewriter]
    """One run through the model. Raises RefusalError."""
    choices: Choices
    line_of: Callable[[Op], int]

    def settled(self) -> Rewriter:
        """Raises RefusalError if no reading works, and QuestionsError if several do."""
        base = self._first_working()
        assert isinstance(base.outcome, Rewriter)
        if not self.choices.takes_usual and (questions := self._open_questions(base)):
            raise QuestionsError(questions)
        for (question, op), fork in base.reader.forks.items():
            if fork.is_answered:
                base.outcome.note(f"{fork.taken.meaning}, as asked", op)
            elif self.choices.takes_usual and (question, None) not in base.reader.picks:
                base.outcome.note(f"assumed that {fork.taken.meaning}, the usual reading", op)
            else:
                base.outcome.note(f"{fork.taken.meaning}, as no other reading works", op)
        return base.outcome

    def shown_by(self, judge: Judge) -> Rewriter:
        """The one model that fits an example. Raises RefusalError or QuestionsError."""
        trials = list(islice(self._combinations(), _MOST_TRIALS + 1))
        working = sum(isinstance(trial.outcome, Rewriter) for trial in trials)
        if len(trials) > _MOST_TRIALS or working > _MOST_MODELS:
            self.settled()  # it asks, and each answer leaves fewer combinations
            trials = [self._first_working()]
        models: list[object] = []
        fitting, misses = list[_Trial](), list[Finding]()
        for group in (trials, islice(self._exceptions(trials), _MOST_TRIALS)):
            for trial in () if fitting else group:
                if isinstance(trial.outcome, RefusalError) or len(models) == _MOST_MODELS:
                    continue
                if (model := _spelled_out(patch := trial.outcome.finish())) not in models:
                    models.append(model)
                    if miss := judge(patch):
                        misses.append(miss)
                    else:
                        fitting.append(trial)
        if not fitting:
            raise MismatchError(misses) if misses else cast(RefusalError, trials[0].outcome)
        if len(fitting) > 1 and not self.choices.takes_usual:
            raise QuestionsError(self._undecided(fitting))
        best = self._trial(fitting[0].reader.picks)
        assert isinstance(best.outcome, Rewriter)
        why = "as the example shows" if len(fitting) == 1 else "the likeliest that fits the example"
        for (_, op), fork in best.reader.forks.items():
            best.outcome.note(
                f"{fork.taken.meaning}, {'as asked' if fork.is_answered else why}", op
            )
        return best.outcome

    def _combinations(self) -> Iterator[_Trial]:
        """With one answer to each question, the usual ones first."""
        pending: list[Picks] = [{}]
        for picks in pending:  # the list grows
            yield (trial := self._trial(picks))
            for question, reading in trial.alternatives():
                more = {(question, None): reading, **picks}
                if more not in pending:
                    pending.append(more)

    def _exceptions(self, trials: list[_Trial]) -> Iterator[_Trial]:
        """With another answer for one op."""
        for trial in trials:
            for (question, reading), ops in trial.alternatives().items():
                for op in ops:
                    yield self._trial({**trial.reader.picks, (question, op): reading})

    def _undecided(self, fitting: list[_Trial]) -> list[OpenQuestion]:
        found: dict[Question, OpenQuestion] = {}
        for (question, op), fork in fitting[0].reader.forks.items():
            for other in (trial.reader for trial in fitting[1:]):
                if (its := other.forks.get((question, op))) and its.taken != fork.taken:
                    entry = found.setdefault(question, OpenQuestion(question, [], {}, True))
                    entry.ops[:] = dict.fromkeys([*entry.ops, op])
                    line = self.line_of(op) if (question, op) in other.picks else None
                    entry.options.setdefault(fork.taken, [(fork.taken, None)])
                    entry.options.setdefault(its.taken, [(its.taken, line)])
        assert found, "models differ only where their readings do"
        return list(found.values())

    def usual_works(self) -> bool:
        return isinstance(self._trial({}).outcome, Rewriter)

    def _trial(self, picks: Picks) -> _Trial:
        reader = Reader(self.choices, self.line_of, picks)
        try:
            return _Trial(reader, self.run(reader))
        except RefusalError as refusal:
            return _Trial(reader, refusal)

    def _repairs(self, failed: _Trial, keep: Question | None) -> Iterator[tuple[Reading, _Trial]]:
        """What may work with another answer to one question."""
        for question, reading in failed.alternatives():
            if question != keep:
                trial = self._trial({**failed.reader.picks, (question, None): reading})
                if trial.may_work:
                    yield reading, trial

    def _first_working(self) -> _Trial:
        usual = self._trial({})
        if isinstance(usual.outcome, Rewriter):
            return usual
        repairs = list(self._repairs(usual, None))
        for reading, trial in repairs:
            if isinstance(trial.outcome, Rewriter):
                if len(repairs) == 1 and not (reading.is_rare or usual.may_work):
                    return trial
                usual.outcome.advise(f"if {reading.meaning}, say {_flag([(reading, None)])}")
        raise usual.outcome

    def _open_questions(self, base: _Trial) -> list[OpenQuestion]:
        found: dict[Question, OpenQuestion] = {}
        tried = {(*key, fork.taken) for key, fork in base.reader.forks.items()}
        trials, opened = [base], set[tuple[Question, Reading]]()
        for start in trials:  # the list grows, as a reading can raise further questions
            for (question, reading), ops in start.alternatives().items():
                ops = [op for op in ops if (question, op, reading) not in tried]
                tried.update((question, op, reading) for op in ops)
                if not ops or (question, reading) in opened:
                    continue
                if trial := self._everywhere(start, question, reading):
                    trials.append(trial)
                    tried.update((*key, fork.taken) for key, fork in trial.reader.forks.items())
                elif not (ops := self._somewhere(start, question, reading, ops)):
                    continue
                opened.add((question, reading))
                lines = [None] if trial else list(dict.fromkeys(map(self.line_of, ops)))
                taken = start.reader.forks[question, ops[0]].taken
                entry = found.setdefault(question, OpenQuestion(question, [], {}))
                entry.options.setdefault(taken, [(taken, None)])
                entry.options[reading] = [(reading, line) for line in lines]
                entry.ops[:] = dict.fromkeys([*entry.ops, *ops])
        return sorted(found.values(), key=lambda entry: entry.ops[0].as_read.number)

    def _everywhere(self, start: _Trial, question: Question, reading: Reading) -> _Trial | None:
        trial = self._trial({**start.reader.picks, (question, None): reading})
        if trial.may_work:
            return trial
        return next((t for other, t in self._repairs(trial, question) if not other.is_rare), None)

    def _somewhere(
        self, start: _Trial, question: Question, reading: Reading, ops: list[Op]
    ) -> list[Op]:
        """The ops that can take a reading alone, or with those that get the same sizes."""
        if sum(key[0] == question for key in start.reader.forks) == 1:
            return []
        alike = defaultdict(list)
        for op in ops:
            alike[sizes_of(op.operands[0])].append(op)
        groups = dict.fromkeys([*map(tuple, alike.values()), *((op,) for op in ops)])
        if len(groups) > _MOST_GROUPS:
            return ops
        working: set[Op] = set()
        for group in groups:
            picks = dict(start.reader.picks)
            picks.update(((question, op), reading) for op in group)
            if not working.issuperset(group) and self._trial(picks).may_work:
                working.update(group)
        return [op for op in ops if op in working]
