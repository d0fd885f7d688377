"""Finding equal keys in an array, without sorting by them."""

from kernel.dsl.piece import Ints, zeros
from kernel.dsl.store import mix
from kernel.jit import compiled, helper

_LONGEST = 255
"""Lengths from this on are not told apart."""


@helper
def best_of_each(keys: Ints, bits: Ints) -> Ints:
    """For each key in the order of first appearance, the first of its places with the least `bits`."""
    size = 2
    while size < 2 * len(keys):
        size *= 2
    table, bests, found = zeros(size), zeros(len(keys)), 0
    for index in range(len(keys)):
        slot = mix(keys[index], 0) & (size - 1)
        while table[slot] and keys[bests[table[slot] - 1]] != keys[index]:
            slot = (slot + 1) & (size - 1)
        if not table[slot]:
            bests[found], found = index, found + 1
            table[slot] = found
        elif bits[index] < bits[bests[table[slot] - 1]]:
            bests[table[slot] - 1] = index
    return bests[:found]


@compiled("i8[::1](i8[::1], i8[::1])")
def distinct_places(keys: Ints, bits: Ints) -> Ints:
    return best_of_each(keys, bits)


@compiled("i8[::1](i8[::1], i8[::1], i8)")
def shortest_of_each(keys: Ints, bits: Ints, limit: int) -> Ints:
    """Up to `limit` of the places of `best_of_each`, by their bits and then by place."""
    bests, kept, starts = best_of_each(keys, bits), zeros(len(keys)), zeros(_LONGEST + 2)
    for index in bests:
        kept[index] = 1
        starts[min(max(bits[index], 0), _LONGEST) + 1] += 1
    for length in range(_LONGEST):
        starts[length + 1] += starts[length]
    for index in range(len(keys)):
        if kept[index]:
            length = min(max(bits[index], 0), _LONGEST)
            bests[starts[length]] = index
            starts[length] += 1
    return bests[:limit]
