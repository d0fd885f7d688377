"""A goal: examples to explain, the way from its programs to the task's, and what has been found for it so far."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.entries import Charge, Entry
from kernel.bank.enumeration import Allowance
from kernel.dsl.arena import Arena
from kernel.dsl.piece import Ints
from kernel.dsl.store import DIGEST
from kernel.dsl.terms import Term
from kernel.fit.bitsets import Reading
from kernel.fit.cell_layout import CellLayout
from kernel.fit.features import Feature
from kernel.fit.problem import Definitions, Examples, Fit, Problem
from kernel.fit.traits import Traits
from kernel.fit.whole_images import WholeImages

MAX_LEARNED = 2000
"""Beyond this, a goal forgets the older half of its features."""

type Facts = Mapping[str, float]
"""Numbers from which the agenda judges a step. Each is of the order of 1."""
type Wrap = Callable[[Term], Term]


class Ranker(Protocol):
    """Where programs for the task go."""

    @property
    def max_bits(self) -> int:
        """Beyond this length, a program would not displace what is known."""

    def worth(self, bits: int, errors: int) -> bool: ...

    def offer(self, term: Term, discount: int = 0) -> None: ...


@dataclass(frozen=True)
class Search:
    """What all the goals of one task share."""

    arena: Arena
    charge: Charge
    ranking: Ranker
    random: Ints
    """The state of the generator."""
    without: tuple[str, ...] = ()
    known: tuple[Term, ...] = ()
    """Programs from earlier searches."""
    hints: tuple[Term, ...] = ()
    """The user's. They may have holes, and be of any type."""
    spent: Callable[[], int] = int
    """The evaluations so far."""
    allowance: Allowance = field(default_factory=Allowance)


class Learned(NamedTuple):
    """A feature that no pool holds."""

    term: Term
    bits: int
    reading: Reading
    level: int = 0
    """Cell rules see it once when it is new, and then only from this level of effort on."""


@dataclass(eq=False)
class Goal:
    """It holds plain grids and terms. Its values in the arena are made on demand, and `unload` drops them."""

    search: Search
    examples: Examples
    definitions: Definitions
    route: tuple[str, ...] = ()
    """The reductions that led here from the task."""
    wraps: tuple[Wrap, ...] = ()
    """In turn, they make a program for the task out of a closed one for this goal."""
    bits: int = 0
    """What the wraps and the canvas add to a program."""
    discount: int = 0
    facts: Facts = field(default_factory=dict)
    lent: tuple[Learned, ...] = ()
    """Features from the goals above."""

    def __post_init__(self) -> None:
        self.learned = list(self.lent)
        self.news = len(self.learned)
        """How many features it has learned in all."""
        self.images = WholeImages()
        self.partials: dict[Term, Fit] = {}
        """Programs that are right as far as they go."""
        self.left: Ints | None = None
        """The cells that the best partial program still gets wrong."""
        self.traits: dict[Term, Traits] = {}
        """By segmentation."""
        self._terms = {(one.term, one.reading) for one in self.learned}
        self._depth = self.search.arena.depth

    @cached_property
    def problem(self) -> Problem:
        assert self.search.arena.depth == self._depth, "a goal's values must outlast any temporary block"
        return Problem.of(self.search.arena, self.examples, self.definitions, self.search.charge)

    @cached_property
    def bank(self) -> Bank:
        return self.problem.bank()

    @cached_property
    def _loaded(self) -> dict[int, Feature]:
        """The values of learned features, by their place in the list."""
        return {}

    def unload(self) -> None:
        for name in ("problem", "bank", "_loaded"):
            vars(self).pop(name, None)
        self.traits.clear()  # Each takes up to a megabyte.

    @cached_property
    def aligned(self) -> bool:
        return self.problem.aligned

    @property
    def is_defined(self) -> bool:
        """Whether its canvas is, on every example."""
        return bool(self.problem.shapes([self.problem.canvas]).all())

    @cached_property
    def layout(self) -> CellLayout:
        """Of an aligned goal."""
        return CellLayout(self.problem)

    @property
    def key(self) -> tuple[int, ...]:
        """Equal for equal goals."""
        values = [self.problem.outputs, *(value for value, _ in self.problem.scope.names.values())]
        return tuple(self.problem.words[np.array(values) + DIGEST].tolist())

    @property
    def max_bits(self) -> int:
        return self.search.ranking.max_bits - self.bits

    def offer(self, fit: Fit, discount: int = 0) -> None:
        if self.search.ranking.worth(fit.bits + self.bits - discount, fit.errors):
            term = self.definitions.close(fit.term)
            for wrap in self.wraps:
                term = wrap(term)
            self.search.ranking.offer(term, self.discount + discount)

    def learn(self, features: Iterable[Learned]) -> list[Learned]:
        """Returns those that are new."""
        if len(self.learned) > MAX_LEARNED:
            self.learned = [*self.lent, *self.learned[-MAX_LEARNED // 2 :]]
            self._terms = {(one.term, one.reading) for one in self.learned}
            self._loaded.clear()
        keyed = {(one.term, one.reading): one for one in features}
        new = [one for key, one in keyed.items() if key not in self._terms]
        self._terms.update(keyed)
        self.learned += new
        self.news += len(new)
        return new

    def features(self, level: int, newest: int = 0) -> list[Feature]:
        """The learned features up to `level`, and the `newest` of any level."""
        found, first_new = [], len(self.learned) - newest
        for at, (term, bits, reading, own_level) in enumerate(self.learned):
            if own_level <= level or at >= first_new:
                if at not in self._loaded:
                    self._loaded[at] = Feature(Entry(self.problem.scope.value(term), bits, term), reading)
                    self.search.charge(4)
                found.append(self._loaded[at])
        return found

    def redefined(self, reduction: str, definitions: Definitions, bits: int = 0, **facts: float) -> "Goal":
        """The same examples, on another canvas or with another figure or background."""
        route, bits = (*self.route, reduction), self.bits + bits
        return Goal(self.search, self.examples, definitions, route, self.wraps, bits, self.discount, facts, self.lent)

    def lending(self, features: Iterable[Learned]) -> "Goal":
        """With these features, written over `input`, in place of those from above."""
        return replace(self, lent=tuple(features))

    def reduced(
        self, reduction: str, examples: Examples, background: Term, wrap: Wrap, bits: int, **facts: float
    ) -> "Goal":
        """Other examples. `wrap` turns a closed program for them into one over this goal's names."""
        route, wraps = (*self.route, reduction), (wrap, self.definitions.close, *self.wraps)
        return Goal(
            self.search, examples, Definitions(background), route, wraps, self.bits + bits, self.discount, facts
        )
