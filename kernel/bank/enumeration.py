"""Every expression of the language in one scope, cheapest first by the prior, one for each value.

An enumeration keeps no value between two calls, so it can go on at any later time, in any state of the arena.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.entries import Candidates, Charge, Entry, entry
from kernel.bank.nodes import ARGUMENTS, COLUMNS, COST, NO_SOURCE, SOURCE, SYMBOL, VALUE, Nodes, recalled
from kernel.bank.waves import BIT, MAX_BOUND, Grammar, grammar, wave
from kernel.dsl.arena import Value
from kernel.dsl.piece import Ints
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.scope import Scope
from kernel.dsl.store import DIGEST
from kernel.dsl.terms import BACKGROUND, FIGURE, GRID, INPUT, IT, Term, call, for_each, literal, number
from kernel.dsl.types import COLOUR, IMAGE, LAYERS, LITERALS, NUMBER, Type
from kernel.prior.parts import Role
from kernel.prior.productions import NUMBERS_LISTED, Productions, place_name, productions, symbol_of

BATCH = 64
MAX_FILLED = 0.9
"""A call ends when this share of the arena is in use."""
RECIPE_DISCOUNT = 0.7
"""What a recipe holds costs this share of what the prior asks."""
MAX_LOOPS, LEAST_BODY = 12, 6 * BIT
"""So many lists get a loop of their own, each once that much is left for its body."""
HAND_BITS = 1.25
"""About how many bits of `costs.bits` a bit of the prior is worth."""
_INSTANCES: dict[Role | None, str] = {Role.TRAIT: "1", Role.OFFSET: "vector"}
"""A symbol of each role's type, unless that is an image."""


@dataclass
class Allowance:
    """How many more expressions all the enumerations of a search may list. Each takes about 100 bytes."""

    left: int = 2_500_000


@cache
def _families(prior: Productions) -> Ints:
    """For each symbol, a number for its type. Equal digests mean equal values only within one."""
    names = [kind.family or kind.name for _, kind in prior.signatures.values()]
    return np.array([names.index(name) for name in names])


@cache
def _constants(prior: Productions) -> list[Term]:
    return [
        *(literal(name) for name, (kind, _) in LITERALS.items() if kind is not COLOUR),
        *map(number, NUMBERS_LISTED),
    ]


def _grammar(role: Role | None) -> Grammar:
    if role is None:
        return grammar(productions(), place_name("for_each", 1, True), True)
    return grammar(productions(), place_name(role, None, role.in_loop), role.in_loop)


def prepare_grammars() -> None:
    """Before a search starts, so that it does not come out of its time."""
    for role in (None, Role.OUTPUT, Role.FEATURE, Role.ACTION, Role.TRAIT, Role.OFFSET):
        _grammar(role)


class Enumeration:
    def __init__(self, role: Role | None, bank: Bank, allowance: Allowance) -> None:
        """With no `role`, for the body of a loop. The pools that `bank` has made so far give a head start."""
        self._prior = prior = productions()
        self._in_loop = role is None or role.in_loop
        self._rules = _grammar(role)
        self._wanted = _families(prior) == _families(prior)[prior.index[_INSTANCES.get(role, "grid")]]
        self._nodes, self._allowance, self._seen = Nodes(self._rules.addresses), allowance, set[int]()
        self._colours, self._leaves = [one.term for one in bank["COLOUR"]], list[Term]()
        self._bodies: dict[int, Enumeration] = {}
        """By the node of the list that the loop runs over."""
        self._work = self._batches()
        self._scope: Scope | None = bank.scope
        self.bound, self.ended = 0, False
        """All that cost less than the bound have been listed, in units of `BIT`."""
        names = [*[IT] * self._in_loop, GRID, FIGURE, INPUT, *self._colours, BACKGROUND, *_constants(prior)]
        written = [one for name, pool in bank.pools.items() if name not in ("COLOUR", "FIXED") for one in pool]
        self._add_leaves([Entry(0, 0, term) for term in names], 1)
        self._add_leaves(written, RECIPE_DISCOUNT)
        self._first_digests = bank.scope.arena.words[self._nodes.rows[:, VALUE] + DIGEST]

    def head_start(self, scope: Scope) -> tuple[Candidates, Ints]:
        """What it began with, of the role's type, and their nodes. Not every pool's entries have been tried as such."""
        self._enter(scope)
        nodes = np.flatnonzero(self._wanted[self._nodes.rows[: len(self._first_digests), SYMBOL]])
        self._values(nodes)
        return self._candidates(nodes), nodes

    def advance(self, scope: Scope, applications: int, charge: Charge) -> tuple[Candidates, Ints]:
        """About so many further expressions: those of the role's type that have new values, and their nodes."""
        self._enter(scope)
        found = [np.zeros(0, np.int64)]
        ended = self.ended = True  # If the arena overflows, the batches cannot go on.
        for nodes, spent in self._work:
            found.append(nodes)
            charge(spent)
            applications -= spent
            if applications <= 0 or scope.arena.filled > MAX_FILLED:
                ended = False
                break
        self.ended, self._scope = ended, None
        nodes = np.concatenate(found)
        nodes = nodes[self._wanted[self._nodes.rows[nodes, SYMBOL]]]
        return self._candidates(nodes), nodes

    def _candidates(self, nodes: Ints) -> Candidates:
        rows = self._nodes.rows[nodes]
        bits = (rows[:, COST] + self._rules.as_root[rows[:, SYMBOL]].clip(max=12 * BIT)) * HAND_BITS // BIT
        return Candidates(rows[:, VALUE].copy(), bits.astype(np.int64), lambda at: self.term(int(nodes[at])))

    def promote(self, nodes: Ints) -> None:
        """Build on these sooner than their cost calls for, the first ones most."""
        rows = self._nodes.rows[nodes]
        costs = (BIT * (1 + np.log2(np.arange(1, len(rows) + 1))) + rows[:, COST] // 4).astype(np.int64)
        cheaper = costs < rows[:, COST]
        rows[:, COST] = costs
        self._nodes.append(rows[cheaper])

    def made_by(self, primitives: list[str], nodes: Ints) -> Ints:
        """The indexes of the `nodes` whose last step is one of these."""
        return np.flatnonzero(np.isin(self._nodes.rows[nodes, SYMBOL], [self._prior.index[one] for one in primitives]))

    def term(self, node: int) -> Term:
        row = self._nodes.rows[node].tolist()
        if row[ARGUMENTS] < 0:
            return self._leaves[row[SOURCE]]
        symbol, args = self._prior.symbols[row[SYMBOL]], [self.term(at) for at in row[ARGUMENTS:] if at >= 0]
        if symbol == "for_each":
            return for_each(IT.data, args[0], self._bodies[row[ARGUMENTS]].term(row[SOURCE]))
        return call(symbol.split()[0], *args)

    def _enter(self, scope: Scope | None) -> None:
        self._scope = scope
        self._nodes.forget_values()
        if scope:
            self._nodes.rows[: len(self._first_digests), VALUE] = recalled(scope.arena.words, self._first_digests)
        for body in self._bodies.values():
            body._enter(None)

    def _values(self, nodes: Ints) -> Ints:
        assert self._scope
        return self._nodes.values(self._scope.arena.words, nodes, self._interpret)

    def _body(self, layers: int) -> tuple["Enumeration", Scope]:
        """The enumeration of loop bodies over a node's list, and its scope."""
        body = self._bodies[layers]
        body._scope = body._scope or self._inside(layers)
        return body, body._scope

    def _inside(self, layers: int) -> Scope:
        assert self._scope
        return self._scope.each(IT.data, (int(self._values(np.array([layers]))[0]), LAYERS))

    def _interpret(self, row: list[int]) -> Value:
        assert self._scope
        if row[ARGUMENTS] < 0:
            return self._scope.value(self._leaves[row[SOURCE]])
        symbol = self._prior.symbols[row[SYMBOL]]
        if symbol == "for_each":
            body, inner = self._body(row[ARGUMENTS])
            return inner.collect((int(body._values(np.array([row[SOURCE]]))[0]), IMAGE))[0]
        values = [int(self._nodes.rows[at, VALUE]) for at in row[ARGUMENTS:] if at >= 0]
        if symbol in PRIMITIVES:
            return self._scope.apply(symbol, *values)
        kind: Type = IMAGE if symbol == "peers" else NUMBER
        return self._scope.peers((values[0], kind))[0]

    def _add(self, rows: Ints) -> Iterator[tuple[Ints, int]]:
        """Keep the `rows` that have new values. Yields their nodes, and the work done, a batch at a time."""
        self._allowance.left -= len(rows)
        for start in range(0, len(rows), BATCH):
            assert self._scope
            arena, batch, count = self._scope.arena, rows[start : start + BATCH], self._nodes.count
            batch[:, VALUE] = values = self._values(self._nodes.append(batch))
            keys, seen = (arena.words[values + DIGEST] + _families(self._prior)[batch[:, SYMBOL]]).tolist(), self._seen
            new = np.array([key not in seen and not seen.add(key) for key in keys])  # type: ignore[func-returns-value]
            self._nodes.count = count
            yield self._nodes.append(batch[new & (values != arena.undefined)]), len(batch)

    def _add_leaves(self, entries: list[Entry], discount: float) -> None:
        rows, index, known = [], self._prior.index, dict[int, float]()
        for value, _, term in entries:
            if (symbol := index.get(symbol_of(term))) is not None:
                cost = round(BIT * discount * self._prior.inner_bits(term, self._in_loop, known))
                rows.append((symbol, cost, len(self._leaves), value, -1, -1, -1, -1))
                self._leaves.append(term)
        listed = np.array(rows, np.int64).reshape(-1, COLUMNS)
        for _ in self._add(listed[np.argsort(listed[:, COST], kind="stable")]):
            pass

    def _batches(self) -> Iterator[tuple[Ints, int]]:
        old_count = 0
        while self.bound < MAX_BOUND and self._allowance.left > 0:
            bound, count = self.bound + (BIT if self.bound < 12 * BIT else BIT // 2), self._nodes.count
            yield from self._add(
                wave(self._rules, self._nodes.rows, old_count, self.bound, bound, self._allowance.left)
            )
            yield from () if self._in_loop else self._loops(bound)
            self.bound, old_count = bound, count
            yield np.zeros(0, np.int64), 20 + count // 20

    def _loops(self, bound: int) -> Iterator[tuple[Ints, int]]:
        """Advance the bodies of the loops over the cheapest lists, and add each body's loop."""
        loop, rows = self._prior.index["for_each"], self._nodes.rows
        costs = self._rules.places[loop, 0, rows[:, SYMBOL]] + rows[:, COST]
        left = bound - self._rules.around[loop] - costs
        affordable = np.flatnonzero(left >= LEAST_BODY)
        for layers in affordable[np.argsort(costs[affordable], kind="stable")[:MAX_LOOPS]].tolist():
            if layers not in self._bodies:
                inner = self._inside(layers)
                colours = {"COLOUR": [entry(inner, term) for term in self._colours]}
                self._bodies[layers] = Enumeration(None, Bank(inner, colours, lambda _: None), self._allowance)
            while (body := self._body(layers)[0]).bound < left[layers] and (step := next(body._work, None)):
                made = step[0][body._wanted[body._nodes.rows[step[0], SYMBOL]]]
                bodies = body._nodes.rows[made]
                loops = np.full((len(made), COLUMNS), NO_SOURCE)
                loops[:, SYMBOL], loops[:, SOURCE], loops[:, VALUE], loops[:, ARGUMENTS] = loop, made, 0, layers
                loops[:, COST] = costs[layers] + bodies[:, COST] + body._rules.as_root[bodies[:, SYMBOL]]
                weight = 1 + self._body(layers)[1].size // 16
                yield np.zeros(0, np.int64), step[1] * weight
                yield from self._add(loops)
