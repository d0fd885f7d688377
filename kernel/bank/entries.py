"""Expressions with their values."""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from kernel.dsl.arena import Value
from kernel.dsl.piece import Ints
from kernel.dsl.scope import Scope
from kernel.dsl.terms import Term
from kernel.prior import costs

Charge = Callable[[int], None]
"""Takes a count of evaluations; raises when the budget is spent."""


class Entry(NamedTuple):
    value: Value
    bits: int
    term: Term


def entry(scope: Scope, term: Term) -> Entry:
    return Entry(scope.value(term), costs.bits(term), term)


def shortest(entries: Iterable[Entry]) -> list[Entry]:
    """One entry for each value, shortest first."""
    found: dict[Value, Entry] = {}
    for one in sorted(entries, key=itemgetter(1)):
        found.setdefault(one.value, one)
    return list(found.values())


def values_of(entries: Sequence[Entry]) -> Ints:
    return np.fromiter((one.value for one in entries), np.int64, len(entries))


def bits_of(entries: Sequence[Entry]) -> Ints:
    return np.fromiter((one.bits for one in entries), np.int64, len(entries))


class Candidates(NamedTuple):
    """Many values, of which few will be chosen, and so have their terms built."""

    values: Ints
    bits: Ints
    """About."""
    term: Callable[[int], Term]

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Candidates":
        return cls(values_of(entries), bits_of(entries), lambda index: entries[index].term)

    def entries(self, indexes: Ints) -> list[Entry]:
        terms = {index: self.term(index) for index in indexes.tolist()}
        return [Entry(int(self.values[index]), costs.bits(term), term) for index, term in terms.items()]
