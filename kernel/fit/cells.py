"""Cell rules: conditions are masks, and an action takes its colour from a constant or an image."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import NamedTuple

import numpy as np

from kernel.bank.bank import Bank, Entry, entry
from kernel.dsl.piece import Ints
from kernel.dsl.terms import GRID, Term, call, colour, number
from kernel.dsl.types import COLOUR, DIRECTION, FIELD, IMAGE, LAYERS, MASK, NUMBER
from kernel.fit import bitsets
from kernel.fit.bitsets import Reading, Rows, Test, count
from kernel.fit.cell_recipes import CELLS
from kernel.fit.learner import Actions, Effort, Rule, RuleList, best_lists, best_rules
from kernel.fit.problem import BACKGROUND, Problem, values_of
from kernel.fit.sheet import Sheet
from kernel.fit.traits import Traits

MAX_CONDITIONS = 12_000
_CUSTOM_POOLS = {IMAGE: "WHOLE", LAYERS: "LAYERS", COLOUR: "KEY_COLOUR", NUMBER: "SMALL_NUMBER", DIRECTION: "DIRECTION"}
BLANK = call("wash", GRID, BACKGROUND)


class Fit(NamedTuple):
    term: Term
    """Its only free name is `input`."""
    bits: int
    errors: int
    """Wrong cells on the training pairs."""


class Easel:
    """A canvas that has the outputs' sizes, with the features that rules on it may use. `grid` names the canvas."""

    def __init__(self, problem: Problem, canvas: Entry) -> None:
        self.problem, self.canvas = problem, canvas
        self.scope = problem.on(canvas.value)
        self.sheet = Sheet(problem, canvas.value)
        self.bank = Bank(self.scope, CELLS, {"COLOUR": problem.colours(canvas.value)}, problem.charge)
        self.features: dict[int, tuple[Entry, Reading]] = {}
        self.traits: dict[Term, Traits] = {}
        """By segmentation."""
        self.add([entry(self.scope, GRID), entry(self.scope, BLANK)], Reading.IMAGE)
        self.everything = self.sheet.valid[: self.sheet.train]
        agree, clash = self.sheet.compare(self.sheet.rows([canvas.value, self.scope.names["figure"][0]]))
        self.wrong: Ints = self.everything & ~agree[0]
        self.figure: Ints = agree[1] | clash[1]
        self.left = self.wrong
        """The cells that the best partial program so far still gets wrong."""
        self.add(self.bank.custom(IMAGE, _CUSTOM_POOLS), Reading.IMAGE)
        problem.charge(30)

    def fork(self) -> "Easel":
        """A copy that may grow inside the present `temporary` block of the arena."""
        fork = copy(self)
        fork.bank, fork.features = self.bank.fork(), dict(self.features)
        return fork

    def add(self, entries: Iterable[Entry], reading: Reading) -> None:
        for one in entries:
            key = 4 * one.value + (reading == Reading.FIELD)
            old, old_reading = self.features.get(key, (one, reading))
            self.features[key] = one if one.bits < old.bits else old, max(reading, old_reading)

    def add_pools(self, names: Iterable[str]) -> None:
        for name in names:
            self.add(
                self.bank[name], {MASK: Reading.MASK, FIELD: Reading.FIELD}.get(self.bank.kind(name), Reading.IMAGE)
            )

    def useful(
        self, entries: list[Entry], limit: int, wanted: Ints | None = None
    ) -> Iterator[tuple[list[Entry], Reading]]:
        """The `limit` images that explain most for their length, then as many that do so as masks."""
        merits = self.sheet.explain(
            values_of(entries), self.figure, self.wrong if wanted is None else wanted, self.everything
        )
        merits /= np.fromiter((one.bits + 20 for one in entries), np.int64, len(entries))[:, None]
        self.problem.charge(len(entries) // 2)
        for column, merit in enumerate(merits.T):
            best = np.argsort(-merit, kind="stable")[: limit // (merits.shape[1] - 1) if column else limit]
            yield [entries[index] for index in best.tolist()], Reading.MASK if column else Reading.IMAGE

    def unexplained(self, images: Iterable[Entry], wanted: Ints) -> Ints:
        """The `wanted` cells that none of `images` gets right."""
        agree, _ = self.sheet.compare(self.sheet.rows(values_of(list(images)), False))
        return wanted & ~np.bitwise_or.reduce(agree, axis=0)

    def close(self, body: Term) -> Term:
        return self.problem.close(self.canvas.term, body)


class Painter:
    """The conditions and actions that an easel's present features give."""

    def __init__(self, easel: Easel) -> None:
        self.easel, sheet = easel, easel.sheet
        self.entries, readings = zip(*easel.features.values(), strict=True)
        self.readings, bits = np.array(readings, np.int64), np.array([one.bits for one in self.entries])
        self.rows = sheet.rows(values_of(self.entries))
        self.conditions = bitsets.conditions(self.rows, self.readings, bits, sheet.valid, sheet.train, MAX_CONDITIONS)
        self._images = images = np.flatnonzero(self.readings == Reading.IMAGE)
        agree, clash = sheet.compare(self.rows)
        self.sources = [self.entries[index].term for index in images.tolist()] + list(
            map(colour, sheet.colours.tolist())
        )
        self.actions = Actions(
            np.concatenate([agree[images], sheet.by_colour]),
            np.concatenate([clash[images], easel.everything & ~sheet.by_colour]),
            np.concatenate([bits[images], np.full(len(sheet.colours), 3)]),
        )
        easel.problem.charge(len(self.entries) * (len(sheet.valid) + 20) // 60)

    def rules(self, wanted: Ints, open_: Ints, effort: Effort) -> list[Rule]:
        rules, work = best_rules(self.conditions, self.actions, wanted, open_, self.easel.sheet.origins, effort)
        self.easel.problem.charge(work)
        return rules

    def lists(self, effort: Effort, max_bits: int) -> list[RuleList]:
        """Rule lists over the canvas and over a blank, best first."""
        everything, starts = self.easel.everything, list[RuleList]()
        for default, term in enumerate(self.sources[:2]):
            wanted = everything & ~self.actions.agree[default]
            if term in (GRID, BLANK) and (not starts or count(wanted) < 1.5 * starts[0].errors):
                starts.append(RuleList(default, (), 2 * default, wanted, everything, count(wanted)))
        origins, charge = self.easel.sheet.origins, self.easel.problem.charge
        return best_lists(self.conditions, self.actions, starts, origins, effort, max_bits, charge)

    def condition(self, literal: int) -> Term:
        found, index = self.conditions, literal >> 1
        feature, level = found.features[index], int(found.levels[index])
        term = self.entries[feature].term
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
        source = self.sources[rule.action]
        return call("rule", BACKGROUND if source == BLANK else source, *map(self.condition, rule.literals))

    def body(self, state: RuleList) -> Term:
        default = self.sources[state.default]
        return call("paint", default, *map(self.rule, state.rules)) if state.rules else default

    def fit(self, state: RuleList) -> Fit:
        return Fit(self.easel.close(self.body(state)), self.easel.canvas.bits + state.bits, state.errors)

    def paints(self, actions: list[int]) -> Rows:
        """The colour that each action gives each cell."""
        paints, constants = np.empty((len(actions), self.rows.shape[1]), np.uint8), self.easel.sheet.colours
        for row, action in zip(paints, actions, strict=True):
            constant = action - len(self._images)
            row[:] = self.rows[self._images[action]] if constant < 0 else constants[constant]
        return paints
