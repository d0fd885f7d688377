"""Genomes, and their mapping through a grammar.

A genome holds one list of codons per non-terminal. The lists are interleaved in one row of genes, each a codon tagged
with its non-terminal, so a change in one list does not shift the reading of another. Mapping expands a production's
first child last, which keeps the genes of one stage of a pipeline together.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.piece import Ints, zeros
from kernel.dsl.terms import IT, Term, call, for_each
from kernel.evolution.grammar import START, Grammar, Production, height, heights
from kernel.jit import helper

MAX_GENES = 96
MAX_DEPTH = 7
"""Of calls."""
ARGUMENT_DEPTH = 2
"""Of calls in arguments other than the first."""

# A population is an array of individuals, each with these rows. The last column of GENES holds the length.
GENES, PRODUCTIONS, SUBJECTS = range(3)
type Population = NDArray[np.int64]
CODON_BITS = 16

# The columns of the production table.
KIND, HEIGHT, ARITY, CHILDREN = range(4)
UNIT, LEAF, CALL = range(3)


class Tables(NamedTuple):
    """A grammar as arrays. Non-terminal 0 is the start."""

    productions: list[Production]
    rules: Ints
    """A row for each production."""
    choices: Ints
    """For each non-terminal: the number of its choices, then its productions, each as often as its weight."""


def tabulate(grammar: Grammar) -> Tables:
    symbols = {symbol: index for index, symbol in enumerate(dict.fromkeys((START, *grammar)))}
    least, productions, choices = heights(grammar), [], []
    rows: list[list[int]] = []
    for symbol in symbols:
        choices.append([len(rows) + k for k, one in enumerate(grammar[symbol]) for _ in range(one.weight)])
        for production in grammar[symbol]:
            kind = CALL if production.primitive else LEAF if production.leaf else UNIT
            children = [symbols[child] for child in production.children]
            rows.append([kind, height(production, least), len(children), *children, *[0] * (4 - len(children))])
            productions.append(production)
    widest = max(map(len, choices))
    padded = [[len(row), *row, *[0] * (widest - len(row))] for row in choices]
    return Tables(productions, np.array(rows, np.int64), np.array(padded, np.int64))


def empty_population(size: int) -> Population:
    return np.zeros((size, 3, MAX_GENES + 1), np.int64)


@helper
def below(random: Ints, limit: int) -> int:
    """A random number under `limit`, from a generator whose whole state is `random[0]`."""
    random[0] = random[0] * 6364136223846793005 + 1442695040888963407
    return ((random[0] >> 33) & 0x7FFFFFFF) % limit


@helper
def express(genes: Ints, length: int, start: int, out: Ints, rules: Ints, choices: Ints, random: Ints) -> None:
    """Map `genes` by the modulo rule into the individual `out`, which keeps just the genes used.

    A list that runs out grows a random codon. A production that could not finish in the depth or the room left gives
    way to the next that can, so every genome maps.
    """
    cursors, waiting = zeros(len(choices)), zeros(MAX_GENES)
    waiting[0], pending, used = start << 16 | MAX_DEPTH << 8 | 255, 1, 0
    while pending:
        pending -= 1
        symbol, depth, parent = waiting[pending] >> 16, waiting[pending] >> 8 & 255, waiting[pending] & 255
        at = cursors[symbol]
        while at < length and genes[at] >> CODON_BITS != symbol:
            at += 1
        codon = genes[at] & 0xFFFF if at < length else below(random, 1 << CODON_BITS)
        cursors[symbol] = at + 1
        depth = 0 if used + 8 * pending > MAX_GENES - 36 else depth
        production, options = choices[symbol, 1 + codon % choices[symbol, 0]], choices[symbol, 0]
        for step in range(1, options):
            if rules[production, HEIGHT] <= depth:
                break
            other = choices[symbol, 1 + (codon + step) % options]
            production = other if rules[other, HEIGHT] < rules[production, HEIGHT] else production
        out[GENES, used], out[PRODUCTIONS, used], out[SUBJECTS, used] = symbol << CODON_BITS | codon, production, 0
        if parent != 255:
            out[SUBJECTS, parent] = used
        depth = max(depth - (rules[production, KIND] == CALL), 0)
        for child in range(rules[production, ARITY]):
            limit, owner = (min(depth, ARGUMENT_DEPTH), 255) if child else (depth, used)
            waiting[pending] = rules[production, CHILDREN + child] << 16 | limit << 8 | owner
            pending += 1
        used += 1
    out[GENES, MAX_GENES] = used


def phenotype(individual: Ints, tables: Tables) -> Term:
    """The program of a mapped individual."""
    stack: list[Term] = []
    for index in individual[PRODUCTIONS, : individual[GENES, MAX_GENES]][::-1].tolist():
        children, leaf, primitive, mapped, _ = tables.productions[index]
        if leaf:
            stack.append(leaf)
        elif primitive:
            first, *others = stack[-len(children) :]
            term = call(primitive.name, IT if mapped else first, *others)
            stack[-len(children) :] = [for_each(IT.data, first, term) if mapped else term]
    return stack[0]
