"""The ranker's weights: logistic regressions on pairs of answers, and on whether the right one is held at all."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from kernel.learning.records import Shortlist
from kernel.solver import likeness, merits
from kernel.solver.chances import LEADER_NAMES, leader
from kernel.solver.likeness import Floats

ORDER_FREEDOM, HELD_FREEDOM = 0.015, 0.3
"""The inverse strengths of the penalties on the weights."""

Weights = dict[str, float]


def _weights(
    names: Sequence[str], rows: Floats, truths: np.ndarray, freedom: float, counts: Floats | None = None
) -> Weights:
    model = LogisticRegression(C=freedom, fit_intercept=False, max_iter=1000).fit(rows, truths, counts)
    return dict(zip(names, model.coef_[0].round(3).tolist(), strict=True))


def _order(names: Sequence[str], contests: Iterable[tuple[Floats, np.ndarray]]) -> Weights:
    """Weights under which the right answer outscores each wrong one. The first wrong ones count most."""
    gaps = [rows[right] - rows[~right] for rows, right in contests if right.any()]
    rows, counts = np.vstack(gaps), np.concatenate([1 / np.sqrt(1 + np.arange(len(each))) for each in gaps])
    return _weights(
        names, np.vstack([rows, -rows]), np.arange(2 * len(rows)) < len(rows), ORDER_FREEDOM, np.tile(counts / 2, 2)
    )


def fit_ranker(shortlists: Sequence[Shortlist], grids: Iterable[tuple[Floats, np.ndarray]]) -> dict[str, Weights]:
    """`grids` has further contests, by likeness alone."""
    order = _order(merits.NAMES, ((each.merits, each.right) for each in shortlists))
    leaders = np.array([leader(each.merits, each.task, order) for each in shortlists])
    held = _weights(LEADER_NAMES, leaders, np.array([each.right.any() for each in shortlists]), HELD_FREEDOM)
    own = [(each.merits[:, len(merits.PROGRAM_NAMES) :], each.right) for each in shortlists]
    return {"order": order, "held": held, "likeness": _order(likeness.NAMES, [*own, *grids])}
