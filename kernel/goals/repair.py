"""Repair: a hint or an earlier program that misses some cells, with another expression at one of its sites."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import batched, count

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.entries import Candidates, entry
from kernel.bank.fillings import Fillings, has_calls, has_member, plain_fillings, portable, takes
from kernel.dsl.piece import Ints
from kernel.dsl.scope import Scope, Typed
from kernel.dsl.sites import Site, kind_of, replaced, sites
from kernel.dsl.terms import VARIABLES, Term, colour
from kernel.dsl.types import COLOUR, IMAGE, LAYERS, NUMBER, VECTOR, Type
from kernel.fit.problem import Fit
from kernel.fit.variants import Finish, TooMuchWorkError, Trials, opened
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work
from kernel.prior import costs

FIRST_PORTION, LARGEST_PORTION = 60, 1000
"""How many expressions a step tries at its site."""
STEP_WORK = 40_000
"""A step tries fewer if it would take more evaluations."""
SITES_IN_A_STEP, MAX_SITES = 8, 160
OFFERED = 3
"""Of the variants that a step finds better than their program."""
RIVAL_STEPS = 8
"""So many lots are tried after the first exact variant, which may fit by accident."""
RESTART_DELAY, MAX_RESTARTS = 0.5, 12
"""A variant that is better but not exact is repaired in turn, so much later."""
SETUP_WORK, MAX_WEIGHT = 1500, 24
"""What it takes to start an enumeration; and a loop whose calls cost more than so many each gets no recipes."""
_POOLS: dict[bool, dict[Type, tuple[str, ...]]] = {
    False: {IMAGE: ("WHOLE_IMAGE", "NEAR_IMAGE", "NEAR_MASK"), LAYERS: ("PLAIN_OBJECTS", "FURTHER_OBJECTS", "LAYERS")},
    True: {IMAGE: ("ACTION",), NUMBER: ("TRAIT",), COLOUR: ("INK",), VECTOR: ("OFFSET",)},
}
"""Outside and inside a loop, the recipes that give the filling of a hole a head start."""


class Variation:
    """The variants of one program that have been tried for a goal."""

    def __init__(self, goal: Goal, source: str, discount: int) -> None:
        """An exact variant is offered with the `discount`. The steps wait in the agenda's queue for `source`."""
        self.goal, self._source, self.discount = goal, source, discount
        self.best: Fit | None = None
        self._started: set[Term] = set()
        self._results, self._rival_steps = set[int](), 0

    @property
    def is_exact(self) -> bool:
        return self.best is not None and not self.best.errors

    @property
    def is_done(self) -> bool:
        return self._rival_steps >= RIVAL_STEPS

    def afresh(self) -> "Variation":
        return Variation(self.goal, self._source, self.discount)

    def step(self, name: str, delay: float) -> Step:
        return Step(f"{self._source} {name}", {self._source: 1, "delay": delay})

    def consider(self, trials: Trials, errors: Ints, bits: Ints, program: Callable[[int], Term]) -> None:
        """Offer the best of some programs that are exact or better than all before, one for each result."""
        most, offered = max(self.best.errors, 1) if self.best else math.inf, 0
        self._rival_steps += self.is_exact
        for at in np.lexsort((bits[: len(errors)], errors)).tolist():
            if errors[at] >= most or offered == OFFERED or (self.is_exact and errors[at]):
                break
            if trials.digests[at] not in self._results:
                self._results.add(trials.digests[at])
                fit, offered = Fit(term := program(at), costs.bits(term), int(errors[at])), offered + 1
                self.goal.offer(fit, 0 if fit.errors else self.discount)
                self.best = min(self.best or fit, fit, key=lambda one: (one.errors, one.bits))

    def try_programs(self, programs: Sequence[Term]) -> None:
        trials = Trials(self.goal.problem)
        errors = trials.errors(lambda at: trials.scope.run(programs[at]), len(programs), STEP_WORK)
        self.consider(trials, errors, np.arange(len(programs)), programs.__getitem__)

    def _try(self, program: Term, site: Site, work: Callable[[Trials, Scope, Finish | None], None]) -> None:
        trials = Trials(self.goal.problem)
        with self.goal.search.arena.temporary(), suppress(TooMuchWorkError):
            scope, finish = opened(program, site.path, trials.scope)
            trials.settle()
            work(trials, scope, finish)
        trials.settle()

    def _try_plain(self, program: Term, site: Site) -> None:
        terms = plain_fillings(site)

        def variant(at: int) -> Term:
            return replaced(program, site.path, terms[at])

        def work(trials: Trials, scope: Scope, finish: Finish | None) -> None:
            def run(at: int) -> Typed:
                return finish(scope.run(terms[at])) if finish else trials.scope.run(variant(at))

            self.consider(trials, trials.errors(run, len(terms), STEP_WORK), np.arange(len(terms)), variant)

        self._try(program, site, work)

    def _try_calls(self, program: Term, source: "Source", portion: int) -> None:
        site = source.site

        def work(trials: Trials, scope: Scope, finish: Finish | None) -> None:
            found = source.cheapest(scope, min(portion, 1 + STEP_WORK // source.work))

            def variant(at: int) -> Term:
                return replaced(program, site.path, found.term(at))

            def run(at: int) -> Typed:
                if finish and len(site.kinds) == 1:
                    return finish((int(found.values[at]), site.kinds[0]))
                if finish:
                    return finish((int(found.values[at]), kind_of(found.term(at), site.names)))
                return trials.scope.run(variant(at))

            errors = trials.errors(run, len(found.values), 2 * STEP_WORK)
            source.work = 1 + trials.work // max(len(errors), 1)
            self.consider(trials, errors, found.bits, variant)

        self._try(program, site, work)

    def varied(self, program: Term, holes: Sequence[Site] = (), delay: float = 0.0) -> Work:
        """Try ever more expressions in the `holes` that it fills, or everywhere, and go on from what comes nearer."""
        self._started.add(program)
        every = sites(program, VARIABLES)
        chosen = (holes or every)[:MAX_SITES]
        for lot in batched(chosen, SITES_IN_A_STEP):
            yield self.step("repair constants", delay)
            for site in () if self.is_done else lot:
                self._try_plain(program, site)
        sources = [Source(self.goal, site, every, stocked=bool(holes)) for site in chosen if has_calls(site)]
        for turn in count():
            if self.is_done:
                return
            if (
                self.best
                and self.best.term not in self._started
                and len(holes if self.is_exact else chosen) > 1
                and len(self._started) < MAX_RESTARTS
            ):
                yield self.varied(self.best.term, holes, delay + RESTART_DELAY)
            if not (sources := [source for source in sources if not source.ended]):
                return
            for source in sources:
                yield self.step("repair calls", delay + math.log2(2 + turn))
                if self.is_done:
                    return
                self._try_calls(program, source, min(FIRST_PORTION << min(turn, 10), LARGEST_PORTION))


class Source:
    """The calls for one site. If `stocked`, they start from the recipes' values there, which take time to make."""

    def __init__(self, goal: Goal, site: Site, every: Sequence[Site], stocked: bool) -> None:
        self._goal, self.site, self._every, self._stocked = goal, site, every, stocked
        self._fillings: Fillings | None = None
        self.work, self.ended = 1, False
        """About how many evaluations a variant takes, and whether none is left."""

    def cheapest(self, scope: Scope, count: int) -> Candidates:
        scope, search, self.ended = replace(scope, limit=None), self._goal.search, True  # Unless the arena holds out.
        weight = 1 + scope.size // 16

        def charge(applications: int) -> None:
            search.charge(weight * applications)

        if self._fillings is None:
            colours = [entry(scope, colour(at)) for at in self._goal.problem.palette(self._goal.problem.canvas)]
            inks = [entry(scope, colour(at)) for at in self._goal.problem.palette(self._goal.problem.outputs)]
            bank = Bank(scope, {"COLOUR": colours, "OUTPUT_COLOUR": inks}, charge)
            for kind, pools in _POOLS[has_member(self.site)].items() if self._stocked and weight < MAX_WEIGHT else ():
                for pool in pools if takes(self.site, kind) else ():
                    _ = bank[pool]
            self._fillings = Fillings(self.site, portable(self._every, self.site), bank, search.allowance)
            search.charge(SETUP_WORK + sum(map(len, bank.pools.values())) * 4)
        found = self._fillings.cheapest(scope, count, charge)
        self.ended = not len(found.values)
        return found
