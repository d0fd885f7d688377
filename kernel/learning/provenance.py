"""Which recipe lines a program uses, read from its structure alone.

A part counts for every line that makes it, wherever it stands, since evolution draws on the recipes at every place.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from kernel.bank.cookbook import GIVEN, IDIOMS, UNKNOWNS, cookbook, pool_name
from kernel.dsl.terms import FIGURE, GRID, INPUT, Term, call, walk
from kernel.dsl.types import COLOUR, LITERALS
from kernel.prior.parts import USUAL_BACKGROUNDS, inlined

type Lines = frozenset[str]
"""Each as `cells.txt, line 14`."""

_UNSEEN = ("PICTURE", "READING", "EXTENT", "CUE_MASK", "UNFALLEN", "LAST_STEP")
"""These say how outputs are read or taken apart, and not what a program is made of."""
_ANYTHING = {*UNKNOWNS, "piece", "output", "WINDOW"}
"""What a reduction fills in."""
_CANVASES = ("at_origin", "fill", "paint", "let")
"""The calls that stand for `grid` where a canvas has been written out."""


def task_counts(programs: Iterable[Iterable[Term]]) -> dict[str, int]:
    """From the right programs of each task: for every recipe line, in order, the number of tasks that use it."""
    matcher = Matcher()
    counts = Counter(line for each in programs for line in set().union(*map(matcher.lines, each)))
    written = (each for name, pool in cookbook().pools.items() if name not in _UNSEEN for each in pool.recipes.items())
    # A line with no call only hands on a name, some constants or another pool. Idioms have their own counts.
    return {line: counts[line] for recipe, line in written if recipe.term.args and not line.startswith(IDIOMS)}


class Matcher:
    """Matches terms against the cookbook as it is now."""

    def __init__(self) -> None:
        self._book, self._by_call = cookbook(), defaultdict[str, list[tuple[Term, str]]](list)
        for pool in self._book.pools.values():
            for recipe, line in pool.recipes.items():
                self._by_call[recipe.term.op].append((recipe.term, line))
        self._in_pool, self._making = cache(self._is_in_pool), cache(self._lines_making)

    def lines(self, program: Term) -> Lines:
        calls = {term for term in walk(inlined(program, {INPUT.data: GRID})) if term.args}
        return frozenset[str]().union(*map(self._making, calls))

    def _lines_making(self, term: Term) -> Lines:
        return frozenset(line for pattern, line in self._by_call[term.op] if self._matches(pattern, term, {}))

    def _is_in_pool(self, pool: str, term: Term) -> bool:
        if pool in GIVEN:
            return GIVEN[pool] is not COLOUR or (term.op == "literal" and LITERALS[term.data][0] is COLOUR)
        return any(self._matches(recipe.term, term, {}) for recipe in self._book[pool].recipes)

    def _matches(self, pattern: Term, term: Term, filling: dict[str, Term]) -> bool:
        op, args, data = pattern
        if op == "name" and data in _ANYTHING:
            return True
        if op == "name" and data[0].isupper():
            return filling.setdefault(data, term) == term and self._in_pool(pool_name(data), term)
        if pattern in (GRID, INPUT):
            return term in (GRID, INPUT) or term.op in _CANVASES
        if pattern == FIGURE:
            return term == FIGURE or term.op == "strip"
        if term == FIGURE and op == "strip":
            return any(self._matches(pattern, call("strip", GRID, one), dict(filling)) for one in USUAL_BACKGROUNDS)
        alike = (op, data, len(args)) == (term.op, term.data, len(term.args))
        return alike and all(self._matches(*pair, filling) for pair in zip(args, term.args, strict=True))
