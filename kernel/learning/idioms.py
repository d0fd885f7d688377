"""Idioms: the patterns that several tasks' programs have in common, each in the earliest pool that it pays for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from math import ceil, prod
from typing import NamedTuple

from kernel.bank.cookbook import cookbook, free_names
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.terms import VARIABLES, Term, walk
from kernel.dsl.types import FIELD, IMAGE, MASK
from kernel.goals.fitters.families import FEATURES
from kernel.learning.corpus import Solved
from kernel.learning.holdings import Survey
from kernel.learning.patterns import Generaliser, Shape, ranges, shape_of
from kernel.prior.parts import Role, parts

LEAST_TASKS = 2
LINE_VALUES = 4
"""A line takes as long as so many values, besides its own."""


class Example(NamedTuple):
    """A right program, with the pools and variables that hold each subterm."""

    task: str
    weight: float
    program: Term
    held: Mapping[Term, Set[str]]


class Level(NamedTuple):
    pool: str
    holders: tuple[str, ...]
    """What these hold, the search has by the time that it comes to the pool."""
    most_values: float
    """For each further task that it serves, an idiom may add so many values: about what the written lines there do."""


class Want(NamedTuple):
    example: Example
    term: Term


class Idiom(NamedTuple):
    pool: str
    text: str
    tasks: int
    size: float


_NEAR, _MIDDLE = ("NEAR_IMAGE", "NEAR_MASK", "NEAR_FIELD"), ("IMAGE", "MASK", "FIELD")
_FAR, _ACTIONS = ("FAR_IMAGE", "FAR_MASK", "FAR_FIELD"), ("ACTION", "FURTHER_ACTION", "FAR_ACTION")
_WHOLE = ("WHOLE_IMAGE", "SIZED_IMAGE")
_FEATURES = (*_NEAR, *_MIDDLE, *_FAR)
LEVELS = {
    Role.FEATURE: [
        *(Level(pool, (*_WHOLE, *_NEAR), 1.5) for pool in _NEAR),
        *(Level(pool, (*_WHOLE, *_NEAR, *_MIDDLE), 3) for pool in _MIDDLE),
        *(Level(pool, (*_WHOLE, *_FEATURES), 40) for pool in _FAR),
    ],
    Role.OUTPUT: [
        Level("WHOLE_IMAGE", (*_WHOLE, *_NEAR), 12),
        Level("FURTHER_SIZED_IMAGE", (*_WHOLE, *_NEAR, "FURTHER_IMAGE", "FURTHER_SIZED_IMAGE"), 150),
    ],
    Role.ACTION: [Level(pool, _ACTIONS[: at + 1], (3, 20, 200)[at]) for at, pool in enumerate(_ACTIONS)],
    Role.INK: [Level("INK", ("INK",), 12)],
    Role.TRAIT: [Level("TRAIT", ("TRAIT", "COLOUR_TRAIT"), 30)],
    Role.SEGMENTATION: [Level("FURTHER_OBJECTS", ("PLAIN_OBJECTS", "FURTHER_OBJECTS"), 3)],
}
INNER = {
    "COURSE": 6,
    "FURTHER_OFFSET": 60,
    "PARTNER": 6,
    "PIECE": 4,
    "PIVOT": 10,
    "BOX": 12,
    "SPECIAL": 10,
    "AMOUNT": 20,
}
"""Pools that fill holes, with their `most_values`."""


def _pool_for(term: Term, pool: str) -> bool:
    kind, result = cookbook()[pool].kind, PRIMITIVES[term.op].result if term.op in PRIMITIVES else None
    if term.op == "place" and term.args[1].op == "for_each":
        return False  # Its action is a part too.
    if pool in _FEATURES and result and IMAGE.accepts(result):
        return pool.endswith("FIELD" if result is FIELD else "MASK" if result is MASK else "IMAGE")
    return kind.accepts(result) if result else term.op == "for_each" and not IMAGE.accepts(kind)


def _part_wants(examples: Iterable[Example], role: Role) -> list[Want]:
    roles = (role, Role.OUTPUT) if role is Role.FEATURE else (role,)
    return [Want(each, term) for each in examples for own, term in dict.fromkeys(parts(each.program)) if own in roles]


def _inner_wants(examples: Iterable[Example], pool: str) -> Iterator[Want]:
    """The one argument that no pool holds, of a call that no pool holds, where some recipe has a hole over `pool`."""
    book = cookbook()
    users = {pool} | {name for name, each in book.pools.items() if any(one.term.data == pool for one in each.recipes)}
    calls = (part for each in book.pools.values() for one in each.recipes for part in walk(one.term))
    places = {(one.op, at) for one in calls for at, arg in enumerate(one.args) if arg.data in users}
    for each in examples:
        mine = (term for role, term in parts(each.program) if role.in_loop or "it" not in book[pool].free)
        for term in dict.fromkeys(inner for part in mine for inner in walk(part) if not each.held.get(inner)):
            lacking = [at for at, arg in enumerate(term.args) if arg.args and not each.held.get(arg)]
            if len(lacking) == 1 and (term.op, lacking[0]) in places:
                yield Want(each, term.args[lacking[0]])


class Miner:
    def __init__(self, sizes: Mapping[str, float]) -> None:
        """`sizes` has the mean size of each pool that may be a hole."""
        self._sizes, self._sources = sizes, {name: cookbook().sources(name) for name in sizes}
        """With what the idioms so far take, lest two pools come to be made from each other."""

    def _shapes(self, level: Level, wants: list[Want]) -> dict[Shape, dict[int, tuple[str, ...]]]:
        """The shapes that the level's pool could take, each with the indexes of its wants and their constants."""
        given, found = cookbook()[level.pool].free | {*VARIABLES, "COLOUR"}, dict[Shape, dict[int, tuple[str, ...]]]()
        usable = (name for name, sources in self._sources.items() if level.pool not in sources)
        holes = {name: self._sizes[name] for name in usable if cookbook()[name].free <= given}
        for at, (example, term) in enumerate(wants):
            held = example.held.get(term)
            if held is not None and held.isdisjoint((*level.holders, *VARIABLES)) and _pool_for(term, level.pool):
                patterns = (one.term for one in Generaliser(example.held, holes).patterns(term))
                for shape, constants in (shape_of(one) for one in patterns if free_names(one) <= given):
                    found.setdefault(shape, {})[at] = constants
        return found

    def _note_sources(self, pool: str, shape: Shape) -> None:
        taken = set[str]().union(*(self._sources[hole] for hole in shape.holes))
        for sources in self._sources.values():
            sources |= taken if pool in sources else set()

    def _idiom(self, pool: str, shape: Shape, served: Mapping[int, tuple[str, ...]], tasks: int) -> Idiom:
        choices = list(ranges(served.values()))
        text = shape.template.format(*(each[0] if len(each) == 1 else f"<{' '.join(each)}>" for each in choices))
        return Idiom(pool, text, tasks, prod(map(len, choices)) * prod(self._sizes[hole] for hole in shape.holes))

    def mine(self, level: Level, wants: list[Want]) -> tuple[list[Idiom], list[Want]]:
        """The idioms that serve most tasks for their size, one after another; and the wants that they leave."""
        by_shape, idioms, done = self._shapes(level, wants), list[Idiom](), set[int]()
        while True:
            options: dict[Shape, tuple[float, int, Idiom]] = {}
            for shape, served in by_shape.items():
                weights = {wants[at].example.task: wants[at].example.weight for at in served}
                if len(weights) >= LEAST_TASKS:
                    idiom = self._idiom(level.pool, shape, served, len(weights))
                    # Any one task suggests many patterns, so only the further ones are evidence.
                    worth = sum(weights.values()) * (1 - 1 / len(weights)) * level.most_values
                    options[shape] = worth - idiom.size - LINE_VALUES, -len(idiom.text), idiom
            if not options or options[best := max(options, key=options.__getitem__)][0] <= 0:
                return idioms, [want for at, want in enumerate(wants) if at not in done]
            idioms.append(options[best][2])
            self._note_sources(level.pool, best)
            done |= by_shape[best].keys()
            by_shape = {shape: {at: one for at, one in by_shape[shape].items() if at not in done} for shape in options}


def hole_pools() -> list[str]:
    """Those that the levels are made from, and the first levels themselves, for a step to be wrapped round."""
    book, levels = cookbook(), {level.pool for each in LEVELS.values() for level in each}
    inner = set().union(*map(book.sources, (*levels, *FEATURES))) - levels - set(FEATURES)
    return [*(name for name in book.pools if name in inner), "COLOUR", "SIZE", *_NEAR, "WHOLE_IMAGE", "INK"]


def surveyed(solved: Iterable[Solved]) -> tuple[list[Example], dict[str, float]]:
    """The programs with what holds their subterms, and the size of each pool that may be a hole."""
    holes = hole_pools()
    survey = Survey(
        dict.fromkeys([*holes, *(pool for each in LEVELS.values() for one in each for pool in one.holders)])
    )
    examples = [Example(task.id, weight, term, survey.holdings(term, task)) for task, weight, term in solved]
    return examples, {name: size for name, size in survey.sizes.items() if name in holes}


def idioms_text(idioms: Sequence[Idiom]) -> str:
    """As a file of recipes."""
    lines = ["# Written by `arc-evolve fit`. Beside each idiom stands the number of tasks that it serves."]
    for pool in dict.fromkeys(one.pool for one in idioms):
        own = [one for one in idioms if one.pool == pool]
        lines += [f"{pool} +{ceil(sum(one.size for one in own))}:", *(f"    {one.text}  # {one.tasks}" for one in own)]
    return "\n".join(lines) + "\n"


def mine_idioms(examples: Sequence[Example], sizes: Mapping[str, float]) -> list[Idiom]:
    miner, idioms = Miner(sizes), list[Idiom]()
    for pool, most_values in INNER.items():
        idioms += miner.mine(Level(pool, tuple(sizes), most_values), list(_inner_wants(examples, pool)))[0]
    for role, levels in LEVELS.items():
        wants = _part_wants(examples, role)
        for level in levels:
            found, wants = miner.mine(level, wants)
            idioms += found
    return idioms


def fit_idioms(solved: Iterable[Solved]) -> str:
    """The file of idioms. Those that there are play no part, so each must earn its place again."""
    with cookbook().without_idioms():
        return idioms_text(mine_idioms(*surveyed(solved)))
