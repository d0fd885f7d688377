"""Small goals: short expressions for the numbers, colours, turns or vectors that each item allows."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from kernel.bank.entries import Candidates, Charge
from kernel.dsl.piece import NONE, Ints, zeros
from kernel.dsl.scope import Scope
from kernel.dsl.store import pack_step
from kernel.dsl.terms import Term, call, number, vector
from kernel.fit.problem import numbers
from kernel.jit import compiled, helper
from kernel.prior import costs

ITEM_BITS = 40
"""What an item costs when it is wrong, unless its goal says otherwise."""
ANSWERS, PARTNERS, LITERALS = 4, 400, 24
"""How many answers are kept; how many of the shortest expressions may be added to another; how many literals join."""
NUMBER_SUMS, VECTOR_SUMS, LEAST_PARTNERS = 2000, 25_000, 12
"""A sum is tried if the places of its two parts among the shortest multiply to no more than about this."""
MARGIN_BITS = 10
"""An answer that saves so much less than the best is dropped."""
ROW_STEP = 1 << 16
"""A vector is held as `ROW_STEP * y + x`, so that vectors add as numbers do."""
_IN_TURN = "in turn"
_UNDEFINED, _BUCKETS = 1 << 40, 1 << 15


def split(vectors: Ints) -> tuple[Ints, Ints]:
    """The rows and the columns."""
    y = (vectors + ROW_STEP // 2) // ROW_STEP
    return y, vectors - ROW_STEP * y


class Allowed(NamedTuple):
    """Values that items may take, each with the bits that it saves. An item that is not listed may take any."""

    items: Ints
    values: Ints
    worths: Ints
    claims: Ints
    """What each value would explain. Of several items that claim the same, one counts."""

    @classmethod
    def of(cls, values: Sequence[Iterable[int]], worth: int = ITEM_BITS) -> "Allowed":
        """From the values of each item in turn."""
        listed = [(item, value, worth, item) for item, some in enumerate(values) for value in some]
        return cls(*np.array(listed, np.int64).reshape(-1, 4).T.copy())

    def where(self, chosen: np.ndarray) -> "Allowed":
        return Allowed(*(column[chosen] for column in self))

    def mapped(self, values: Ints) -> "Allowed":
        """With other values. Of those that become equal, the one that is worth most stays."""
        order = np.argsort(-self.worths, kind="stable")
        first = np.unique((self.items * _UNDEFINED + values)[order], return_index=True)[1]
        return self._replace(values=values).where(order[first])

    def met(self, values: Ints) -> np.ndarray:
        """Which of those listed are among `values`, which has one for each item."""
        return np.equal(values[self.items], self.values)


class Stock(NamedTuple):
    """Expressions of one type, shortest first, with their values by item. It holds no value of the arena."""

    values: Ints
    bits: Ints
    term: Callable[[int], Term]

    def __or__(self, other: "Stock") -> "Stock":
        bits, count = np.concatenate([self.bits, other.bits]), len(self.bits)
        order = np.argsort(bits, kind="stable")
        return Stock(
            np.concatenate([self.values, other.values])[order],
            bits[order],
            lambda at: self.term(order[at]) if order[at] < count else other.term(order[at] - count),
        )


class Answer(NamedTuple):
    terms: tuple[Term, ...]
    """One expression; or several vectors, to be taken one after the other."""
    values: Ints
    saved: int
    """What the items that it gets right are worth, less its length."""


@helper
def _bucket(item: int, value: int) -> int:
    return ((value * 0x2545F4914F6CDD1D + item * 0x5851F42D4C957F2D) >> 40) & (_BUCKETS - 1)


@compiled("i8[:, ::1](i8[:, ::1], i8[:, ::1], i8[::1], i8, i8[::1], i8[::1], i8[::1], i8[::1])")
def _best_partners(
    firsts: Ints, partners: Ints, bits: Ints, sums: int, items: Ints, values: Ints, worths: Ints, claims: Ints
) -> Ints:
    """For each of `firsts`, the partner to add to it, and what their sum saves before the first is paid for.

    Partners are indexed by item and value, so each allowed value votes only for those that would give it. Equal
    claims must stand together. The later a first, the fewer partners it tries: `sums` over its place.
    """
    count, size = partners.shape
    heads, links, listed = zeros(_BUCKETS), zeros(count * size + 1), zeros(size)
    for item in items:
        for partner in range(0 if listed[item] else count - 1, -1 + listed[item], -1):
            bucket, link = _bucket(item, partners[partner, item]), item * count + partner + 1
            links[link], heads[bucket] = heads[bucket], link
        listed[item] = 1
    best, votes, claimed = np.zeros((2, len(firsts)), np.int64), zeros(count), zeros(count)
    for first in range(len(firsts)):
        tried = min(count, LEAST_PARTNERS + sums // (first + 1))
        for partner in range(tried):
            votes[partner], claimed[partner] = -bits[partner], -1
        chosen = 0
        for at in range(len(items)):
            item = items[at]
            lacking = values[at] - firsts[first, item]
            link = heads[_bucket(item, lacking)] if abs(lacking) < _UNDEFINED // 2 else 0
            while link:
                partner = link - 1 - item * count
                if tried <= partner < count:
                    break
                if 0 <= partner < count and partners[partner, item] == lacking and claimed[partner] != claims[at]:
                    votes[partner] += worths[at]
                    claimed[partner] = claims[at]
                    chosen = partner if votes[partner] > votes[chosen] else chosen
                link = links[link]
        best[0, first], best[1, first] = chosen, votes[chosen]
    return best


def _in_turn(down: Sequence[Term], across: Sequence[Term]) -> Term:
    """The vectors of both axes, then their numbers. The language cannot add vectors, so `_steps` takes this apart."""
    steps = [*down[:-1], *across[:-1]]
    if not steps or (down[-1], across[-1]) != (number(0), number(0)):
        steps.append(call("by", down[-1], across[-1]))
    return Term(_IN_TURN, tuple(steps)) if steps[1:] else steps[0]


def _steps(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == _IN_TURN else (term,)


class ValueFitter:
    """For the items of one scope."""

    def __init__(self, scope: Scope, pairs: int, charge: Charge) -> None:
        """The first `pairs` examples have outputs. In a loop, an answer must be defined on some member of each test."""
        self._scope, self._charge = scope, charge
        owners = scope.loop.owners if scope.loop else np.arange(scope.size)
        self._tests = [owners == test for test in np.unique(owners[owners >= pairs])]

    def stock(self, candidates: Candidates, vectors: bool = False) -> Stock:
        """Those of the `candidates` that are defined on the tests."""
        found = numbers(self._scope.arena.words, candidates.values, self._scope.size)
        values = np.where(found == NONE, _UNDEFINED, found - pack_step(0, 0) * vectors)
        kept = np.flatnonzero(self._is_defined(values))
        kept = kept[np.argsort(candidates.bits[kept], kind="stable")]
        self._charge(10 + values.size // 200)
        return Stock(values[kept], candidates.bits[kept], lambda at: candidates.term(int(kept[at])))

    def lookup(self, allowed: Allowed, stock: Stock) -> list[Answer]:
        """The best of `stock`, of any type."""
        return self._sums(allowed, stock, self._listed([]))

    def numbers(self, allowed: Allowed, stock: Stock) -> list[Answer]:
        """Literals, those of `stock`, and the sums and differences of two."""
        stock = self._literals(allowed, number) | stock
        values, bits = stock.values[: PARTNERS // 2], stock.bits[: PARTNERS // 2] + costs.symbol_bits("plus")
        partners = Stock(values, bits, lambda at: call("plus", stock.term(at)))
        partners |= Stock(
            np.where(values == _UNDEFINED, values, -values), bits, lambda at: call("minus", stock.term(at))
        )
        return [
            one._replace(terms=(call(one.terms[1].op, one.terms[0], *one.terms[1].args),)) if one.terms[1:] else one
            for one in self._sums(allowed, stock, partners, NUMBER_SUMS)
        ]

    def vectors(self, allowed: Allowed, stock: Stock, amounts: Stock) -> list[Answer]:
        """Literals, those of `stock`, a part for each axis, a direction times a number, and two of these in turn."""
        axes = product(*(self._along(axis, allowed, stock, amounts) for axis in range(2)))
        built = [(_in_turn(a.terms, b.terms), self._joined(a.values, b.values)) for a, b in axes]
        built += self._stretched(allowed, stock, amounts)
        stock = self._literals(allowed, lambda value: vector(*map(int, split(np.array(value))))) | stock
        partners = Stock(stock.values[:PARTNERS], stock.bits[:PARTNERS] + costs.symbol_bits("move"), stock.term)
        return [
            one._replace(terms=tuple(step for term in one.terms for step in _steps(term)))
            for one in self._sums(allowed, stock | self._listed(built), partners, VECTOR_SUMS)
        ]

    def _along(self, axis: int, allowed: Allowed, stock: Stock, amounts: Stock) -> list[Answer]:
        """For one axis: a number, or a vector that keeps to the axis and then a number."""
        allowed, parts = allowed.mapped(split(allowed.values)[axis]), split(stock.values)
        undefined = stock.values == _UNDEFINED
        kept = np.flatnonzero(((parts[1 - axis] == 0) | undefined).all(axis=1))[: PARTNERS // 2]
        values, bits = np.where(undefined, _UNDEFINED, parts[axis])[kept], stock.bits[kept] + costs.symbol_bits("move")
        small = self._listed([(number(one), np.full(self._scope.size, one)) for one in range(-4, 5) if one]) | amounts
        partners = Stock(small.values[: PARTNERS // 2], small.bits[: PARTNERS // 2], small.term)
        moves = self._sums(allowed, Stock(values, bits, lambda at: stock.term(kept[at])), partners, NUMBER_SUMS)
        moves = [one if one.terms[1:] else one._replace(terms=(*one.terms, number(0))) for one in moves]
        return sorted(self.numbers(allowed, amounts) + moves, key=lambda one: -one.saved)[:ANSWERS]

    def _stretched(self, allowed: Allowed, stock: Stock, amounts: Stock) -> list[tuple[Term, Ints]]:
        y, x = split(allowed.values)
        straight = (y * x == 0) | (abs(y) == abs(x))
        signs, moving = ROW_STEP * np.sign(y) + np.sign(x), straight & (allowed.values != 0)
        if not (directions := self.lookup(allowed.where(moving).mapped(signs[moving]), stock)):
            return []
        lengths = self.numbers(allowed.where(straight).mapped(np.maximum(abs(y), abs(x))[straight]), amounts)
        return [
            (call("stretch", *a.terms, *b.terms), self._product(a.values, b.values))
            for a, b in product(directions, lengths)
        ]

    @staticmethod
    def _joined(y: Ints, x: Ints) -> Ints:
        return np.where(np.maximum(abs(y), abs(x)) < ROW_STEP // 2, ROW_STEP * y + x, _UNDEFINED)

    @staticmethod
    def _product(one: Ints, other: Ints) -> Ints:
        return np.where(np.maximum(abs(one), abs(other)) < _UNDEFINED // 2, one * other, _UNDEFINED)

    def _is_defined(self, values: Ints) -> np.ndarray:
        defined = np.ones(len(values), bool)
        for members in self._tests:
            defined &= (abs(values[:, members]) < _UNDEFINED // 2).any(axis=1)
        return defined

    def _listed(self, listed: Sequence[tuple[Term, Ints]]) -> Stock:
        values = np.array([values for _, values in listed], np.int64).reshape(-1, self._scope.size)
        return Stock(values, np.array([costs.bits(term) for term, _ in listed], np.int64), lambda at: listed[at][0])

    def _literals(self, allowed: Allowed, written: Callable[[int], Term]) -> Stock:
        """The values that are worth most over all the items."""
        values, which = np.unique(allowed.values, return_inverse=True)
        best = values[np.argsort(-np.bincount(which, allowed.worths), kind="stable")[:LITERALS]].tolist()
        return self._listed([(written(value), np.full(self._scope.size, value)) for value in best])

    def _sums(self, allowed: Allowed, stock: Stock, partners: Stock, sums: int = 0) -> list[Answer]:
        """The best of `stock`, alone or with a partner added. Each saves something, and no two have equal values."""
        added = np.vstack([np.zeros(self._scope.size, np.int64), partners.values])
        allowed = allowed.where(np.lexsort((-allowed.worths, allowed.claims)))
        chosen, saved = _best_partners(stock.values, added, np.append(0, partners.bits), sums, *allowed)
        self._charge(40 + len(allowed.items) * (len(stock.bits) + sums // 20) // 500)
        saved -= stock.bits
        answers, least = dict[bytes, Answer](), max(saved.max(initial=0) - MARGIN_BITS, 0)
        for at in np.argsort(-saved, kind="stable")[: 4 * ANSWERS].tolist():
            values = stock.values[at] + added[chosen[at]]
            values[abs(values) >= _UNDEFINED // 2] = _UNDEFINED
            if saved[at] > least and len(answers) < ANSWERS and values.tobytes() not in answers:
                terms = (stock.term(at), partners.term(chosen[at] - 1)) if chosen[at] else (stock.term(at),)
                answers[values.tobytes()] = Answer(terms, values, int(saved[at]))
        return [one for one in answers.values() if self._is_defined(one.values[None])[0]]
