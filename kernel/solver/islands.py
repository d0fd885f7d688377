"""Evolution inside the full method. An individual is one expression, rewarded for what it explains.

Each island has its own scope, leaves and fitness. Its winners join the features, and a refit follows.
"""

import math
from collections.abc import Iterable, Mapping
from itertools import islice

import numpy as np

from kernel.bank.bank import Bank, Charge, Entry, entry, shortest
from kernel.dsl.grammar import Production, derive
from kernel.dsl.piece import Ints
from kernel.dsl.terms import Term
from kernel.evolution import loop
from kernel.evolution.genome import phenotype, tabulate
from kernel.evolution.operators import Errors
from kernel.fit.bitsets import Reading, count
from kernel.fit.cells import Easel
from kernel.fit.judging import distances, mismatch
from kernel.fit.jury import Jury
from kernel.fit.objects import add_object_rules, segmentations
from kernel.solver.settings import Settings
from kernel.solver.workshop import Workshop

WINNERS = 40
INDIVIDUALS = 6000
"""How many an island breeds before a refit."""
LENGTH_SCALE = 60
"""A genome of so many genes must explain twice as much as a bare leaf."""

Leaves = Mapping[str, Iterable[Entry]]
"""For some non-terminals, the bank's entries that they may stand for."""


class Islands:
    def __init__(self, settings: Settings, random: Ints) -> None:
        self._settings, self._random = settings, random
        self._dice = np.random.default_rng(abs(int(random[0])))

    @property
    def enabled(self) -> bool:
        return "evolution" not in self._settings.without

    def visit(self, shop: Workshop) -> None:
        """Evolve on each kind of island in turn, twice, so that the second run aims at what the first one left."""
        without = self._settings.without
        for _ in range(2):
            if "image-island" not in without and (
                not shop.problem.same_shape or not self._dice.integers(4) or "cell-island" in without
            ):
                self.images(shop)
            easel = shop.easel(0 if shop.problem.same_shape else int(self._dice.integers(2)))
            if easel and easel.wrong.any():
                if "object-island" not in without and "objects" not in without:
                    self.objects(shop, easel)
                if "cell-island" not in without:
                    self.cells(shop, easel)

    def _evolve(
        self, bank: Bank, leaves: Leaves, fitness: loop.Fitness, charge: Charge, individuals: int
    ) -> list[Entry]:
        """The best individuals on each case and in all. The bank's entries take the place of the input."""
        grammar, known = derive(), dict[Term, int]()
        for symbol, entries in leaves.items():
            chosen = shortest(entries)
            known |= {one.term: one.value for one in chosen}
            if chosen:
                grammar[f"Known{symbol}"] = [
                    Production(leaf=one.term, weight=1 + 48 // (one.bits + 2)) for one in chosen
                ]
                others = [one for one in grammar[symbol] if one.leaf is None]
                grammar[symbol] = [Production((f"Known{symbol}",), weight=sum(one.weight for one in others)), *others]
        tables, select = tabulate(grammar), "breeding" not in self._settings.without
        terms: dict[int, Term] = {}
        with bank.scope.arena.temporary():
            run = loop.run(
                tables, bank.scope, fitness, self._settings.evolution, self._random, select=select, known=known
            )
            seen = []
            for generation in islice(run, math.ceil(individuals / self._settings.evolution.population)):
                seen.append(loop.fittest(generation, WINNERS))
                charge(len(generation.values))
            if seen:
                best = loop.fittest(loop.joined(seen), WINNERS)
                terms = {
                    value: phenotype(one, tables)
                    for value, one in zip(best.values.tolist(), best.individuals, strict=True)
                }
        return [entry(bank.scope, term) for term in terms.values()]

    def _wanted(self, easel: Easel) -> Ints:
        """What is still wrong, most of the time; else all that the canvas has wrong, lest a bad start mislead."""
        return easel.wrong if "residual" in self._settings.without or not self._dice.integers(3) else easel.left

    def cells(self, shop: Workshop, easel: Easel) -> None:
        """Masks and images for cell rules."""
        wanted, bank = self._wanted(easel), easel.bank

        def fitness(values: Ints, lengths: Ints) -> Errors:
            merits = easel.sheet.explain(values, easel.figure, wanted, easel.everything)
            return -merits / (LENGTH_SCALE + lengths[:, None])

        pictures = [one for one, reading in easel.features.values() if reading != Reading.FIELD]
        helpful = [one for found, _ in easel.useful(pictures, 24, wanted) for one in found]
        leaves = {
            "Image": bank["WHOLE"] + bank["CHOSEN"] + helpful,
            "Layers": bank["LAYERS"],
            "Colour": bank["KEY_COLOUR"],
        }
        easel.add(self._evolve(bank, leaves, fitness, shop.problem.charge, INDIVIDUALS), Reading.IMAGE)
        shop.paint_on(easel, 1, 1)

    def objects(self, shop: Workshop, easel: Easel) -> None:
        """Actions for object rules, under one segmentation."""
        wanted, choices = self._wanted(easel), segmentations(easel, "PLAIN") * 3 + segmentations(easel, "FURTHER")

        def actions(jury: Jury) -> list[Entry]:
            states, bank, total = jury.states(wanted), jury.crowd.bank, 4 * count(wanted)

            def fitness(values: Ints, lengths: Ints) -> Errors:
                _, mended, contradicted = jury.judge(values, states)
                shares = np.minimum(mended, total) / total
                cases = [shares / (jury.ink_bits + 20), shares / (jury.ink_bits + 20) / (1 + contradicted)]
                return -np.stack([case.max(axis=1) for case in cases], axis=1) / (LENGTH_SCALE + lengths[:, None])

            stock = jury.actions(0)
            errors = fitness(np.array([one.value for one in stock]), np.array([one.bits for one in stock]))
            helpful = [stock[at] for at in np.argsort(errors.sum(axis=1), kind="stable")[:12].tolist()]
            leaves = {
                "Image": bank["SELF"] + bank["MARK"] + bank["BODY"] + bank["PARTNER"] + bank["EXEMPLAR"] + helpful,
                "Layers": bank["OTHERS"],
                "Colour": bank["INK"],
                "Direction": bank["AIM"],
                "Number": bank["SMALL_NUMBER"] + bank["AMOUNT"][:6],
            }
            individuals = max(INDIVIDUALS * 16 // (jury.crowd.scope.size + 16), INDIVIDUALS // 4)
            return helpful + self._evolve(bank, leaves, fitness, jury.crowd.charge, individuals)

        if choices:
            add_object_rules(easel, choices[self._dice.integers(len(choices))], actions, wanted)
            shop.paint_on(easel, 1, 0)

    def images(self, shop: Workshop) -> None:
        """Whole outputs, and canvases for them."""
        problem, gallery = shop.problem, shop.gallery

        def fitness(values: Ints, lengths: Ints) -> Errors:
            gaps = distances(problem.words, values, problem.outputs, problem.pairs, problem.scope.size)
            open_bits = (
                mismatch(problem.words, values, problem.outputs, problem.pairs)[1]
                / problem.output_shapes.prod(axis=1).sum()
            )
            pattern = np.where(gaps.max(axis=1) <= 1, open_bits, 4 + gaps.max(axis=1))
            return np.column_stack([gaps, pattern]) + lengths[:, None] / (20 * LENGTH_SCALE)

        bank = gallery.bank
        leaves = {
            "Image": gallery.seeds[:80] + gallery.canvases()[:8],
            "Layers": bank["LAYERS"],
            "Colour": bank["KEY_COLOUR"] + bank["TINT"],
            "Number": bank["SMALL_NUMBER"] + bank["AMOUNT"][:10],
        }
        shop.hang(self._evolve(bank, leaves, fitness, problem.charge, INDIVIDUALS))
        shop.paint(0, 1, (int(problem.same_shape),))
