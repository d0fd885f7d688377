"""Tables: the colour of a cell, looked up from up to three of its features."""

import numpy as np

from kernel.bank.entries import Entry, entry
from kernel.dsl.piece import CLEAR, Ints, zeros
from kernel.dsl.terms import Term, call
from kernel.fit.bitsets import Reading, Rows
from kernel.fit.cell_rules import CellRules
from kernel.grid import MAX_SIDE
from kernel.jit import compiled

KEYS = 90
"""How many of the shortest features are tried as keys."""
_LOOKUPS = {1: "lookup", 2: "lookup_pair", 3: "lookup_triple"}


@compiled("i8[::1](u1[:, ::1], i8[:, ::1], u1[::1], u1[::1], i8[::1])")
def _sizes(rows: Rows, combinations: Ints, target: Rows, canvas: Rows, origins: Ints) -> Ints:
    """For each combination of keys: its entries that change a cell, with those seen in one pair counted thrice.

    -1 if a key leads to two colours, or if too few keys recur in another pair. A key that changes no cell may do so.
    """
    sizes, slots = zeros(len(combinations)), 1 << 15
    stamps, colours, changes, seen_in, used = zeros(slots), zeros(slots), zeros(slots), zeros(slots), zeros(slots)
    for index in range(len(combinations)):
        one, two, three = combinations[index, 0], combinations[index, 1], combinations[index, 2]
        count = 0
        for cell in range(len(target)):
            slot = min(rows[one, cell], 31) << 10 | min(rows[two, cell], 31) << 5 | min(rows[three, cell], 31)
            if stamps[slot] <= index:
                stamps[slot], colours[slot], changes[slot], seen_in[slot], used[count] = (
                    index + 1,
                    target[cell],
                    0,
                    0,
                    slot,
                )
                count += 1
            colours[slot] = colours[slot] if colours[slot] == target[cell] else -1
            changes[slot] |= target[cell] != canvas[cell]
            seen_in[slot] |= 1 << (origins[cell] & 31)
            if changes[slot] and colours[slot] < 0:
                count = 0
                break
        entries = lone = 0
        for at in range(count):
            slot = used[at]
            entries += changes[slot]
            lone += changes[slot] and seen_in[slot] & (seen_in[slot] - 1) == 0
        sizes[index] = entries + lone if 1 < entries <= MAX_SIDE and (2 * lone <= entries or not index) else -1
    return sizes


def _numbered(rows: Rows) -> Rows:
    """Rows whose keys are too high for `_sizes` to tell apart, with the keys numbered from 0."""
    numbered = rows.copy()
    for index in np.flatnonzero(((rows >= 31) & (rows != CLEAR)).any(axis=1)).tolist():
        numbered[index] = np.unique(rows[index], return_inverse=True)[1]
    return numbered


def tables(rules: CellRules) -> list[Entry]:
    """The shortest lookups that give every training output."""
    problem, layout = rules.problem, rules.layout
    lengths, usable = rules.entries.bits, np.flatnonzero(rules.readings != Reading.MASK)[1:]
    keys = np.append(0, usable[np.argsort(lengths[usable], kind="stable")[:KEYS]])
    cells = np.flatnonzero(layout.target[0] < 10)
    # In a scattered order, a clash shows within a few cells.
    wrong = rules.rows[0, cells] != layout.target[0, cells]
    cells = cells[
        np.argsort(np.arange(len(cells)) * 4099 % len(cells) * np.where(wrong, wrong.mean() + 0.01, 1), kind="stable")
    ]
    rows, target = np.ascontiguousarray(rules.rows[np.ix_(keys, cells)]), layout.target[0, cells]
    one, other = np.triu_indices(len(keys))
    combinations = np.concatenate(
        [np.stack([one, other, other], 1), np.stack([0 * one, one, other], 1)[(one > 0) & (one < other)]]
    )
    sizes = _sizes(_numbered(rows), combinations, target, rows[0], layout.origins[cells // 64])
    problem.charge(len(combinations) // 40)
    distinct = np.diff(combinations, axis=1, prepend=-1) > 0
    bits = (lengths[keys][combinations] * distinct).sum(axis=1)
    bits += sizes * (2 * distinct.sum(axis=1) + 3)
    found = []
    for index in [
        index for index in np.argsort(np.where(sizes < 0, 9999, bits), kind="stable")[:3] if sizes[index] > 0
    ]:
        chosen = combinations[index][distinct[index]]
        listed = np.unique(np.column_stack([*rows[chosen], target])[rows[0] != target], axis=0)[:MAX_SIDE]
        terms = [rules.entries[key].term for key in keys[chosen]]
        term = call(_LOOKUPS[len(chosen)], *terms, Term("table", (), tuple(map(tuple, listed.tolist()))))
        found.append(entry(problem.scope, term))
    return found
