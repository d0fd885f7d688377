"""The counts behind the prior: which symbols fill which places in the parts of right programs, and in recipes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from kernel.bank.cookbook import cookbook
from kernel.dsl.terms import Term, colour
from kernel.prior.parts import Part, Role, parts
from kernel.prior.productions import Counts, Productions, choices, place_name, symbol_of

WRITTEN_WEIGHT = 3.0
"""Enumeration is there for what the recipes miss, so a written program counts more than a found one."""
RECIPE_WEIGHT = 0.3
REPEATS = 0.5
"""A part that so many tasks have counts as that number to this power."""


def _root_shares(term: Term) -> Iterator[tuple[str, float]]:
    """A hole stands for the roots of its pool's recipes, in equal shares."""
    if term.op != "name" or not term.data[0].isupper():
        yield symbol_of(term), 1.0
        return
    name = term.data.rstrip("0123456789")
    terms = [recipe.term for recipe in cookbook()[name].recipes] or [colour(1)] * name.endswith("COLOUR")
    for each in terms:
        yield from ((symbol, share / len(terms)) for symbol, share in _root_shares(each))


def _recipe_parts() -> Iterator[Part]:
    roles = {"ACTION": Role.ACTION, "TRAIT": Role.TRAIT, "WHOLE_IMAGE": Role.OUTPUT, "SIZED_IMAGE": Role.OUTPUT}
    for name, pool in cookbook().pools.items():
        feature = name.rpartition("_")[2] in ("IMAGE", "MASK", "FIELD")
        role = roles.get(name) or roles.get(name.rpartition("_")[2]) or (Role.FEATURE if feature else None)
        if "output" not in pool.free:
            # A pool that only fills holes teaches its inner places, under a role that enumeration does not ask for.
            yield from (Part(role or (Role.INK if "it" in pool.free else Role.VIEW), one.term) for one in pool.recipes)


def count_productions(found: Iterable[Sequence[Term]], written: Iterable[Term]) -> Counts:
    """`found` has the right programs of each task, which share one count."""
    weights: dict[Part, float] = defaultdict(float)
    for programs, weight in [*((each, 1.0) for each in found), *(([one], WRITTEN_WEIGHT) for one in written)]:
        for program in programs:
            for part in set(parts(program)):
                weights[part] += weight / len(programs)
    weighted = [(part, weight if weight < 1 else weight**REPEATS) for part, weight in weights.items()]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (role, term), weight in [*weighted, *((part, RECIPE_WEIGHT) for part in _recipe_parts())]:
        for place, chosen in choices(term, place_name(role, None, role.in_loop), role.in_loop):
            for symbol, share in _root_shares(chosen):
                counts[place][symbol] += weight * share  # type: ignore[assignment]
    return {
        place: {symbol: round(count, 1) for symbol, count in row.most_common() if count >= 0.05}
        for place, row in sorted(counts.items())
    }


def held_out_bits(found: Sequence[Sequence[Term]], written: Sequence[Term], folds: int = 5) -> tuple[float, float]:
    """The mean cost of a written program's parts by the hand-set costs, and by counts that leave it out."""
    hand, totals = Productions({}), np.zeros(2)
    for fold in range(folds):
        fitted = Productions(count_productions(found, [one for at, one in enumerate(written) if at % folds != fold]))
        for part in {part for program in written[fold::folds] for part in parts(program)}:
            totals += hand.part_bits(part), fitted.part_bits(part)
    return totals[0] / len(written), totals[1] / len(written)
