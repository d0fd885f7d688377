"""The chance of each symbol, given the argument place that it fills and whether that is inside a loop."""

from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

import kernel.dsl.primitives  # noqa: F401
from kernel.dsl.registry import PRIMITIVES, Primitive
from kernel.dsl.terms import VARIABLES, Term
from kernel.dsl.types import COLOUR, IMAGE, LAYERS, LITERALS, NUMBER, NUMBERS, TABLE, VECTOR, Type
from kernel.prior.costs import symbol_bits
from kernel.prior.fitted import fitted
from kernel.prior.parts import Part, Role

NUMBERS_LISTED = (-1, *range(10))
PLUGIN_SHARE = 0.15
"""Of every place that they fit: whoever declares a primitive expects it to be of use."""
SMOOTHING = 2.0
"""A place's own counts are trusted less by so many counts for each symbol seen there."""
IMPOSSIBLE, RARE_BITS = 999.0, 8.0

type Counts = Mapping[str, Mapping[str, float]]
"""By place, then by symbol."""

_ROLE_TYPES = {Role.SEGMENTATION: LAYERS, Role.INK: COLOUR, Role.TRAIT: NUMBER, Role.OFFSET: VECTOR}
_FORMS = {
    "for_each": ((LAYERS, IMAGE), LAYERS),
    "peers": ((IMAGE,), LAYERS),
    "peers of numbers": ((NUMBER,), NUMBERS),
}
_LITERAL_FORMS = {"any colour": COLOUR, "any number": NUMBER, "vector": VECTOR, "literal grid": IMAGE, "table": TABLE}
_CHOICE_BITS = {"any colour": 2.0, "any number": 5.0, "vector": 5.0, "literal grid": 5.0}
"""What it takes to say which one."""


def symbol_of(term: Term) -> str:
    op, args, data = term
    match op:
        case "name":
            return str(data)
        case "literal":
            return "any colour" if LITERALS[data][0] is COLOUR and data != "black" else f"'{data}"
        case "number":
            return str(data) if data in NUMBERS_LISTED else "any number"
        case "grid":
            return "literal grid"
        case "peers" if args[0].op in PRIMITIVES and not IMAGE.accepts(PRIMITIVES[args[0].op].result):
            return "peers of numbers"
    return op


def place_name(parent: str, slot: int | None, in_loop: bool) -> str:
    """An argument's place, or with no `slot`, a role."""
    return f"{parent}{'' if slot is None else f' {slot}'}{' in loop' * in_loop}"


def choices(term: Term, place: str, in_loop: bool) -> Iterator[tuple[str, Term]]:
    """Each subterm, with the place that it fills."""
    yield place, term
    for slot, arg in enumerate(term.args):
        inner = in_loop or (term.op == "for_each" and slot == 1)
        yield from choices(arg, place_name(symbol_of(term), slot, inner), inner)


class Productions:
    """The symbols of the language as it is now, plugins included, and what each costs in each place, in bits."""

    def __init__(self, counts: Counts) -> None:
        self.signatures: dict[str, tuple[tuple[Type, ...], Type]] = {
            **{name: ((), kind) for name, kind in (VARIABLES | {"it": IMAGE} | _LITERAL_FORMS).items()},
            **{f"'{name}": ((), kind) for name, (kind, _) in LITERALS.items() if kind is not COLOUR or name == "black"},
            **{str(number): ((), NUMBER) for number in NUMBERS_LISTED},
            **{name: (each.parameters, each.result) for name, each in PRIMITIVES.items()},
            **_FORMS,
        }
        self.symbols = list(self.signatures)
        self.index = {symbol: at for at, symbol in enumerate(self.symbols)}
        self._counts, self._costs = counts, dict[str, NDArray[np.float64]]()
        self._plugins = np.array([symbol in PRIMITIVES and PRIMITIVES[symbol].custom for symbol in self.symbols])
        self._places = {
            place_name(parent, slot, in_loop): (kind, in_loop)
            for in_loop in (False, True)
            for parent, (parameters, _) in self.signatures.items()
            for slot, kind in enumerate(parameters)
        } | {place_name(role, None, role.in_loop): (_ROLE_TYPES.get(role, IMAGE), role.in_loop) for role in Role}
        self._by_type = {key: self._chances_by_type(*key) for key in dict.fromkeys(self._places.values())}

    def _row(self, counts: Mapping[str, float]) -> NDArray[np.float64]:
        row = np.zeros(len(self.symbols))
        for symbol in counts.keys() & self.index.keys():
            row[self.index[symbol]] = counts[symbol]
        return row

    def _chances_by_type(self, kind: Type, in_loop: bool) -> NDArray[np.float64]:
        """What a place with no counts of its own takes after: all the places of its type."""
        base = np.array(
            [
                kind.accepts(result) * (1 if result is kind else 0.3) * 2.0 ** -symbol_bits(symbol.lstrip("'"))
                for symbol, (_, result) in self.signatures.items()
            ]
        )
        base[[self.index[symbol] for symbol in ("it", "peers", "peers of numbers")]] *= in_loop
        alike = [counts for place, counts in self._counts.items() if self._places.get(place) == (kind, in_loop)]
        # Square roots, so that what is common in one place does not pass for common everywhere.
        seen = sum((np.sqrt(self._row(counts)) for counts in alike), np.zeros_like(base)) * (base > 0)
        base = base.clip(max=1 / 8) / max(base.clip(max=1 / 8).sum(), 1e-9)
        prior = 0.25 * np.count_nonzero(base) + 1
        return (seen + prior * base) / (seen.sum() + prior)

    def costs(self, place: str) -> NDArray[np.float64]:
        """The cost of each of the `symbols` in `place`."""
        if place not in self._costs:
            general = self._by_type[self._places[place]]
            seen = self._row(self._counts.get(place, {})) * (general > 0)
            prior = SMOOTHING * np.count_nonzero(seen) + 1
            chances = (seen + prior * general) / (seen.sum() + prior)
            if (plugins := self._plugins & (general > 0)).any():
                chances = (1 - PLUGIN_SHARE) * chances + PLUGIN_SHARE * plugins / plugins.sum()
            self._costs[place] = np.where(chances > 0, -np.log2(chances.clip(1e-30)), IMPOSSIBLE)
        return self._costs[place]

    def inner_bits(self, term: Term, in_loop: bool, known: dict[int, float]) -> float:
        """The cost of a term, less that of its root, which depends on its place. `known` is a memo by identity."""
        if (total := known.get(id(term))) is None:
            symbol = symbol_of(term)
            total = _CHOICE_BITS.get(symbol, 0.0)
            for slot, arg in enumerate(term.args):
                inner = in_loop or (term.op == "for_each" and slot == 1)
                total += self._root_bits(symbol_of(arg), symbol, slot, inner) + self.inner_bits(arg, inner, known)
            known[id(term)] = total
        return total

    def _root_bits(self, symbol: str, parent: str, slot: int | None, in_loop: bool) -> float:
        """Forms that only fitters write have no counts, and cost as a rare primitive does."""
        place, at = place_name(parent, slot, in_loop), self.index.get(symbol)
        own = self.costs(place)[at] if at is not None and place in self._places else IMPOSSIBLE
        return float(own) if own < IMPOSSIBLE else RARE_BITS

    def part_bits(self, part: Part) -> float:
        role, term = part
        return self._root_bits(symbol_of(term), role, None, role.in_loop) + self.inner_bits(term, role.in_loop, {})


def productions() -> Productions:
    return _productions(tuple(each for each in PRIMITIVES.values() if each.custom))


@cache
def _productions(_plugins: tuple[Primitive, ...]) -> Productions:
    return Productions(fitted("productions"))
