"""Outputs as lists in a layout: which list of the input, in what order, and what becomes of each member."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.entries import Entry, entry, values_of
from kernel.dsl.arena import Value, scatter
from kernel.dsl.piece import Ints
from kernel.dsl.scope import Scope
from kernel.dsl.terms import BACKGROUND, IT, Term, call, colour, for_each, literal, name, substituted
from kernel.dsl.types import IMAGE, LAYERS
from kernel.fit.object_set import member_counts
from kernel.fit.problem import Problem, grids_of, numbers
from kernel.fit.sizes import lengths
from kernel.grid import Grid

LIST = name("list")
"""Stands for the list in a layout or an order."""
TRAITS = ("hue", "height", "width", "area")
"""By these, a member of the output is compared with one of the input."""
KEYED_ORDERS = 3
_HUE, _SIDES = 0, slice(1, 3)


def _filled(scope: Scope, image: Value) -> Value:
    return scope.apply("at_origin", scope.apply("fill", image, scope.value(BACKGROUND)))


def _digests(scope: Scope, image: Value, members: int) -> Ints:
    """Equal for members that look the same on the background, wherever they are."""
    return scope.arena.spans(_filled(scope, image), members)[:, 2]


def _traits(scope: Scope, members: int) -> Ints:
    found = [scope.value(call("measure", IT, literal(trait))) for trait in TRAITS]
    return numbers(scope.arena.words, np.array(found), members)


def _list_bank(problem: Problem, layers: Value, sizes: Sequence[Entry] = ()) -> Bank:
    scope = problem.scope.bind(LIST.data, (layers, LAYERS))
    given = {"LIST": [Entry(layers, 1, LIST)], "SIZE": [*sizes], "COLOUR": problem.colours(problem.figure)}
    return Bank(scope, given, problem.charge)


class Reading(NamedTuple):
    """The training outputs as lists. It holds no value of the arena."""

    layout: Term
    counts: Ints
    members: list[Grid]
    digests: Ints
    traits: Ints

    @property
    def is_plain(self) -> bool:
        """Whether every member is a rectangle of one colour."""
        return all(cells.min() == cells.max() for cells in self.members)


def read(problem: Problem, layers: Entry, sizes: list[Entry]) -> Reading | None:
    """`layers` with a layout in which they make the outputs, if there is one."""
    counts, inner = member_counts(problem, layers)[: problem.pairs], problem.scope.each(IT.data, (layers.value, LAYERS))
    total = int(counts.sum())
    traits, bank = _traits(inner, total), _list_bank(problem, layers.value, sizes)
    problem.charge(20 + total)
    for layout in (bank["CELL_LAYOUT"] if traits[_SIDES].max() == 1 else []) + bank["LAYOUT"]:
        for term in _on_grounds(problem, layout):
            members = grids_of(inner, _filled(inner, inner.value(IT)), total)
            return Reading(term, counts, members, _digests(inner, inner.value(IT), total), traits)
    return None


def _on_grounds(problem: Problem, layout: Entry) -> Iterator[Term]:
    """`layout`, if it gives the outputs: as it is, since a transparent cell counts as black, or on the background."""
    scope = problem.scope
    for ground, term in ((colour(0), layout.term), (BACKGROUND, call("fill", layout.term, BACKGROUND))):
        if scope.apply("at_origin", scope.apply("fill", layout.value, scope.value(ground))) == problem.outputs:
            yield term


def _by_learned_colours(reading: Reading) -> Term | None:
    """`list`, sorted in an order of the colours that all the outputs keep."""
    sorter = TopologicalSorter[int]()
    for colours in np.split(reading.traits[_HUE], reading.counts.cumsum()[:-1]):
        sorter.add(int(colours[0]))
        for (earlier, _), (later, _) in pairwise(groupby(colours.tolist())):
            sorter.add(later, earlier)
    try:
        key = Term("grid", (), (tuple(sorter.static_order()),))
    except CycleError:
        return None
    place = call("measure", call("crop", call("keep", key, call("colour_of", IT, literal("main")))), literal("column"))
    return call("sort_by", LIST, for_each(IT.data, LIST, place))


class Order(NamedTuple):
    term: Term
    bits: int
    indexes: Ints
    """Of the training members of the unsorted list."""


class Source:
    """A list of the input, and the orders that it can be put in."""

    def __init__(self, problem: Problem, layers: Entry) -> None:
        self._problem, self.layers, self._lists = problem, layers, _list_bank(problem, layers.value)
        self._scope = problem.scope.each(IT.data, (layers.value, LAYERS))
        self._trained = int(member_counts(problem, layers)[: problem.pairs].sum())
        weight = 1 + self._scope.size // 16
        given = {"COLOUR": problem.colours(problem.figure), "OUTPUT_COLOUR": problem.colours(problem.outputs)}
        self._bank = Bank(self._scope, given, lambda applications: problem.charge(weight * applications))

    def _places(self, layers: Value) -> Ints:
        """The training members in an order that does not depend on the list's."""
        assert self._scope.loop is not None
        members = scatter(self._problem.words, layers, self._problem.scope.size, True)
        digests = self._scope.arena.spans(members, self._trained)[:, 2]
        return np.lexsort((digests, self._scope.loop.owners[: self._trained]))

    def _orders(self, entries: list[Entry]) -> list[Order]:
        own, count, found = self._places(self.layers.value), member_counts(self._problem, self.layers), []
        for one in entries:
            if (member_counts(self._problem, one) == count).all():
                term = substituted(one.term, {LIST: self.layers.term})
                found.append(Order(term, one.bits + self.layers.bits - 1, own[self._places(one.value).argsort()]))
        self._problem.charge(10 * len(found))
        return found

    @cached_property
    def orders(self) -> list[Order]:
        return self._orders(self._lists["ORDERED"])

    def _keyed_orders(self, reading: Reading) -> list[Entry]:
        """`list`, sorted by each number that puts the members' colours in the order read."""
        assert self._scope.loop is not None
        owners, hues = self._scope.loop.owners[: self._trained], _traits(self._scope, self._trained)[_HUE]
        wanted, found = reading.traits[_HUE], []
        if not np.array_equal(np.sort(10 * owners + hues), np.sort(10 * owners + wanted)):
            return []
        for key, row in zip(self._bank["SORT_KEY"], self._numbers("SORT_KEY"), strict=True):
            rising = call("sort_by", LIST, for_each(IT.data, LIST, key.term))
            for term, sign in ((rising, 1), (call("reverse", rising), -1)):
                if (hues[np.lexsort((sign * row, owners))] == wanted).all():
                    found.append(entry(self._lists.scope, term))
        return found[:KEYED_ORDERS]

    @cached_property
    def _members(self) -> Ints:
        return np.array([_digests(self._scope, one.value, self._trained) for one in self._bank["MEMBER"]])

    def _numbers(self, pool: str) -> Ints:
        return numbers(self._problem.words, values_of(self._bank[pool]), self._trained)

    def programs(self, reading: Reading) -> Iterator[Term]:
        """Those that put the members in some order, change each alike, and lay them out as `reading` does."""
        colours, plain = self._numbers("MEMBER_COLOUR"), reading.is_plain
        actions: dict[bytes, list[Term]] = {}
        learned = [entry(self._lists.scope, term)] if (term := _by_learned_colours(reading)) else []
        for order in self.orders + self._orders(learned + self._keyed_orders(reading)):
            if (key := order.indexes.tobytes()) not in actions:
                right = (self._members[:, order.indexes] == reading.digests).all(axis=1)
                actions[key] = [self._bank["MEMBER"][at].term for at in np.flatnonzero(right)[:2].tolist()]
                inks = np.flatnonzero((colours[:, order.indexes] == reading.traits[_HUE]).all(axis=1))
                if plain and len(inks) and not actions[key]:
                    actions[key] = self._rectangles(reading, order, self._bank["MEMBER_COLOUR"][inks[0]].term)
                self._problem.charge(8)
            for action in actions[key]:
                yield laid_out(reading.layout, order.term, action)

    def _rectangles(self, reading: Reading, order: Order, ink: Term) -> list[Term]:
        amounts, found = self._bank["MEMBER_AMOUNT"], self._numbers("MEMBER_AMOUNT")[:, order.indexes]
        heights, widths = (lengths(amounts, found, wanted)[:2] for wanted in reading.traits[_SIDES])
        self._problem.charge(200)
        return [call("plain", call("by", height, width), ink) for height in heights for width in widths]

    def unchanged(self) -> Iterator[Term]:
        """Programs that lay the members out as they are, or turned. These need no reading, so members may touch."""
        problem = self._problem
        for action in self._bank["TURNED_MEMBER"]:
            layers = self._scope.collect((action.value, IMAGE))[0]
            layouts = _list_bank(problem, layers)["LAYOUT" if action.term == IT else "LINE"]
            # No order changes the size of a layout.
            for at in problem.sized_right(values_of(layouts)).tolist():
                layout = problem.on_background(layouts[at].term)
                yield from (laid_out(layout, order.term, action.term) for order in self.orders)

    def likeliest_order(self, reading: Reading) -> tuple[float, Order]:
        """The order in which the members are most like those read, and how alike that is, from 0 to 1."""
        traits = _traits(self._scope, self._trained)
        likeness = [float((traits[:, order.indexes] == reading.traits).mean()) for order in self.orders]
        return max(likeness), self.orders[int(np.argmax(likeness))]


def laid_out(layout: Term, layers: Term, action: Term) -> Term:
    members = layers if action == IT else for_each(IT.data, layers, action)
    return substituted(layout, {LIST: members})
