"""Families of images with unknown arguments: read from the outputs what each item allows, then fit expressions."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.cookbook import UNKNOWNS, cookbook
from kernel.bank.entries import Candidates, Charge, Entry, entry
from kernel.dsl.piece import Ints
from kernel.dsl.store import pack_step
from kernel.dsl.terms import Term, call, literal, name, number, substituted, uses, vector
from kernel.dsl.types import DIRECTION, IMAGE, TURN, literals
from kernel.fit.cell_layout import CellLayout
from kernel.fit.cell_states import EXPOSED, KIND, WANTED, cell_states
from kernel.fit.placements import FIXED, MOVED, OWN_WORTH, ROLLED, placements
from kernel.fit.problem import Problem, numbers
from kernel.fit.values import Allowed, Answer, Stock, ValueFitter

SOME_VECTOR, SOME_DIRECTION, SOME_TURN, SOME_NUMBER = map(name, UNKNOWNS)
PIECE = name("piece")
"""In a pool of vectors, what is moved."""
PAIR_BITS, SMALL_PAIR_BITS = 36, 16
"""What it is worth to explain all of one pair, by vectors and by unknowns that have few values."""
DEAR = 3
"""Vectors are also fitted with errors at so many times the price, lest a short accident hide a long exact answer."""
LEAST_SHARE = 0.2
"""A family must be able to mend this much of what is wanted."""
FAMILY_BITS = 25
"""About what a program takes besides the family and its arguments."""
SOLVED, PLACED, ROUNDS = 6, 5, 3
"""How many families get their small unknown fitted, how many their vector, and how many times for the items left."""
MAX_ALLOWED = 400
"""With more allowed vectors than this, a sample of the items is fitted."""
NUMBERS_TRIED = (2, 1, 3, 4, 5, 6, 7, 8, 9, 0)
_CENTRES = literal("centres")


class Pools(NamedTuple):
    """The names of the pools that unknowns are explained from."""

    numbers: str
    directions: str
    turns: str
    vectors: str
    piece_vectors: str


class _Posed(NamedTuple):
    family: Entry
    allowed: Allowed
    share: float
    """Of the wanted cells, the most that it could mend."""


class Unknowns:
    """For the items of a bank's scope, which are examples or objects. A vector is that of a last `move` or `roll`."""

    def __init__(self, problem: Problem, layout: CellLayout, bank: Bank, pools: Pools, charge: Charge) -> None:
        self._problem, self._layout, self._pools, self._charge = problem, layout, pools, charge
        scope, self._shared = bank.scope, bank
        self._domains = {
            SOME_DIRECTION: [literal(one) for one in literals(DIRECTION)],
            SOME_TURN: [literal(one) for one in reversed(literals(TURN))],
            SOME_NUMBER: [number(one) for one in NUMBERS_TRIED],
        }
        # A bank tells families apart by their values at one literal.
        for unknown, (first, *_) in (*self._domains.items(), (SOME_VECTOR, [literal("down")])):
            scope = scope.bind(unknown.data, scope.run(first))
        owners = scope.loop.owners if scope.loop else np.arange(scope.size)
        self._scope, self._owners = scope, owners[owners < problem.pairs]
        self._fitter, self._stocks = ValueFitter(scope, problem.pairs, problem.charge), dict[str, Stock]()

    def solved(self, pool: str, wanted: Ints) -> list[Entry]:
        """Members of the families in `pool` that mend `wanted` cells."""
        states = self._states = cell_states(self._problem, self._layout, wanted)
        to_paint = (states & WANTED > 0) & (states & KIND != EXPOSED)
        self._most = OWN_WORTH * np.add.reduceat(to_paint, self._layout.frames[: self._problem.pairs, 0], dtype=int)
        if not self._most.any():
            return []
        families = self._entries(pool)
        small = [self._literals_allowed(one, unknown) for one in families if (unknown := self._small(one.term))]
        members = [one for one in families if not self._small(one.term)]
        for posed in self._promising(small, SOLVED):
            members += [entry(self._scope, term) for term in self._with_small_unknown(posed)]
        found = list(members)
        moving = {one.value: one for one in reversed(members) if _is_moving(one.term)}
        for posed in self._promising(
            [self._posed(one, self._placements(one.term), PAIR_BITS) for one in moving.values()], PLACED
        ):
            found += [entry(self._scope, term) for term in self._with_vector(posed)]
        return [one for one in found if not any(uses(one.term, unknown) for unknown in UNKNOWNS)]

    def add_vectors(self, further: Candidates) -> None:
        self._stocks[self._pools.vectors] = self._stock(self._pools.vectors, True) | self._fitter.stock(further, True)

    def _entries(self, pool: str, piece: Term | None = None) -> list[Entry]:
        scope = self._scope.bind(PIECE.data, (self._scope.value(piece), IMAGE)) if piece else self._scope
        bank = Bank(scope, self._shared.pools, self._charge)
        found = bank[pool]
        for made in [one for one in bank.pools if one not in self._shared.pools]:
            if cookbook()[made].free.isdisjoint((PIECE.data, *UNKNOWNS)):
                self._shared.pools[made] = bank.pools[made]
        return found

    def _stock(self, pool: str, vectors: bool = False) -> Stock:
        if pool not in self._stocks:
            self._stocks[pool] = self._fitter.stock(Candidates.of(self._shared[pool]), vectors)
        return self._stocks[pool]

    def _small(self, family: Term) -> Term | None:
        """Its unknown that has few enough values to try each."""
        return next((unknown for unknown in self._domains if uses(family, unknown.data)), None)

    def _placements(self, family: Term) -> Ints:
        how = FIXED if not _is_moving(family) else ROLLED if family.op == "roll" else MOVED
        image, layout = self._scope.value(family if how == FIXED else family.args[0]), self._layout
        self._charge(4)
        if how != FIXED:
            self._problem.charge(int(layout.frames[self._owners, 1:].prod(axis=1).sum()) // 60)
        return placements(self._problem.words, image, self._owners, layout.frames, layout.target[0], self._states, how)

    def _literals_allowed(self, family: Entry, unknown: Term) -> _Posed:
        """Each literal gains what its best placement does."""
        rows, scope = [], self._scope
        for one in self._domains[unknown]:
            found = self._placements(substituted(family.term, {unknown: one}))
            value = numbers(scope.arena.words, np.array([scope.value(one)]), 1)[0, 0]
            found[:, 1] = value - pack_step(0, 0) * (unknown == SOME_DIRECTION)
            found[:, 3] = found[:, 0]
            rows.append(found[np.diff(found[:, 0], prepend=-1) > 0])
        return self._posed(family, np.concatenate(rows), SMALL_PAIR_BITS)

    def _posed(self, family: Entry, rows: Ints, pair_bits: int) -> _Posed:
        """Gains become bits, so that the most that a family can do for a pair is worth `pair_bits`."""
        items, values, gains, claims = rows.T.copy()
        best = np.zeros(len(self._owners), np.int64)
        np.maximum.at(best, items, gains)
        reached = np.minimum(np.bincount(self._owners, best, len(self._most)), self._most)
        scale = np.where(self._most > 0, np.maximum(reached, LEAST_SHARE * self._most), self._most.max())
        plausible = (3 * gains >= best[items]) | (values == 0)
        gains = gains * gains / best[items]  # A near miss is worth much less than an item's best.
        worths = np.ceil(pair_bits * gains / scale[self._owners[items]]).astype(np.int64)
        shares = (reached / self._most.clip(1))[self._most > 0]
        share = shares.mean() * (2 * np.count_nonzero(shares) > len(shares))
        return _Posed(family, Allowed(items, values, worths, claims).where(plausible), share)

    @staticmethod
    def _promising(posed: list[_Posed], limit: int) -> list[_Posed]:
        """The best of those that differ in what they allow."""
        able: dict[bytes, _Posed] = {}
        for one in sorted(posed, key=lambda one: -(one.share**2) / (one.family.bits + FAMILY_BITS)):
            if one.share >= LEAST_SHARE:
                able.setdefault(np.array(one.allowed).tobytes(), one)
        return list(able.values())[:limit]

    def _with_small_unknown(self, posed: _Posed) -> Iterator[Term]:
        family, pools = posed.family.term, self._pools
        unknown = self._small(family)
        assert unknown
        if unknown == SOME_NUMBER:
            answers = self._fitter.numbers(posed.allowed, self._stock(pools.numbers))
        else:
            stock = self._stock(pools.turns) if unknown == SOME_TURN else self._stock(pools.directions, True)
            answers = self._fitter.lookup(posed.allowed, stock)
        for one in answers:
            yield substituted(family, {unknown: one.terms[0]})

    def _with_vector(self, posed: _Posed) -> Iterator[Term]:
        """The best moves, then those for the items that the first leaves."""
        family, allowed, pools = posed.family.term, _sample(posed.allowed), self._pools
        own = self._fitter.stock(Candidates.of(self._entries(pools.piece_vectors, family.args[0])), True)
        stock = own | self._stock(pools.vectors, True)
        amounts, left = self._stock(pools.numbers), allowed
        for turn in range(ROUNDS if self._scope.loop else 1):
            answers = self._fitter.vectors(left, stock, amounts)
            yield from (_moved(family, one) for one in answers)
            before, left = _total(left), _unmet(left, answers[0]) if answers else left
            if _total(left) < LEAST_SHARE / 4 * _total(allowed):
                return
            if not turn:
                dear = allowed._replace(worths=DEAR * allowed.worths)
                yield from (_moved(family, one) for one in self._fitter.vectors(dear, stock, amounts)[:2])
            if _total(left) > (1 - LEAST_SHARE) * before:
                return


def _total(allowed: Allowed) -> int:
    """The most that it may be worth."""
    best = np.zeros(allowed.items.max(initial=0) + 1, np.int64)
    np.maximum.at(best, allowed.items, allowed.worths)
    return int(best.sum())


def _unmet(allowed: Allowed, answer: Answer) -> Allowed:
    """Without the items that `answer` gets right, and the places that they take."""
    met = allowed.where(allowed.met(answer.values))
    return allowed.where(~np.isin(allowed.items, met.items) & ~np.isin(allowed.claims, met.claims))


def _sample(allowed: Allowed) -> Allowed:
    """Evenly spaced items, standing for the others."""
    every = 1 + len(allowed.items) // MAX_ALLOWED
    chosen = np.unique(allowed.items, return_inverse=True)[1] % every == 0
    return allowed._replace(worths=every * allowed.worths).where(chosen)


def _is_moving(family: Term) -> bool:
    return family.op in ("move", "roll") and family.args[1] == SOME_VECTOR


def _moved(family: Term, answer: Answer) -> Term:
    image = piece = family.args[0]
    for step in answer.terms:
        if image is piece and family.op == "move" and step.op == "align" and step.args[::2] == (PIECE, _CENTRES):
            image = call("centred", piece, step.args[1])
        elif step != vector(0, 0):
            image = call(family.op, image, substituted(step, {PIECE: piece}))
    return image
