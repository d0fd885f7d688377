"""The conditions that tell objects apart."""

import numpy as np

from kernel.bank.bank import Bank, Entry
from kernel.dsl.piece import CLEAR, Ints
from kernel.dsl.scope import Scope
from kernel.dsl.terms import IT, Term, call, colour, literal, number
from kernel.fit import bitsets
from kernel.fit.bitsets import Reading, Test
from kernel.fit.problem import numbers, values_of

MAX_CONDITIONS = 3000
SHAPE = call("measure", IT, literal("shape"))


class Traits:
    """They hold no value of the arena, so one segmentation's traits serve every pass over it."""

    def __init__(self, bank: Bank, slots: Ints, valid: Ints, pairs: int) -> None:
        """`slots` has each object's place in a bitset, of which the first `pairs` words are training objects."""
        scope = bank.scope
        features = [*bank["NUMBER"], *bank["TINT"], Entry(scope.value(SHAPE), 9, SHAPE)]
        self._terms, self._numeric = [one.term for one in features], len(bank["NUMBER"])
        found = numbers(scope.arena.words, values_of(features), scope.size)
        _, self._first_of_shape, found[-1] = np.unique(found[-1], return_index=True, return_inverse=True)
        rows = np.full((len(found), 64 * len(valid)), CLEAR, np.uint8)
        rows[:, slots] = np.where(found < 0, CLEAR, found.clip(max=CLEAR - 1))
        readings = np.where(np.arange(len(found)) < self._numeric, Reading.FIELD, Reading.KIND)
        bits = np.array([one.bits for one in features]) - 3 * (readings == Reading.KIND)
        self.conditions = bitsets.conditions(rows, readings, bits, valid, pairs, MAX_CONDITIONS)

    def term(self, condition: int, scope: Scope) -> Term:
        """The truth that `condition` stands for, in the `scope` of the objects."""
        feature, level = int(self.conditions.features[condition]), int(self.conditions.levels[condition])
        term, test = self._terms[feature], self.conditions.tests[condition]
        if test != Test.EQUAL:
            return call("exceeds", term, number(level if test == Test.ABOVE else -1))
        if term == SHAPE:
            cells = scope.arena.pieces(scope.value(IT), int(self._first_of_shape[level]))[0].cells
            model = Term("grid", (), tuple(map(tuple, cells.tolist())))
            return call("equals", term, call("measure", model, literal("shape")))
        return call("equals", term, number(level) if feature < self._numeric else colour(level))
