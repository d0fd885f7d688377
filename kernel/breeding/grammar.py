"""The language, its prior and the recipes as one weighted grammar, in arrays that compiled code reads.

While a genome is being derived it holds non-terminals, as negative numbers: a place to fill, or a pool of recipes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

import numpy as np

from kernel.bank.cookbook import Recipe, cookbook
from kernel.bank.waves import BIT, scaled
from kernel.breeding.codons import KIND, OTHER, SIZE, Codons, UnmappedError
from kernel.dsl.registry import UNDO
from kernel.dsl.terms import IT
from kernel.prior.productions import Productions, productions, symbol_of

# The fields of a non-terminal, once it is negated. Those with equal tags are derived alike.
INDEX_MASK, IS_POOL, DEPTH_UNIT, TAG_UNIT = 0xFFFF, 1 << 16, 1 << 17, 1 << 22
NO_POOL, COLOUR_POOL, POOL_SLOTS = 0, 1, 128
IMPOSSIBLE = 250 * BIT
"""A symbol of the wrong type costs several times this, so a genome that costs less is well typed."""
FLATTENING = 0.8
"""Draws follow the prior to this power: what it favours most has been tried by the recipes."""
BREADTH, HALVING_BITS = 0.35, 10
"""A recipe is drawn by its number of values to this power, and half as often for so many bits."""


class Grammar:
    def __init__(self, prior: Productions) -> None:
        self.codons, self.index = Codons(prior), prior.index
        self._templates, self._pools = [0], [np.zeros(POOL_SLOTS, np.int64)] * 2
        self._numbers = {"COLOUR": COLOUR_POOL, "OUTPUT_COLOUR": COLOUR_POOL}
        self.starts = np.zeros((len(prior.symbols), 2), np.int64)
        """For each symbol, outside a loop and inside one: the pool of the recipes and parts that start with it."""
        for symbol, recipes in _by_root().items():
            if symbol in prior.index:
                outer, inner = (self._weighed(one for one in recipes if _needs_loop(one) == at) for at in (0, 1))
                self.starts[prior.index[symbol]] = outer, inner or outer
        self.starts[prior.index["any colour"]] = COLOUR_POOL
        self.templates, self.pools = np.array(self._templates), np.array(self._pools)
        """Genomes with non-terminals, one after another; and for each pool, where its own start, each by its weight."""
        bits = np.array([prior.costs(place) for place in self.codons.places])
        drawn = (self.codons.rows[: len(prior.symbols), KIND] != OTHER) | self.starts.any(axis=1)
        drawn[[prior.index[name] for view, undo in UNDO.items() for name in (view, undo.name)]] = False
        self.costs, self.chances = scaled(bits), (2.0 ** (-FLATTENING * bits) * drawn).cumsum(axis=1)
        """By place and symbol; the chances are cumulative."""

    def _template(self, recipe: Recipe, tags: list[str]) -> Iterator[int]:
        term = recipe.term
        if term.op == "name" and recipe.holes and term != SIZE:
            yield -(IS_POOL + self._pool(recipe.holes[term.data]) + TAG_UNIT * tags.index(term.data))
            return
        yield self.codons.of(term)
        for part in recipe.parts:
            yield from self._template(part, tags)

    def _weighed(self, recipes: Iterable[Recipe]) -> int:
        """A new pool of those recipes that map."""
        starts, weights = [], []
        for recipe in recipes:
            with suppress(UnmappedError):
                template = list(self._template(recipe, list(recipe.holes)))
                starts.append(len(self._templates))
                weights.append(_instances(recipe) ** BREADTH * 2 ** (-recipe.bits / HALVING_BITS))
                self._templates += [len(template), *template]
        if not starts:
            return NO_POOL
        shares = np.cumsum(weights) / sum(weights)
        self._pools.append(np.array(starts)[np.searchsorted(shares, (np.arange(POOL_SLOTS) + 0.5) / POOL_SLOTS)])
        return len(self._pools) - 1

    def _pool(self, pool: str) -> int:
        if pool not in self._numbers:
            self._numbers[pool] = self._weighed(cookbook()[pool])
        if self._numbers[pool] == NO_POOL:
            raise UnmappedError
        return self._numbers[pool]


def _by_root() -> dict[str, dict[Recipe, None]]:
    found: dict[str, dict[Recipe, None]] = defaultdict(dict)
    waiting = [recipe for pool in cookbook().pools.values() for recipe in pool]
    for recipe in waiting:
        if recipe.term.op != "name":
            found[symbol_of(recipe.term)][recipe] = None
            waiting += recipe.parts
    return found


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
def _grammar(prior: Productions, _added: tuple[Recipe, ...]) -> Grammar:
    return Grammar(prior)


def grammar() -> Grammar:
    """With the plugins as they are now."""
    return _grammar(productions(), tuple(recipe for pool in cookbook().pools.values() for recipe in pool.added))
