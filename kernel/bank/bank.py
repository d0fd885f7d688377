"""The pools of the cookbook in one scope: distinct values, each with the shortest expression found for it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from kernel.bank.cookbook import Recipe, cookbook
from kernel.bank.entries import Charge, Entry, shortest
from kernel.dsl.arena import Value
from kernel.dsl.lift import MAX_ARITY
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.scope import Scope
from kernel.dsl.terms import GRID, Term
from kernel.prior import costs

BATCH = 48
"""The budget is charged after so many applications."""
_new = tuple.__new__
"""A named tuple's own constructor is a Python function."""


def _substitute(recipe: Recipe, filling: Mapping[str, Entry]) -> Term:
    term = recipe.term
    if not recipe.holes:
        return term
    if term.op == "name":
        return filling[term.data].term
    return Term(term.op, tuple([_substitute(part, filling) for part in recipe.parts]), term.data)


class Bank:
    """Each pool is made when it is first asked for."""

    def __init__(self, scope: Scope, given: Mapping[str, list[Entry]], charge: Charge) -> None:
        self.scope, self._cookbook, self._charge = scope, cookbook(), charge
        self.pools, self._known = dict(given), dict[Recipe, Sequence[Entry]]()
        self._depth, self._undefined = scope.arena.depth, scope.arena.undefined
        self._filler = (Entry(scope.arena.number(0), 0, GRID),)
        """For the arguments that a primitive lacks."""

    def __getitem__(self, name: str) -> list[Entry]:
        if name not in self.pools:
            assert self.scope.arena.depth == self._depth, "a pool must live as long as its bank"
            pool = self._cookbook[name]
            written = self._shortest(pool.recipes, pool.limit)
            self.pools[name] = shortest(written + self._shortest(pool.added, pool.limit)) if pool.added else written
        return self.pools[name]

    def _shortest(self, recipes: Iterable[Recipe], limit: int) -> list[Entry]:
        return shortest(one for recipe in recipes for one in self.expand(recipe))[:limit]

    def expand(self, recipe: Recipe) -> list[Entry]:
        """The defined values of a recipe."""
        found: list[Entry] = []
        for entries in product(*[self[pool] for pool in recipe.shared.values()]):
            found += self._expand(recipe, dict(zip(recipe.shared, entries, strict=True)), set())
        return found

    def _expand(self, recipe: Recipe, filling: dict[str, Entry], paid: set[str]) -> Sequence[Entry]:
        """`filling` has the entries of the holes that occur twice, and `paid` those of them that have been met."""
        if not filling or filling.keys().isdisjoint(recipe.holes):
            if (found := self._known.get(recipe)) is None:
                found = self._work_out(recipe, {}, paid)
                if self.scope.arena.depth == self._depth:
                    self._known[recipe] = found
            return found
        if recipe.term.op != "name":
            return self._work_out(recipe, filling, paid)
        value, bits, term = one = filling[recipe.term.data]
        if recipe.term.data in paid:
            return [Entry(value, min(bits, costs.REPEAT_BITS), term)]
        paid.add(recipe.term.data)
        return [one]

    def _work_out(self, recipe: Recipe, filling: dict[str, Entry], paid: set[str]) -> Sequence[Entry]:
        op, _, name = recipe.term
        if not recipe.holes:
            value = self.scope.value(recipe.term)
            return [Entry(value, recipe.bits, recipe.term)] if value != self._undefined else []
        if op == "name":
            return self[recipe.holes[name]]
        if op in PRIMITIVES:
            return self._apply(op, [self._expand(part, filling, paid) for part in recipe.parts])
        return self._expand_form(recipe, filling)

    def _expand_form(self, recipe: Recipe, filling: dict[str, Entry]) -> list[Entry]:
        """A loop, or another form that only a scope can run, once for each way to fill its holes."""
        found, holes = list[Entry](), recipe.holes
        for entries in product(*[[filling[hole]] if hole in filling else self[pool] for hole, pool in holes.items()]):
            scope, filled = self.scope, dict(zip(holes, entries, strict=True))
            for hole, one in filled.items():
                scope = scope.bind(hole, (one.value, self._cookbook[holes[hole]].kind))
            bits = recipe.bits + sum([one.bits - 1 for one in entries])
            found.append(Entry(scope.value(recipe.term), bits, _substitute(recipe, filled)))
        self._charge(8 * len(found))
        return [one for one in found if one.value != self._undefined]

    def _apply(self, op: str, arguments: list[Sequence[Entry]]) -> list[Entry]:
        """Every combination of `arguments`. This is the search's inner loop, so it calls as little Python as it can."""
        kernel, words, base = PRIMITIVES[op].kernel, self.scope.arena.words, costs.symbol_bits(op)
        arity, found, undefined, done = len(arguments), dict[Value, Entry](), self._undefined, 0
        for a, b, c, d in product(*arguments, *[self._filler] * (MAX_ARITY - arity)):
            value, done = kernel(words, a[0], b[0], c[0], d[0]), done + 1
            if value != undefined:
                bits = base + a[1] + b[1] + c[1] + d[1]
                if value not in found or bits < found[value][1]:
                    found[value] = _new(Entry, (value, bits, _new(Term, (op, (a[2], b[2], c[2], d[2])[:arity], None))))
            if done == BATCH:
                self._charge(done)
                done = 0
        self._charge(done)
        return [*found.values()]
