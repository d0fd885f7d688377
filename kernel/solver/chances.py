"""From what is known of some answers to the chance that each is right, by fitted weights."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from kernel.dsl.arena import Arena
from kernel.grid import Grid
from kernel.prior.fitted import fitted
from kernel.solver import likeness, merits
from kernel.solver.evidence import accident_chance
from kernel.solver.likeness import Floats
from kernel.task import Task

NO_RULE = 0.5
"""What is taken off where a program may fit by chance. The study tasks all have a rule, but a user's need not."""
LEADER_NAMES = (*merits.PROGRAM_NAMES, "unlikeness", "share", *merits.TASK_NAMES, "any")
"""What tells whether the right answer is among those held."""


def _row(weights: Mapping[str, float], names: Sequence[str]) -> Floats:
    return np.array([weights.get(name, 0.0) for name in names])


def shares(answers: Floats, weights: Mapping[str, float]) -> Floats:
    """Each answer's chance if one of them is right. `answers` has a row of merits for each."""
    logs = answers @ _row(weights, merits.NAMES)
    odds = np.exp(logs - logs.max())
    return odds / odds.sum()


def leader(answers: Floats, task: Floats, weights: Mapping[str, float]) -> Floats:
    """For each of `LEADER_NAMES`, of the likeliest answer."""
    chances, split = shares(answers, weights), len(merits.PROGRAM_NAMES)
    first = answers[chances.argmax()]
    return np.array([*first[:split], first[split:] @ _row(weights, likeness.NAMES), chances.max(), *task, 1])


def chances(answers: Floats, task: Floats) -> Floats:
    weights = fitted("ranker")
    first = leader(answers, task, weights["order"])
    held, known = first @ _row(weights["held"], LEADER_NAMES), dict(zip(LEADER_NAMES, first, strict=True))
    accident = accident_chance(merits.LENGTH_UNIT * known["length"], math.expm1(known["evidence"]))
    return shares(answers, weights["order"]) * (1 - NO_RULE * accident) / (1 + np.exp(-np.clip(held, -30, 30)))


def likeness_odds(arena: Arena, task: Task, source: Grid, grids: Sequence[Grid]) -> Floats:
    """For grids from anywhere, the log odds that their likeness to the training pairs gives, less a constant."""
    return likeness.unlikeness(arena, task.train, source, grids) @ _row(fitted("ranker")["likeness"], likeness.NAMES)
