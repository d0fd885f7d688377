"""Searches of study tasks, with all that fitting needs to know of them."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.arena import Arena
from kernel.dsl.terms import Term, walk
from kernel.grid import Grid
from kernel.solver.agenda import Done
from kernel.solver.answers import Answer
from kernel.solver.likeness import Floats, unlikeness
from kernel.solver.merits import Merits
from kernel.solver.ranking import Ranking
from kernel.solver.sample import sample
from kernel.solver.search import TaskSearch, collector_off, compile_all
from kernel.solver.settings import Settings
from kernel.task import Task

LUCKY_BITS = 80


class Lesson(NamedTuple):
    task: Task
    answers: Sequence[Grid]


class StepRecord(NamedTuple):
    name: str
    route: tuple[str, ...]
    features: tuple[str, ...]
    values: NDArray[np.float32]
    seconds: float
    cause: int


class Offer(NamedTuple):
    term: Term
    discount: int
    step: int


class Right(NamedTuple):
    """A program that is right on a test input."""

    term: Term
    score: int
    loss: float


class Shortlist(NamedTuple):
    """The answers that were ranked for one test input."""

    merits: Merits
    right: NDArray[np.bool_]
    truth: Floats
    """The unlikeness of the true output, whether or not it is among them."""
    id: str = ""
    """The task's. One without a rule has none."""


class Contest(NamedTuple):
    """Rows of features, and which of them is to win."""

    rows: Floats
    right: int
    id: str
    """Of its task."""


class Record(NamedTuple):
    lesson: Lesson
    steps: list[StepRecord]
    offers: list[Offer]
    learned: dict[Term, int]
    """The features that the right programs use, each with the step that found it."""
    right: list[list[Right]]
    """For each test input, best first."""
    places: list[int | None]
    """For each test input, the place of the right guess, from 0."""
    seconds: float
    shortlists: Sequence[Shortlist] = ()

    @property
    def true_programs(self) -> list[Term]:
        """The shortest that are right on the pairs and on every test, unless they are long enough to be lucky."""
        everywhere = set.intersection(*({one.term for one in programs} for programs in self.right))
        exact = [one for one in self.right[0] if one.term in everywhere and not one.loss]
        return [one.term for one in exact[:3] if one.score <= min(exact[0].score + 4, LUCKY_BITS)]


def record(lesson: Lesson, settings: Settings, exploration: float = 0.0) -> Record:
    """The answers are only looked at when the search has ended.

    With `exploration`, each kind of step comes at random so much earlier or later, so that all get their turns.
    """
    compile_all()
    with collector_off():
        return _Recorder(lesson, settings, exploration).run()


class _Recorder:
    def __init__(self, lesson: Lesson, settings: Settings, exploration: float) -> None:
        self._lesson, self._search = lesson, TaskSearch(lesson.task, settings)
        self._steps, self._offers, self._learned = list[StepRecord](), list[Offer](), dict[Term, int]()
        dice = np.random.default_rng(abs(int(self._search.search.random[0])))
        self._search.agenda.nudges = defaultdict(lambda: dice.normal(0, exploration))
        self._seconds, self._news = 0.0, dict[int, int]()

    def _note_offers(self) -> None:
        new = islice(self._search.ranking.offered.items(), len(self._offers), None)
        self._offers += [Offer(term, discount, len(self._steps)) for term, discount in new]

    def _watch(self, done: Done) -> None:
        self._note_offers()
        goal, before = done.job.goal, self._seconds
        if news := goal.news - self._news.get(id(goal), len(goal.lent)):
            self._learned |= {one.term: len(self._steps) for one in goal.learned[-news:]}
        self._news[id(goal)], self._seconds = goal.news, self._search.budget.seconds
        names, values = tuple(map(sys.intern, done.features)), np.array([*done.features.values()], np.float32)
        self._steps.append(
            StepRecord(done.step.name, goal.route, names, values, self._seconds - before, done.job.cause)
        )

    def run(self) -> Record:
        solution = self._search.run(self._watch)
        self._note_offers()
        right, places = [], []
        for answers, guesses, truth in zip(
            self._search.ranking.answers, solution.guesses, self._lesson.answers, strict=True
        ):
            found: Answer | None = answers.get((len(truth), truth.tobytes()))
            right.append([Right(one.term, one.score, one.loss) for one in found.supporters] if found else [])
            places.append(next((at for at, guess in enumerate(guesses) if np.array_equal(guess.grid, truth)), None))
        used = {part for programs in right for one in programs for part in walk(one.term)}
        learned = {term: step for term, step in self._learned.items() if term in used}
        ranked = list(shortlists(self._lesson, self._search.ranking, self._search.search.arena))
        return Record(self._lesson, self._steps, self._offers, learned, right, places, solution.seconds, ranked)


def shortlists(lesson: Lesson, ranking: Ranking, arena: Arena) -> Iterator[Shortlist]:
    """With the answers that are far behind too: they show what a wrong grid looks like."""
    task, pairs = lesson.task, sample(lesson.task).train
    for test, truth in enumerate(lesson.answers):
        if answers := ranking.shortlist(test, math.inf):
            merits, right = (
                ranking.merits(test, answers),
                np.array([np.array_equal(one.grid, truth) for one in answers]),
            )
            [own] = merits.unlikeness[right] if right.any() else unlikeness(arena, pairs, task.tests[test], [truth])
            yield Shortlist(merits._replace(unlikeness=merits.unlikeness.astype(np.float32)), right, own, task.id)
