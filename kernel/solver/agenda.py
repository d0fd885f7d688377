"""The agenda: one queue of steps over all goals, ordered by the answers that each is expected to gain a second."""

import gc
import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, count
from typing import NamedTuple

from kernel.dsl.store import ArenaFullError
from kernel.dsl.terms import GRID
from kernel.dsl.types import LITERALS
from kernel.fit.problem import Fit
from kernel.goals.goal import Facts, Goal, Search
from kernel.goals.methods import Step, Work, methods
from kernel.solver.priority import goal_facts, priority, step_features

MAX_DEPTH = 4
MAX_GOALS, KEPT_GOALS = 400, 300
"""When there are so many, those that promise least make way for new ones."""
MAX_FILLED = 0.55
"""When this share of the arena is in use, it is emptied; goals make their values again as they need them."""
LEAST_PROGRAM = 8
"""A goal is passed over if it leaves fewer bits than this for its program."""
SHARES, HEAD_START = {"hint": 0.4, "from hint": 0.2, "known": 0.05, "from known": 0.05}, 40_000
"""Steps that vary a hint or a program of an earlier round, or build on one, have queues of their own. Each goes first
while it has had less than its share of the evaluations, which are counted from the head start."""


class Job(NamedTuple):
    goal: Goal
    method: str
    work: Work
    cause: int
    """The number of the step that posed the goal or started the work, or -1."""


class Done(NamedTuple):
    """A step that has run."""

    job: Job
    step: Step
    features: Facts
    """From which its priority came."""


class Agenda:
    def __init__(self, search: Search) -> None:
        self._search, self._order = search, count()
        self._methods = [each for each in methods() if each.parts.isdisjoint(search.without)]
        self._queues: dict[str, list[tuple[float, int, Done]]] = {source: [] for source in (*SHARES, "")}
        self._spent = dict.fromkeys(self._queues, 0)
        self._asleep: dict[Goal, list[Job]] = defaultdict(list)
        self._bits: dict[tuple[int, ...], int] = {}
        """By a goal's key, the least bits with which it has been posed."""
        self.goals: dict[Goal, Facts] = {}
        self.nudges: dict[str, float] = defaultdict(float)
        """Added to a step's priority, by its name and by its goal's last reduction."""
        self.count = 0
        """Of the steps that have run."""
        self.running: Done | None = None

    @property
    def waiting(self) -> list[Done]:
        """The steps that have not run, the next one first."""
        return [each for *_, each in sorted(chain(*self._queues.values()))]

    def steps(self, task: Callable[[], Goal]) -> Iterator[Done]:
        """Pose the `task`, and run step after step until none is left."""
        arena = self._search.arena
        for constant in (*range(-4, 0), *(value for _, value in LITERALS.values())):
            arena.number(constant)  # Stored out here, they stay, and are quick to find.
        while any(self._queues.values()) or not self.goals:
            with arena.temporary():
                if not self.goals:
                    self._pose(task(), -1)
                while (source := self._next_source()) is not None and arena.filled < MAX_FILLED:
                    (*_, due), before = heapq.heappop(self._queues[source]), self._search.spent()
                    if due.job.goal.max_bits >= LEAST_PROGRAM:
                        self.running = due
                        self._run(due.job)
                        self._spent[source] += self._search.spent() - before
                        yield due
                    if len(self.goals) >= MAX_GOALS:
                        self._thin_out()
            for goal in self.goals:
                goal.unload()
            gc.collect(0)  # The collector is off during a search, which may have no end.

    def clear(self) -> None:
        """Drop all goals and steps. That is quicker than leaving them to the collector."""
        self.running, self.goals, self._asleep = None, {}, defaultdict(list)
        self._queues = {source: [] for source in self._queues}

    def _thin_out(self) -> None:
        """A goal promises what its waiting steps do together. The task stays."""
        promise = {goal: 0.0 if goal.route else math.inf for goal in self.goals}
        for delay, _, due in chain(*self._queues.values()):
            promise[due.job.goal] += math.exp(-delay) * (due.job.goal.max_bits >= LEAST_PROGRAM)
        for goal in sorted(promise, key=promise.__getitem__, reverse=True)[KEPT_GOALS:]:
            goal.unload()
            self._asleep.pop(goal, None)
            del self.goals[goal]
        for queue in self._queues.values():
            queue[:] = sorted(each for each in queue if each[-1].job.goal in self.goals)

    def _next_source(self) -> str | None:
        waiting, total = [source for source, queue in self._queues.items() if queue], self._search.spent() + HEAD_START
        due = (source for source in waiting if self._spent[source] < SHARES.get(source, 1) * total)
        return next(due, waiting[0] if waiting else None)

    def _run(self, job: Job) -> None:
        try:
            _ = job.goal.bank  # Made inside one of the step's temporary blocks, its values would not last.
            self._resume(job, self.count)
            for sleeper in self._asleep.pop(job.goal, ()):
                self._resume(sleeper, sleeper.cause)
        except ArenaFullError:  # Many large objects can fill the arena, and other steps may still succeed.
            pass
        self.count += 1
        self._search.charge(10)

    def _resume(self, job: Job, cause: int) -> None:
        """Run `job` up to its next step or sleep."""
        for message in job.work:
            if message is None:
                return self._asleep[job.goal].append(job)
            if isinstance(message, Step):
                features = step_features(job.goal, self.goals[job.goal], job.method, message)
                worth = priority(features) + sum(self.nudges[name] for name in (message.name, *job.goal.route[-1:]))
                source = next((each for each in SHARES if each in message.facts or each in job.goal.route), "")
                return heapq.heappush(self._queues[source], (-worth, next(self._order), Done(job, message, features)))
            if isinstance(message, Goal):
                self._pose(message, cause)
            else:
                self._resume(Job(job.goal, job.method, message, cause), cause)

    def _pose(self, goal: Goal, cause: int) -> None:
        if len(goal.route) > MAX_DEPTH or goal.max_bits < LEAST_PROGRAM:
            return
        key = goal.key
        self._search.charge(40)
        if self._bits.get(key, goal.bits + LEAST_PROGRAM) < goal.bits + LEAST_PROGRAM or not goal.is_defined:
            return
        self._bits[key] = goal.bits
        if goal.aligned and not goal.layout.wrong.any():
            goal.offer(Fit(GRID, 0, 0))
            if goal.route:
                return
        self.goals[goal] = goal_facts(goal)
        for each in self._methods:
            self._resume(Job(goal, each.name, each.start(goal), cause), cause)
