"""What may stand at one site of a program, cheapest first by the prior."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.entries import Candidates, Charge, Entry, entry
from kernel.bank.enumeration import HAND_BITS, RECIPE_DISCOUNT, Allowance, Enumeration
from kernel.bank.nodes import COLUMNS, COST, SYMBOL
from kernel.bank.waves import BIT, grammar, scaled
from kernel.dsl.holes import HOLE
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.scope import Scope
from kernel.dsl.sites import Site, kind_of
from kernel.dsl.terms import INPUT, IT, VARIABLES, Term, call, colour, literal, name, number, vector, walk
from kernel.dsl.types import COLOUR, IMAGE, LITERALS, NUMBER, PALETTE, TURN, TURNS, VECTOR, Type, literals
from kernel.grid import COLOURS
from kernel.prior import costs
from kernel.prior.parts import Role
from kernel.prior.productions import place_name

NUMBERS, STEPS, SIDES = range(-4, 31), range(-3, 4), range(1, 31)
"""Tried as literals: numbers, the parts of a vector, and the sides of a size."""
MAX_SIZE_PART = 7
NAME_BITS, PART_BITS = 0.5, 2.0
"""What a program's own names and its other parts cost, beyond the usual value of their type."""
MAX_ROOT_BITS = 12
LISTED_FOR_EACH = 4
"""At most so many expressions are listed for each that is asked for."""


@cache
def _constants(kind: Type, _literals: int) -> list[Term]:
    found = [literal(text) for text, (other, _) in LITERALS.items() if kind.accepts(other)]
    if kind.accepts(NUMBER):
        return list(map(number, NUMBERS))  # They have the values of the colours too.
    if kind is TURNS:
        return [call("turns", number(count)) for count in (2, 4, 8)]
    if kind.accepts(VECTOR):
        sizes = [*product(SIDES[:MAX_SIZE_PART], repeat=2), *zip(SIDES, SIDES, strict=True)]
        found += [vector(*pair) for pair in dict.fromkeys([*product(STEPS, repeat=2), *sizes])]
    return found


def takes(site: Site, kind: Type) -> bool:
    return any(wanted.accepts(kind) for wanted in site.kinds)


def is_view(site: Site) -> bool:
    return site.parent == "within" and not site.path[-1]


def plain_fillings(site: Site) -> list[Term]:
    """Constants, names, and what stands there now without its last step; the shortest first."""
    if is_view(site):
        return [call("facing", INPUT, literal(how)) for how in literals(TURN)]
    found = [name(text) for text, kind in site.names.items() if takes(site, kind)]
    found += [term for kind in site.kinds for term in _constants(kind, len(LITERALS))]
    if PALETTE in site.kinds:  # The prior has no place for one, so no enumeration lists it.
        found += [call("palette", name(text)) for text, kind in site.names.items() if IMAGE.accepts(kind)]
    if site.term.op in PRIMITIVES:
        found += [arg for arg in site.term.args if takes(site, kind_of(arg, site.names))]
    return sorted((term for term in dict.fromkeys(found) if term != site.term), key=costs.bits)


def has_calls(site: Site) -> bool:
    """Whether `Fillings` has more to offer than `plain_fillings`. It needs the search's names in their usual types."""
    usual = all(kind.accepts(site.names[text]) for text, kind in VARIABLES.items())
    return usual and not is_view(site) and any(takes(site, each.result) for each in PRIMITIVES.values())


def has_member(site: Site) -> bool:
    """Whether `it` is an image there, as it is in the recipes for objects."""
    return site.in_loop and IT.data in site.names and IMAGE.accepts(site.names[IT.data])


def _place(site: Site, kind: Type) -> str:
    in_loop = has_member(site)
    if site.parent in PRIMITIVES:
        return place_name(site.parent, site.path[-1], in_loop)
    if IMAGE.accepts(kind):
        role = Role.ACTION if in_loop else Role.FEATURE if site.parent in ("rule", "not") else Role.OUTPUT
        return place_name(role, None, in_loop)
    takers = (
        (each.name, slot) for each in PRIMITIVES.values() for slot, one in enumerate(each.parameters) if one is kind
    )
    return place_name(*next(takers, ("for_each", 0)), in_loop)


def portable(others: Sequence[Site], site: Site) -> list[Term]:
    """The calls at `others` that could stand at `site` too, as far as their names go, and do not hold it."""
    found = []
    for other in (other for other in others if other.path != site.path[: len(other.path)]):
        used = {one.data for one in walk(other.term) if one.op == "name"} & other.names.keys()
        whole = all(one.op != HOLE and (site.in_loop or one.op != "peers") for one in walk(other.term))
        if other.term.args and whole and all(site.names.get(text) is other.names[text] for text in used):
            found.append(other.term)
    return found


class Fillings(Enumeration):
    """An enumeration for one site, which builds first on the program's own names and on `parts`."""

    def __init__(self, site: Site, parts: Sequence[Term], bank: Bank, allowance: Allowance) -> None:
        """`bank` is in the site's scope. The pools that it has made give a head start."""
        scope, in_loop = bank.scope, has_member(site)
        colours = {"COLOUR": [entry(scope, colour(index)) for index in range(len(COLOURS))]}
        super().__init__(Role.ACTION if in_loop else Role.OUTPUT, Bank(scope, colours, lambda _: None), allowance)
        prior, places = self._prior, [_place(site, kind) for kind in site.kinds]
        self._rules = grammar(prior, places[-1], in_loop)
        self._as_root = scaled(np.min([prior.costs(place) for place in places], axis=0).clip(max=MAX_ROOT_BITS))
        self._wanted = np.array([takes(site, kind) for _, kind in prior.signatures.values()])
        self._tried = np.ones(self._nodes.count, bool)  # They are among the plain fillings.
        own = [site.term, *site.term.args] if site.term.op in PRIMITIVES else []
        self._add_own(site, [*map(name, site.names), *own], NAME_BITS)
        self._add_own(site, parts, PART_BITS)
        written: list[Entry] = [one for pool, entries in bank.pools.items() if pool != "FIXED" for one in entries]
        self._add_leaves(written, RECIPE_DISCOUNT)

    def _add_own(self, site: Site, terms: Sequence[Term], bits: float) -> None:
        rows = []
        for term in terms:
            symbol = _usual_symbol(kind_of(term, site.names), self._in_loop)
            if symbol and (term.args or term.op == "name"):
                rows.append((self._prior.index[symbol], int(BIT * bits), len(self._leaves), 0, -1, -1, -1, -1))
                self._leaves.append(term)
        for _ in self._add(np.array(rows, np.int64).reshape(-1, COLUMNS)):
            pass

    def cheapest(self, scope: Scope, count: int, charge: Charge) -> Candidates:
        """Up to `count` that have not been given yet. None once the enumeration has ended."""
        for turn in range(LISTED_FOR_EACH + 1):
            rows = self._nodes.rows
            self._tried = np.concatenate([self._tried, np.zeros(len(rows) - len(self._tried), bool)])
            nodes = np.flatnonzero(self._wanted[rows[:, SYMBOL]] & ~self._tried)
            totals = rows[nodes, COST] + self._as_root[rows[nodes, SYMBOL]]
            if self.ended or turn == LISTED_FOR_EACH or (totals <= self.bound).sum() >= count:
                break
            self.advance(scope, count, charge)
        order = np.argsort(totals, kind="stable")[:count]
        nodes = nodes[order]
        self._tried[nodes] = True
        self._enter(scope)
        values = self._values(nodes)
        self._enter(None)
        return Candidates(values, (totals[order] * HAND_BITS // BIT).astype(np.int64), lambda at: self.term(nodes[at]))


def _usual_symbol(kind: Type, in_loop: bool) -> str | None:
    """The symbol that the prior is to take a value of this type for."""
    if IMAGE.accepts(kind):
        return "it" if in_loop else "figure"
    if kind is COLOUR:
        return "background"
    makers = (each.name for each in PRIMITIVES.values() if each.result is kind)
    return min(makers, key=costs.symbol_bits, default=None)
