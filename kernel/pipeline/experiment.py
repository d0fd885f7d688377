"""Several settings, each run with several seeds, as one state."""

import csv
import io
import itertools
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from kernel.files.plugins import Plugins
from kernel.files.scoring import score
from kernel.files.submission import GUESSES
from kernel.files.tasks import TaskSet
from kernel.pipeline.attempt import Unit
from kernel.pipeline.folder import open_folder
from kernel.pipeline.limits import watching
from kernel.pipeline.rounds import run_rounds
from kernel.pipeline.searchers import Searchers
from kernel.pipeline.state import RunState, UnitState
from kernel.solver.settings import Settings

TABLE, TRIALS = "experiment.md", "experiment.csv"


class Trial(NamedTuple):
    """One seed's run over all the tasks."""

    seed: int
    acc: float
    """The percentage of tasks with every output right at the first guess."""
    acc_in_three: float
    seconds: float
    """CPU time for a task, on average."""
    failed: int


class Summary(NamedTuple):
    mean: float
    deviation: float | None
    """The sample standard deviation, which one seed does not have."""

    @classmethod
    def of(cls, values: Sequence[float]) -> "Summary":
        return cls(statistics.fmean(values), statistics.stdev(values) if len(values) > 1 else None)

    def __str__(self) -> str:
        return f"{self.mean:.2f}" + ("" if self.deviation is None else f" ± {self.deviation:.2f}")


def arms(base: Settings, methods: Iterable[str], grid: Mapping[str, Sequence[float]]) -> list[Settings]:
    """Each method at each point of a grid over `EvolutionSettings`. Random search breeds nothing, so it comes once."""
    points = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    found = (
        replace(base, method=method, evolution=replace(base.evolution, **point))  # type: ignore[arg-type]
        for method in methods
        for point in ([{}] if method == "random" else points)
    )
    return list(dict.fromkeys(found))


class Experiment:
    def __init__(self, tasks: TaskSet, arms: Sequence[Settings], seeds: Sequence[int], plugins: Plugins = ()) -> None:
        self.arms, self._answers = arms, tasks.answers
        # Seed by seed, so that an interrupted experiment has treated the arms alike.
        units = {
            (arm, seed): [Unit(tasks.tasks[id], replace(arm, seed=seed)) for id in tasks.answers]
            for seed in seeds
            for arm in arms
        }
        self.run_state = RunState(itertools.chain.from_iterable(units.values()), plugins)
        self._unit_states = {key: [self.run_state.units[unit.key] for unit in each] for key, each in units.items()}
        self._trials: dict[tuple[Settings, int], Trial] = {}

    def search(self, searchers: Searchers, out: Path) -> str:
        """Returns why it ended, as `run_rounds` does."""
        with watching(None) as limits, open_folder(out, self.run_state, self._files) as folder:
            return run_rounds(self.run_state, searchers, limits, folder)

    def trials(self) -> dict[Settings, list[Trial]]:
        """The finished trials of each arm that has any."""
        finished: dict[Settings, list[Trial]] = {arm: [] for arm in self.arms}
        for (arm, seed), states in self._unit_states.items():
            if (arm, seed) not in self._trials and not any(state.is_open for state in states):
                self._trials[arm, seed] = self._trial(seed, states)
            if trial := self._trials.get((arm, seed)):
                finished[arm].append(trial)
        return {arm: trials for arm, trials in finished.items() if trials}

    def _trial(self, seed: int, states: Sequence[UnitState]) -> Trial:
        submission = {
            (id, index): tuple(guess.grid for guess in guesses if not guess.fallback)
            for id, state in zip(self._answers, states, strict=True)
            for index, guesses in enumerate(state.best.guesses if state.best else ())
        }
        first, third = (100 * score(submission, self._answers, n).tasks_right / len(states) for n in (1, GUESSES))
        seconds = statistics.fmean(state.spent for state in states)
        return Trial(seed, first, third, seconds, sum(state.error is not None for state in states))

    def table(self) -> str:
        """In Markdown, the best arm first."""
        rows = [["method", *map(_title, _knobs(self.arms[0])), "seeds", "ACC %", "in three guesses", "CPU s a task"]]
        for arm, trials in sorted(self.trials().items(), key=lambda item: -statistics.fmean(t.acc for t in item[1])):
            _, first, third, seconds, _ = zip(*trials, strict=True)
            figures = (len(trials), Summary.of(first), Summary.of(third), f"{statistics.fmean(seconds):.3f}")
            rows.append([arm.method, *_knobs(arm).values(), *map(str, figures)])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        return "".join(f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in rows)

    def _files(self) -> dict[str, str]:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["method", *_knobs(self.arms[0]), *Trial._fields])
        for arm, trials in self.trials().items():
            writer.writerows([arm.method, *_knobs(arm).values(), *(round(x, 4) for x in trial)] for trial in trials)
        return {TABLE: self.table(), TRIALS: text.getvalue()}


def _knobs(arm: Settings) -> dict[str, str]:
    return {name: "" if arm.method == "random" else str(value) for name, value in asdict(arm.evolution).items()}


def _title(knob: str) -> str:
    return knob.replace("_", " ")


def labels(arms: Sequence[Settings]) -> list[str]:
    """Each arm's method, with the settings in which the arms differ."""
    bred = [_knobs(arm) for arm in arms if arm.method != "random"]
    varied = [name for name in _knobs(arms[0]) if len({knobs[name] for knobs in bred}) > 1]
    return [
        ", ".join([arm.method, *(f"{_title(name)} {value}" for name in varied if (value := _knobs(arm)[name]))])
        for arm in arms
    ]
