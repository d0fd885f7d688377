"""The pools of the cookbook in one scope: distinct values, each with the shortest expression found for it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

import numpy as np

from kernel.bank.cookbook import Recipe, cookbook
from kernel.bank.entries import NO_ENTRIES, Charge, Entries, Entry
from kernel.bank.products import applied
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.scope import Scope
from kernel.dsl.terms import Term
from kernel.prior import costs

type Filling = dict[str, tuple[Entries, int]]
"""For some holes, a pool and an index in it."""


def _substitute(recipe: Recipe, filling: Filling) -> Term:
    term = recipe.term
    if not recipe.holes:
        return term
    if term.op == "name":
        pool, index = filling[term.data]
        return pool.term(index)
    return Term(term.op, tuple([_substitute(part, filling) for part in recipe.parts]), term.data)


class Bank:
    """Each pool is made when it is first asked for."""

    def __init__(self, scope: Scope, given: Mapping[str, Sequence[Entry]], charge: Charge) -> None:
        self.scope, self._cookbook, self._charge = scope, cookbook(), charge
        self.pools, self._known = dict(given), dict[Recipe, Entries]()
        self._arena, self._depth = scope.arena, scope.arena.depth

    def __getitem__(self, name: str) -> list[Entry]:
        pool = self.pools[name] if name in self.pools else self.pool(name)
        return pool if isinstance(pool, list) else Entries.of(pool).listed()

    def pool(self, name: str) -> Entries:
        """A pool with none of its terms built yet."""
        if name not in self.pools:
            assert self._arena.depth == self._depth, "a pool must live as long as its bank"
            self.pools[name] = self._arena.constants.get(name) or self._made(name)
        return Entries.of(self.pools[name])

    def forget(self) -> None:
        """Drop every pool, once its values are gone."""
        self.pools, self._known = {}, {}

    def _made(self, name: str) -> Entries:
        pool = self._cookbook[name]
        made = self._shortest(pool.recipes, pool.limit)
        if pool.added:
            return Entries.joined([made, self._shortest(pool.added, pool.limit)]).shortest()
        if name not in self._cookbook.pools and self._arena.lasts(int(made.values.max(initial=0))):
            self._arena.constants[name] = made
        return made

    def _shortest(self, recipes: Iterable[Recipe], limit: int) -> Entries:
        return Entries.joined([lot for recipe in recipes for lot in self._lots(recipe)]).shortest(limit)

    def expand(self, recipe: Recipe) -> list[Entry]:
        """The defined values of a recipe."""
        return [one for lot in self._lots(recipe) for one in lot]

    def _lots(self, recipe: Recipe) -> list[Entries]:
        if not recipe.shared:
            return [self._expand(recipe, {}, set())]
        return [self._expand(recipe, filling, set()) for filling in self._fillings(recipe.shared, {})]

    def _fillings(self, holes: Mapping[str, str], fixed: Filling) -> list[Filling]:
        """Each way to fill `holes` from their pools."""
        choices = [[fixed[hole]] if hole in fixed else self._places(name) for hole, name in holes.items()]
        return [dict(zip(holes, chosen, strict=True)) for chosen in product(*choices)]

    def _places(self, name: str) -> list[tuple[Entries, int]]:
        pool = self.pool(name)
        return [(pool, index) for index in range(len(pool))]

    def _expand(self, recipe: Recipe, filling: Filling, paid: set[str]) -> Entries:
        """`filling` has the holes that occur twice, and `paid` those of them that have been met."""
        if not filling or filling.keys().isdisjoint(recipe.holes):
            if (found := self._known.get(recipe)) is None:
                found = self._work_out(recipe, {}, paid)
                if self._arena.depth == self._depth:
                    self._known[recipe] = found
            return found
        if recipe.term.op != "name":
            return self._work_out(recipe, filling, paid)
        pool, index = filling[recipe.term.data]
        row = pool.rows[index : index + 1].copy()
        if recipe.term.data in paid:
            row[0, 1] = min(row[0, 1], costs.REPEAT_BITS)
        paid.add(recipe.term.data)
        return Entries(row, lambda _: pool.term(index))

    def _work_out(self, recipe: Recipe, filling: Filling, paid: set[str]) -> Entries:
        op, _, name = term = recipe.term
        if not recipe.holes:
            value = self.scope.value(term)
            defined = value != self._arena.undefined
            return Entries(np.array([(value, recipe.bits)]), lambda _: term) if defined else NO_ENTRIES
        if op == "name":
            return self.pool(recipe.holes[name])
        if op in PRIMITIVES:
            arguments = [self._expand(part, filling, paid) for part in recipe.parts]
            return applied(self._arena, PRIMITIVES[op], arguments, self._charge)
        return self._expand_form(recipe, filling)

    def _expand_form(self, recipe: Recipe, fixed: Filling) -> Entries:
        """A loop, or another form that only a scope can run, once for each way to fill its holes."""
        fillings, rows = self._fillings(recipe.holes, fixed), []
        for at, filling in enumerate(fillings):
            scope, bits = self.scope, recipe.bits
            for hole, (pool, index) in filling.items():
                value, length, *_ = pool.rows[index].tolist()
                scope, bits = scope.bind(hole, (value, self._cookbook[recipe.holes[hole]].kind)), bits + length - 1
            if (value := scope.value(recipe.term)) != self._arena.undefined:
                rows.append((value, bits, at))
        self._charge(8 * len(fillings))
        found = np.array(rows, np.int64).reshape(-1, 3)
        return Entries(found, lambda index: _substitute(recipe, fillings[found[index, 2]]))
