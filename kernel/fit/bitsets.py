"""Sets of items as rows of 64-bit words, and the conditions that rows of numbers give rise to."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernel.bank.duplicates import shortest_of_each
from kernel.dsl.piece import CLEAR, Ints
from kernel.dsl.store import mix
from kernel.jit import LANES, compiled, equal_bits, lean_helper, popcount

type Rows = NDArray[np.uint8]
"""One row for each feature, one byte for each item. The width is a multiple of 64."""

LEVELS = 16
"""Conditions compare a number with constants below this."""
BLOCK = 4 * LANES
"""So many conditions are counted together."""
_CONSTANTS = np.arange(256, dtype=np.uint8).repeat(64).reshape(256, 64)


class Reading(IntEnum):
    """Which conditions a feature offers."""

    MASK = 0
    IMAGE = 1
    FIELD = 2
    KIND = 3


class Test(IntEnum):
    DEFINED = 0
    EQUAL = 1
    ABOVE = 2
    LIKE_FIRST = 3


def pack(flags: NDArray[np.bool_]) -> Ints:
    """Flags as bitsets, along the last axis."""
    return np.packbits(flags, axis=-1, bitorder="little").view(np.int64)


def unpack(bits: Ints) -> NDArray[np.bool_]:
    return np.unpackbits(bits.view(np.uint8), bitorder="little").view(np.bool_)


def count(bits: Ints) -> int:
    return int(np.bitwise_count(bits.view(np.uint64)).sum())


@lean_helper
def matching(rows: Rows, row: int, word: int, others: Rows, other: int, other_word: int) -> int:
    one = np.int64(rows.ctypes.data) + row * rows.shape[1] + 64 * word
    return equal_bits(one, np.int64(others.ctypes.data) + other * others.shape[1] + 64 * other_word)


@compiled("i8(u1[:, ::1], i8[::1], i8[::1], i8, u1[:, ::1], i8[:, ::1], i8[:, ::1])")
def _extract(rows: Rows, readings: Ints, valid: Ints, train: int, constants: Rows, sets: Ints, about: Ints) -> int:
    """Fill `sets` with the conditions that split the training items, and `about` with feature, test, level, digest."""
    found, words = 0, len(valid)
    higher = np.empty(words, np.int64)
    for row in range(len(rows)):
        reading = readings[row]
        levels = 0 if reading == Reading.MASK else 10 if reading == Reading.IMAGE else LEVELS
        for word in range(words):
            higher[word] = ~matching(rows, row, word, constants, CLEAR, 0) & valid[word]
        for option in range(2 * levels + 2):
            level = (option - 2) >> 1
            test = 0 if option == 0 else 3 if option == 1 else 1 + (option & 1)
            if (test == Test.LIKE_FIRST and reading != Reading.IMAGE) or (
                test == Test.ABOVE and reading != Reading.FIELD
            ):
                continue
            held = missed = digest = left = 0
            for word in range(words):
                if test == Test.EQUAL:
                    sets[found, word] = matching(rows, row, word, constants, level, 0) & valid[word]
                    higher[word] &= ~sets[found, word]
                elif test == Test.LIKE_FIRST:
                    sets[found, word] = matching(rows, row, word, rows, 0, word) & higher[word]
                else:
                    sets[found, word] = higher[word]
            for word in range(train):
                held, missed = held | sets[found, word], missed | (valid[word] & ~sets[found, word])
                left |= higher[word]
            if held and missed:
                flip = -(sets[found, 0] & 1)
                for word in range(train):  # A sum, so that no word waits for the last.
                    digest += mix(mix(word, sets[found, word] ^ (valid[word] & flip)), 0)
                about[found, 0], about[found, 1], about[found, 2], about[found, 3] = row, test, max(level, 0), digest
                found += 1
            if not left:
                break
    return found


class Conditions(NamedTuple):
    """Sets of items, each with the feature, test and level that define it."""

    sets: Ints
    features: Ints
    tests: Ints
    levels: Ints
    bits: Ints
    distinct: Ints
    """Shortest first, one for each way of splitting the training items."""
    columns: Ints
    """The training words of the `distinct` conditions, by block, word and place in the block, so that one word is
    counted against many conditions at once."""
    lengths: Ints
    """The bits of the `distinct` conditions."""


@compiled("i8[:, :, ::1](i8[:, ::1], i8[::1], i8)")
def _in_blocks(sets: Ints, chosen: Ints, words: int) -> Ints:
    columns = np.zeros((-(-len(chosen) // BLOCK), words, BLOCK), np.int64)
    for at in range(len(chosen)):
        for word in range(words):
            columns[at // BLOCK, word, at % BLOCK] = sets[chosen[at], word]
    return columns


_TEST_BITS = np.array([[0, 0, 0, 0], [0, 4, 0, 4], [2, 1, 2, 0], [2, 6, 0, 0]])
_LEVEL_BITS = np.array([1, 2, 3, 4, 5, 5, 5, 7, 7, 7, 7, 7, 7, 7, 7, 9])


def conditions(rows: Rows, readings: Ints, bits: Ints, valid: Ints, train: int, limit: int) -> Conditions:
    """The conditions of `rows`, of which the first `train` words are training items."""
    most = int(np.array([1, 12, 2 * LEVELS + 1, LEVELS + 1])[readings].sum()) + 1
    sets, about = np.empty((most, len(valid)), np.int64), np.empty((most, 4), np.int64)
    features, tests, levels, digests = about[: _extract(rows, readings, valid, train, _CONSTANTS, sets, about)].T
    counted = (readings[features] == Reading.FIELD) & (tests != Test.DEFINED)
    lengths = bits[features] + _TEST_BITS[readings[features], tests] + counted * _LEVEL_BITS[levels]
    distinct = shortest_of_each(digests.copy(), lengths, limit)
    columns = _in_blocks(sets, distinct, train)
    return Conditions(sets[: len(features)], features, tests, levels, lengths, distinct, columns, lengths[distinct])


def meeting(conditions: Conditions, literals: Iterable[int], items: Ints) -> Ints:
    """The `items` for which all the `literals` hold. A literal is twice a condition's index, plus one if negated."""
    for literal in literals:
        items = items & (conditions.sets[literal >> 1, : len(items)] ^ -(literal & 1))
    return items


@compiled("void(u1[:, ::1], u1[:, ::1], i8[::1], u1[:, ::1], i8[:, ::1], i8[:, ::1])")
def _compare(rows: Rows, target: Rows, valid: Ints, constants: Rows, agree: Ints, clash: Ints) -> None:
    for row in range(len(rows)):
        for word in range(len(valid)):
            solid = ~matching(rows, row, word, constants, CLEAR, 0) & valid[word]
            agree[row, word] = matching(rows, row, word, target, 0, word) & solid
            clash[row, word] = solid & ~agree[row, word]


def compare(rows: Rows, target: Rows, valid: Ints) -> tuple[Ints, Ints]:
    """For each row, the solid items that agree with `target`, and those that clash."""
    agree, clash = np.empty((2, len(rows), len(valid)), np.int64)
    _compare(rows, target, valid, _CONSTANTS, agree, clash)
    return agree, clash


@lean_helper
def overlap(one: Ints, other: Ints) -> int:
    total = 0
    for word in range(len(one)):
        total += popcount(one[word] & other[word])
    return total
