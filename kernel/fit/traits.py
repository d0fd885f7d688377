"""The conditions that tell objects apart."""

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.entries import Candidates, Entries, Entry, bits_of, values_of
from kernel.dsl.piece import CLEAR, Ints
from kernel.dsl.scope import Scope
from kernel.dsl.terms import IT, Term, call, colour, literal, number
from kernel.fit import bitsets
from kernel.fit.bitsets import Reading, Test
from kernel.fit.learner import Rule
from kernel.fit.problem import numbers

MAX_CONDITIONS = 3000
SHAPE, SHAPE_BITS = call("measure", IT, literal("shape")), 9


class Traits:
    """They hold no value of the arena, so one segmentation's traits serve every step on it."""

    def __init__(self, bank: Bank, further: Candidates | None, slots: Ints, valid: Ints, pairs: int) -> None:
        """`slots` has each object's place in a bitset, of which the first `pairs` words are training objects."""
        scope, further = bank.scope, further or Candidates.of([])
        written = Entries.joined(
            [bank.pool("TRAIT"), bank.pool("COLOUR_TRAIT"), [Entry(scope.value(SHAPE), SHAPE_BITS, SHAPE)]]
        )
        self._further, self._written = further, written
        self._numeric = len(further.values) + len(bank.pool("TRAIT"))
        found = numbers(scope.arena.words, np.concatenate([further.values, values_of(written)]), scope.size)
        _, self._first_of_shape, found[-1] = np.unique(found[-1], return_index=True, return_inverse=True)
        rows = np.full((len(found), 64 * len(valid)), CLEAR, np.uint8)
        rows[:, slots] = np.where(found < 0, CLEAR, found.clip(max=CLEAR - 1))
        readings = np.where(np.arange(len(found)) < self._numeric, Reading.FIELD, Reading.KIND)
        bits = np.concatenate([further.bits, bits_of(written)]) - 3 * (readings == Reading.KIND)
        self.conditions = bitsets.conditions(rows, readings, bits, valid, pairs, MAX_CONDITIONS)
        self.rules: dict[bytes, list[Rule]] = {}
        """Those found so far, by the objects that they take and refuse, without the bits of any action."""

    def term(self, condition: int, scope: Scope) -> Term:
        """The truth that `condition` stands for, in the `scope` of the objects."""
        feature, level = int(self.conditions.features[condition]), int(self.conditions.levels[condition])
        written, test = feature - len(self._further.values), self.conditions.tests[condition]
        term = self._written.term(written) if written >= 0 else self._further.term(feature)
        if test != Test.EQUAL:
            return call("exceeds", term, number(level if test == Test.ABOVE else -1))
        if written == len(self._written) - 1:
            cells = scope.arena.pieces(scope.value(IT), int(self._first_of_shape[level]))[0].cells
            model = Term("grid", (), tuple(map(tuple, cells.tolist())))
            return call("equals", term, call("measure", model, literal("shape")))
        return call("equals", term, number(level) if feature < self._numeric else colour(level))
