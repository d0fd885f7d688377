"""The pools of the cookbook in one scope: distinct values, each with the shortest expression found for it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product, starmap

from kernel.bank.cookbook import Recipe, cookbook
from kernel.bank.entries import Charge, Entry, shortest
from kernel.dsl.arena import Value
from kernel.dsl.lift import MAX_ARITY
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.scope import Scope
from kernel.dsl.terms import Term
from kernel.prior import costs

BATCH = 48
"""The budget is charged after so many applications."""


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
        self.pools, self._fixed = dict(given), dict[Recipe, Entry]()
        self._depth, self._filler = scope.arena.depth, (scope.arena.number(0),)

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
        op, _, name = recipe.term
        if not recipe.holes:
            if not (fixed := self._fixed.get(recipe)):
                fixed = self._fixed[recipe] = Entry(self.scope.value(recipe.term), recipe.bits, recipe.term)
            return [fixed] if fixed.value != self.scope.arena.undefined else []
        if op == "name":
            if name not in filling:
                return self[recipe.holes[name]]
            if name in paid:
                value, bits, term = filling[name]
                return [Entry(value, min(bits, costs.REPEAT_BITS), term)]
            paid.add(name)
            return [filling[name]]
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
        return [one for one in found if one.value != self.scope.arena.undefined]

    def _apply(self, op: str, arguments: list[Sequence[Entry]]) -> list[Entry]:
        """Every combination of `arguments`. This is the search's inner loop, so `itertools` runs it."""
        if not all(arguments):
            return []
        values, lengths, terms = zip(*[zip(*entries, strict=True) for entries in arguments], strict=True)
        calls = product((self.scope.arena.words,), *values, *[self._filler] * (MAX_ARITY - len(values)))
        applied, results = starmap(PRIMITIVES[op].kernel, calls), list[Value]()
        while batch := list(islice(applied, BATCH)):
            results += batch
            self._charge(len(batch))
        found: dict[Value, tuple[int, tuple[Term, ...]]] = {}
        for value, bits, args in zip(results, map(sum, product(*lengths)), product(*terms), strict=True):
            if value not in found or bits < found[value][0]:
                found[value] = bits, args
        found.pop(self.scope.arena.undefined, None)
        base = costs.symbol_bits(op)
        return [Entry(value, base + bits, Term(op, args)) for value, (bits, args) in found.items()]
