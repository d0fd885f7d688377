"""The images, masks and fields that cell rules may use."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.cookbook import cookbook
from kernel.bank.duplicates import distinct_places
from kernel.bank.entries import Candidates, Entries, Entry
from kernel.dsl.piece import Ints
from kernel.dsl.types import FIELD, MASK
from kernel.fit.bitsets import Reading
from kernel.fit.cell_layout import CellLayout

RULE_OVERHEAD = 20
"""About what a rule costs besides the feature that it is built on."""
_READINGS = {MASK: Reading.MASK, FIELD: Reading.FIELD}


class Feature(NamedTuple):
    entry: Entry
    reading: Reading


def read_as(entries: Iterable[Entry], reading: Reading) -> list[Feature]:
    return [Feature(one, reading) for one in entries]


class Features(Sequence[Feature]):
    """Many features, with none of their terms built yet."""

    def __init__(self, entries: Entries, readings: Ints) -> None:
        self.entries, self.readings = entries, readings

    @classmethod
    def of(cls, features: Iterable[Feature]) -> "Features":
        if isinstance(features, Features):
            return features
        listed = list(features)
        return cls(Entries.of([one.entry for one in listed]), np.array([one.reading for one in listed], np.int64))

    def __add__(self, others: Iterable[Feature]) -> "Features":
        more = Features.of(others)
        return Features(Entries.joined([self.entries, more.entries]), np.concatenate([self.readings, more.readings]))

    def __len__(self) -> int:
        return len(self.readings)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        return Feature(self.entries[index], Reading(self.readings[index]))

    def distinct(self) -> "Features":
        """For each value, the shortest expression and the fullest reading, in the order of first appearance."""
        keys = 2 * self.entries.values + (self.readings == Reading.FIELD.value)
        chosen, fullest = distinct_places(keys, self.entries.bits), distinct_places(keys, -self.readings)
        return Features(self.entries.at(chosen), self.readings[fullest])


def pooled(bank: Bank, names: Iterable[str]) -> Features:
    pools = {name: bank.pool(name) for name in names}
    readings = np.array([_READINGS.get(cookbook()[name].kind, Reading.IMAGE) for name in pools], np.int64)
    return Features(Entries.joined(pools.values()), readings.repeat([len(pool) for pool in pools.values()]))


class Useful(NamedTuple):
    features: list[Feature]
    indexes: Ints
    """Of the candidates, best first."""
    merit: float
    """The share of the wanted cells that the best of them explains."""


def useful(layout: CellLayout, candidates: Candidates, wanted: Ints, limit: int) -> Useful:
    """The `limit` images that explain most of the `wanted` cells for their length, and as many that do so as masks."""
    shares = layout.explain(candidates.values, wanted)
    merits, features, chosen = shares / (candidates.bits[:, None] + RULE_OVERHEAD), list[Feature](), []
    for column, merit in enumerate(merits.T):
        best = np.argsort(-merit, kind="stable")[: max(limit // (merits.shape[1] - 1), 1) if column else limit]
        chosen.append(best[merit[best] > 0])
        features += read_as(candidates.entries(chosen[-1]), Reading.MASK if column else Reading.IMAGE)
    indexes = np.unique(np.concatenate(chosen))
    return Useful(features, indexes[np.argsort(-merits[indexes].max(axis=1), kind="stable")], shares.max(initial=0))
