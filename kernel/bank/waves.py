"""Which expressions come next: those that could be part of a whole one that costs no more than a rising bound."""

from functools import cache
from typing import NamedTuple

import numpy as np

from kernel.bank.nodes import ARGUMENTS, COLUMNS, COST, NO_SOURCE, SOURCE, SYMBOL, VALUE
from kernel.dsl.lift import MAX_ARITY
from kernel.dsl.piece import Ints, zeros
from kernel.dsl.registry import PRIMITIVES
from kernel.jit import compiled, helper
from kernel.prior.productions import Productions, place_name

BIT = 8
"""Costs here are whole numbers, of so many to the bit."""
MAX_BOUND = 60 * BIT
_FAR = 900 * BIT


class Grammar(NamedTuple):
    """The prior as arrays, by symbol."""

    places: Ints
    """By parent, argument and child: the child's cost there."""
    arities: Ints
    """0 for a symbol that waves do not apply."""
    least: Ints
    """By parent and argument: the cost of its cheapest filling."""
    as_root: Ints
    around: Ints
    """The least that the rest of a whole expression costs."""
    addresses: Ints


def scaled(bits: np.ndarray) -> Ints:
    """Never free, or a wave might not end."""
    return np.ceil(np.minimum(bits * BIT, _FAR)).astype(np.int64).clip(1)


@cache
def _tables(prior: Productions, in_loop: bool) -> tuple[Ints, Ints, Ints, Ints]:
    count = len(prior.symbols)
    places, arities = np.full((count, MAX_ARITY, count), _FAR), np.zeros(count, np.int64)
    addresses = np.zeros((count, 4), np.int64)
    for at, (symbol, (parameters, _)) in enumerate(prior.signatures.items()):
        arities[at] = len(parameters)
        for slot in range(len(parameters)):
            inner = in_loop or (symbol == "for_each" and slot == 1)
            places[at, slot] = scaled(prior.costs(place_name(symbol, slot, inner)))
        if symbol in PRIMITIVES and (locate := PRIMITIVES[symbol].addresses):
            addresses[at] = locate()
    used = np.arange(MAX_ARITY) < arities[:, None]
    return places, arities, np.where(used, places.min(axis=2), 0), addresses


@cache
def grammar(prior: Productions, root: str, in_loop: bool) -> Grammar:
    """For whole expressions that fill the place `root`."""
    places, arities, least, addresses = _tables(prior, in_loop)
    as_root, loop = scaled(prior.costs(root)), prior.index["for_each"]
    others = least.sum(axis=1, keepdims=True) - least
    steps = places + others[:, :, None]
    steps[loop, 1] = _FAR  # A loop's body has an enumeration of its own.
    around, before, steps = as_root, None, steps.min(axis=1)
    while not np.array_equal(around, before):  # type: ignore[arg-type]
        before, around = around, np.minimum(around, (around[:, None] + steps).min(axis=0))
    return Grammar(places, np.where(np.arange(len(arities)) == loop, 0, arities), least, as_root, around, addresses)


@helper
def _fillings(rows: Ints, costs: Ints, bound: int) -> Ints:
    """The nodes that fill a place for at most `bound`, cheapest first, each as its cost and its index in one number."""
    starts = zeros(bound + 2)
    for node in range(len(rows)):
        cost = costs[rows[node, SYMBOL]] + rows[node, COST]
        if cost <= bound:
            starts[cost + 1] += 1
    for cost in range(bound + 1):
        starts[cost + 1] += starts[cost]
    found = zeros(starts[-1])
    for node in range(len(rows) if len(found) else 0):
        cost = costs[rows[node, SYMBOL]] + rows[node, COST]
        if cost <= bound:
            found[starts[cost]] = cost << 32 | node + 1
            starts[cost] += 1
    return found


@compiled("i8(i8[:, ::1], i8, i8, i8, i8[:, :, ::1], i8[::1], i8[:, ::1], i8[::1], i8[:, ::1])")
def _wave(
    rows: Ints,
    old_count: int,
    old_bound: int,
    bound: int,
    places: Ints,
    arities: Ints,
    least: Ints,
    around: Ints,
    out: Ints,
) -> int:
    count, absent = 0, zeros(1)
    for symbol in range(len(arities)):
        room = bound - around[symbol]
        spare = room - least[symbol, 0] - least[symbol, 1] - least[symbol, 2] - least[symbol, 3]
        if spare < 0 or not arities[symbol]:
            continue
        first = _fillings(rows, places[symbol, 0], spare + least[symbol, 0])
        second = _fillings(rows, places[symbol, 1], spare + least[symbol, 1]) if arities[symbol] > 1 else absent
        third = _fillings(rows, places[symbol, 2], spare + least[symbol, 2]) if arities[symbol] > 2 else absent
        fourth = _fillings(rows, places[symbol, 3], spare + least[symbol, 3]) if arities[symbol] > 3 else absent
        for a in first:
            for b in second:
                if (a + b >> 32) + least[symbol, 2] + least[symbol, 3] > room:
                    break
                for c in third:
                    if (a + b + c >> 32) + least[symbol, 3] > room:
                        break
                    for d in fourth:
                        cost = a + b + c + d >> 32
                        if cost > room:
                            break
                        nodes = (a & 0xFFFFFFFF) - 1, (b & 0xFFFFFFFF) - 1, (c & 0xFFFFFFFF) - 1, (d & 0xFFFFFFFF) - 1
                        if cost + around[symbol] <= old_bound and max(nodes) < old_count:
                            continue
                        if count == len(out):
                            return count
                        out[count, SYMBOL], out[count, COST] = symbol, cost
                        out[count, SOURCE], out[count, VALUE] = NO_SOURCE, 0
                        for slot in range(MAX_ARITY):
                            out[count, ARGUMENTS + slot] = nodes[slot]
                        count += 1
    return count


def wave(rules: Grammar, rows: Ints, old_count: int, old_bound: int, bound: int, most: int) -> Ints:
    """Up to `most` rows for new nodes within `bound`, cheapest first.

    Left out are those that the last wave made: within `old_bound`, from the first `old_count` nodes.
    """
    out = np.empty((most, COLUMNS), np.int64)  # Memory is claimed only as it fills.
    out = out[: _wave(rows, old_count, old_bound, bound, rules.places, rules.arities, rules.least, rules.around, out)]
    return out[np.argsort(out[:, COST] + rules.around[out[:, SYMBOL]], kind="stable")]
