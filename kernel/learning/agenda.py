"""The agenda's weights: the log of a step's chance to find an answer, less the log of its time."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import PoissonRegressor, Ridge

from kernel.dsl.terms import walk
from kernel.learning.records import Record, StepRecord
from kernel.prior.costs import bits

NEAR_BEST, LONGEST = 8, 130
"""A step counts as finding an answer if its program comes within so many bits of the best for it, and is no longer."""
LEAST_FEATURE = 14
"""A step has no credit for learning a shorter feature, which is in the pools or inside other features anyway."""
POSING_SECONDS = 0.02
"""A step that only poses goals is charged this much of the work that they bring."""
LEAST_DECAY = 0.4
"""A step that repeats without end loses at least this with each doubling of its turns, or it would starve the rest."""
PENALTY, TIME_PENALTY = 4.0, 10.0
"""Of the squares of the weights, against the fit to all the steps."""
DOUBT = 20
"""Each kind of step is taken to have failed so many times more, so that one that has rarely run is not overrated."""


def _finders(record: Record) -> tuple[dict[int, float], int]:
    """The steps that had a share in an answer, with their credit; and the last step at which one was still open."""
    step_of, credit = {offer.term: offer.step for offer in record.offers}, dict[int, float]()
    last = -1
    for programs in record.right:
        good = [one for one in programs if one.score <= min(programs[0].score + NEAR_BEST, LONGEST)]
        if not good:
            last = len(record.steps) - 1
            continue
        first = min(good, key=lambda one: step_of[one.term]).term
        finders = (
            record.learned[part] for part in walk(first) if part in record.learned and bits(part) >= LEAST_FEATURE
        )
        steps = {step_of[first], *(step for step in finders if step < step_of[first])}
        for step in steps:
            while 0 <= step < len(record.steps):
                credit[step], step = 1.0, record.steps[step].cause
        last = max(last, *steps)
    return credit, last


def _observations(records: Iterable[Record]) -> Iterator[tuple[StepRecord, float, float]]:
    for record in records:
        credit, last = _finders(record)
        causes = {step.cause for step in record.steps}
        for at, step in enumerate(record.steps[: last + 1]):
            yield step, credit.get(at, 0.0), step.seconds + POSING_SECONDS * (at in causes) + 1e-3


def fit_agenda(records: Iterable[Record]) -> dict[str, float]:
    steps, gains, seconds = zip(*_observations(records), strict=True)
    names = DictVectorizer()
    matrix = names.fit_transform(dict(zip(step.features, step.values.tolist(), strict=True)) for step in steps)
    kinds = [(step.route[-1:], step.name) for step in steps]
    seen = Counter(kinds)
    tries = np.array([1 + DOUBT / seen[kind] for kind in kinds])
    chance = PoissonRegressor(alpha=PENALTY / tries.sum(), max_iter=400, tol=1e-6).fit(matrix, gains / tries, tries)
    cost = Ridge(alpha=TIME_PENALTY).fit(matrix, np.log(seconds))
    weights = dict(zip(names.feature_names_, (chance.coef_ - cost.coef_).round(2).tolist(), strict=True))
    weights["any"] = round(weights["any"] + chance.intercept_ - cost.intercept_, 2)
    for name in weights:
        if name.endswith(" with turn"):
            weights[name] = round(min(weights[name], -LEAST_DECAY - weights["with turn"]), 2)
    return {name: weight for name, weight in weights.items() if abs(weight) >= 0.03}
