"""From what is known of some answers to the chance that each is right, by fitted weights."""

from collections.abc import Mapping, Sequence

import numpy as np

from kernel.dsl.arena import Arena
from kernel.grid import Grid
from kernel.prior.fitted import fitted
from kernel.solver import likeness
from kernel.solver.likeness import Floats
from kernel.solver.merits import PROGRAM_NAMES, TASK_NAMES, Merits
from kernel.task import Task

ORDER_NAMES = (*PROGRAM_NAMES, "likeness")
LEADER_NAMES = (*ORDER_NAMES, "share", *TASK_NAMES, "any")
"""What tells whether the task has a rule, and whether the right answer is among those held."""

type Weights = Mapping[str, float]


def weighed(rows: Floats, names: Sequence[str], weights: Weights) -> Floats:
    return rows @ np.array([weights.get(name, 0.0) for name in names])


def shares(rows: Floats, symbols: Sequence[Weights], weights: Mapping[str, Weights]) -> Floats:
    """Each answer's chance if one of them is right. `rows` has the `ORDER_NAMES`."""
    logs, by_symbol = weighed(rows, ORDER_NAMES, weights["order"]), weights["symbols"]
    logs += [sum(share * by_symbol.get(symbol, 0.0) for symbol, share in each.items()) for each in symbols]
    odds = np.exp(logs - logs.max())
    return odds / odds.sum()


def leader(rows: Floats, found: Floats, task: Floats) -> Floats:
    """For each of `LEADER_NAMES`, of the answer with the highest of the shares `found`."""
    return np.array([*rows[found.argmax()], found.max(), *task, 1])


def chances(merits: Merits, weights: Mapping[str, Weights] | None = None) -> Floats:
    weights = weights or fitted("ranker")
    rows = np.column_stack([merits.programs, weighed(merits.unlikeness, likeness.NAMES, weights["likeness"])])
    found = shares(rows, merits.symbols, weights)
    logs = [weighed(leader(rows, found, merits.task), LEADER_NAMES, weights[model]) for model in ("rule", "held")]
    return found / (1 + np.exp(-np.clip(logs, -30, 30))).prod()


def likeness_odds(arena: Arena, task: Task, source: Grid, grids: Sequence[Grid]) -> Floats:
    """For grids from anywhere, the log odds that their likeness to the training pairs gives, less a constant."""
    return weighed(likeness.unlikeness(arena, task.train, source, grids), likeness.NAMES, fitted("ranker")["likeness"])
