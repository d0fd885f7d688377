"""Where each unit of a run stands."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from kernel.files.plugins import Plugins
from kernel.pipeline.attempt import SURE, Attempt, Key, Known, Outcome, Unit
from kernel.pipeline.digest import solver_digest
from kernel.solver.solution import DECIMALS, Guess, Improvement, thinned


@dataclass
class UnitState:
    unit: Unit
    ids: list[str] = field(default_factory=list)
    """The same task under several ids is searched once."""
    best: Outcome | None = None
    rounds: int = 0
    longest: float = 0.0
    """The largest budget so far, in CPU seconds. A first search that stopped at an answer counts what it used."""
    spent: float = 0.0
    error: str | None = None
    known: Known = ()
    """Empty under a count of evaluations, which must repeat exactly however many rounds came before."""
    uncalled: list[tuple[str, ...]] = field(default_factory=list)
    """Of each search that did not fail."""
    improvements: tuple[Improvement, ...] = ()
    finds: dict[str, tuple[str | None, float | None]] = field(default_factory=dict)
    """By the text of each guess's program, its first finder and when that was."""

    def continued(self, outcome: Outcome) -> Outcome:
        """The next round's outcome, with its times counted on from the earlier rounds, whose finds stay theirs."""

        def later(seconds: float) -> float:
            return round(self.spent + seconds, DECIMALS)

        def credited(guess: Guess) -> Guess:
            if guess.found_at is None:
                return guess
            finder, seconds = self.finds.get(guess.program, (guess.finder, later(guess.found_at)))
            return replace(guess, finder=finder, found_at=seconds)

        curve = list(self.improvements)
        for each in outcome.improvements:
            if not curve or each.bits < curve[-1].bits:
                # The journal rounds a search's time, so a resumed run's clock can be a little behind the curve's.
                curve.append(each._replace(seconds=max(later(each.seconds), curve[-1].seconds if curve else 0)))
        guesses = tuple(tuple(map(credited, each)) for each in outcome.guesses)
        return replace(outcome, guesses=guesses, improvements=thinned(curve))

    def record(self, attempt: Attempt) -> None:
        outcome = attempt.outcome
        self.spent += outcome.seconds
        self.error = outcome.error
        if outcome.error is None:
            self.rounds = attempt.round + 1
            self.uncalled.append(outcome.uncalled)
            self.improvements = outcome.improvements
            found = [guess for guesses in outcome.guesses for guess in guesses if not guess.fallback]
            self.finds = {guess.program: (guess.finder, guess.found_at) for guess in found} | self.finds
            stopped_early = attempt.round == 0 and outcome.stopped == "solved"
            self.longest = max(self.longest, outcome.seconds if stopped_early else attempt.budget or 0.0)
            if self.best is None or outcome.replaces(self.best):
                self.best = outcome
            if self.unit.settings.evaluations is None:
                self.known = tuple(dict.fromkeys([*(guess.program for guess in found), *self.known]))

    @property
    def is_open(self) -> bool:
        """Whether it has yet to get the search that its settings ask for."""
        if self.error is not None or self.best is None:
            return self.error is None
        cap = self.unit.settings.seconds
        return not self.best.is_final and (cap is None or self.longest < cap)

    @property
    def is_doubtful(self) -> bool:
        """Whether its search stopped at an answer that spare time should question."""
        if self.error is not None or self.best is None or self.unit.settings.evaluations is not None:
            return False
        return self.best.stopped == "solved" and not self.best.is_confident

    @property
    def doubt(self) -> float:
        """Its claim on spare time: the chance that a first guess is wrong, or that of a sure one if it is less."""
        return 1.0 - min(self.best.confidence if self.best else 0.0, SURE)


class RunState:
    def __init__(self, units: Iterable[Unit], plugins: Plugins = ()) -> None:
        self.solver = solver_digest(plugins)
        self.units: dict[Key, UnitState] = {}
        for unit in units:
            self.units.setdefault(unit.key, UnitState(unit)).ids.append(unit.task.id)

    def unit_of(self, attempt: Attempt) -> UnitState | None:
        """The unit that a stored attempt counts for, if it is of the same task, settings and solver."""
        return self.units.get(attempt.key) if attempt.solver == self.solver else None

    def uncalled(self) -> set[str]:
        """The plugins' primitives that no search has called."""
        searches = [set(names) for state in self.units.values() for names in state.uncalled]
        return set.intersection(*searches) if searches else set()

    def by_id(self) -> list[tuple[str, UnitState]]:
        return [(id, state) for state in self.units.values() for id in state.ids]
