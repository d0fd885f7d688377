"""What holds between two measures in every training pair, such as that one is twice the other, and a guess breaks."""

import numpy as np

from kernel.dsl.piece import Ints, zeros
from kernel.jit import compiled, helper

RELATIONS = ("equal", "offset", "multiple", "at most", "at least")
"""The last two count only if some pair has the measures equal."""
EQUAL, OFFSET, MULTIPLE, AT_MOST, AT_LEAST = range(5)


@helper
def _holds(relation: int, one: int, other: int, first_one: int, first_other: int) -> bool:
    """The constant of an offset or a multiple is read from the first pair."""
    if relation == OFFSET:
        return first_one != first_other and one - other == first_one - first_other
    if relation == MULTIPLE:
        return first_one != first_other and first_one * first_other != 0 and one * first_other == other * first_one
    return one == other if relation == EQUAL else one <= other if relation == AT_MOST else one >= other


@compiled("i8[:, :, ::1](i8[:, ::1], i8[:, ::1], i8)")
def _broken(measures: Ints, others: Ints, trained: int) -> Ints:
    """For each guess, relation and measure: 1 if it breaks that relation to any of the `others`.

    Both have a row for each measure, and a column for each of the `trained` pairs and then each guess. A measure that
    is the same in all the pairs has no relations, since those would hold by chance.
    """
    guesses = measures.shape[1] - trained
    found = zeros(guesses * len(RELATIONS) * len(measures)).reshape(guesses, len(RELATIONS), len(measures))
    for one in range(len(measures)):
        varies = False
        for pair in range(trained):
            varies |= measures[one, pair] != measures[one, 0]
        for other in range(len(others) if varies else 0):
            first, first_other, meetings = measures[one, 0], others[other, 0], 0
            for pair in range(trained):
                meetings += measures[one, pair] == others[other, pair]
            for relation in range(len(RELATIONS) if 0 < meetings < trained else AT_MOST):
                for pair in range(measures.shape[1]):
                    if not _holds(relation, measures[one, pair], others[other, pair], first, first_other):
                        if pair < trained:
                            break
                        found[pair - trained, relation, one] = 1
    return found


def broken_counts(groups: list[Ints], others: Ints, trained: int) -> Ints:
    """For each guess, relation and group, the measures that break it. Here a row is a pair, and a column a measure."""
    found = _broken(np.hstack(groups).T.copy(), others.T.copy(), trained)
    return np.add.reduceat(found, np.cumsum([0, *(group.shape[1] for group in groups[:-1])]), axis=2)
