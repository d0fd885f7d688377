"""Between expressions and genomes. A genome lists an expression's productions in prefix order, a codon for each."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy

import numpy as np

from kernel.bank.waves import BIT
from kernel.dsl.arena import gather, scatter
from kernel.dsl.piece import Ints
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.terms import IT, VARIABLES, Term, call, colour, for_each, literal, name, number
from kernel.grid import COLOURS
from kernel.prior import costs
from kernel.prior.parts import Role
from kernel.prior.productions import NUMBERS_LISTED, Productions, place_name, symbol_of

MAX_CODONS = 63
"""A genome is a row of one more number: its length comes first."""

# The columns of a production. A place is where an expression may stand; PLACES is that of the first argument. Places
# come in twos, the odd one being inside a loop. ADDRESSES is how compiled code runs it.
KIND, SYMBOL, ARITY, OWN_COST, PLACES, ADDRESSES = range(6)
COLUMNS = ADDRESSES + 4
CALL, LEAF, MEMBER, LOOP, PEERS, OTHER = range(6)
"""OTHER has no codon of its own: a symbol for many leaves, such as any vector, or a primitive that is not compiled."""
FEATURE_PLACE, OUTPUT_PLACE = 0, 2
"""Where a whole individual stands."""
SIZE = name("SIZE")
"""The leaf for the outputs' size, as the recipes call it."""

_CONSTANT_FORMS = ("literal", "number", "vector", "grid", "table")
_CHOICE_BITS = {"any colour": 2, "any number": 5, "vector": 5}


class UnmappedError(Exception):
    """A term has a form that genomes lack."""


class Codons:
    """The prior's symbols have the first codons. Other constants get theirs as they are met."""

    def __init__(self, prior: Productions) -> None:
        self._prior, self.leaves = prior, dict[int, Term]()
        self.rows = np.zeros((len(prior.symbols), COLUMNS), np.int64)
        self.places = [place_name(role, None, False) for role in (Role.FEATURE, Role.OUTPUT) for _ in range(2)]
        """Their names in the prior."""
        for codon, (symbol, (parameters, _)) in enumerate(prior.signatures.items()):
            self.rows[codon, :ADDRESSES] = self._declare(codon, symbol), codon, len(parameters), 0, len(self.places)
            self.places += [place_name(symbol, at, inner) for at in range(len(parameters)) for inner in (False, True)]
        self._known = {term: codon for codon, term in self.leaves.items()}
        self._size = self._add_leaf(SIZE, "vector", _CHOICE_BITS["vector"])
        self.colours = np.array([self.of(colour(index)) for index in range(len(COLOURS))])

    def _declare(self, codon: int, symbol: str) -> int:
        if symbol in PRIMITIVES and (locate := PRIMITIVES[symbol].addresses):
            self.rows[codon, ADDRESSES:] = locate()
            return CALL
        if symbol == "for_each" or symbol.startswith("peers"):
            self.rows[codon, ADDRESSES:] = scatter.address, gather.address, symbol != "peers of numbers", 0  # type: ignore[attr-defined]
            return LOOP if symbol == "for_each" else PEERS
        leaves = {symbol_of(term): term for term in (*map(name, VARIABLES), IT, *map(number, NUMBERS_LISTED))}
        if leaf := literal(symbol[1:]) if symbol.startswith("'") else leaves.get(symbol):
            self.leaves[codon] = leaf
        return OTHER if leaf is None else MEMBER if leaf == IT else LEAF

    def _add_leaf(self, term: Term, symbol: str, bits: int) -> int:
        codon, row = len(self.rows), np.zeros((1, COLUMNS), np.int64)
        row[0, :PLACES] = LEAF, self._prior.index[symbol], 0, BIT * bits
        self._known[term], self.leaves[codon], self.rows = codon, term, np.concatenate([self.rows, row])
        return codon

    def with_size(self, size: Term) -> "Codons":
        """A copy for one population, in which `SIZE` stands for `size`."""
        own = copy(self)
        own._known, own.leaves = {**self._known, size: self._size}, {**self.leaves, self._size: size}
        return own

    def of(self, term: Term) -> int:
        """The codon of a term's root."""
        symbol = symbol_of(term)
        if not term.args and term in self._known:
            return self._known[term]
        if term.op in _CONSTANT_FORMS:
            return self._add_leaf(term, symbol, _CHOICE_BITS.get(symbol, costs.own_bits(term)))
        codon = self._prior.index.get(symbol)
        if codon is None or self.rows[codon, KIND] not in (CALL, LOOP, PEERS) or term.data not in (None, IT.data):
            raise UnmappedError
        return codon

    def _listed(self, term: Term) -> Iterator[int]:
        yield self.of(term)
        for arg in term.args:
            yield from self._listed(arg)

    def genomes(self, terms: Iterable[Term]) -> Ints:
        """Of those terms that have one."""
        found = []
        for term in terms:
            with suppress(UnmappedError):
                if len(codons := list(self._listed(term))) <= MAX_CODONS:
                    found.append([len(codons), *codons, *[0] * (MAX_CODONS - len(codons))])
        return np.array(found, np.int64).reshape(-1, MAX_CODONS + 1)

    def phenotype(self, genome: Ints) -> Term:
        stack: list[Term] = []
        for codon in genome[genome[0] : 0 : -1].tolist():
            args = [stack.pop() for _ in range(self.rows[codon, ARITY])]
            if not args:
                stack.append(self.leaves[codon])
            elif self.rows[codon, KIND] == LOOP:
                stack.append(for_each(IT.data, *args))
            else:
                stack.append(call(self._prior.symbols[codon].split()[0], *args))
        return stack[0]
