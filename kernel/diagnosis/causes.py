"""A search, watched with one program in mind: where it lost that program."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice, product
from textwrap import shorten

import numpy as np

from kernel.diagnosis.needs import NeededGoal, Needs
from kernel.diagnosis.watch import WatchedArena
from kernel.dsl.arena import Arena
from kernel.dsl.printer import text
from kernel.dsl.program import Program, bounded_memory, parse
from kernel.dsl.scope import Scope
from kernel.dsl.simplify import simplified_text
from kernel.dsl.store import DIGEST
from kernel.dsl.terms import Term
from kernel.fit.problem import Examples, Problem
from kernel.goals.goal import Goal
from kernel.grid import Grid
from kernel.prior.productions import productions
from kernel.report.judgement import Judgement, judgement
from kernel.report.wording import duration, ending
from kernel.solver.sample import sample
from kernel.solver.search import TaskSearch, collector_off
from kernel.solver.settings import Settings
from kernel.task import Task

STEPS_SHOWN, LONGEST_LINE = 8, 240


class Cause(StrEnum):
    """The first that applies."""

    UNDEFINED = "undefined on a test input"
    FIRST = "found first"
    OUTRANKED = "outranked"
    GOAL = "goal never posed"
    PART = "part never held"
    LOOP = "list never looped over"
    STEP = "step never ran"
    ASSEMBLY = "never put together"


type Finding = tuple[Cause, str]


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    fits: bool
    """Whether the program is right on every training pair."""
    lines: tuple[str, ...]
    """All that was found out, in words."""


@collector_off()
def diagnose(program: Program, task: Task, settings: Settings) -> Diagnosis:
    judged = judgement(program, task)
    fits, grids = not any(judged.wrong), [grid for grid in judged.results[len(task.train) :] if grid is not None]
    fit = _fit(judged)
    if len(grids) < len(task.tests):
        notes = [note for note, result in zip(judged.notes, judged.results, strict=True) if result is None]
        return Diagnosis(Cause.UNDEFINED, fits, (fit, *notes))
    with bounded_memory():
        needs = Needs(program.term, Scope.of(Arena(), Examples.of(sample(task)).inputs))
    watched = _WatchedSearch(task, settings, needs)
    findings = [*watched.places(grids)] or [*watched.losses()]
    cause = min((cause for cause, _ in findings), key=list(Cause).index)
    return Diagnosis(cause, fits, (fit, watched.summary(), *(line for _, line in findings)))


def _fit(judged: Judgement) -> str:
    missed, pairs = sum(map(bool, judged.wrong)), len(judged.wrong)
    cells = f", with {sum(map(len, judged.wrong))} cells wrong," * bool(missed)
    return f"The program fits {pairs - missed} of {pairs} training pairs{cells} and scores {judged.bits} bits."


class _WatchedSearch:
    def __init__(self, task: Task, settings: Settings, needs: Needs) -> None:
        self._needs, self._arena = needs, WatchedArena(needs.digests)
        self._search, self._ran = TaskSearch(task, settings, arena=self._arena), list[tuple[Goal, str]]()
        self._solution = self._search.run(lambda done: self._ran.append((done.job.goal, done.step.name)))
        self._arena.look()
        self._held = frozenset(self._arena.held)

    def summary(self) -> str:
        spent = f"{duration(self._solution.seconds)}, {len(self._ran)} steps on {len(self._search.agenda.goals)} goals"
        return f"After {spent}, {ending(self._solution.stopped, None)}."

    def places(self, grids: list[Grid]) -> Iterator[Finding]:
        """How the program's guesses were ranked, if the search came by all of them."""
        held = self._search.ranking.answers
        answers = [each.get((len(grid), grid.tobytes())) for each, grid in zip(held, grids, strict=True)]
        behind = []
        for number, (answer, guesses) in enumerate(zip(answers, self._solution.guesses, strict=True), 1):
            if answer is None:
                return
            place = next((at for at, one in enumerate(guesses, 1) if np.array_equal(one.grid, answer.grid)), None)
            if place != 1:
                where = f"is guess {place}" if place else "is not among the guesses"
                behind += [
                    f"On test {number} its grid {where}, from {answer.best.score} bits: {_line(answer.best.term)}",
                    f"Outranked by {guesses[0].bits} bits: {_line(parse(guesses[0].program).term)}",
                ]
        yield from ((Cause.OUTRANKED, line) for line in behind)
        if not behind:
            programs = dict.fromkeys(_line(parse(guesses[0].program).term) for guesses in self._solution.guesses)
            yield from ((Cause.FIRST, f"The first guess is the same grid, by: {each}") for each in programs)

    def losses(self) -> Iterator[Finding]:
        """Why it did not come by them."""
        posed = self._posed()
        lost = [goal for goal in self._needs.goals if goal not in posed]
        missing = self._needs.root.missing(self._held, posed)
        for goal in lost:
            yield Cause.GOAL, f"Never posed: a goal with the {goal.kind} {text(goal.term)}."
        for need in missing:
            if need.part:
                bits = productions().part_bits(need.part)
                yield Cause.PART, f"Never held: {text(need.term)}, which would cost {bits:.0f} bits to enumerate."
            elif need.is_loop:
                yield Cause.LOOP, f"Held, but never looped over: {text(need.term)}."
        if not (missing or lost):
            yield Cause.ASSEMBLY, "Every part was held at some time, but no step offered the whole."
        for deepest in [*islice(self._search.agenda.goals, 1), *posed.values()][-1:]:
            yield from self._steps_left(deepest)
        for guess in self._solution.guesses[0][:1]:
            yield Cause.ASSEMBLY, f"The first guess has {guess.bits} bits: {_line(parse(guess.program).term)}"

    def _posed(self) -> dict[NeededGoal, Goal]:
        names = {goal: self._digests(goal) for goal in self._search.agenda.goals if self._needs.goals}
        found = dict[NeededGoal, Goal]()
        for needed, goal in product(self._needs.goals, names):
            if names[goal][needed.name] in needed.digests:
                found.setdefault(needed, goal)
        return found

    def _steps_left(self, goal: Goal) -> Iterator[Finding]:
        """In the order in which they would have run."""
        waiting = dict.fromkeys(each.step.name for each in self._search.agenda.waiting if each.job.goal is goal)
        ran = {name for each, name in self._ran if each is goal}
        where = f"the goal {' > '.join(goal.route)}" if goal.route else "the task itself"
        if steps := [name for name in waiting if name not in ran]:
            yield Cause.STEP, f"Never ran on {where}: {_listed(steps)}."
        if steps := [name for name in waiting if name in ran]:
            yield Cause.ASSEMBLY, f"Unfinished on {where}: {_listed(steps)}."

    def _digests(self, goal: Goal) -> dict[str, int]:
        with self._arena.temporary():
            problem = Problem.of(self._arena, goal.examples, goal.definitions, lambda _: None)
            return {name: int(problem.words[value + DIGEST]) for name, (value, _) in problem.scope.names.items()}


def _listed(steps: list[str]) -> str:
    return ", ".join(steps[:STEPS_SHOWN]) + f" and {len(steps) - STEPS_SHOWN} more" * (len(steps) > STEPS_SHOWN)


def _line(term: Term) -> str:
    """A program on one line, cut if it is long."""
    return shorten(re.sub(r"(?<=[({\[])\n *|\n *(?=[)}\]])", "", simplified_text(term)), LONGEST_LINE)
