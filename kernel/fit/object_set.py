"""Objects as items: the scope in which each is an example, and the rules that choose among them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kernel.bank.bank import Bank
from kernel.bank.entries import Candidates, Charge, Entry, values_of
from kernel.dsl.piece import Ints
from kernel.dsl.terms import IT, Term, call, for_each
from kernel.dsl.types import LAYERS
from kernel.fit.bitsets import Conditions, meeting, pack, unpack
from kernel.fit.learner import LONE_PAIR_BITS, RULE_BITS, Actions, Effort, Rule, best_rules
from kernel.fit.problem import Problem, numbers
from kernel.fit.rivals import rival_rules
from kernel.fit.traits import Traits

MAX_OBJECTS = 64
"""A segmentation with more in one grid, or four times as many in all, is passed over."""
EFFORT = Effort(deep=1, shallow=1, beam=2, rules=2)


def member_counts(problem: Problem, layers: Entry) -> Ints:
    return problem.scope.arena.spans(layers.value, problem.scope.size)[:, 1]


def manageable(problem: Problem, layers: Entry) -> bool:
    counts = member_counts(problem, layers)
    return bool(counts[: problem.pairs].any() and counts.max() <= MAX_OBJECTS and counts.sum() <= 4 * MAX_OBJECTS)


class ObjectSet:
    """The objects of one segmentation. Each example's objects fill one word."""

    def __init__(self, problem: Problem, layers: Entry, known: dict[Term, Traits]) -> None:
        """`known` keeps the traits of the segmentations of `problem`."""
        self.problem, self.layers, self._known = problem, layers, known
        self.scope = problem.scope.each(IT.data, (layers.value, LAYERS))
        assert self.scope.loop is not None
        self.owners = self.scope.loop.owners
        self.trained = int((self.owners < problem.pairs).sum())
        """How many objects belong to training pairs. They come first."""
        weight = 1 + self.scope.size // 16
        self.charge: Charge = lambda applications: problem.charge(weight * applications)
        self.bank = Bank(self.scope, {"COLOUR": problem.colours(problem.figure)}, self.charge)
        self._slots = 64 * self.owners + np.arange(len(self.owners)) - np.searchsorted(self.owners, self.owners)
        self._valid = pack(np.bincount(self._slots, minlength=64 * problem.scope.size) > 0)
        self._everyone = self._valid[: problem.pairs]

    def numbers(self, entries: Sequence[Entry]) -> Ints:
        return numbers(self.problem.words, values_of(entries), self.scope.size)

    def bitset(self, flags: NDArray[np.bool_]) -> Ints:
        """Rows of flags for the training objects, as bitsets."""
        spread = np.zeros((len(flags), 64 * self.problem.pairs), bool)
        spread[:, self._slots[: self.trained]] = flags
        return pack(spread)

    def members(self, rule: Rule) -> NDArray[np.bool_]:
        """The training objects that meet a rule's conditions."""
        chosen = meeting(self.conditions, rule.literals, self._everyone) if rule.literals else self._everyone
        return unpack(chosen)[self._slots[: self.trained]]

    @property
    def traits(self) -> Traits:
        if self.layers.term not in self._known:
            self.learn_traits()
        return self._known[self.layers.term]

    def learn_traits(self, further: Candidates | None = None) -> None:
        """Those of the recipes, and any `further` numbers."""
        self._known[self.layers.term] = Traits(self.bank, further, self._slots, self._valid, self.problem.pairs)

    @property
    def conditions(self) -> Conditions:
        return self.traits.conditions

    def rules(self, right: Ints, wrong: Ints, bits: int) -> list[Rule]:
        """Rules that cover the `right` objects and none of the `wrong`."""
        if not wrong.any():
            return [
                Rule(0, bits + RULE_BITS + LONE_PAIR_BITS * (int((right != 0).sum()) < min(2, len(right))), 0, 0, ())
            ]
        known, key = self.traits.rules, right.tobytes() + wrong.tobytes()
        if key not in known:
            actions, origins = Actions(right[None], wrong[None], np.array([bits])), self.problem.origins[: len(right)]
            rules, work = best_rules(self.conditions, actions, self._everyone, self._everyone, origins, EFFORT)
            self.problem.charge(work)
            known[key] = [rule._replace(bits=rule.bits - bits) for rule in rules if not rule.slips]
        return [rule._replace(bits=rule.bits + bits) for rule in known[key]]

    def rivals(self, rule: Rule, right: Ints, wrong: Ints) -> list[Rule]:
        """Rules that do as well as `rule`, but choose other objects on the tests."""
        if not rule.literals:
            return []
        mended = meeting(self.conditions, rule.literals, right)
        return list(rival_rules(self.conditions, rule, mended, wrong, self._valid))

    def each(self, action: Term, rule: Rule) -> Term:
        """The layers that `action` makes of the objects that meet the rule's conditions."""
        for one in rule.literals:
            action = call("unless" if one & 1 else "when", action, self.traits.term(one >> 1, self.scope))
        return for_each(IT.data, self.layers.term, action)
