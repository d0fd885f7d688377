"""Expressions with their values."""

import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from kernel.bank.duplicates import shortest_of_each
from kernel.dsl.arena import Value
from kernel.dsl.piece import Ints
from kernel.dsl.scope import Scope
from kernel.dsl.terms import Term
from kernel.prior import costs

type Charge = Callable[[int], None]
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


class Entries(Sequence[Entry]):
    """Entries as rows of numbers. Few of them are ever chosen, so a term is built when it is first asked for."""

    __slots__ = ("_build", "_listed", "_terms", "rows")

    def __init__(self, rows: Ints, build: Callable[[int], Term]) -> None:
        """A row starts with a value and its bits. `build` makes the term of the row at an index."""
        self.rows, self._build = rows, build
        self._terms: dict[int, Term] = {}
        self._listed: list[Entry] | None = None

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Entries":
        if isinstance(entries, Entries):
            return entries
        rows = np.array([one[:2] for one in entries], np.int64).reshape(-1, 2)
        return cls(rows, [one.term for one in entries].__getitem__)

    @classmethod
    def joined(cls, parts: Iterable[Sequence[Entry]]) -> "Entries":
        lots = [lot for lot in map(cls.of, parts) if len(lot.rows)]
        if len(lots) < 2:
            return lots[0] if lots else NO_ENTRIES
        starts = [0, *accumulate([len(lot.rows) for lot in lots])]

        def build(index: int) -> Term:
            at = bisect_right(starts, index) - 1
            return lots[at].term(index - starts[at])

        return cls(np.concatenate([lot.rows[:, :2] for lot in lots]), build)

    @property
    def values(self) -> Ints:
        return self.rows[:, 0].copy()

    @property
    def bits(self) -> Ints:
        return self.rows[:, 1].copy()

    def term(self, index: int) -> Term:
        if index not in self._terms:
            self._terms[index] = self._build(index)
        return self._terms[index]

    def listed(self) -> list[Entry]:
        """With all their terms."""
        if self._listed is None:
            self._listed = [Entry(row[0], row[1], self.term(at)) for at, row in enumerate(self.rows.tolist())]
        return self._listed

    def at(self, indexes: Ints) -> "Entries":
        return Entries(self.rows.take(indexes, 0), lambda index: self.term(int(indexes[index])))

    def shortest(self, limit: int = sys.maxsize) -> "Entries":
        """One entry for each value, shortest first."""
        return self.at(shortest_of_each(self.values, self.bits, limit)) if len(self.rows) > 1 else self

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        value, bits, *_ = self.rows[index].tolist()
        return Entry(value, bits, self.term(int(index) % len(self.rows)))

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.listed())


NO_ENTRIES = Entries.of([])


def values_of(entries: Sequence[Entry]) -> Ints:
    if isinstance(entries, Entries):
        return entries.values
    return np.fromiter((one.value for one in entries), np.int64, len(entries))


def bits_of(entries: Sequence[Entry]) -> Ints:
    if isinstance(entries, Entries):
        return entries.bits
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
