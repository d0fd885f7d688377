"""The agenda's weights: a Poisson regression of the answers that steps found on the time that they take."""

from collections.abc import Iterable, Iterator, Mapping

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
PENALTY, TIME_PENALTY = 8.0, 10.0
"""Of the squares of the weights, against the fit to all the steps."""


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


def fit_agenda(records: Iterable[Record], earlier: Mapping[str, float]) -> dict[str, float]:
    """The `earlier` weights, with which the searches ran, are corrected as far as the evidence goes.

    A step that they hardly let run thus stays late, and does not pass for an average one.
    """
    steps, gains, seconds = zip(*_observations(records), strict=True)
    names = DictVectorizer()
    matrix = names.fit_transform(dict(zip(step.features, step.values.tolist(), strict=True)) for step in steps)
    usual_seconds = np.exp(Ridge(alpha=TIME_PENALTY).fit(matrix, np.log(seconds)).predict(matrix))
    expected = usual_seconds * np.exp(matrix @ [earlier.get(name, 0.0) for name in names.feature_names_])
    model = PoissonRegressor(alpha=PENALTY / expected.sum(), max_iter=400, tol=1e-6).fit(
        matrix, gains / expected, expected
    )
    changes = dict(zip(names.feature_names_, model.coef_.tolist(), strict=True))
    changes["any"] += model.intercept_
    weights = {name: round(earlier.get(name, 0.0) + changes.get(name, 0.0), 2) for name in sorted({*earlier, *changes})}
    for name in weights:
        if name.endswith(" with turn"):
            weights[name] = round(min(weights[name], -LEAST_DECAY - weights.get("with turn", 0)), 2)
    return {name: weight for name, weight in weights.items() if abs(weight) >= 0.03}
