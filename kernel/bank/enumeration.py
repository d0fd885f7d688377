"""Open-ended enumeration of pipelines, shortest first."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, product
from typing import NamedTuple

from kernel.bank.bank import Bank, Charge, Entry
from kernel.bank.recipes import Recipe
from kernel.dsl.arena import Value
from kernel.dsl.costs import symbol_bits
from kernel.dsl.registry import PRIMITIVES, Primitive
from kernel.dsl.terms import Term
from kernel.dsl.types import LAYERS

SUBJECTS = ("image", "layers")
"""In a stage's recipe, the names that stand for the argument to enumerate."""
MAX_FILLED = 0.6
"""Enumeration ends when this share of the arena is in use."""
MAX_ENTRIES = 600_000


class Stage(NamedTuple):
    """A primitive with all its arguments but one."""

    primitive: Primitive
    slot: int
    others: tuple[Entry, ...]
    bits: int


def stages(bank: Bank, recipes: tuple[Recipe, ...]) -> list[Stage]:
    found = []
    for recipe in recipes:
        op, parts = recipe.term.op, recipe.parts
        slot = next(index for index, part in enumerate(parts) if part.term.data in SUBJECTS)
        for others in product(*map(bank.expand, parts[:slot] + parts[slot + 1 :])):
            found.append(Stage(PRIMITIVES[op], slot, others, symbol_bits(op) + sum(one.bits for one in others)))
    return found


class Enumeration:
    """Applies every stage to every value found so far, in order of length. It can be advanced any number of times."""

    def __init__(self, bank: Bank, seeds: list[Entry], layers: list[Entry], steps: list[Stage], charge: Charge) -> None:
        self.images: list[Entry] = list(seeds)
        self._arena, self._stages, self._charge = bank.scope.arena, steps, charge
        self._seen: set[Value] = {self._arena.undefined, *(one.value for one in seeds + layers)}
        self._by_bits: dict[tuple[bool, int], list[Entry]] = defaultdict(list)
        for one in seeds:
            self._by_bits[False, one.bits].append(one)
        for one in layers:
            self._by_bits[True, one.bits].append(one)
        self._work = self._batches()

    def advance(self, applications: int) -> list[Entry]:
        """Spend about so many applications; the new images."""
        known = len(self.images)
        for spent in self._work:
            applications -= spent
            self._charge(spent)
            if applications <= 0:
                break
        return self.images[known:]

    def _batches(self) -> Iterator[int]:
        words, seen = self._arena.words, self._seen
        for bits in count(1):
            for primitive, slot, others, stage_bits in self._stages:
                subjects = self._by_bits.get((primitive.parameters[slot] is LAYERS, bits - stage_bits), ())
                if not subjects:
                    continue
                kernel, op, is_layers = primitive.kernel, primitive.name, primitive.result is LAYERS
                found, values = self._by_bits[is_layers, bits], [one.value for one in others]
                before, after = (tuple(one.term for one in part) for part in (others[:slot], others[slot:]))
                for start in range(0, len(subjects), 256):
                    if self._arena.filled > MAX_FILLED or len(seen) > MAX_ENTRIES:
                        return
                    known, batch = len(found), subjects[start : start + 256]
                    arguments = [*values[:slot], 0, *values[slot:], *[self._arena.number(0)] * 3][:4]
                    for arguments[slot], _, term in batch:
                        value = kernel(words, *arguments)
                        if value not in seen:
                            seen.add(value)
                            found.append(Entry(value, bits, Term(op, (*before, term, *after))))
                    self.images += [] if is_layers else found[known:]
                    yield len(batch)
            if bits > 200:
                return
