"""Mutation and crossover. Each leaves non-terminals in a copy of the mother's genome, which are then derived."""

from kernel.bank.waves import BIT
from kernel.breeding.arrays import Floats, Tables
from kernel.breeding.codons import ARITY, KIND, MAX_CODONS, OTHER, SYMBOL
from kernel.breeding.genomes import DIGESTS, ENDS, FILLS, place_of
from kernel.breeding.grammar import COLOUR_POOL, DEPTH_UNIT, IMPOSSIBLE, INDEX_MASK, IS_POOL, POOL_SLOTS, TAG_UNIT
from kernel.dsl.piece import Ints
from kernel.evolution.genome import below
from kernel.jit import lean_helper

REDRAW, WRAP, EXCHANGE, HOIST, CROSS = 36, 64, 82, 88, 100
"""The operators' shares, summed in per cent."""
RECIPE_PERCENT, KIN_PERCENT = 55, 22
"""How often a new call is a whole recipe, and how often a new argument is a subexpression of a parent."""
TRIES = 12


@lean_helper
def _drawn(chances: Floats, place: int, random: Ints) -> int:
    mark = chances[place, -1] * (below(random, 1 << 30) + 0.5) / (1 << 30)
    low, high = 0, chances.shape[1] - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if chances[place, middle] < mark else (low, middle)
    return low


@lean_helper
def _likely(cost: int, random: Ints) -> bool:
    """More often for a symbol that the prior expects in its place; never for one of the wrong type."""
    return cost < IMPOSSIBLE and cost < 3 * BIT + below(random, 12 * BIT)


@lean_helper
def _extend(genome: Ints, source: Ints, start: int, end: int) -> None:
    """A genome that grows too long only keeps count."""
    for at in range(start, end):
        genome[0] += 1
        genome[min(genome[0], MAX_CODONS)] = source[at]


@lean_helper
def _push(genome: Ints, codon: int) -> None:
    genome[0] += 1
    genome[min(genome[0], MAX_CODONS)] = codon


@lean_helper
def _splice(genome: Ints, start: int, end: int, part: Ints) -> bool:
    shift, length = part[0] - (end - start), genome[0]
    if length + shift > MAX_CODONS or part[0] > MAX_CODONS:
        return False
    for step in range(length + 1 - end if shift else 0):
        at = length - step if shift > 0 else end + step
        genome[at + shift] = genome[at]
    for at in range(part[0]):
        genome[start + at] = part[1 + at]
    genome[0] += shift
    return True


@lean_helper
def _borrow(part: Ints, parent: Ints, outline: Ints, place: int, rows: Ints, costs: Ints, random: Ints) -> bool:
    """Append a call of `parent` that suits `place`."""
    for _ in range(TRIES):
        at = 1 + below(random, parent[0])
        fits = rows[parent[at], ARITY] and (place & 1 or not outline[FILLS, at] & 1)
        if fits and _likely(costs[place, rows[parent[at], SYMBOL]], random):
            _extend(part, parent, at, outline[ENDS, at])
            return True
    return False


@lean_helper
def derive(genome: Ints, parents: Ints, outlines: Ints, part: Ints, grammar: Tables, random: Ints) -> bool:
    """Rewrite the non-terminals of `genome`, from the left. `parents` may be empty. Fails if it grows too long."""
    rows, costs, chances, starts, templates, pools, palette = grammar
    at, tag = 1, 8
    while at <= genome[0]:
        symbol = -genome[at]
        if symbol <= 0:
            at += 1
            continue
        index, depth, part[0] = symbol & INDEX_MASK, symbol % TAG_UNIT // DEPTH_UNIT, 0
        if symbol & IS_POOL and index == COLOUR_POOL:
            _push(part, palette[below(random, len(palette))])
        elif symbol & IS_POOL:
            start = pools[index, below(random, POOL_SLOTS)]
            for each in range(start + 1, start + 1 + templates[start]):
                _push(part, templates[each] - tag * TAG_UNIT * (templates[each] < 0))
        elif len(parents) and below(random, 100) < KIN_PERCENT:
            which = int(not below(random, 3))
            _borrow(part, parents[which], outlines[which], index, rows, costs, random)
        if not part[0]:
            codon = _drawn(chances, index, random)
            for _ in range(2 * depth - 1):  # The deeper, the likelier a leaf.
                codon = _drawn(chances, index, random) if rows[codon, ARITY] else codon
            pool = starts[codon, index & 1]
            if rows[codon, KIND] == OTHER or (pool and below(random, 100) < RECIPE_PERCENT + 15 * depth):
                if not pool:
                    return False
                _push(part, -(IS_POOL + pool + tag * TAG_UNIT))
            else:
                _push(part, codon)
                for slot in range(rows[codon, ARITY]):
                    deeper = min(depth + 1, 9) * DEPTH_UNIT
                    _push(part, -(place_of(rows, codon, slot, index & 1) + deeper + (tag + slot) * TAG_UNIT))
        tag += 8
        for each in range(genome[0], at - 1, -1):
            if genome[each] == -symbol and not _splice(genome, each, each + 1, part):
                return False
    return True


@lean_helper
def open_place(place: int, depth: int, tag: int) -> int:
    return -(place + depth * DEPTH_UNIT + (1 + tag) * TAG_UNIT)


@lean_helper
def _around(part: Ints, mother: Ints, outline: Ints, site: int, whole: bool, grammar: Tables, random: Ints) -> None:
    """Another call: with the `whole` expression at `site` as an argument, or with its arguments where they suit."""
    rows, costs, chances = grammar.rows, grammar.costs, grammar.chances
    place, end = outline[FILLS, site], outline[ENDS, site]
    for _ in range(TRIES):
        codon = _drawn(chances, place, random)
        if not rows[codon, ARITY] or (codon == mother[site] and not whole):
            continue
        part[0], kept, used = 0, site if whole else site + 1, 0
        _push(part, codon)
        skipped = below(random, rows[codon, ARITY]) if not below(random, 3) else 0
        for slot in range(rows[codon, ARITY]):
            inner, at = place_of(rows, codon, slot, place & 1), kept
            while at < end and (used >> at & 1 or costs[inner, rows[mother[at], SYMBOL]] >= IMPOSSIBLE):
                at = outline[ENDS, at]
            if at < end and slot >= skipped and (not used or below(random, 5)):
                _extend(part, mother, at, outline[ENDS, at])
                used |= 1 << at
            else:
                _push(part, open_place(inner, below(random, 2), slot))
        if used:
            return
    part[0] = 0


@lean_helper
def mutate(child: Ints, parents: Ints, outlines: Ints, part: Ints, grammar: Tables, random: Ints) -> bool:
    """Make `child` of the first of two `parents`, with a change at one site, or at all that hold the same."""
    mother, outline, rows, costs = parents[0], outlines[0], grammar.rows, grammar.costs
    site, operator, part[0] = 1 + below(random, mother[0]), below(random, 100), 0
    place = outline[FILLS, site]
    if REDRAW <= operator < EXCHANGE:
        _around(part, mother, outline, site, operator < WRAP or not rows[mother[site], ARITY], grammar, random)
    elif EXCHANGE <= operator < HOIST:
        inner = site + below(random, outline[ENDS, site] - site)
        if inner > site and costs[place, rows[mother[inner], SYMBOL]] < IMPOSSIBLE:
            _extend(part, mother, inner, outline[ENDS, inner])
    elif operator >= HOIST:
        _borrow(part, parents[1], outlines[1], place, rows, costs, random)
    if not part[0]:
        _push(part, open_place(place, 0, 0))
    child[0] = 0
    _extend(child, mother, 1, mother[0] + 1)
    everywhere = below(random, 4) < (3 if rows[mother[site], ARITY] else 1)
    for at in range(mother[0], 0, -1):
        alike = everywhere and outline[DIGESTS, at] == outline[DIGESTS, site]
        if (at == site or alike) and not _splice(child, at, outline[ENDS, at], part):
            return False
    return derive(child, parents, outlines, part, grammar, random)
