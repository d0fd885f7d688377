"""Predicting the output's size, axis by axis, from sizes, counts and constants."""

from itertools import product

import numpy as np

from kernel.bank.entries import Entry, entry, shortest, values_of
from kernel.dsl.piece import Ints
from kernel.dsl.scope import Scope
from kernel.dsl.terms import Term, call, number
from kernel.fit.problem import Problem, numbers
from kernel.prior import costs


def lengths(amounts: list[Entry], found: Ints, wanted: Ints) -> list[Term]:
    """Short expressions for one axis: a constant, an amount scaled and offset, or a product or sum of two."""
    terms = [number(int(wanted[0]))] if (wanted == wanted[0]).all() else []
    for op, factor in [("times", k) for k in range(1, 6)] + [("over", k) for k in range(2, 6)]:
        offsets = wanted - (found * factor if op == "times" else found // factor)
        for index in np.flatnonzero((offsets == offsets[:, :1]).all(axis=1) & (abs(offsets[:, 0]) <= 4))[:4].tolist():
            term, offset = amounts[index].term, int(offsets[index, 0])
            term = call(op, term, number(factor)) if factor > 1 else term
            terms.append(call("plus" if offset > 0 else "minus", term, number(abs(offset))) if offset else term)
    for op, combine in (("times", np.multiply), ("plus", np.add), ("minus", np.subtract)):
        for one, other in np.argwhere((combine(found[:, None], found[None]) == wanted).all(axis=2))[:4].tolist():
            terms.append(call(op, amounts[one].term, amounts[other].term))
    for one, other in np.argwhere((found[:, None] + found[None] - 1 == wanted).all(axis=2))[:2].tolist():
        terms.append(call("minus", call("plus", amounts[one].term, amounts[other].term), number(1)))  # They overlap.
    return sorted(terms, key=costs.bits)[:4]


def sizes(problem: Problem, amounts: list[Entry], sized: list[Entry], scope: Scope | None = None) -> list[Entry]:
    """Sizes that are right on every training pair and differ on the tests, shortest first."""
    scope = scope or problem.scope
    found = numbers(problem.words, values_of(amounts), scope.size)[:, : problem.pairs]
    heights, widths = (lengths(amounts, found, problem.output_shapes[:, axis]) for axis in range(2))
    terms = [call("by", *pair) for pair in product(heights, widths)] + [call("size", one.term) for one in sized[:12]]
    candidates = shortest(entry(scope, term) for term in terms)
    blanks = [scope.apply("plain", one.value, scope.arena.number(0)) for one in candidates]
    return [candidates[index] for index in problem.sized_right(np.array(blanks, np.int64)).tolist()]
