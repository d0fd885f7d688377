"""A linear model that picks the right row out of each of many lists, fitted by the loss of a softmax."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from kernel.learning.records import Contest
from kernel.solver.likeness import Floats

STEPS = 60
CURVATURE = 0.05
"""About the loss's second derivative for a list and a feature of spread 1. Scaling by it saves most of the steps."""


def fit_softmax(
    contests: Sequence[Contest], counts: Floats, penalties: Floats, never_good: NDArray[np.bool_] | None = None
) -> Floats:
    """A column of weights for each column of `counts`, which says how much each contest counts in that fit.

    A weight costs half its square times its penalty. One that is `never_good` stays at or below 0.
    """
    rows = np.vstack([each.rows - each.rows[each.right] for each in contests], dtype=np.float32)
    lengths = np.array([len(each.rows) for each in contests])
    starts, owners = lengths.cumsum() - lengths, np.arange(len(contests)).repeat(lengths)
    scales = 1 / np.sqrt(penalties + CURVATURE * counts.mean(axis=1).sum() * rows.var(axis=0))[:, None]

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scales * scaled.reshape(len(scales), -1)
        logs = rows @ weights.astype(np.float32)
        highest = np.maximum.reduceat(logs, starts)
        odds = np.exp(logs - highest[owners])
        totals, decay = np.add.reduceat(odds, starts), penalties[:, None] * weights
        slopes = rows.T @ (odds * (counts / totals)[owners]).astype(np.float32) + decay
        return (counts * (highest + np.log(totals))).sum() + (decay * weights).sum() / 2, (scales * slopes).ravel()

    fits = counts.shape[1]
    bounds = None if never_good is None else [(None, 0 if flag else None) for flag in never_good.repeat(fits)]
    start = np.zeros(len(scales) * fits)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": STEPS})
    return np.asarray(scales * found.x.reshape(-1, fits))
