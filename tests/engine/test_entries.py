"""Entries as rows of numbers give what plain lists of them would."""

from itertools import product

import numpy as np
import pytest
from grids import grid

from kernel.bank.entries import Entries, Entry, entry, shortest
from kernel.bank.products import BATCH, applied
from kernel.dsl.arena import Arena
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.scope import Scope
from kernel.dsl.terms import INPUT, call, colour, number
from kernel.prior.costs import symbol_bits


def drawn(seed, length):
    dice = np.random.default_rng(seed)
    return [Entry(int(dice.integers(1, 30)), int(dice.integers(9)), number(at)) for at in range(length)]


@pytest.mark.parametrize("length", [0, 1, 2, 200])
def test_the_shortest_of_joined_lots_are_those_of_one_list(length):
    lots = [drawn(0, length), [], drawn(1, length)]
    assert list(Entries.joined(lots).shortest(20)) == shortest(one for lot in lots for one in lot)[:20]


def test_a_term_is_built_once_and_only_when_asked_for():
    built = []
    entries = Entries(np.array([(7, 3), (8, 1), (7, 2)]), lambda at: built.append(at) or number(at)).shortest()
    assert (entries.values.tolist(), built) == ([8, 7], [])
    assert (entries[1], entries[-1], built) == (Entry(7, 2, number(2)), Entry(7, 2, number(2)), [2])


def test_a_product_keeps_the_shortest_entry_for_each_defined_value():
    scope, charges = Scope.of(Arena(8 << 20), [grid("12. .33"), grid("4.. 1.2")]), []
    images = [entry(scope, term) for term in (call("trim", INPUT, number(1)), INPUT, call("crop", INPUT))]
    colours = [entry(scope, colour(index)) for index in range(10)]
    every = [
        Entry(scope.value(term), symbol_bits("replace") + sum(one.bits for one in chosen), term)
        for chosen in product(images, colours, colours)
        for term in [call("replace", *(one.term for one in chosen))]
    ]
    arguments = [Entries.of(pool) for pool in (images, colours, colours)]
    found = applied(scope.arena, PRIMITIVES["replace"], arguments, charges.append)
    assert set(found) == {one for one in shortest(every) if one.value != scope.arena.undefined}
    assert sum(charges) == len(every) and max(charges) == BATCH
