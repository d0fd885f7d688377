"""Which recipe lines a program uses, read from its structure alone.

A part counts for every line that could have made it, in the pools that its role draws on, and for the lines that fill
that line's holes. A part that only enumeration makes counts for none.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from kernel.bank.cookbook import GIVEN, IDIOMS, UNKNOWNS, cookbook, pool_name
from kernel.dsl.terms import BACKGROUND, FIGURE, GRID, INPUT, IT, Term, call, name, substituted, uses, walk
from kernel.dsl.types import COLOUR, LITERALS
from kernel.fit.unknowns import PIECE
from kernel.goals.fitters import cells, families, objects
from kernel.goals.reductions import constants, matches, ties, views
from kernel.prior.parts import USUAL_BACKGROUNDS, Role, parts

Lines = frozenset[str]
"""Each as `cells.txt, line 14`."""

_WHOLE = ("WHOLE_IMAGE", "SIZED_IMAGE", "FURTHER_IMAGE", "FURTHER_SIZED_IMAGE")
_POOLS = {
    Role.OUTPUT: (*_WHOLE, *constants.LEVELS),
    Role.FEATURE: (*chain(*cells.LEVELS), "SIZED_FIELD", *constants.LEVELS),
    Role.VIEW: tuple(views.MOST),
    Role.SEGMENTATION: ("PLAIN_OBJECTS", "FURTHER_OBJECTS", "MATCHED"),
    Role.ACTION: (*objects.LEVELS, *matches.LEVELS),
    Role.INK: ("INK",),
    Role.TRAIT: ("TRAIT", "COLOUR_TRAIT"),
}
_WIDE = dict.fromkeys((Role.FEATURE, Role.OUTPUT), (*families.FEATURES, *families.OUTPUTS, families.FIELDS))
_WALKING = ("WALKER", "WALKER_AIM", "HINDRANCE")
_SELECTING = _POOLS | {Role.SEGMENTATION: ("LAYERS",), Role.ACTION: ("CUTTING",)}
_DEFINED = {FIGURE.data: ("FIGURES",), BACKGROUND.data: ("GROUNDS",)}
_USUAL = (*USUAL_BACKGROUNDS, call("strip", GRID, BACKGROUND))
_REGIONS, _LAST = ("PARTS", "LINES"), ("LAST_STEP", "PLACED")
_UNSEEN = ("PICTURE", "READING", "EXTENT", "CUE_MASK", "UNFALLEN", "LAST_STEP")
"""These say how outputs are read or taken apart, and not what a program is made of."""
_ARGUMENTS = (*constants.POOLS, *matches.POOLS)
_KNOWN = {
    *_ARGUMENTS,
    *_WALKING,
    *chain(*_WIDE.values()),
    *chain(*_POOLS.values(), *_SELECTING.values(), *_DEFINED.values(), _REGIONS, _LAST, ties.POOLS),
    "BEARING",
}
_FITTED = (
    call("arrange", name("SMALL"), name("FIXED")),
    call("stencil", IT, name("FIXED")),
    call("stencil", IT, call("unface", name("FIXED"), name("BEARING"))),
)
"""What fitters write around a pool's entry and a literal grid."""


class Site(NamedTuple):
    """A term, and the pools that may have supplied it."""

    pools: tuple[str, ...]
    term: Term


def task_counts(programs: Iterable[Iterable[Term]]) -> dict[str, int]:
    """From the right programs of each task: for every recipe line, in order, the number of tasks that use it."""
    matcher = Matcher()
    counts = Counter(line for each in programs for line in set().union(*map(matcher.lines, each)))
    written = (each for name, pool in cookbook().pools.items() if name not in _UNSEEN for each in pool.recipes.items())
    # A line with no call only hands on a name, some constants or another pool. Idioms have their own counts.
    return {line: counts[line] for recipe, line in written if recipe.term.args and not line.startswith(IDIOMS)}


def sites(program: Term) -> set[Site]:
    """The program's parts, and what reductions put around them."""
    found, elsewhere = set[Site](), set[Term]()
    for term in walk(program):
        op, args, data = term
        if op == "let" and data in _DEFINED and substituted(args[0], {INPUT: GRID}) not in _USUAL:
            found.add(Site(_DEFINED[data], args[0]))
        elif op == "let" and data == INPUT.data:
            found |= sites(args[1])
        elif op == "for_each" and args[0].op in ("turns", "palette") and args[1].op == "within":
            tied = {part.term for part in parts(args[1].args[1])}
            found |= {Site(ties.POOLS, each) for each in tied}
            elsewhere |= tied
        elif op == "for_each" and args[1].op == "move" and args[1].args[0].op == "let":
            found.add(Site(_REGIONS, args[0]))
        elif op == "top" and args[0].op == "for_each":
            selecting = [part for part in parts(term) if part.role is not Role.OUTPUT]
            found |= {Site(_SELECTING[role], each) for role, each in selecting}
            elsewhere |= {term, *(part.term for part in selecting)}
        elif op in ("roam", "obstacle"):
            found |= {Site(_WALKING, arg) for arg in args}
        elif op == "place" and args[1].op == "for_each":
            found.add(Site(_POOLS[Role.FEATURE], term))
        if any(arg.op == "let" and arg.data == INPUT.data for arg in chain(args, *(arg.args for arg in args))):
            found.add(Site(_LAST, term))
    own = [part for part in parts(program) if part.term not in elsewhere]
    return found | {Site(pools[role], term) for role, term in own for pools in (_POOLS, _WIDE) if role in pools}


class Matcher:
    """Matches terms against the cookbook as it is now."""

    def __init__(self) -> None:
        self._book = book = cookbook()
        holes = {hole for pool in book.pools.values() for recipe in pool.recipes for hole in recipe.holes.values()}
        self._unplaced = [pool for pool in book.pools if pool not in holes | _KNOWN]
        """Pools that some method reads, for a place not known here. They may have supplied any subterm."""
        self._bare = {line for pool in book.pools.values() for one, line in pool.recipes.items() if not one.term.args}
        self._in_pool, self.at = cache(self._match_pool), cache(self._match_site)

    def lines(self, program: Term) -> Lines:
        found = [self.at(site) for site in sites(program)]
        anywhere = _any(self._in_pool(pool, term) for pool in self._unplaced for term in set(walk(program)))
        return _any([*found, anywhere and anywhere - self._bare]) or Lines()

    def _match_site(self, site: Site) -> Lines | None:
        """None if no recipe makes the term."""
        for term, beneath in self._readings(site.term):
            # A canvas is lent the whole images of the goal above as features.
            for pools in (site.pools, _WHOLE if site.pools == _POOLS[Role.FEATURE] else ()):
                if (found := _any(self._in_pool(pool, term) for pool in pools)) is not None:
                    return found | beneath
            if (found := _any(self._match(form, term, {}) for form in _FITTED)) is not None:
                return found | beneath
        return None

    def _readings(self, term: Term) -> Iterator[tuple[Term, Lines]]:
        """The term, and what it may have been before its canvas and figure were written out, with their lines."""
        yield term, Lines()
        for canvas in dict.fromkeys(walk(term)):
            if canvas in (GRID, INPUT) or canvas.op in ("at_origin", "fill", "paint", "let"):
                rebased = substituted(term, {canvas: GRID})
                if canvas != term and not any(uses(substituted(term, {canvas: IT}), x.data) for x in (GRID, INPUT)):
                    beneath = self.lines(canvas)
                    yield rebased, beneath
                    for figure in dict.fromkeys(walk(rebased)):
                        if own := self._in_pool("FIGURES", figure):
                            yield substituted(rebased, {figure: FIGURE}), beneath | own

    def _match_pool(self, pool: str, term: Term) -> Lines | None:
        if pool in GIVEN:
            return self._match_given(pool, term)
        written = self._book[pool].recipes
        tried = ((self._match(recipe.term, term, {}), line) for recipe, line in written.items())
        return _any(found | {line} - {""} for found, line in tried if found is not None)

    def _match_given(self, pool: str, term: Term) -> Lines | None:
        if pool == "LIST":
            return Lines()
        if pool != "SIZE":
            kind = term.op == "literal" and LITERALS[term.data][0]
            return Lines() if (kind is COLOUR if GIVEN[pool] is COLOUR else term.op == "grid") else None
        if term.op == "size":
            return self.lines(term.args[0])
        return (_any(self._in_pool("AMOUNT", each) for each in walk(term)) or Lines()) if term.op == "by" else None

    def _match(self, pattern: Term, term: Term, filling: dict[str, Term]) -> Lines | None:
        if pattern.op == "name" and pattern.data[0].isupper():
            agrees = filling.setdefault(pattern.data, term) == term
            return self._in_pool(pool_name(pattern.data), term) if agrees else None
        if term.op == "let" and pattern.op in ("at_origin", "name") and uses(pattern, "output"):
            return Lines()
        if pattern.op == "name" and pattern.data in UNKNOWNS:
            return _any(self._in_pool(pool, each) for pool in _ARGUMENTS for each in walk(term)) or Lines()
        if pattern == PIECE:
            return Lines()
        if pattern == term or term in _ALIASES.get(pattern, ()):
            return Lines()
        if term == FIGURE and pattern.op == "strip":
            return _any(self._match(pattern, each, dict(filling)) for each in _ALIASES[FIGURE])
        if (pattern.op, pattern.data, len(pattern.args)) != (term.op, term.data, len(term.args)):
            return None
        found = Lines()
        for pair in zip(pattern.args, term.args, strict=True):
            if (inner := self._match(*pair, filling)) is None:
                return None
            found |= inner
        return found


_ALIASES: Mapping[Term, Sequence[Term]] = {
    FIGURE: [call("strip", GRID, colour) for colour in USUAL_BACKGROUNDS],
    INPUT: [GRID],
}
"""What `parts` writes alike."""


def _any(matches: Iterable[Lines | None]) -> Lines | None:
    """The lines of all that matched."""
    found = [each for each in matches if each is not None]
    return Lines().union(*found) if found else None
