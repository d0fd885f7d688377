"""The images, masks and fields that cell rules may use."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.cookbook import cookbook
from kernel.bank.entries import Candidates, Entry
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


def pooled(bank: Bank, pools: Iterable[str]) -> Iterator[Feature]:
    for name in pools:
        yield from read_as(bank[name], _READINGS.get(cookbook()[name].kind, Reading.IMAGE))


def distinct(features: Iterable[Feature]) -> list[Feature]:
    """For each value, the shortest expression and the fullest reading, in the order of first appearance."""
    found: dict[int, Feature] = {}
    for new in features:
        key = 2 * new.entry.value + (new.reading is Reading.FIELD)
        if (old := found.setdefault(key, new)) is not new:
            found[key] = Feature(new.entry if new.entry.bits < old.entry.bits else old.entry, max(new[1], old[1]))
    return list(found.values())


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
