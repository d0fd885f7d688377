"""Small goals: numbers and vectors for each item."""

import numpy as np

from kernel.bank.entries import Candidates, entry
from kernel.dsl.arena import Arena
from kernel.dsl.parser import parse_term
from kernel.dsl.printer import text
from kernel.dsl.scope import Scope
from kernel.dsl.terms import VARIABLES
from kernel.fit.values import ROW_STEP, Allowed, ValueFitter

SIZES = [(3, 9), (7, 4), (12, 5), (6, 14), (8, 8)]
SIDES = ("measure(input, height)", "measure(input, width)")


def fitter_and_stock(*texts, vectors=False):
    """Four pairs, and one test that has no red cell."""
    scope = Scope.of(Arena(1 << 24), [np.full(size, 2 * (size != SIZES[-1]), np.uint8) for size in SIZES])
    fitter = ValueFitter(scope, 4, lambda _: None)
    return fitter, fitter.stock(Candidates.of([entry(scope, parse_term(one, VARIABLES)[0]) for one in texts]), vectors)


def test_a_difference_is_found_among_several_allowed_values():
    fitter, stock = fitter_and_stock(*SIDES)
    best, *_ = fitter.numbers(Allowed.of([[20 + w * h, w - h] for h, w in SIZES[:4]]), stock)
    assert best.values.tolist() == [w - h for h, w in SIZES]
    assert best.terms[0].op == "minus"


def test_an_item_may_be_wrong_or_free():
    fitter, stock = fitter_and_stock(*SIDES)
    best, *_ = fitter.lookup(Allowed.of([[9], [], [5], [1]]), stock)
    assert text(best.terms[0]) == text(parse_term(SIDES[1], VARIABLES)[0])


def test_what_is_undefined_on_a_test_is_no_answer():
    fitter, stock = fitter_and_stock("measure(crop(keep(input, red)), height)")
    assert not fitter.lookup(Allowed.of([[h] for h, _ in SIZES[:4]]), stock)


def test_a_vector_is_fitted_axis_by_axis():
    fitter, amounts = fitter_and_stock(*SIDES, "1", "2")
    wanted = [ROW_STEP * (w - 2) - h for h, w in SIZES]
    steps = fitter_and_stock("up", "left", vectors=True)[1]
    amounts |= fitter_and_stock("0")[1]
    best, *_ = fitter.vectors(Allowed.of([[one] for one in wanted[:4]]), steps, amounts)
    assert best.values.tolist() == wanted
