"""The ways to write a term as a recipe: with holes where pools hold its subterms, and its constants left open."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import product
from math import prod
from typing import NamedTuple

from kernel.dsl.printer import text
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.terms import INPUT, IT, Term, name
from kernel.dsl.types import COLOUR, DIRECTIONS, LITERALS

MAX_DEPTH, MAX_SIZE, OPTIONS = 3, 700, 14
"""A pattern has so many levels of calls and gives so many values at most. So many are kept for each argument."""
CONSTANT = name("CONSTANT")
_ALIKE = (
    DIRECTIONS[:4],
    DIRECTIONS[4:],
    *map(str.split, ("vertical horizontal", "falling rising", "flip_x flip_y", "clockwise anticlockwise")),
    *map(str.split, ("transpose antitranspose", "left_right top_bottom", "row column", "height width", "most least")),
    *map(str.split, ("tops bottoms lefts rights", "in_row in_column", "by_rows by_columns", "ascending descending")),
)
"""Constants that a turn of the task, or the opposite rule, would exchange."""


class Pattern(NamedTuple):
    term: Term
    """A hole is a `name` whose one argument is the subterm that it stands for."""
    size: float
    """About how many values it gives for one choice of constants."""


class Generaliser:
    def __init__(self, held: Mapping[Term, Set[str]], sizes: Mapping[str, float]) -> None:
        """`held` has the pools and variables that hold each subterm, and `sizes` those that may be holes."""
        self._held, self._sizes = held, sizes

    def patterns(self, term: Term, depth: int = MAX_DEPTH, in_body: bool = False) -> list[Pattern]:
        """Those that keep the root of `term`."""
        if not depth or (term.op not in PRIMITIVES and term.op not in ("for_each", "peers")):
            return []
        bodies = [in_body or (term.op == "for_each" and at == 1) for at in range(len(term.args))]
        options = [self._options(arg, depth - 1, body) for arg, body in zip(term.args, bodies, strict=True)]
        found = (
            Pattern(term._replace(args=tuple(one.term for one in args)), prod(one.size for one in args))
            for args in product(*options)
        )
        return [one for one in found if one.size <= MAX_SIZE]

    def _options(self, term: Term, depth: int, in_body: bool) -> list[Pattern]:
        if term.op == "number" or (term.op == "literal" and LITERALS[term.data][0] is not COLOUR):
            found = [Pattern(Term("name", (term,), CONSTANT.data), 1)]
        elif (term.op == "name" and term != INPUT) or term == Term("grid", (), ((1,),)):
            found = [Pattern(term, 1)]
        else:
            found = self.patterns(term, depth, in_body)
        for holder in sorted(self._held.get(term, ())):
            if holder in self._sizes and not in_body:  # A bank fills the holes of a loop from outside it.
                found.append(Pattern(Term("name", (term,), holder), self._sizes[holder]))
            elif holder.islower() and name(holder) not in (term, INPUT):
                found.append(Pattern(name(holder), 1))
        return sorted(found, key=lambda one: (len(one.term.args) > 0 and one.term.op != "name", one.size))[:OPTIONS]


class Shape(NamedTuple):
    """What the patterns of different programs can have in common."""

    template: str
    """A recipe, with `{}` for each constant."""
    holes: tuple[str, ...]
    """The pool of each."""


def shape_of(pattern: Term) -> tuple[Shape, tuple[str, ...]]:
    """Also the constants that the pattern had. Holes for equal subterms get one name."""
    constants, fillers = list[str](), dict[str, list[Term]]()

    def written(term: Term) -> str:
        op, args, data = term
        if not args:
            return text(term)
        if op != "name":
            return f"{'map' if op == 'for_each' and data == IT.data else op}({', '.join(map(written, args))})"
        if data == CONSTANT.data:
            constants.append(text(args[0]))
            return "{}"
        if args[0] not in (seen := fillers.setdefault(data, [])):
            seen.append(args[0])
        return f"{data}{seen.index(args[0]) + 1 if seen[0] != args[0] else ''}"

    template = written(pattern)
    return Shape(template, tuple(pool for pool, seen in fillers.items() for _ in seen)), tuple(constants)


def ranges(constants: Iterable[Sequence[str]]) -> Iterator[list[str]]:
    """For each place of a shape, the constants that were seen there and their like."""
    for seen in zip(*constants, strict=True):
        alike = {other for one in seen for other in next((each for each in _ALIKE if one in each), (one,))}
        yield sorted(alike, key=lambda one: list(LITERALS).index(one) if one in LITERALS else int(one))
