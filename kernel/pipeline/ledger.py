"""Where each unit of a run stands."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kernel.files.plugins import Plugins
from kernel.pipeline.attempt import Attempt, Key, Outcome, Unit
from kernel.pipeline.digest import solver_digest


@dataclass
class Standing:
    unit: Unit
    ids: list[str] = field(default_factory=list)
    """The same task under several ids is searched once."""
    best: Outcome | None = None
    rounds: int = 0
    longest: float = 0.0
    """The largest budget so far, in CPU seconds."""
    spent: float = 0.0
    error: str | None = None

    def record(self, attempt: Attempt) -> None:
        outcome = attempt.outcome
        self.spent += outcome.seconds
        self.error = outcome.error
        if outcome.error is None:
            self.rounds = attempt.round + 1
            self.longest = max(self.longest, attempt.budget or 0.0)
            if self.best is None or outcome.rank <= self.best.rank:  # Of two equals, the longer search.
                self.best = outcome

    @property
    def is_open(self) -> bool:
        """Whether another search could add anything."""
        if self.error is not None or self.best is None:
            return self.error is None
        cap = self.unit.settings.seconds
        return not self.best.is_final and (cap is None or self.longest < cap)


class Ledger:
    def __init__(self, units: Iterable[Unit], plugins: Plugins = ()) -> None:
        self.solver = solver_digest(plugins)
        self.standings: dict[Key, Standing] = {}
        for unit in units:
            self.standings.setdefault(unit.key, Standing(unit)).ids.append(unit.task.id)

    def standing_of(self, attempt: Attempt) -> Standing | None:
        """The standing that a stored attempt counts for, if it is of the same task, settings and solver."""
        return self.standings.get(attempt.key) if attempt.solver == self.solver else None

    def by_id(self) -> list[tuple[str, Standing]]:
        return [(id, standing) for standing in self.standings.values() for id in standing.ids]
