"""Recipes: expressions with holes, which say what a bank holds.

A name in capitals is a hole that ranges over the pool of that name; one that occurs twice takes the same entry, unless
a digit tells them apart (`PIECE`, `PIECE2`). `<a b>` ranges over the constants listed. The pools `TURN`, `AXES` and so
on hold the constants of those types.
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from kernel.dsl import costs
from kernel.dsl.parser import parse_term
from kernel.dsl.terms import Term, walk
from kernel.dsl.types import LITERALS, Type, literals


@dataclass(frozen=True, eq=False, slots=True)
class Recipe:
    """A term, with what every bank would otherwise work out from it again."""

    term: Term
    parts: tuple["Recipe", ...]
    holes: dict[str, str]
    """The pool of each hole."""
    shared: dict[str, str]
    """Those that occur more than once."""
    bits: int


class Pool(NamedTuple):
    kind: Type
    recipes: tuple[Recipe, ...]
    limit: int
    """Only so many of its shortest entries are kept."""


def _pool_name(hole: str) -> str:
    return hole.rstrip("0123456789")


@cache
def _recipe(term: Term) -> Recipe:
    """Equal terms give the same object, which a bank can then look up by identity."""
    counts = Counter(part.data for part in walk(term) if part.op == "name" and part.data[0].isupper())
    holes = {hole: _pool_name(hole) for hole in counts}
    shared = {hole: pool for hole, pool in holes.items() if counts[hole] > 1}
    return Recipe(term, tuple(map(_recipe, term.args)), holes, shared, costs.bits(term))


class Cookbook:
    """Pools, each written as `NAME limit:` and then one recipe a line. A pool draws only on those above it.

    `given` has the types of the variables in scope, and of the pools that the bank's owner supplies.
    """

    def __init__(self, given: Mapping[str, Type], text: str) -> None:
        self._given, self._text = given, text

    def kind(self, pool: str) -> Type:
        return self._given.get(pool) or self.pools[pool].kind

    @cached_property
    def pools(self) -> dict[str, Pool]:
        pools = {}
        for kind in dict.fromkeys(kind for kind, _ in LITERALS.values()):
            pools[kind.name.upper()] = self._pool(literals(kind), {}, 99)

        pools["SMALL_NUMBER"] = self._pool(["1", "2", "3", "0", "4"], {}, 99)

        def choice(match: re.Match[str]) -> str:
            name = "ONE_OF_" + match[1].upper().replace(" ", "_").replace("-", "M") + "_"
            pools[name] = self._pool(match[1].split(), {}, 99)
            return f"{name}{match.string.count('<', match.string.rfind(chr(10), 0, match.start()), match.start())}"

        text = re.sub(r"<([\w -]+)>", choice, re.sub(r" *#.*", "", self._text))
        for name, limit, body in re.findall(r"^(\w+) (\d+):\n((?: +.*\n)+)", text, re.MULTILINE):
            pools[name] = self._pool(body.strip().split("\n"), pools, int(limit))
        return pools

    def _pool(self, lines: list[str], pools: Mapping[str, Pool], limit: int) -> Pool:
        kinds = {name: pool.kind for name, pool in pools.items()} | dict(self._given)
        parsed = []
        for line in lines:
            used = {hole: kinds[_pool_name(hole)] for hole in re.findall(r"\b[A-Z]\w*", line)}
            parsed.append(parse_term(line, {**self._given, **used}, in_loop=True))
        return Pool(parsed[0][1], tuple(_recipe(term) for term, _ in parsed), limit)
