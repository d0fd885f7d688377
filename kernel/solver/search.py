"""The search for one task."""

import gc
import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache

import numpy as np

from kernel.bank.cookbook import cookbook
from kernel.bank.enumeration import prepare_grammars
from kernel.breeding.grammar import grammar
from kernel.dsl.arena import Arena
from kernel.dsl.parser import ProgramError, parse_hint
from kernel.dsl.piece import Ints
from kernel.dsl.program import parse
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.scope import Scope
from kernel.dsl.store import ArenaFullError
from kernel.dsl.terms import Term
from kernel.fit.problem import Definitions, Examples, Problem, backgrounds
from kernel.goals.goal import Goal, Search
from kernel.goals.methods import methods
from kernel.jit import KERNELS
from kernel.solver import paper
from kernel.solver.agenda import Agenda, Done
from kernel.solver.budget import Budget, OutOfBudgetError
from kernel.solver.history import History
from kernel.solver.likeness import prepare_measures
from kernel.solver.ranking import Ranking
from kernel.solver.sample import sample
from kernel.solver.settings import Settings
from kernel.solver.solution import Solution
from kernel.solver.stopping import StopRule
from kernel.task import Task


@contextmanager
def collector_off() -> Iterator[None]:
    """Compiling and searching make millions of small objects that stay alive, so collecting only costs time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # A cycle left in an older generation would hold its arena through the next searches.
        gc.collect(1)
        if collecting:
            gc.enable()


@cache
@collector_off()
def compile_all() -> None:
    """Compile every kernel, or load it from the cache."""
    methods()
    for primitive in PRIMITIVES.values():
        _ = primitive.kernel
    for kernel in KERNELS:
        kernel.load()
    cookbook()
    prepare_measures()
    prepare_grammars()
    grammar()
    # Once glibc has freed so large a block, it keeps smaller ones for reuse, so a search touches few new pages.
    np.empty(30 << 20, np.uint8)
    gc.freeze()


def generator(task: Task, seed: int) -> Ints:
    """The state of a random generator that depends on the seed and the task's content alone."""
    return np.frombuffer(hashlib.sha256(f"{seed} {task.fingerprint}".encode()).digest(), np.int64, 1).copy()


def _parsed(texts: Sequence[str]) -> Iterator[Term]:
    for text in texts:
        with suppress(ProgramError):
            yield parse(text).term


class TaskSearch:
    """One search, whose parts can be looked at afterwards."""

    def __init__(self, task: Task, settings: Settings, known: Sequence[str] = (), arena: Arena | None = None) -> None:
        self.task, self.settings, self.budget = (
            sample(task),
            settings,
            Budget(settings, sum(test.size for test in task.tests)),
        )
        arena, self._examples = arena or Arena(), Examples.of(self.task)
        self._definitions = Definitions(backgrounds(self._examples.inputs)[0])
        # The paper's budget is a count of individuals alone.
        charge = self.budget.charge if settings.method == "full" else lambda _: None
        whole = Problem.of(arena, Examples.of(task), self._definitions, charge)
        self.ranking = Ranking(task, whole, settings.method != "full", settings.guesses)
        random = generator(task, settings.seed)
        given = tuple(_parsed(known)), tuple(map(parse_hint, settings.hints)), lambda: self.budget.spent
        self.search = Search(arena, self.budget.charge, self.ranking, random, settings.without, *given)
        self.agenda = Agenda(self.search)
        self._history = History(self.ranking, self.agenda, self.budget, settings.method, self.search.known)

    def run(self, watch: Callable[[Done], object] = lambda _: None) -> Solution:
        """`watch` is told of each step of the full method."""
        try:
            for term in self.search.known:
                self.ranking.recall(term)
            stopped = self._full(watch) if self.settings.method == "full" else self._paper()
        except OutOfBudgetError as error:
            stopped = str(error)
        except ArenaFullError:
            stopped = "memory"
        return self._history.added_to(Solution(self.ranking.guesses(), stopped, self.budget.seconds, self.budget.spent))

    def _full(self, watch: Callable[[Done], object]) -> str:
        stop = StopRule(self.ranking, self.budget, self.settings.confidence)
        for done in self.agenda.steps(lambda: Goal(self.search, self._examples, self._definitions)):
            watch(done)
            if reason := stop.reason():
                return reason
        return "exhausted"

    def _paper(self) -> str:
        scope = Scope.of(self.search.arena, self._examples.inputs)
        for term in paper.programs(self.task, scope, self.settings, self.budget, self.search.random):
            self.ranking.offer(term)
        return "solved"


@collector_off()
def solve_task(task: Task, settings: Settings, known: Sequence[str] = ()) -> Solution:
    """`known` holds the texts of programs from earlier searches of the task, which the new one starts from."""
    before = _plugin_calls()
    search = TaskSearch(task, settings, known)
    solution = search.run()
    search.agenda.clear()
    return replace(solution, uncalled=tuple(name for name, calls in _plugin_calls().items() if calls == before[name]))


def _plugin_calls() -> dict[str, int]:
    return {name: vars(each.kernel)["calls"] for name, each in PRIMITIVES.items() if each.custom}
