"""The ranker's weights: of likeness, of the order of answers, and of the chance that the right one is held at all."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from kernel.learning.records import Contest, Shortlist
from kernel.learning.softmax import fit_softmax
from kernel.solver import likeness
from kernel.solver.chances import LEADER_NAMES, ORDER_NAMES, leader, shares
from kernel.solver.likeness import Floats

LIKENESS_PENALTY, ORDER_PENALTY, SYMBOL_PENALTY, HELD_PENALTY, RULE_PENALTY = 15.0, 10.0, 20.0, 3.0, 0.3
"""On the squares of the weights. Chosen with tasks held out."""
MISSED_COUNT, FAULTY_COUNT = 0.5, 0.1
"""For likeness, what a list counts to which the true output had to be added, and one of wrong copies of it."""
FOLDS = 4
LEAST_WEIGHT = 0.05
"""A symbol or a kind of unlikeness with less is left out, to keep the file small."""
EITHER_WAY = ("bits", "higher", "lower")
"""The other kinds of unlikeness never speak for a grid."""
RULE_NAMES = ("accident", "unlisted", "little evidence", "any")
"""Few, so that what is learned from tasks without a rule costs the others no confidence."""

type Weights = dict[str, float]


def _named(names: Sequence[str], weights: Floats) -> Weights:
    return dict(zip(names, (weights.round(3) + 0.0).tolist(), strict=True))


def _telling(names: Sequence[str], weights: Floats) -> Weights:
    return {name: round(weight, 2) for name, weight in _named(names, weights).items() if abs(weight) >= LEAST_WEIGHT}


def _with_truth(shortlist: Shortlist) -> Contest:
    return Contest(np.vstack([shortlist.truth, shortlist.merits.unlikeness[~shortlist.right]]), 0, shortlist.id)


def _likeness(shortlists: Sequence[Shortlist], faulty: Sequence[Contest]) -> tuple[Weights, list[Floats]]:
    """The weights, and each shortlist's likeness by a fit without its task. The order would overrate any other."""
    ruled = [each for each in shortlists if each.id]
    contests = [*map(_with_truth, ruled), *faulty]
    counts = np.array([*(1 if each.right.any() else MISSED_COUNT for each in ruled), *[FAULTY_COUNT] * len(faulty)])
    folds = {id: at % FOLDS for at, id in enumerate(dict.fromkeys(each.id for each in contests))}
    taught = np.array([folds[each.id] for each in contests])[:, None] != np.arange(FOLDS)
    never_good = np.array([not name.startswith(EITHER_WAY) for name in likeness.NAMES])
    fits = fit_softmax(contests, counts[:, None] * taught, np.full(len(never_good), LIKENESS_PENALTY), never_good)
    fits[np.abs(fits.mean(axis=1)) < LEAST_WEIGHT] = 0
    held_out = [each.merits.unlikeness @ fits[:, folds.get(each.id, 0)] for each in shortlists]
    return _telling(likeness.NAMES, fits.mean(axis=1)), held_out


def _order(shortlists: Sequence[Shortlist], rows: Sequence[Floats]) -> dict[str, Weights]:
    symbols = sorted({symbol for each in shortlists for answer in each.merits.symbols for symbol in answer})
    contests = []
    for each, own in zip(shortlists, rows, strict=True):
        if each.id and each.right.any():
            used = [[answer.get(symbol, 0.0) for symbol in symbols] for answer in each.merits.symbols]
            contests.append(Contest(np.hstack([own, used]), int(each.right.argmax()), each.id))
    penalties = np.repeat([ORDER_PENALTY, SYMBOL_PENALTY], [len(ORDER_NAMES), len(symbols)])
    order, by_symbol = np.split(fit_softmax(contests, np.ones((len(contests), 1)), penalties)[:, 0], [len(ORDER_NAMES)])
    return {"order": _named(ORDER_NAMES, order), "symbols": _telling(symbols, by_symbol)}


def _logistic(names: Sequence[str], leaders: Floats, truths: np.ndarray, penalty: float) -> Weights:
    """The last of the `names` is the constant."""
    rows = leaders[:, [LEADER_NAMES.index(name) for name in names[:-1]]]
    # Two cases that say nothing else keep the fit finite where all the others are on one side.
    rows, truths = np.vstack([rows, [rows.mean(axis=0)] * 2]), np.append(truths, [False, True])
    model = LogisticRegression(alpha=penalty, max_iter=1000).fit(rows, truths)
    return _named(names, np.append(model.coef_[0], model.intercept_))


def fit_ranker(shortlists: Sequence[Shortlist], faulty: Iterable[Contest]) -> dict[str, Weights]:
    """`faulty` has further contests, by likeness alone."""
    by_likeness, alike = _likeness(shortlists, list(faulty))
    rows = [np.column_stack([each.merits.programs, own]) for each, own in zip(shortlists, alike, strict=True)]
    weights = _order(shortlists, rows)
    leaders = np.array(
        [
            leader(own, shares(own, each.merits.symbols, weights), each.merits.task)
            for each, own in zip(shortlists, rows, strict=True)
        ]
    )
    ruled, held = np.array([(bool(each.id), each.right.any()) for each in shortlists]).T
    return weights | {
        "held": _logistic(LEADER_NAMES, leaders[ruled], held[ruled], HELD_PENALTY),
        "rule": _logistic(RULE_NAMES, leaders, ruled, RULE_PENALTY),
        "likeness": by_likeness,
    }
