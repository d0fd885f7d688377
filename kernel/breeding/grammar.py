"""The language, its prior and the recipes as one weighted grammar, in arrays that compiled code reads.

A genome lists the productions of an expression in prefix order, one codon for each. While it is being derived it also
holds non-terminals, as negative numbers: an argument's place, or a pool of recipes.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from kernel.bank.cookbook import Recipe, cookbook
from kernel.bank.waves import BIT, scaled
from kernel.dsl.arena import gather, scatter
from kernel.dsl.piece import Ints
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.terms import IT, VARIABLES, Term, call, colour, for_each, literal, name, number, vector
from kernel.grid import COLOURS
from kernel.prior import costs
from kernel.prior.parts import Role
from kernel.prior.productions import NUMBERS_LISTED, Productions, place_name, productions, symbol_of

MAX_CODONS = 63
"""A genome is a row of one more number: its length comes first."""

# The columns of a production. PLACES is the place of its first argument outside a loop; the next is inside one.
KIND, SYMBOL, ARITY, OWN_COST, PLACES, RECIPES, ADDRESSES = range(7)
COLUMNS = ADDRESSES + 4
CALL, LEAF, MEMBER, LOOP, PEERS, CHOICE = range(6)
"""A CHOICE is a symbol that stands for several leaves, such as any vector."""

# The fields of a non-terminal, once it is negated. Those with equal tags are derived alike.
INDEX_MASK, IS_POOL, DEPTH_UNIT, TAG_UNIT = 0xFFFF, 1 << 16, 1 << 17, 1 << 22
FEATURE_PLACE, OUTPUT_PLACE = 0, 2
"""Where a whole individual stands. The places inside loops have the odd numbers."""
COLOUR_POOL, POOL_SLOTS = 0, 128
IMPOSSIBLE = 250 * BIT
"""A symbol of the wrong type costs several times this, so a genome that costs less is well typed."""
FLATTENING = 0.8
"""Draws follow the prior to this power: what it favours most has been tried by the recipes."""
SIZE = name("SIZE")
"""The leaf that stands for the outputs' size."""
_LEAF_BITS = {"any colour": 2, "any number": 5, "vector": 5}
_CONSTANT_FORMS = ("literal", "number", "vector", "grid", "table")


class UnmappedError(Exception):
    """A term has a form that genomes lack."""


class Grammar:
    """Constants get their codons as they are met, so each population has a grammar of its own."""

    def __init__(self, shared: "SharedGrammar") -> None:
        self._prior, self._codons = shared.prior, dict(shared.codons)
        self.leaves, self.rows = dict(shared.leaves), shared.rows.copy()

    def _codon(self, term: Term) -> int:
        if term not in self._codons:
            if term.op not in _CONSTANT_FORMS:
                raise UnmappedError
            symbol, row = symbol_of(term), np.zeros((1, COLUMNS), np.int64)
            bits = _LEAF_BITS.get(symbol, costs.own_bits(term))
            row[0, :PLACES] = LEAF, self._prior.index[symbol], 0, BIT * bits
            self._codons[term], self.leaves[len(self.rows)] = len(self.rows), term
            self.rows = np.concatenate([self.rows, row])
        return self._codons[term]

    def _encoded(self, term: Term) -> Iterator[int]:
        if not term.args:
            yield self._codon(term)
            return
        codon = self._prior.index.get(symbol_of(term))
        if codon is None or self.rows[codon, KIND] == CHOICE or term.data not in (None, IT.data):
            raise UnmappedError
        yield codon
        for arg in term.args:
            yield from self._encoded(arg)

    def genomes(self, terms: Sequence[Term]) -> Ints:
        """Of those terms that have one."""
        found = []
        for term in terms:
            try:
                codons = list(self._encoded(term))
            except UnmappedError:
                continue
            if len(codons) <= MAX_CODONS:
                found.append([len(codons), *codons, *[0] * (MAX_CODONS - len(codons))])
        return np.array(found, np.int64).reshape(-1, MAX_CODONS + 1)

    def phenotype(self, genome: Ints) -> Term:
        stack: list[Term] = []
        for codon in genome[genome[0] : 0 : -1].tolist():
            args = [stack.pop() for _ in range(self.rows[codon, ARITY])]
            if not args:
                stack.append(self.leaves[codon])
            elif self.rows[codon, KIND] == LOOP:
                stack.append(for_each(IT.data, *args))
            else:
                stack.append(call(self._prior.symbols[codon].split()[0], *args))
        return stack[0]


class SharedGrammar(Grammar):
    """What is the same for every task."""

    def __init__(self, prior: Productions) -> None:
        self.prior = self._prior = prior
        self.rows, self.leaves = np.zeros((len(prior.symbols), COLUMNS), np.int64), dict[int, Term]()
        places = [place_name(role, None, False) for role in (Role.FEATURE, Role.OUTPUT) for _ in range(2)]
        for codon, (symbol, (parameters, _)) in enumerate(prior.signatures.items()):
            self.rows[codon, :RECIPES] = self._kind(codon, symbol), codon, len(parameters), 0, len(places)
            places += [place_name(symbol, at, inner) for at in range(len(parameters)) for inner in (False, True)]
        self.codons = self._codons = {term: codon for codon, term in self.leaves.items()}
        self._codons[SIZE] = self._codon(vector(0, 0))
        del self._codons[vector(0, 0)]
        self.colours = np.array([self._codon(colour(index)) for index in range(len(COLOURS))])
        self._templates, self._pools = [0], [np.zeros(POOL_SLOTS, np.int64)]
        self._pool_numbers: dict[str, int | None] = {"COLOUR": COLOUR_POOL, "OUTPUT_COLOUR": COLOUR_POOL}
        self._add_recipes()
        self.templates, self.pools = np.array(self._templates, np.int64), np.array(self._pools)
        """Genomes with non-terminals, one after another; and for each pool, where its own start, each by its weight."""
        bits = np.array([prior.costs(place) for place in places])
        self.costs = scaled(bits)
        """By place and symbol."""
        drawn = (self.rows[:, KIND] != CHOICE) | (self.rows[:, RECIPES] > 0)
        self.chances = (2.0 ** (-FLATTENING * bits) * drawn[: len(prior.symbols)]).cumsum(axis=1)
        """Cumulative, by place and symbol."""

    def _kind(self, codon: int, symbol: str) -> int:
        if symbol in PRIMITIVES and (locate := PRIMITIVES[symbol].addresses):
            self.rows[codon, ADDRESSES:] = locate()
            return CALL
        if symbol == "for_each" or symbol.startswith("peers"):
            self.rows[codon, ADDRESSES:] = scatter.address, gather.address, symbol != "peers of numbers", 0  # type: ignore[attr-defined]
            return LOOP if symbol == "for_each" else PEERS
        known = [*map(name, (*VARIABLES, IT.data)), *map(number, NUMBERS_LISTED), *[literal(symbol[1:])] * (symbol[0] == "'")]
        for term in known:
            if symbol_of(term) == symbol:
                self.leaves[codon] = term
                return MEMBER if term == IT else LEAF
        return CHOICE

    def _template(self, recipe: Recipe) -> list[int]:
        tags = list(recipe.holes)

        def codons(term: Term) -> Iterator[int]:
            if term.op == "name" and term.data in recipe.holes and term != SIZE:
                yield -(IS_POOL + self._pool(recipe.holes[term.data]) + TAG_UNIT * tags.index(term.data))
                return
            yield next(self._encoded(term))
            for arg in term.args:
                yield from codons(arg)

        return list(codons(recipe.term))

    def _weighed(self, recipes: Sequence[Recipe]) -> int | None:
        """A new pool of those recipes that map."""
        starts, weights = [], []
        for recipe in recipes:
            try:
                template = self._template(recipe)
            except UnmappedError:
                continue
            starts.append(len(self._templates))
            weights.append(_instances(recipe) ** 0.35 * 2 ** (-recipe.bits / 10))
            self._templates += [len(template), *template]
        if not starts:
            return None
        shares = np.cumsum(weights) / sum(weights)
        self._pools.append(np.array(starts)[np.searchsorted(shares, (np.arange(POOL_SLOTS) + 0.5) / POOL_SLOTS)])
        return len(self._pools) - 1

    def _pool(self, pool: str) -> int:
        if pool not in self._pool_numbers:
            self._pool_numbers[pool] = self._weighed(list(cookbook()[pool]))
        if (found := self._pool_numbers[pool]) is None:
            raise UnmappedError
        return found

    def _add_recipes(self) -> None:
        """For each symbol, two pools of the recipes and their parts that start with it: outside a loop, and inside."""
        by_root: dict[str, dict[Recipe, None]] = defaultdict(dict)
        waiting = [recipe for pool in cookbook().pools.values() for recipe in pool]
        for recipe in waiting:
            if recipe.term.op != "name":
                by_root[symbol_of(recipe.term)][recipe] = None
                waiting += recipe.parts
        for symbol, recipes in by_root.items():
            outer = [one for one in recipes if not _needs_loop(one)]
            if symbol in self.prior.index and symbol != "any colour":
                first, second = self._weighed(outer), self._weighed([one for one in recipes if _needs_loop(one)])
                self.rows[self.prior.index[symbol], RECIPES] = (first or 0) | (second or first or 0) << 16
        self.rows[self.prior.index["any colour"], RECIPES] = 1 << 32


@cache
def _instances(recipe: Recipe) -> int:
    """About how many values it has."""
    count = 1
    for pool in map(cookbook().__getitem__, recipe.holes.values()):
        count *= min(sum(map(_instances, pool)), pool.limit) or 3
    return count


@cache
def _needs_loop(recipe: Recipe) -> bool:
    op, _, data = recipe.term
    if op == "name":
        return IT.data in (cookbook()[recipe.holes[data]].free if recipe.holes else (data,))
    return op == "peers" or any(map(_needs_loop, recipe.parts[: 1 if op == "for_each" else None]))


@cache
def _shared(prior: Productions, _homes: tuple[str, ...]) -> SharedGrammar:
    return SharedGrammar(prior)


def shared_grammar() -> SharedGrammar:
    return _shared(productions(), tuple(cookbook().homes))
