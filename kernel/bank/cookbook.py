"""Recipes: expressions with holes, which give the search its head start. They stand in `recipes/*.txt`.

A pool is written as `NAME limit:` and then one indented recipe a line; it keeps the `limit` shortest distinct values.
A name in capitals is a hole that ranges over an earlier pool. One that occurs twice takes the same entry, unless a
digit tells them apart (`PIECE`, `PIECE2`). `<a b>` ranges over the constants listed. The pools `TURN`, `AXES` and so on
hold the constants of those types. Under `NAME +room:` stand more recipes for an earlier pool, whose limit rises by
`room`; their holes may range over any pool that is not made from it.

A family is a line for many primitives: `*(HUE)` stands for all that take these first arguments, and `<box grow>(HUE)`
for those listed. Each further argument ranges over the constants of its type.
"""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from itertools import chain, count, takewhile
from pathlib import Path

from kernel.bank.families import members, split_family
from kernel.dsl.parser import ProgramError, parse_term
from kernel.dsl.registry import UNDO
from kernel.dsl.terms import GRID, VARIABLES, Term, uses, walk
from kernel.dsl.types import COLOUR, DIRECTION, IMAGE, LAYERS, LITERALS, NUMBER, SIZE, TURN, VECTOR, Type, literals
from kernel.errors import UserError
from kernel.prior import costs

FOLDER = Path(__file__).parent / "recipes"
FIRST_FILES = ("shared.txt", "images.txt", "cells.txt", "objects.txt", "wide.txt")
"""The others follow in the order of their names."""
IDIOMS = "idioms.txt"
"""The file that `arc-evolve fit` writes. It is read last."""
GIVEN = {"COLOUR": COLOUR, "OUTPUT_COLOUR": COLOUR, "SIZE": SIZE, "FIXED": IMAGE, "LIST": LAYERS}
"""The pools that a bank's owner supplies."""
UNKNOWNS = {"some_vector": VECTOR, "some_direction": DIRECTION, "some_turn": TURN, "some_number": NUMBER}
"""Arguments that are read from the outputs."""
_NAMES = VARIABLES | UNKNOWNS | {"it": IMAGE, "output": IMAGE, "piece": IMAGE}
_SHAPES: dict[str, Callable[[Term], bool]] = {
    "be a view of grid": lambda term: term.op in UNDO and term.args[0] == GRID,
    "have a part of output inside at_origin": lambda term: any(
        part.op == "at_origin" and uses(part, "output") for part in walk(term)
    ),
}
"""If all the written recipes of a pool have one of these shapes, the reduction that reads it relies on that."""


class RecipeError(UserError):
    """A recipe cannot be read."""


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


@dataclass
class Pool:
    kind: Type
    limit: int
    recipes: dict[Recipe, str] = field(default_factory=dict)
    """Each with where it was written."""
    free: set[str] = field(default_factory=set)
    """The names and given pools that its recipes need."""
    added: dict[Recipe, str] = field(default_factory=dict)
    """A user's own, each with its module. They have a limit of their own, or long ones would never be tried."""

    def __iter__(self) -> Iterator[Recipe]:
        return chain(self.recipes, self.added)


def pool_name(hole: str) -> str:
    return hole.rstrip("0123456789")


@cache
def _recipe(term: Term) -> Recipe:
    """Equal terms give the same object, which a bank can then look up by identity."""
    counts = Counter(part.data for part in walk(term) if part.op == "name" and part.data[0].isupper())
    holes = {hole: pool_name(hole) for hole in counts}
    shared = {hole: pool for hole, pool in holes.items() if counts[hole] > 1}
    return Recipe(term, tuple(map(_recipe, term.args)), holes, shared, costs.bits(term))


class Cookbook:
    def __init__(self) -> None:
        self.pools: dict[str, Pool] = {}
        """The written ones, in order."""
        self._constants = {name: Pool(kind, 0, free={name}) for name, kind in GIVEN.items()}
        self._list("SMALL_NUMBER", ("1", "2", "3", "0", "4"))

    def __getitem__(self, name: str) -> Pool:
        return self.pools.get(name) or self._constants[name]

    def sources(self, name: str) -> set[str]:
        """The pool `name`, and all that making it takes."""
        holes = {hole for recipe in self[name] for hole in recipe.holes.values()}
        return {name}.union(*map(self.sources, holes))

    def read(self, file: str, text: str) -> None:
        name, continued, limit = "", False, 0
        for number, line in enumerate(re.sub(r" *#.*", "", text).splitlines(), 1):
            where = f"{file}, line {number}"
            try:
                if heading := re.fullmatch(r"([A-Z_]+) (\+?)(\d+):", line):
                    name, continued, limit = heading[1], bool(heading[2]), int(heading[3])
                    if continued:
                        self._existing(name).limit += limit
                    elif name in self.pools or name in self._constants:
                        raise RecipeError(f"there is a pool {name} already")
                elif name and line.startswith(" ") and continued:
                    recipe = self._further(name, line.strip(), in_order=False)
                    self.pools[name].recipes.setdefault(recipe, where)
                elif name and line.startswith(" "):
                    self._write(name, line.strip(), where, limit)
                elif line:
                    raise RecipeError("expected 'NAME limit:', or an indented recipe under it")
            except RecipeError as error:
                raise RecipeError(f"{where}: {error}") from None

    def _write(self, name: str, text: str, where: str, limit: int) -> None:
        """The first recipe gives a pool its type."""
        for recipe, kind, free in [self._parsed(name, each) for each in self._members(name, text)]:
            self._check_type(name, kind)
            pool = self.pools.setdefault(name, Pool(kind, limit))
            pool.recipes.setdefault(recipe, where)
            pool.free |= free

    def _members(self, name: str, text: str) -> list[str]:
        """The recipes that a line stands for."""
        if not (family := split_family(text)):
            return [text]
        if name not in self.pools:
            raise RecipeError("a family cannot be a pool's first line, which gives it its type")
        kinds = [self._parsed(name, argument)[1] for argument in family.arguments]
        calls = members(family, kinds, self.pools[name].kind)
        if unfit := [each for each in family.primitives if each not in calls]:
            raise RecipeError(f"{unfit[0]} does not take these arguments, or give {self.pools[name].kind}")
        if not calls:
            raise RecipeError("no primitive takes these arguments")
        return list(calls.values())

    def _check_type(self, name: str, kind: Type) -> None:
        if name in self.pools and not self.pools[name].kind.accepts(kind):
            raise RecipeError(f"the pool {name} holds {self.pools[name].kind}, but this gives {kind}")

    @contextmanager
    def without_idioms(self) -> Iterator[None]:
        """For banks that are made inside the block."""
        before = {name: pool.recipes for name, pool in self.pools.items()}
        for pool in self.pools.values():
            pool.recipes = {recipe: where for recipe, where in pool.recipes.items() if not where.startswith(IDIOMS)}
        try:
            yield
        finally:
            for name, recipes in before.items():
                self.pools[name].recipes = recipes

    def add(self, name: str, text: str, home: str) -> None:
        """Add a recipe from the module `home`."""
        recipe = self._further(name, text)
        self.pools[name].added[recipe] = home

    def _existing(self, name: str) -> Pool:
        if name not in self.pools:
            near = get_close_matches(name.upper(), self.pools, 3, 0)
            raise RecipeError(f"there is no pool {name!r}; the nearest are {', '.join(near)}")
        return self.pools[name]

    def _further(self, name: str, text: str, in_order: bool = True) -> Recipe:
        """A recipe for a pool that there is. It must do with what the pool's readers supply."""
        pool, (recipe, kind, free) = self._existing(name), self._parsed(name, text, in_order)
        self._check_type(name, kind)
        if unbound := free - pool.free - {*VARIABLES, "COLOUR"}:
            raise RecipeError(f"the pool {name} cannot use {', '.join(sorted(unbound))}")
        for shape, has_shape in _SHAPES.items():
            if all(has_shape(each.term) for each in pool.recipes) and not has_shape(recipe.term):
                raise RecipeError(f"a recipe in the pool {name} must {shape}")
        return recipe

    @property
    def homes(self) -> list[str]:
        """The modules that have added recipes."""
        return list(dict.fromkeys(home for pool in self.pools.values() for home in pool.added.values()))

    def forget(self, home: str) -> None:
        for pool in self.pools.values():
            pool.added = {recipe: module for recipe, module in pool.added.items() if module != home}

    def _parsed(self, name: str, text: str, in_order: bool = True) -> tuple[Recipe, Type, set[str]]:
        """A recipe for the pool `name`, its type, and what it needs."""
        numbers = count()
        try:
            text = re.sub(r"<([\w -]+)>", lambda match: f"{self._choice(match[1])}{next(numbers)}", text)
            holes = {hole: self._hole(pool_name(hole), name, in_order) for hole in re.findall(r"\b[A-Z]\w*", text)}
            term, kind = parse_term(text, _NAMES | {hole: pool.kind for hole, pool in holes.items()}, in_loop=True)
        except ProgramError as error:
            raise RecipeError(str(error).partition(": ")[2]) from None
        return _recipe(term), kind, free_names(term).union(*(pool.free for pool in holes.values()))

    def _hole(self, hole: str, name: str, in_order: bool) -> Pool:
        kinds = {kind.name.upper(): kind for kind, _ in LITERALS.values()}
        if hole in kinds and hole not in self._constants:
            self._list(hole, literals(kinds[hole]))
        if hole not in self._constants and hole not in (takewhile(name.__ne__, self.pools) if in_order else self.pools):
            raise RecipeError(f"no pool {hole} stands before {name}")
        if not in_order and name in self.sources(hole):
            raise RecipeError(f"the pool {hole} is made from {name}")
        return self[hole]

    def _choice(self, listed: str) -> str:
        name = "ONE_OF_" + listed.upper().replace(" ", "_").replace("-", "M") + "_"
        if name not in self._constants:
            self._list(name, listed.split())
        return name

    def _list(self, name: str, constants: Iterable[str]) -> None:
        parsed = [parse_term(text, {}) for text in constants]
        if not parsed or not all(parsed[0][1].accepts(kind) for _, kind in parsed):
            raise RecipeError("between < and > stand constants of one type")
        self._constants[name] = Pool(parsed[0][1], len(parsed), {_recipe(term): "" for term, _ in parsed})


def free_names(term: Term) -> set[str]:
    """The variables that a term needs. `peers` needs a loop, as `it` does."""
    if term.op == "name":
        return {term.data} & _NAMES.keys()
    inner = [free_names(arg) for arg in term.args]
    if term.op in ("for_each", "let"):
        inner[1].discard(term.data)
    return set().union(*inner, {"it"} if term.op == "peers" else ())


@cache
def cookbook() -> Cookbook:
    """The built-in recipes, and those that plugins have added."""
    book = Cookbook()
    others = sorted((path.name for path in FOLDER.glob("[!.]*.txt")), key=lambda file: (file == IDIOMS, file))
    for file in dict.fromkeys((*FIRST_FILES, *others)):
        book.read(file, (FOLDER / file).read_text())
    return book


def recipe(pool: str, text: str) -> None:
    """Add a recipe of your own to one of the search's pools."""
    cookbook().add(pool, text, inspect.stack(0)[1].frame.f_globals["__name__"])
