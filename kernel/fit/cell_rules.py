"""Cell rules: conditions are masks, and an action takes its colour from a constant or an image."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from kernel.bank.entries import Entry, bits_of, entry, values_of
from kernel.dsl.terms import BACKGROUND, GRID, Term, call, colour, number
from kernel.fit import bitsets
from kernel.fit.bitsets import Reading, Rows, Test, count
from kernel.fit.cell_layout import CellLayout
from kernel.fit.covering import Cover, Proposal, covers
from kernel.fit.features import Feature, Features, read_as
from kernel.fit.learner import Actions, Effort, Rule, best_rules, covered
from kernel.fit.problem import Fit, Problem

MAX_CONDITIONS = 12_000
COLOUR_BITS, BLANK_BITS = 3, 2
BLANK = call("wash", GRID, BACKGROUND)


class CellRules:
    """The conditions and actions that some features give on a canvas of the outputs' sizes."""

    def __init__(self, problem: Problem, layout: CellLayout, features: Iterable[Feature]) -> None:
        self.problem, self.layout = problem, layout
        defaults = read_as([entry(problem.scope, GRID), entry(problem.scope, BLANK)], Reading.IMAGE)
        distinct = (Features.of(defaults) + features).distinct()
        self.entries, self.readings, bits = distinct.entries, distinct.readings, distinct.entries.bits
        self.rows = layout.rows(self.entries.values)
        self.conditions = bitsets.conditions(self.rows, self.readings, bits, layout.valid, layout.train, MAX_CONDITIONS)
        images, colours = np.flatnonzero(self.readings == Reading.IMAGE), layout.colours
        self._images, self._others = self.entries.at(images), [*map(colour, colours.tolist())]
        self.paints: Rows = np.vstack(
            [self.rows[images], colours.astype(np.uint8)[:, None].repeat(self.rows.shape[1], 1)]
        )
        """The colour that each action gives each cell."""
        lengths = np.concatenate([bits[images], np.full(len(colours), COLOUR_BITS)])
        self.actions = Actions(*layout.compare(self.paints), lengths)
        self._tables: list[Rule] = []
        problem.charge(len(self.entries) * (len(layout.valid) + 20) // 60)

    def add_tables(self, tables: Sequence[Entry]) -> None:
        """Further actions, each of which mends every cell that the canvas has wrong."""
        if tables:
            paints, wrong = self.layout.rows(values_of(tables)), count(self.layout.wrong)
            self._tables += [Rule(at, one.bits, wrong, 0, ()) for at, one in enumerate(tables, len(self.paints))]
            self._others += [one.term for one in tables]
            self.paints = np.vstack([self.paints, paints])
            added = Actions(*self.layout.compare(paints), bits_of(tables))
            self.actions = Actions(*map(np.concatenate, zip(self.actions, added, strict=True)))

    def source(self, action: int) -> Term:
        """The image or colour that an action paints."""
        return self._images.term(action) if action < len(self._images) else self._others[action - len(self._images)]

    def proposals(self, state: Cover[Rule], effort: Effort) -> Iterator[Proposal[Rule]]:
        rules, work = best_rules(self.conditions, self.actions, state.wanted, state.open_, self.layout.origins, effort)
        self.problem.charge(work)
        for rule in rules + (self._tables if not (state.rules or state.default) else []):
            yield Proposal(rule, rule.bits, rule.gain, rule.slips, covered(self.conditions, self.actions, rule))

    def lists(self, effort: Effort, max_bits: int) -> list[Cover[Rule]]:
        """Rule lists over the canvas, and over a blank if that is not much further from the outputs."""
        everything, starts = self.layout.everything, list[Cover[Rule]]()
        for default, term in enumerate(map(self.source, range(2))):
            wanted = everything & ~self.actions.agree[default]
            if term in (GRID, BLANK) and (not starts or count(wanted) < 1.5 * starts[0].errors):
                starts.append(Cover(default, (), BLANK_BITS * default, wanted, everything, count(wanted)))
        return covers(starts, lambda state: self.proposals(state, effort), effort.lists, max_bits)

    def condition(self, literal: int) -> Term:
        found, index = self.conditions, literal >> 1
        feature, level = found.features[index], int(found.levels[index])
        term = self.entries.term(int(feature))
        match Test(found.tests[index]):
            case Test.EQUAL if self.readings[feature] == Reading.IMAGE:
                term = call("keep", term, colour(level))
            case Test.EQUAL:
                term = call("exactly", term, number(level))
            case Test.ABOVE:
                term = call("above", term, number(level))
            case Test.LIKE_FIRST:
                term = call("same", term, GRID)
        return call("not", term) if literal & 1 else term

    def rule(self, rule: Rule) -> Term:
        source = self.source(rule.action)
        return call("rule", BACKGROUND if source == BLANK else source, *map(self.condition, rule.literals))

    def fit(self, state: Cover[Rule]) -> Fit:
        body = self.source(state.default)
        if len(state.rules) == 1 and state.rules[0] in self._tables:
            body = call("overlay", body, self.source(state.rules[0].action))
        elif state.rules:
            body = call("paint", body, *map(self.rule, state.rules))
        return Fit(body, state.bits, state.errors)
